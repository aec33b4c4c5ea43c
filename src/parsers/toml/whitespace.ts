// Skips TOML whitespace, newlines and comments.
import { skipWhile } from "../common/characters.ts";
import { type Cursor, consume, peek, skipBlanks } from "../common/cursor.ts";

export function consumeNewline(cursor: Cursor): boolean {
  return consume(cursor, "\n") || consume(cursor, "\r\n");
}

export function isControl(char: string): boolean {
  return (char < " " && char !== "\t") || char === "\x7f";
}

/** Skips blanks and a comment, up to the end of the line. */
export function skipComment(cursor: Cursor): void {
  skipBlanks(cursor);
  if (peek(cursor) === "#") cursor.at = skipWhile(cursor.text, cursor.at, (char) => !isControl(char));
}

export function skipEmptyLines(cursor: Cursor): void {
  do skipComment(cursor);
  while (consumeNewline(cursor));
}
