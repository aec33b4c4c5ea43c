// Converts offsets in a text to line and column numbers.

export interface Position {
  line: number;
  column: number;
}

const BLOCK_SIZE = 1024;

/** Returns a function from offsets to 1-based line numbers. LF ends a line, and so does CR in a file without any LF. */
export function createLineCounter(text: string): (offset: number) => number {
  // Store a line number for each block, not an offset for each line, because a file may consist of line breaks alone.
  const lineAtBlock = [1];
  let ending: string | undefined;
  const countBreaks = (from: number, to: number): number => {
    ending ??= text.includes("\n") ? "\n" : "\r";
    const part = text.slice(from, to);
    let count = 0;
    for (let at = part.indexOf(ending); at !== -1; at = part.indexOf(ending, at + 1)) count++;
    return count;
  };
  // Most offsets are just after the previous one, so counting can continue from there.
  let [lastOffset, lastLine] = [0, 1];
  const countFromBlock = (offset: number): number => {
    const block = Math.floor(offset / BLOCK_SIZE);
    for (let index = lineAtBlock.length; index <= block; index++) {
      lineAtBlock.push((lineAtBlock[index - 1] ?? 1) + countBreaks((index - 1) * BLOCK_SIZE, index * BLOCK_SIZE));
    }
    return (lineAtBlock[block] ?? 1) + countBreaks(block * BLOCK_SIZE, offset);
  };
  return (offset) => {
    lastLine =
      offset >= lastOffset && offset - lastOffset < BLOCK_SIZE
        ? lastLine + countBreaks(lastOffset, offset)
        : countFromBlock(offset);
    lastOffset = offset;
    return lastLine;
  };
}

export function offsetToPosition(text: string, offset: number): Position {
  const before = text.slice(0, offset);
  const start = Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r"));
  return { line: createLineCounter(text)(offset), column: offset - start };
}

/** Returns the offset of the next LF, or the length of the text if there is none. */
export function findLineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end === -1 ? text.length : end;
}
