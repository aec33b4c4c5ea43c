import { type Entry, WHENS } from "../model/entry.ts";
import type { Snapshot } from "../model/snapshot.ts";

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

export function entriesOf({ scopes }: Snapshot): Entry[] {
  return scopes.flatMap(({ entries }) => entries).sort(compareEntries);
}
