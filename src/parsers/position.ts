export interface Position {
  line: number;
  column: number;
}

const BLOCK = 1024;

/** Turns offsets into 1-based line numbers. LF, CRLF and, in a file that has no LF, CR end a line. */
export function lineCounter(text: string): (offset: number) => number {
  // One number for each block, not each line: a file may be nothing but line breaks.
  const lineAtBlock = [1];
  let ending: string | undefined;
  const breaks = (from: number, to: number): number => {
    ending ??= text.includes("\n") ? "\n" : "\r";
    const part = text.slice(from, to);
    let count = 0;
    for (let at = part.indexOf(ending); at !== -1; at = part.indexOf(ending, at + 1)) count++;
    return count;
  };
  // Most offsets come just after the one before.
  let [last, lastLine] = [0, 1];
  const fromBlock = (offset: number): number => {
    const block = Math.floor(offset / BLOCK);
    for (let known = lineAtBlock.length; known <= block; known++) {
      lineAtBlock.push((lineAtBlock[known - 1] ?? 1) + breaks((known - 1) * BLOCK, known * BLOCK));
    }
    return (lineAtBlock[block] ?? 1) + breaks(block * BLOCK, offset);
  };
  return (offset) => {
    lastLine = offset >= last && offset - last < BLOCK ? lastLine + breaks(last, offset) : fromBlock(offset);
    last = offset;
    return lastLine;
  };
}

export function positionOf(text: string, offset: number): Position {
  const before = text.slice(0, offset);
  const start = Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r"));
  return { line: lineCounter(text)(offset), column: offset - start };
}

/** The offset of the next LF, or the end of the text. */
export function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end === -1 ? text.length : end;
}
