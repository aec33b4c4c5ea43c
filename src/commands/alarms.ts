// Keeps track of open alarms, so that `accept` takes only what the user saw, and `check --all` reads every scope that has one.
import { type Alarm, type Alarms, loadAlarms, updateAlarms } from "../baseline/alarms.ts";
import { scopeFromId } from "../entries/scopes.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { Context } from "./command.ts";
import { warn } from "./warnings.ts";

/** Past this many, the alarms of folders that are gone are dropped. Until then they are kept, as for a drive that is unplugged. */
const MOST_SCOPES = 1000;
const NO_ALARM: Alarm = { isPending: false, shown: [], shownDeep: [] };

/** Names one change as it is shown. Both sides count, so an edit after it was shown gives another name. */
export function changeName({ old, now }: Change): string {
  // A limit that cuts more hooks short keeps its id.
  const hooks = old?.id === now?.id ? now?.reachedBy?.map(({ id }) => id) : undefined;
  return sha256(JSON.stringify([old?.id, now?.id, hooks])).slice(0, 32);
}

/** The changes that have one of these names. A name stands for one change, so a hook that is there twice needs two. */
export function changesNamed(names: Iterable<string>, changes: readonly Change[]): Change[] {
  const byName = new Map<string, Change[]>();
  for (const change of changes) memo(byName, changeName(change), () => []).push(change);
  return [...names].flatMap((name) => byName.get(name)?.shift() ?? []);
}

export function openAlarms({ machine, dataDirectory }: Context): Alarms {
  return loadAlarms(dataDirectory(), machine.files);
}

/** The names of the changes that the user was last shown in these scopes. Undefined if there is no such record. */
export function namesShown({ byScope, problem }: Alarms, { scopes }: Snapshot): string[] | undefined {
  const names = scopes.flatMap(({ scope, coverage }) => {
    const { shown, shownDeep } = byScope.get(scope.id) ?? NO_ALARM;
    return coverage.deep ? [...shown, ...shownDeep] : shown;
  });
  // A damaged file may have held a record, so nothing counts as shown.
  return names.length > 0 || problem ? names : undefined;
}

function isGone({ machine }: Context, id: string): boolean {
  if (scopeFromId(id)?.kind !== "folder") return false;
  machine.trust(id);
  return machine.files.kind(id) !== "folder";
}

/** The ids of the scopes whose last answer had changes, apart from folders that are gone. */
export function pendingScopes(context: Context, { byScope }: Alarms): string[] {
  return [...byScope].flatMap(([id, { isPending }]) => (isPending && !isGone(context, id) ? [id] : []));
}

export interface Answer {
  diffs: readonly ScopeDiff[];
  /** The changes that are left. */
  pending: readonly Change[];
  /** The changes that were printed for a person. Without this, the record of what was shown stays as it is. */
  shown?: readonly Change[];
  /** `shown` is added to the record, and does not replace it. With nothing pending, the record is cleared either way. */
  addsToShown?: boolean;
}

/** Stores a run's answer for each scope that it read. Gives false if the stored alarms were already up to date. */
export function recordAnswer(context: Context, { diffs, pending, shown, addsToShown }: Answer): boolean {
  const [isPending, isShown] = [new Set(pending), new Set(shown)];
  const { isChanged, warning } = updateAlarms(context.dataDirectory(), context.machine.files, (byScope) => {
    for (const { after, changes } of diffs) {
      const own = changes.filter((change) => isPending.has(change));
      const old = byScope.get(after.scope.id) ?? NO_ALARM;
      const updated = (names: string[], isDeep: boolean): string[] => {
        // A run without --deep says nothing of what only --deep finds.
        if (!shown || (isDeep && !after.coverage.deep)) return names;
        const fresh = own.filter((change) => isShown.has(change) && change.entry.deep === isDeep).map(changeName);
        return addsToShown && pending.length > 0 ? [...names, ...fresh] : fresh;
      };
      byScope.set(after.scope.id, {
        isPending: own.length > 0,
        shown: updated(old.shown, false),
        shownDeep: updated(old.shownDeep, true),
      });
    }
    if (pending.length > 0 && byScope.size > MOST_SCOPES)
      for (const id of byScope.keys()) if (isGone(context, id)) byScope.delete(id);
  });
  if (warning) warn(context, warning);
  return isChanged;
}

export function forgetAlarms(context: Context, ids: Iterable<string>): void {
  const all = [...ids];
  const { warning } = updateAlarms(context.dataDirectory(), context.machine.files, (byScope) => {
    for (const id of all) byScope.delete(id);
  });
  if (warning) warn(context, warning);
}
