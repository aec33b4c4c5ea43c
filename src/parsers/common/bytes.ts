// Code that the parsers of binary formats share: reads that are checked against the end of the file.
import { ParseFailure } from "./cursor.ts";
import type { Parsed, Value } from "./value.ts";

/** Abandons the file. A binary file has no lines, so the problem is placed at its start. */
export function failBinary(cause: string): never {
  throw new ParseFailure({ cause, offset: 0, fatal: true });
}

export function sliceBytes(bytes: Buffer, start: number, length: number): Buffer {
  if (start < 0 || length < 0 || start + length > bytes.length) failBinary("binary data that is cut short or damaged");
  return bytes.subarray(start, start + length);
}

/** Runs a parser that may call `failBinary`. */
export function parseBinary(read: () => Value): Parsed {
  try {
    return { value: read(), problems: [] };
  } catch (error) {
    if (!(error instanceof ParseFailure)) throw error;
    return { value: undefined, problems: [error.problem] };
  }
}
