// What the TOML and YAML parsers share: a place in a text, and a way to abandon one statement.
import { isBlank, skipWhile } from "./characters.ts";
import { MAX_DEPTH, MAX_VALUES, type Problem, TABLE_COST, TOO_DEEP, TOO_MANY_VALUES } from "./value.ts";

export interface Cursor {
  readonly text: string;
  at: number;
  /** How many values have been built. */
  built: number;
}

/** After this many bad statements a parser stops looking for good ones. */
export const MAX_REFUSALS = 1000;

/** Abandons the current statement. Not an Error: it never leaves the parser, and needs no stack. */
export class Refusal {
  readonly problem: Problem;

  constructor(problem: Problem) {
    this.problem = problem;
  }
}

export function refuse(cursor: Cursor, cause: string, offset: number = cursor.at): never {
  throw new Refusal({ cause, offset: Math.min(offset, cursor.text.length) });
}

/** Counts every value as a table, since in these formats a few characters can open one. */
export function countValue(cursor: Cursor, depth: number): void {
  cursor.built += TABLE_COST;
  const cause = depth > MAX_DEPTH ? TOO_DEEP : cursor.built > MAX_VALUES ? TOO_MANY_VALUES : undefined;
  if (cause) throw new Refusal({ cause, offset: cursor.at, fatal: true });
}

export function peek(cursor: Cursor): string {
  return cursor.text.charAt(cursor.at);
}

export function take(cursor: Cursor, expected: string): boolean {
  const found = cursor.text.startsWith(expected, cursor.at);
  if (found) cursor.at += expected.length;
  return found;
}

export function skipBlanks(cursor: Cursor): void {
  cursor.at = skipWhile(cursor.text, cursor.at, isBlank);
}
