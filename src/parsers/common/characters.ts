// Character tests and small scanning helpers that the parsers share.

export function isDigit(char: string): boolean {
  return char >= "0" && char <= "9";
}

function isLetter(char: string): boolean {
  return (char >= "a" && char <= "z") || (char >= "A" && char <= "Z");
}

/** Whether the character is an ASCII letter, a digit or an underscore. */
export function isWordCharacter(char: string): boolean {
  return isLetter(char) || isDigit(char) || char === "_";
}

export function isHexDigit(char: string): boolean {
  return isDigit(char) || (char >= "a" && char <= "f") || (char >= "A" && char <= "F");
}

export function isBlank(char: string): boolean {
  return char === " " || char === "\t";
}

/** Whether a character code ends a line in JavaScript and in VS Code's settings files. */
export function isLineBreak(code: number): boolean {
  return code === 0x0a || code === 0x0d || code === 0x2028 || code === 0x2029;
}

/** Returns the offset of the first character at or after `from` that fails the test. */
export function skipWhile(text: string, from: number, test: (char: string) => boolean): number {
  let at = from;
  while (at < text.length && test(text.charAt(at))) at++;
  return at;
}

/** Parses exactly `count` hex digits at `from`. Returns undefined unless they form a valid code point. */
export function parseHexCodePoint(text: string, from: number, count: number): number | undefined {
  const digits = text.slice(from, from + count);
  const point = Number.parseInt(digits, 16);
  return count > 0 && skipWhile(digits, 0, isHexDigit) === count && point <= 0x10ffff ? point : undefined;
}
