// Groups changes by plugin or repository, and shortens a large alarm so that it fits a terminal.
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { formatCount, isFoldable } from "./phrases.ts";
import { formatTextTable } from "./tables.ts";
import { formatChanges, joinLines, type TextStyle } from "./text.ts";

export interface ChangeGroup {
  name: Safe;
  changes: Change[];
}

/** A group with more foldable changes than this (see `isFoldable`) shows only the first few and counts the rest. */
const MAX_UNFOLDED = 6;
const SHOWN_WHEN_FOLDED = 3;

/** Groups changes by name and keeps their order, so changes to what runs at `start` still come first. */
export function groupChangesByPluginOrFolder(
  changes: readonly Change[],
  getGroupName: (entry: Entry) => Safe,
): ChangeGroup[] {
  const groups = new Map<Safe, Change[]>();
  for (const change of changes) memo(groups, getGroupName(change.entry), () => []).push(change);
  return [...groups].map(([name, groupedChanges]) => ({ name, changes: groupedChanges }));
}

/** Returns, for example, `2 added, 1 removed`. */
function formatKindCounts(changes: readonly Change[]): string {
  const kinds = (["ADDED", "CHANGED", "REMOVED"] as const).map(
    (kind) => [kind, changes.filter(({ change }) => change === kind).length] as const,
  );
  return kinds.flatMap(([kind, count]) => (count > 0 ? [`${count} ${kind.toLowerCase()}`] : [])).join(", ");
}

/** Formats a summary table with a row for each group, followed by each group's changes. */
export function formatChangeGroups(groups: readonly ChangeGroup[], style: TextStyle, foldScripts: boolean): string {
  const total = groups.reduce((sum, { changes }) => sum + changes.length, 0);
  const countAtStart = (changes: readonly Change[]): number =>
    changes.filter(({ entry }) => entry.when === "start").length;
  const rows = groups.map(({ name, changes }) => [
    `  ${name}`,
    formatCount(changes.length, "change"),
    `${formatKindCounts(changes)}${countAtStart(changes) > 0 ? `; ${countAtStart(changes)} at start` : ""}`,
  ]);
  const bodies = groups.map(({ name, changes }) => {
    const foldable = foldScripts ? changes.filter(({ entry }) => isFoldable(entry)) : [];
    const folded = foldable.length > MAX_UNFOLDED ? foldable.slice(SHOWN_WHEN_FOLDED) : [];
    const foldedSet = new Set(folded);
    const shown = changes.filter((change) => !foldedSet.has(change));
    const foldNote =
      folded.length > 0
        ? [`… and ${folded.length} more scripts in ${name} (${formatKindCounts(folded)}); --verbose shows them`]
        : [];
    return `\n${formatChanges(shown, style)}${joinLines(foldNote)}`;
  });
  return joinLines([`${formatCount(total, "change")}:`, ...formatTextTable(rows)]) + bodies.join("");
}
