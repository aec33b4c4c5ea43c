// Tracks the open alarms, so that `accept` accepts only what the user saw, and `--all` scans every scope that has one.

import { listChangeIds } from "../../compare/change-ids.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import { parseScopeId } from "../../scan/scopes.ts";
import { type Alarm, type Alarms, loadAlarms, updateAlarms } from "../../store/alarms.ts";
import type { Host } from "../host.ts";

/** The alarms of missing folders are kept until there are this many scopes, since a drive may only be unplugged. */
const MAX_SCOPES = 1000;
const NO_ALARM: Alarm = { isPending: false, shown: undefined, shownDeep: [] };

export function readAlarms({ machine, dataDirectory }: Host): Alarms {
  return loadAlarms(dataDirectory(), machine.files);
}

/**
 * Lists the ids of the changes that the user was last shown in these scopes. Undefined means that no alarm is open.
 */
export function listShownChanges({ byScope, problem }: Alarms, { scopes }: Snapshot): string[] | undefined {
  const records = scopes.flatMap(({ scope, coverage }) => {
    const { shown, shownDeep } = byScope.get(scope.id) ?? NO_ALARM;
    return [...(shown ? [shown] : []), ...(coverage.deep && shownDeep.length > 0 ? [shownDeep] : [])];
  });
  // A damaged file may have held an alarm, so it counts as an alarm that showed nothing.
  return records.length > 0 || problem ? records.flat() : undefined;
}

function isMissingFolder({ machine }: Host, id: string): boolean {
  if (parseScopeId(id)?.kind !== "folder") return false;
  machine.trust(id);
  return machine.files.kind(id) !== "folder";
}

/** Lists the ids of the scopes that had changes when they were last scanned, except for missing folders. */
export function listPendingScopes(host: Host, { byScope }: Alarms): string[] {
  return [...byScope].flatMap(([id, { isPending }]) => (isPending && !isMissingFolder(host, id) ? [id] : []));
}

export interface AlarmUpdate {
  diffs: readonly ScopeDiff[];
  /**
   * The changes that are still not accepted. A change in no diff, like that of an approvals file, counts for every
   * folder.
   */
  pending: readonly Change[];
  /** The changes that were printed as text. If this is undefined, the stored list of shown changes is left alone. */
  shown?: readonly Change[];
  /** The output went to the null device, so nobody saw the changes in `shown`. */
  isOutputDiscarded?: boolean;
  /**
   * Set by `accept` and `review`. While changes are pending, `shown` then extends the stored list instead of replacing
   * it.
   */
  isDecision?: boolean;
  /** The scan was forced to be shallow, so it cannot close an alarm that a deep scan may have raised. */
  isForcedShallow?: boolean;
}

/** Stores the alarm of each scanned scope. `isChanged` is false if the stored alarms were already up to date. */
export function recordAlarms(host: Host, update: AlarmUpdate): { isChanged: boolean; warning?: string } {
  const { diffs, pending, shown, isOutputDiscarded, isDecision, isForcedShallow } = update;
  const updatesShown = shown !== undefined && (isDecision || !isOutputDiscarded);
  const extendsShown = isDecision && pending.length > 0;
  const pendingSet = new Set(pending);
  const shownSet = new Set(isOutputDiscarded ? [] : shown);
  const inDiffs = new Set(diffs.flatMap(({ changes }) => changes));
  const outsideDiffs = pending.filter((change) => !inDiffs.has(change));

  function updateAlarm(old: Alarm, { after, changes }: ScopeDiff): Alarm {
    const pendingInScope = [
      ...changes.filter((change) => pendingSet.has(change)),
      ...(after.scope.kind === "folder" ? outsideDiffs : []),
    ];
    const alarm = { ...old, isPending: pendingInScope.length > 0 || (isForcedShallow === true && old.isPending) };
    if (!updatesShown) return alarm;
    const justShown = pendingInScope.filter((change) => shownSet.has(change));
    const listShownIds = (stored: string[] | undefined, isDeep: boolean): string[] => [
      ...(extendsShown ? (stored ?? []) : []),
      ...justShown.filter(({ entry }) => entry.deep === isDeep).flatMap(listChangeIds),
    ];
    alarm.shown = justShown.length > 0 || (extendsShown && old.shown) ? listShownIds(old.shown, false) : undefined;
    if (after.coverage.deep) alarm.shownDeep = listShownIds(old.shownDeep, true);
    return alarm;
  }

  return updateAlarms(host.dataDirectory(), host.machine.files, (byScope) => {
    for (const diff of diffs)
      byScope.set(diff.after.scope.id, updateAlarm(byScope.get(diff.after.scope.id) ?? NO_ALARM, diff));
    if (pending.length > 0 && byScope.size > MAX_SCOPES)
      for (const id of byScope.keys()) if (isMissingFolder(host, id)) byScope.delete(id);
  });
}

export function deleteAlarms({ machine, dataDirectory }: Host, ids: readonly string[]): { warning?: string } {
  return updateAlarms(dataDirectory(), machine.files, (byScope) => {
    for (const id of ids) byScope.delete(id);
  });
}
