// src/parsers/ turns text into values, and never reads a file itself. Each format has a file or a folder of its own.
// common/ has the code that they share, and this file defines their result types and size limits.

/** The value that every settings parser produces. Only tables carry positions, as offsets into the parsed text. */
export type Value = string | number | bigint | boolean | null | TomlDateTime | Value[] | Table;

/** An object or mapping. It extends `Map` so that `__proto__` and `constructor` are keys like any other. */
export class Table extends Map<string, Value> {
  offset = 0;
  /** Alternating keys and offsets. Few tables are ever asked for an offset, so `keyOffsets` is built only on demand. */
  declare private pendingOffsets: unknown[] | undefined;
  declare private keyOffsets: Map<unknown, number> | undefined;
  /** The table that this one was copied from, which has the offsets of the keys. */
  declare private original: Table | undefined;

  static at(offset: number): Table {
    const table = new Table();
    table.offset = offset;
    return table;
  }

  static of(fields: Record<string, Value | undefined>): Table {
    const table = new Table();
    for (const [key, value] of Object.entries(fields)) if (value !== undefined) table.set(key, value);
    return table;
  }

  /** Sets a key and records its offset in the text. */
  put(key: string, value: Value, offset: number): void {
    this.set(key, value);
    if (this.pendingOffsets) this.pendingOffsets.push(key, offset);
    else this.pendingOffsets = [key, offset];
  }

  /** Adds a value to the list under a key, creating the list if needed. */
  append(key: string, value: Value, offset: number): void {
    const values = this.get(key);
    if (Array.isArray(values)) values.push(value);
    else this.put(key, [value], offset);
  }

  getKeyOffset(key: string): number {
    const { pendingOffsets = [] } = this;
    this.keyOffsets ??= new Map();
    for (let at = 0; at < pendingOffsets.length; at += 2)
      this.keyOffsets.set(pendingOffsets[at], Number(pendingOffsets[at + 1]));
    this.pendingOffsets = undefined;
    return this.keyOffsets.get(key) ?? this.original?.getKeyOffset(key) ?? this.offset;
  }

  /** Whether any key passes the test. */
  hasAny(test: (key: string) => boolean): boolean {
    for (const key of this.keys()) if (test(key)) return true;
    return false;
  }

  /** Returns a shallow copy without the keys for which `drop` returns true. */
  without(drop: (key: string) => boolean): Table {
    const copy = Table.at(this.offset);
    copy.original = this;
    this.forEach((value, key) => {
      if (!drop(key)) copy.set(key, value);
    });
    return copy;
  }

  copy(): Table {
    return this.without(() => false);
  }

  string(key: string): string | undefined {
    const value = this.get(key);
    return typeof value === "string" ? value : undefined;
  }

  table(key: string): Table | undefined {
    const value = this.get(key);
    return value instanceof Table ? value : undefined;
  }
}

/** A TOML date or time, in RFC 3339 format. */
export interface TomlDateTime {
  kind: "datetime" | "datetime-local" | "date-local" | "time-local";
  text: string;
}

/** A syntax error or exceeded limit. `cause` never quotes the file, because the file's text may contain a secret. */
export interface Problem {
  cause: string;
  offset: number;
  /** The parser gave up here, so the rest of the text was not read. */
  fatal?: boolean;
}

/** A parser's result. Parsers do not throw: they return what they recovered and the first problem of each kind. */
export interface Parsed {
  value: Value | undefined;
  problems: Problem[];
}

export const MAX_DEPTH = 200;
export const TOO_DEEP = `nested more than ${MAX_DEPTH} deep`;

/** Bounds memory, since 16 MiB of `{},` would otherwise build five million tables. A table counts as ten values. */
export const MAX_VALUES = 3_000_000;
export const TABLE_COST = 10;
export const MAX_TABLES = MAX_VALUES / TABLE_COST;
export const TOO_MANY_VALUES = "too many values to hold in memory";

/** Adds a problem, unless one with the same cause is already listed. */
export function addProblemOnce(problems: Problem[], problem: Problem): void {
  if (!problems.some(({ cause }) => cause === problem.cause)) problems.push(problem);
}

/** Normalizes a setting that may be written as a single value or as a list. Null and undefined become an empty list. */
export function toList(value: Value | undefined): Value[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function toStringList(value: Value | undefined): string[] {
  return toList(value).filter((item) => typeof item === "string");
}

export function isEmpty(value: Value | undefined): boolean {
  if (value instanceof Table) return value.size === 0;
  return Array.isArray(value) ? value.length === 0 : value === undefined || value === null || value === "";
}

export interface LocatedValue {
  value: Value;
  offset: number;
}

/** Returns the value under a path of keys, with the offset of the last key. */
export function lookUp(root: Table, path: readonly string[]): LocatedValue | undefined {
  let found: LocatedValue = { value: root, offset: root.offset };
  for (const key of path) {
    const parent = found.value;
    const value = parent instanceof Table ? parent.get(key) : undefined;
    if (!(parent instanceof Table) || value === undefined) return undefined;
    found = { value, offset: parent.getKeyOffset(key) };
  }
  return found;
}
