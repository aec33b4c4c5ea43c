// What the layers above know of a hook. No raw text is in it.
import type { Observation } from "../analysis/trace.ts";
import { WHENS, type When } from "../readers/reader.ts";
import type { Safe } from "./safe.ts";

export interface Entry {
  id: string;
  scope: Safe;
  tool: Safe;
  source: Safe;
  when: When;
  event: Safe;
  matcher: Safe | null;
  name: Safe | null;
  type: Safe;
  hash: string;
  line: Safe;
  /** Only `--deep` finds it. */
  deep: boolean;
  /** For a script: the hooks that reach it, and what could not be followed from it. Neither is part of `id`. */
  reachedBy?: Reacher[];
  notes?: Safe[];
}

export interface Reacher {
  id: string;
  event: Safe;
  source: Safe;
}

export type FieldDigest = [name: Safe, digest: string];

/** An entry with the detail that is shown or stored beside it. What is seldom needed is worked out on request. */
export interface Seen {
  entry: Entry;
  lineNumber(): number;
  /** The sources that led to it. While one of them is unreadable, it is not called removed. */
  via: Safe[];
  uri(): Safe;
  fullLine(): Safe;
  fields(): FieldDigest[];
  /** The id that it would have in another folder. */
  idIn(folder: string): string;
  reach?: Reach;
  /** For the entries of a mod: its plugin, and the events whose handlers make a call ("" for outside any). */
  mod?: { plugin: Safe; within: Safe[] };
}

/** What a hook executes, and what there is to say about it. */
export interface Reach {
  scripts: ReachedScript[];
  observations: { kind: Observation["kind"]; source: Safe | undefined }[];
}

export interface ReachedScript {
  label: Safe;
  /** What could not be followed from it, or why it could not be read. */
  notes: Safe[];
  parent: ReachedScript | undefined;
}

function compareText(a: string | null, b: string | null): number {
  return a === b ? 0 : (a ?? "") < (b ?? "") ? -1 : 1;
}

/** `start` first, then an order that depends on nothing but the entries. */
export function compareEntries(a: Entry, b: Entry): number {
  return (
    WHENS.indexOf(a.when) - WHENS.indexOf(b.when) ||
    Number(b.scope === "user") - Number(a.scope === "user") ||
    compareText(a.scope, b.scope) ||
    Number(a.type === "script") - Number(b.type === "script") ||
    compareText(a.source, b.source) ||
    compareText(a.event, b.event) ||
    compareText(a.matcher, b.matcher) ||
    compareText(a.name, b.name) ||
    compareText(a.line, b.line) ||
    compareText(a.id, b.id)
  );
}
