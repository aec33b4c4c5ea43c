// Looks up keys as lefthook does. It ignores their letter case, and takes a list of tables where it expects one table.
import { foldCase } from "../../../../machine/paths.ts";
import { type LocatedValue, Table, toList, toStringList } from "../../../../parsers/common/value.ts";

/** Returns the value under each spelling of `key`. Which spelling wins depends on the version, so all of them count. */
export function listSpellings(table: Table, key: string): LocatedValue[] {
  return [...table]
    .filter(([name]) => foldCase(name) === key)
    .map(([name, value]) => ({ value, offset: table.getKeyOffset(name) }));
}

/** Like `listSpellings`, with each list replaced by its items. */
export function listItems(table: Table, key: string): LocatedValue[] {
  return listSpellings(table, key).flatMap(({ value, offset }) =>
    toList(value).map((item) => ({ value: item, offset })),
  );
}

export function listStrings(table: Table, key: string): string[] {
  return toStringList(listItems(table, key).map(({ value }) => value));
}

export function listTables(table: Table, key: string): Table[] {
  return listItems(table, key).flatMap(({ value }) => (value instanceof Table ? [value] : []));
}
