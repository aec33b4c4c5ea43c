// Groups changes by plugin or repository, and shortens a large alarm so that it fits a terminal.
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { counted, isFoldable } from "./phrases.ts";
import { tableText } from "./tables.ts";
import { changesText, lines, type TextStyle } from "./text.ts";

export interface Group {
  name: Safe;
  changes: Change[];
}

/** A group with more foldable changes than this (see `isFoldable`) shows only the first few and counts the rest. */
const LONG = 6;
const SHOWN_OF_LONG = 3;

/** Groups changes by name and keeps their order, so changes to what runs at `start` still come first. */
export function groupsOf(changes: readonly Change[], nameOf: (entry: Entry) => Safe): Group[] {
  const groups = new Map<Safe, Change[]>();
  for (const change of changes) memo(groups, nameOf(change.entry), () => []).push(change);
  return [...groups].map(([name, all]) => ({ name, changes: all }));
}

/** Returns, for example, `2 added, 1 removed`. */
function tally(changes: readonly Change[]): string {
  const kinds = (["ADDED", "CHANGED", "REMOVED"] as const).map(
    (kind) => [kind, changes.filter(({ change }) => change === kind).length] as const,
  );
  return kinds.flatMap(([kind, count]) => (count > 0 ? [`${count} ${kind.toLowerCase()}`] : [])).join(", ");
}

/** Formats a summary table with a row for each group, followed by each group's changes. */
export function groupedText(groups: readonly Group[], style: TextStyle, folds: boolean): string {
  const total = groups.reduce((sum, { changes }) => sum + changes.length, 0);
  const atStart = (changes: readonly Change[]): number => changes.filter(({ entry }) => entry.when === "start").length;
  const rows = groups.map(({ name, changes }) => [
    `  ${name}`,
    counted(changes.length, "change"),
    `${tally(changes)}${atStart(changes) > 0 ? `; ${atStart(changes)} at start` : ""}`,
  ]);
  const bodies = groups.map(({ name, changes }) => {
    const foldable = folds ? changes.filter(({ entry }) => isFoldable(entry)) : [];
    const rest = foldable.length > LONG ? foldable.slice(SHOWN_OF_LONG) : [];
    const isFolded = new Set(rest);
    const shown = changes.filter((change) => !isFolded.has(change));
    const fold =
      rest.length > 0 ? [`… and ${rest.length} more scripts in ${name} (${tally(rest)}); --verbose shows them`] : [];
    return `\n${changesText(shown, style)}${lines(fold)}`;
  });
  return lines([`${counted(total, "change")}:`, ...tableText(rows)]) + bodies.join("");
}
