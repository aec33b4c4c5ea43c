// Groups changes by the plugin or repository that they are in.
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";

export interface ChangeGroup {
  name: Safe;
  changes: Change[];
}

/** Groups changes by name and keeps their order, so changes to what runs at `start` still come first. */
export function groupChangesByPluginOrFolder(
  changes: readonly Change[],
  getGroupName: (entry: Entry) => Safe,
): ChangeGroup[] {
  const groups = new Map<Safe, Change[]>();
  for (const change of changes) memo(groups, getGroupName(change.entry), () => []).push(change);
  return [...groups].map(([name, groupedChanges]) => ({ name, changes: groupedChanges }));
}
