// The order in which entries are stored and printed.

import { type Entry, WHENS } from "../../model/entry.ts";
import type { Snapshot } from "../../model/snapshot.ts";

function compareText(a: string | null, b: string | null): number {
  return a === b ? 0 : (a ?? "") < (b ?? "") ? -1 : 1;
}

/** Sorts by how early entries run, then by scope, with the user scope first. */
function compareByWhenAndScope(a: Pick<Entry, "when" | "scope">, b: typeof a): number {
  if (a.when !== b.when) return WHENS.indexOf(a.when) - WHENS.indexOf(b.when);
  return a.scope === b.scope ? 0 : a.scope === "user" ? -1 : b.scope === "user" ? 1 : compareText(a.scope, b.scope);
}

/** Sorts `start` entries first. The order depends only on the entries, never on the order in which they were found. */
export function compareEntries(a: Entry, b: Entry): number {
  if (a.when !== b.when || a.scope !== b.scope) return compareByWhenAndScope(a, b);
  if ((a.type === "script") !== (b.type === "script")) return a.type === "script" ? 1 : -1;
  if (a.source !== b.source) return compareText(a.source, b.source);
  if (a.event !== b.event) return compareText(a.event, b.event);
  return (
    compareText(a.matcher, b.matcher) ||
    compareText(a.name, b.name) ||
    compareText(a.line, b.line) ||
    compareText(a.id, b.id)
  );
}

/** Returns the entries of all the snapshot's scopes as one sorted list. */
export function listEntries<E extends Entry>({ scopes }: Snapshot<E>): E[] {
  return scopes.flatMap(({ entries }) => entries).sort(compareEntries);
}
