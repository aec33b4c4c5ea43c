// Finds settings by key patterns such as `providers.*.baseUrl`, and has small helpers for selecting and renaming keys.
import { type LocatedValue, lookUp, Table, type Value } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { type FindingHeader, readCommand } from "../hooks/handler.ts";
import { isOn, type ValuePredicate } from "../hooks/switches.ts";
import { renderValue } from "../values/render.ts";

export interface KeyMatch extends LocatedValue {
  /** The pattern without its wildcards, such as `providers.baseUrl`. */
  event: string;
  /** The keys that the wildcards matched, joined with dots, such as `openai`. */
  name: string | undefined;
}

/** Lists an object's or a list's members. List items are named by `name` or `id`, because their indexes change. */
function listMembers({ value, offset }: LocatedValue): [string | undefined, LocatedValue][] {
  if (value instanceof Table)
    return [...value].map(([key, inner]) => [key, { value: inner, offset: value.getKeyOffset(key) }]);
  return (Array.isArray(value) ? value : []).map((item) =>
    item instanceof Table
      ? [item.string("name") ?? item.string("id"), { value: item, offset: item.offset }]
      : [undefined, { value: item, offset }],
  );
}

/** Finds the values under a dotted key, in which `*` matches each member of an object or a list. */
export function matchKeyPattern(root: Table, pattern: string): KeyMatch[] {
  const keys = pattern.split(".");
  const event = keys.filter((key) => key !== "*").join(".");
  let matches: KeyMatch[] = [{ value: root, offset: root.offset, event, name: undefined }];
  for (const key of keys) {
    matches = matches.flatMap((parent): KeyMatch[] => {
      const qualifyName = (name: string | undefined): string | undefined =>
        parent.name === undefined || name === undefined ? (parent.name ?? name) : `${parent.name}.${name}`;
      if (key === "*")
        return listMembers(parent).map(([name, found]) => ({ ...found, event, name: qualifyName(name) }));
      const found = parent.value instanceof Table ? lookUp(parent.value, [key]) : undefined;
      return found ? [{ ...parent, ...found }] : [];
    });
  }
  return matches;
}

/** Creates the finding for a switch: a setting that runs nothing itself, but decides what does. */
export function createSwitchFinding(
  file: SettingsFile,
  { event, name, value, offset }: KeyMatch,
): Finding<SettingsFile> {
  const [fields, text] = [Table.of({ value }), `${event}: ${renderValue(value)}`];
  return { kind: "finding", file, offset, when: "auto", event, name, type: "switch", fields, text };
}

/** Reports each setting that matches one of the patterns, if its value satisfies `shouldReport`. */
export function readSwitches(
  file: SettingsFile,
  patterns: readonly string[],
  shouldReport: ValuePredicate = isOn,
): Results {
  const matches = patterns.flatMap((pattern) => matchKeyPattern(file.root, pattern));
  return matches.filter(({ value }) => shouldReport(value)).map((match) => createSwitchFinding(file, match));
}

/** Reads each setting that matches one of the patterns as a command. */
export function* readCommands(file: SettingsFile, patterns: readonly string[]): Results {
  for (const pattern of patterns)
    for (const match of matchKeyPattern(file.root, pattern))
      yield* readCommand(file, { when: "auto", event: match.event, name: match.name }, match);
}

/** Yields every value at any depth with its dotted key, nested objects included. Lists are not entered. */
export function* listNestedValues(table: Table, prefix = ""): Iterable<LocatedValue & { key: string }> {
  for (const [name, value] of table) {
    yield { key: prefix + name, value, offset: table.getKeyOffset(name) };
    if (value instanceof Table) yield* listNestedValues(value, `${(prefix + name).slice(-200)}.`);
  }
}

/**
 * Reads the strings, at any depth, that start with a single `!`, such as `"!op read token"`. The tool runs the rest in
 * a shell and uses the output as a secret. All other values are skipped, because they are literal secrets.
 */
export function* readSecretCommands(
  file: SettingsFile,
  header: FindingHeader,
  found: LocatedValue | undefined,
): Results {
  if (typeof found?.value === "string" && /^!(?!!)/.test(found.value))
    yield* readCommand(file, header, { ...found, value: found.value.slice(1) });
  for (const [key, member] of found ? listMembers(found) : []) {
    const name = [header.name?.slice(-200), key].filter(Boolean).join(".");
    yield* readSecretCommands(file, { ...header, name }, member);
  }
}

/** Returns a copy of the table with only these keys. */
export function pickKeys(table: Table, ...keys: string[]): Table {
  return table.without((key) => !keys.includes(key));
}

/** Returns a copy of the table with keys renamed, for example `{ http_url: "httpUrl" }`. */
export function renameKeys(table: Table, names: Readonly<Record<string, string>>): Table {
  const copy = table.copy();
  for (const [from, to] of Object.entries(names)) {
    const [value, displaced]: (Value | undefined)[] = [table.get(from), table.get(to)];
    if (value === undefined) continue;
    // If the new name is already in use, its value moves to the old name, so that it is still hashed.
    if (displaced === undefined) copy.delete(from);
    else copy.set(from, [displaced]);
    copy.set(to, value);
  }
  return copy;
}
