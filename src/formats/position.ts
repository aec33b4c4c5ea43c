export interface Position {
  line: number;
  column: number;
}

/** Turns offsets into 1-based positions. LF, CRLF and, in a file that has no LF, CR end a line. */
export function locator(text: string): (offset: number) => Position {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= lineStarts(text);
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}

function lineStarts(text: string): number[] {
  const ending = text.includes("\n") ? "\n" : "\r";
  const starts = [0];
  for (let at = text.indexOf(ending); at !== -1; at = text.indexOf(ending, at + 1)) starts.push(at + 1);
  return starts;
}

/** The offset of the next LF, or the end of the text. */
export function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end === -1 ? text.length : end;
}
