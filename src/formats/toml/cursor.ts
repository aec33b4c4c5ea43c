import { isBlank, skipWhile } from "../characters.ts";
import type { Problem } from "../value.ts";

export interface Cursor {
  readonly text: string;
  at: number;
}

/** Abandons the current statement. Not an Error: a broken file may have a million, and needs no stack for any. */
export class Refusal {
  readonly problem: Problem;

  constructor(problem: Problem) {
    this.problem = problem;
  }
}

export function refuse(cursor: Cursor, cause: string, offset: number = cursor.at): never {
  throw new Refusal({ cause, offset: Math.min(offset, cursor.text.length) });
}

export function peek(cursor: Cursor): string {
  return cursor.text.charAt(cursor.at);
}

export function take(cursor: Cursor, expected: string): boolean {
  const found = cursor.text.startsWith(expected, cursor.at);
  if (found) cursor.at += expected.length;
  return found;
}

export function takeNewline(cursor: Cursor): boolean {
  return take(cursor, "\n") || take(cursor, "\r\n");
}

export function isControl(char: string): boolean {
  return (char < " " && char !== "\t") || char === "\x7f";
}

export function skipBlanks(cursor: Cursor): void {
  cursor.at = skipWhile(cursor.text, cursor.at, isBlank);
}

/** Skips blanks and a comment, up to the end of the line. */
export function skipComment(cursor: Cursor): void {
  skipBlanks(cursor);
  if (peek(cursor) === "#") cursor.at = skipWhile(cursor.text, cursor.at, (char) => !isControl(char));
}

export function skipEmptyLines(cursor: Cursor): void {
  do skipComment(cursor);
  while (takeNewline(cursor));
}
