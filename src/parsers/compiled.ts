// How a compiled program starts.

/** ELF, PE and Mach-O. */
const MARKS = ["\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"];

/** `head` is a file's first bytes, as Latin-1. */
export function startsLikeCompiled(head: string): boolean {
  return MARKS.some((mark) => head.startsWith(mark));
}

/** A program, or anything else with zero bytes in its first line where no text encoding has them. */
export function isCompiled(head: Buffer): boolean {
  const [start = ""] = head.toString("latin1", 0, 64).split("\n", 1);
  return MARKS.some((mark) => start.startsWith(`${mark}\0`)) || (start.includes("\0\0\0\0") && !/\/[*/]|#/.test(start));
}
