// Recognizes compiled programs by their first bytes.

/** The magic numbers of ELF, PE, Mach-O and universal Mach-O files. */
const MAGIC_NUMBERS = ["\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"];

/** Whether a file starts with an executable's magic number. `head` is the file's first bytes, decoded as Latin-1. */
export function hasExecutableMagic(head: string): boolean {
  return MAGIC_NUMBERS.some((magic) => head.startsWith(magic));
}

/**
 * Whether a file is binary: its first line has a magic number followed by a zero byte, or four zero bytes in a row and
 * no comment marker. A script could hide zero bytes in a comment and still run.
 */
export function isBinaryFile(head: Buffer): boolean {
  const [start = ""] = head.toString("latin1", 0, 64).split("\n", 1);
  return (
    MAGIC_NUMBERS.some((magic) => start.startsWith(`${magic}\0`)) ||
    (start.includes("\0\0\0\0") && !/\/[*/]|#/.test(start))
  );
}
