// Code that the TOML and YAML parsers share: a position in the text, and a way to abandon a bad statement.

import { isBlank, skipWhile } from "./characters.ts";
import { MAX_DEPTH, MAX_VALUES, type Problem, TABLE_COST, TOO_DEEP, TOO_MANY_VALUES } from "./value.ts";

export interface Cursor {
  readonly text: string;
  at: number;
  /** The cost of the values built so far, which is limited to `MAX_VALUES`. */
  built: number;
}

/** A parser gives up after this many bad statements. */
export const MAX_SYNTAX_ERRORS = 1000;

/** Thrown to abandon the current statement. It never leaves the parser and needs no stack, so it is not an `Error`. */
export class ParseFailure {
  readonly problem: Problem;

  constructor(problem: Problem) {
    this.problem = problem;
  }
}

export function fail(cursor: Cursor, cause: string, offset: number = cursor.at): never {
  throw new ParseFailure({ cause, offset: Math.min(offset, cursor.text.length) });
}

/** Enforces the size and depth limits. Every value costs as much as a table, since a few characters can open one. */
export function countValue(cursor: Cursor, depth: number): void {
  cursor.built += TABLE_COST;
  const cause = depth > MAX_DEPTH ? TOO_DEEP : cursor.built > MAX_VALUES ? TOO_MANY_VALUES : undefined;
  if (cause) throw new ParseFailure({ cause, offset: cursor.at, fatal: true });
}

export function peek(cursor: Cursor): string {
  return cursor.text.charAt(cursor.at);
}

/** Consumes `expected` if it comes next, and returns whether it did. */
export function consume(cursor: Cursor, expected: string): boolean {
  const found = cursor.text.startsWith(expected, cursor.at);
  if (found) cursor.at += expected.length;
  return found;
}

export function skipBlanks(cursor: Cursor): void {
  cursor.at = skipWhile(cursor.text, cursor.at, isBlank);
}
