export function isDigit(char: string): boolean {
  return char >= "0" && char <= "9";
}

function isLetter(char: string): boolean {
  return (char >= "a" && char <= "z") || (char >= "A" && char <= "Z");
}

/** An ASCII letter, digit or underscore. */
export function isWordCharacter(char: string): boolean {
  return isLetter(char) || isDigit(char) || char === "_";
}

export function isHexDigit(char: string): boolean {
  return isDigit(char) || (char >= "a" && char <= "f") || (char >= "A" && char <= "F");
}

export function isBlank(char: string): boolean {
  return char === " " || char === "\t";
}

/** By character code, as JavaScript and VS Code's settings count them. */
export function isLineBreak(code: number): boolean {
  return code === 0x0a || code === 0x0d || code === 0x2028 || code === 0x2029;
}

/** The offset of the first character at or after `from` that fails the test. */
export function skipWhile(text: string, from: number, test: (char: string) => boolean): number {
  let at = from;
  while (at < text.length && test(text.charAt(at))) at++;
  return at;
}

/** The code point that exactly `count` hex digits at `from` spell, if they spell one. */
export function hexCodePoint(text: string, from: number, count: number): number | undefined {
  const digits = text.slice(from, from + count);
  const point = Number.parseInt(digits, 16);
  return count > 0 && skipWhile(digits, 0, isHexDigit) === count && point <= 0x10ffff ? point : undefined;
}
