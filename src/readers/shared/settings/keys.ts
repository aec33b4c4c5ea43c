// Settings that are found by a pattern of keys, and values that are commands though they do not look it.
import { type Found, lookUp, Table, type Value } from "../../../parsers/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { type Heading, readCommand } from "../hooks/handler.ts";
import { isOn, type Matters } from "../hooks/switches.ts";
import { render } from "../values/describe.ts";

export interface Match extends Found {
  /** The pattern without its stars, and what those stood for. */
  event: string;
  name: string | undefined;
}

/** A list's items go by their `name` or `id`, since their places change. */
function membersOf({ value, offset }: Found): [string | undefined, Found][] {
  if (value instanceof Table)
    return [...value].map(([key, inner]) => [key, { value: inner, offset: value.offsetOf(key) }]);
  return (Array.isArray(value) ? value : []).map((item) =>
    item instanceof Table
      ? [item.string("name") ?? item.string("id"), { value: item, offset: item.offset }]
      : [undefined, { value: item, offset }],
  );
}

/** The values under a dotted key in which `*` stands for each member of a table or a list. */
export function matchesOf(root: Table, pattern: string): Match[] {
  const keys = pattern.split(".");
  const event = keys.filter((key) => key !== "*").join(".");
  let matches: Match[] = [{ value: root, offset: root.offset, event, name: undefined }];
  for (const key of keys) {
    matches = matches.flatMap((outer): Match[] => {
      const named = (name: string | undefined): string | undefined =>
        outer.name === undefined || name === undefined ? (outer.name ?? name) : `${outer.name}.${name}`;
      if (key === "*") return membersOf(outer).map(([name, found]) => ({ ...found, event, name: named(name) }));
      const found = outer.value instanceof Table ? lookUp(outer.value, [key]) : undefined;
      return found ? [{ ...outer, ...found }] : [];
    });
  }
  return matches;
}

export function switchOf(file: SettingsFile, { event, name, value, offset }: Match): Finding<SettingsFile> {
  const [fields, text] = [Table.of({ value }), `${event}: ${render(value)}`];
  return { kind: "finding", file, offset, when: "auto", event, name, type: "switch", fields, text };
}

/** Each setting that a pattern finds, while its value matters. */
export function readSwitches(file: SettingsFile, patterns: readonly string[], matters: Matters = isOn): Results {
  const matches = patterns.flatMap((pattern) => matchesOf(file.root, pattern));
  return matches.filter(({ value }) => matters(value)).map((match) => switchOf(file, match));
}

/** Each command that a pattern finds. */
export function* readCommands(file: SettingsFile, patterns: readonly string[]): Results {
  for (const pattern of patterns)
    for (const match of matchesOf(file.root, pattern))
      yield* readCommand(file, { when: "auto", event: match.event, name: match.name }, match);
}

/** Every value in a table, at any depth, with its dotted key. A list is one value. */
export function* leavesOf(table: Table, prefix = ""): Iterable<Found & { key: string }> {
  for (const [name, value] of table) {
    yield { key: prefix + name, value, offset: table.offsetOf(name) };
    if (value instanceof Table) yield* leavesOf(value, `${(prefix + name).slice(-200)}.`);
  }
}

/**
 * The values that start with one `!`, at any depth: the tool runs the rest in a shell, and takes what that prints for a
 * secret. Nothing else is taken, as the values beside them are secrets.
 */
export function* readSecretCommands(file: SettingsFile, heading: Heading, found: Found | undefined): Results {
  if (typeof found?.value === "string" && /^!(?!!)/.test(found.value))
    yield* readCommand(file, heading, { ...found, value: found.value.slice(1) });
  for (const [key, member] of found ? membersOf(found) : []) {
    const name = [heading.name?.slice(-200), key].filter(Boolean).join(".");
    yield* readSecretCommands(file, { ...heading, name }, member);
  }
}

/** The table with only these keys. */
export function only(table: Table, ...keys: string[]): Table {
  return table.without((key) => !keys.includes(key));
}

/** The table with some keys under the names that other tools have for them. */
export function renamed(table: Table, names: Readonly<Record<string, string>>): Table {
  const copy = table.copy();
  for (const [from, to] of Object.entries(names)) {
    const [value, displaced]: (Value | undefined)[] = [table.get(from), table.get(to)];
    if (value === undefined) continue;
    // What the file itself has under the new name is still hashed.
    if (displaced === undefined) copy.delete(from);
    else copy.set(from, [displaced]);
    copy.set(to, value);
  }
  return copy;
}
