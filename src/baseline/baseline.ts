// baseline.json as values and as text. docs/baseline.md describes the format.
import type { Entry, FieldDigest, Reacher, Seen } from "../entries/entry.ts";
import { PATH_LENGTH, restored, type Safe, safePath } from "../entries/safe.ts";
import { isVariable } from "../machine/environment.ts";
import { isAbsolute } from "../machine/paths.ts";
import { type Scope, WHENS } from "../readers/reader.ts";

export const BASELINE_VERSION = 1;
export const NOTE_LENGTH = 1000;

export interface Acceptance {
  at: Safe;
  by: Safe;
  note?: Safe;
}

export interface Remembered {
  entry: Entry;
  fields: FieldDigest[];
  via: Safe[];
  accepted?: Acceptance;
}

export interface RememberedScope {
  scope: Scope;
  deep: boolean;
  entries: Remembered[];
}

/** By scope id. */
export type Baseline = Map<string, RememberedScope>;

export function remember(seen: Seen, accepted: Acceptance | undefined): Remembered {
  return { entry: seen.entry, fields: seen.fields(), via: seen.via, accepted };
}

export function scopeFromId(id: string): Scope | undefined {
  if (id === "user") return { kind: "user", id };
  if (isAbsolute(id)) return { kind: "folder", id, folders: [id] };
  const variable = id.slice(0, Math.max(0, id.indexOf("=")));
  const folder = id.slice(variable.length + 1);
  return isVariable(variable) && isAbsolute(folder) ? { kind: "moved", id, variable, folder } : undefined;
}

/** One entry a line, so that the file stays small and still reads well in a diff. */
export function serialize(baseline: Baseline): string {
  const scopes = [...baseline.values()].map(({ scope, deep, entries }) => {
    const lines = entries.map(({ entry, fields, via, accepted }) => {
      return `\n    ${JSON.stringify({ ...entry, scope: undefined, fields, via: via.length > 0 ? via : undefined, accepted })}`;
    });
    return `\n  { "id": ${JSON.stringify(scope.id)}, "deep": ${deep}, "entries": [${lines.join(",")}] }`;
  });
  return `{ "version": ${BASELINE_VERSION}, "scopes": [${scopes.join(",")}\n] }\n`;
}

/** The text is not a baseline. The message says which part is wrong, and never quotes it. */
export class Malformed extends Error {}

export class FromNewerRelease extends Error {}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function wrong(what: string): never {
  throw new Malformed(`${what} is missing or has the wrong shape`);
}

function object(value: unknown, what: string): Record<string, unknown> {
  return isObject(value) ? value : wrong(what);
}

function list(value: unknown, what: string): unknown[] {
  return Array.isArray(value) ? value : wrong(what);
}

function flag(value: unknown, what: string): boolean {
  return typeof value === "boolean" ? value : wrong(what);
}

function text(value: unknown, what: string, length?: number): Safe {
  return typeof value === "string" ? restored(value, length) : wrong(what);
}

function hex(value: unknown, what: string, length: number): string {
  return typeof value === "string" && value.length === length && !/[^0-9a-f]/.test(value) ? value : wrong(what);
}

function readReacher(value: unknown): Reacher {
  const { id, event, source } = object(value, "reachedBy");
  return {
    id: hex(id, "reachedBy", 16),
    event: text(event, "reachedBy"),
    source: text(source, "reachedBy", PATH_LENGTH),
  };
}

function readAcceptance(value: unknown): Acceptance {
  const { at, by, note } = object(value, "accepted");
  return {
    at: text(at, "accepted"),
    by: text(by, "accepted"),
    note: note === undefined ? note : text(note, "a note", NOTE_LENGTH),
  };
}

function readEntry(value: unknown, scope: Safe): Remembered {
  const stored = object(value, "an entry");
  const entry: Entry = {
    id: hex(stored.id, "an entry's id", 16),
    scope,
    tool: text(stored.tool, "an entry's tool"),
    source: text(stored.source, "an entry's source", PATH_LENGTH),
    when: WHENS.find((when) => when === stored.when) ?? wrong("an entry's when"),
    event: text(stored.event, "an entry's event"),
    matcher: stored.matcher === null ? null : text(stored.matcher, "an entry's matcher"),
    name: stored.name === null ? null : text(stored.name, "an entry's name"),
    type: text(stored.type, "an entry's type"),
    hash: hex(stored.hash, "an entry's hash", 64),
    line: text(stored.line, "an entry's line"),
    deep: flag(stored.deep, "an entry's deep"),
  };
  if (stored.reachedBy !== undefined) entry.reachedBy = list(stored.reachedBy, "reachedBy").map(readReacher);
  if (stored.notes !== undefined) entry.notes = list(stored.notes, "notes").map((note) => text(note, "notes"));
  const fields = list(stored.fields, "an entry's fields").map((pair): FieldDigest => {
    const field = list(pair, "a field");
    return [text(field[0], "a field"), hex(field[1], "a field", 8)];
  });
  const via = stored.via === undefined ? [] : list(stored.via, "via").map((source) => text(source, "via", PATH_LENGTH));
  return { entry, fields, via, accepted: stored.accepted === undefined ? undefined : readAcceptance(stored.accepted) };
}

export function deserialize(json: string): Baseline {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new Malformed("it is not valid JSON");
  }
  const { version, scopes } = object(value, "the top level");
  if (typeof version === "number" && version > BASELINE_VERSION) throw new FromNewerRelease(String(version));
  if (version !== BASELINE_VERSION) wrong("the version");
  const baseline: Baseline = new Map();
  for (const item of list(scopes, "the list of scopes")) {
    const { id, deep, entries } = object(item, "a scope");
    const scope = (typeof id === "string" && !baseline.has(id) ? scopeFromId(id) : undefined) ?? wrong("a scope's id");
    const label = safePath(scope.id);
    const remembered = list(entries, "a scope's entries").map((entry) => readEntry(entry, label));
    baseline.set(scope.id, { scope, deep: flag(deep, "a scope's deep"), entries: remembered });
  }
  return baseline.has("user") ? baseline : wrong("the user's scope");
}
