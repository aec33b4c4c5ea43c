// Which of the entries that a snapshot lacks may still be there, behind a gap, and so are not called removed.
//
// A gap hides only what it says it does. Nor does it hide an entry that was seen while the very same gap was there,
// so accepting one does not silence what is still in sight.
import { memo } from "../memo.ts";
import type { Entry, HookRef, ScannedEntry, StoredEntry } from "../model/entry.ts";
import type { Gap, ScannedScope, StoredScope } from "../model/snapshot.ts";

export type Pair = [old: StoredEntry, now: ScannedEntry];

/** One scope's entries, once those that can be have been paired off. */
export interface Paired {
  before: StoredScope | undefined;
  after: ScannedScope;
  same: Pair[];
  changed: Pair[];
  added: ScannedEntry[];
  missing: StoredEntry[];
  tightened: ScannedEntry[];
  outOfDepth: StoredEntry[];
}

type FileGap = Extract<Gap, { hides: "file" }>;

interface Whole {
  /** The gaps in the user's files hold in every folder too. A folder's hold in no other scope. */
  usersGaps: Map<string, FileGap[]>;
  /** The id that each old entry has now. */
  newIds: Map<string, string>;
  /** The hooks that are held back, in the scopes gone through so far. */
  hiddenHooks: Set<string>;
}

/** Gives each entry that is held back, with the form in which to go on remembering it. */
export function holdBack(scopes: Paired[]): Map<StoredEntry, StoredEntry> {
  const held = new Map<StoredEntry, StoredEntry>();
  const lacking = scopes.filter(({ missing }) => missing.length > 0);
  if (lacking.length === 0) return held;
  const users = scopes.flatMap(({ after }) => (after.scope.kind === "folder" ? [] : (after.coverage.gaps ?? [])));
  const whole: Whole = { usersGaps: fileGapsIn(users), newIds: new Map(), hiddenHooks: new Set() };
  for (const { same, changed } of scopes)
    for (const [old, now] of [...changed, ...same]) whole.newIds.set(old.id, now.id);
  // A folder has the scripts of the user's hooks only while the user's scope is not deep.
  const usersScripts = new Set(
    scopes.flatMap(({ after }) =>
      after.scope.kind === "folder"
        ? []
        : after.entries.flatMap(({ type, source, name }) => (type === "script" && name === null ? source : [])),
    ),
  );
  const lists = new Map<readonly HookRef[], HookRef[]>();
  const renamed = (hooks: readonly HookRef[]): HookRef[] =>
    memo(lists, hooks, () => hooks.map((hook) => ({ ...hook, id: whole.newIds.get(hook.id) ?? hook.id })));
  for (const scope of lacking) {
    const foldersOwnedElsewhere = new Set(scope.after.coverage.foldersOwnedElsewhere);
    const scriptsOwnedElsewhere = new Set(scope.after.coverage.scriptsOwnedElsewhere);
    const isFolder = scope.after.scope.kind === "folder";
    for (const old of scope.missing) {
      const { type, reachedBy, source, nearbyFolder } = old;
      const isReached = type === "script" || (type === "env" && reachedBy);
      const isUsers = isFolder && type === "script" && usersScripts.has(source);
      if (isUsers || (isReached && scriptsOwnedElsewhere.has(source))) held.set(old, old);
      else if (nearbyFolder && foldersOwnedElsewhere.has(nearbyFolder)) {
        held.set(old, old);
        whole.hiddenHooks.add(old.id);
      }
    }
    for (const old of hiddenIn(scope, whole))
      held.set(old, { ...old, held: true, reachedBy: old.reachedBy && renamed(old.reachedBy) });
  }
  return held;
}

function fileGapsIn(gaps: Gap[]): Map<string, FileGap[]> {
  const bySource = new Map<string, FileGap[]>();
  for (const gap of gaps) if (gap.hides === "file") memo(bySource, gap.source, () => []).push(gap);
  return bySource;
}

/** The source and each folder above it. */
function withFolders(source: string): string[] {
  const names = source.split("/");
  return names.map((_name, index) => names.slice(0, index + 1).join("/")).flatMap((path) => [path, `${path}/`]);
}

// What lies over a place: no gap, only one that was accepted, or a new one.
const [CLEAR, ACCEPTED_GAP, NEW_GAP] = [0, 1, 2];

function hiddenIn({ before, after, same, missing }: Paired, { usersGaps, newIds, hiddenHooks }: Whole): Set<Entry> {
  const accepted = new Set([...same.map(([, now]) => now.id), ...(before?.coverage.usersGaps ?? [])]);
  const inForce = [fileGapsIn(after.coverage.gaps ?? []), ...(after.scope.kind === "folder" ? [usersGaps] : [])];
  const weigh = ({ id }: Gap): number => (accepted.has(id) ? ACCEPTED_GAP : NEW_GAP);
  const worst = (weights: number[]): number => weights.reduce((a, b) => Math.max(a, b), CLEAR);
  const gapsOver = new Map<string, FileGap[]>();
  const overFile = (source: string, event = "", isItself = false): number => {
    const gaps = memo(gapsOver, source, () =>
      withFolders(source).flatMap((path) => inForce.flatMap((bySource) => bySource.get(path) ?? [])),
    );
    // An unreadable file's own earlier entry is not among what it hides.
    return worst(gaps.filter((gap) => !gap.spares?.includes(event) && !(isItself && gap.source === source)).map(weigh));
  };
  const overReach = new Map<string, number>();
  for (const gap of after.coverage.gaps ?? [])
    if (gap.hides === "reach") for (const id of gap.hooks) overReach.set(id, weigh(gap));
  const overHook = ({ id, source, event }: HookRef): number =>
    hiddenHooks.has(id) ? NEW_GAP : Math.max(overFile(source, event), overReach.get(newIds.get(id) ?? id) ?? CLEAR);
  const overLists = new Map<readonly HookRef[], number>();
  const isHidden = ({ source, event, type, via, reachedBy, held }: StoredEntry): boolean => {
    const overHooks = reachedBy ? memo(overLists, reachedBy, () => worst(reachedBy.map(overHook))) : CLEAR;
    const weight = worst([
      overFile(source, event, type === "unreadable"),
      ...via.map((from) => overFile(from)),
      overHooks,
    ]);
    return weight >= (held ? ACCEPTED_GAP : NEW_GAP);
  };

  const hidden = new Set(missing.filter((old) => !old.reachedBy && isHidden(old)));
  for (const { id } of hidden) hiddenHooks.add(id);
  const loadedBy = new Map<string, Entry[]>();
  for (const old of missing) {
    if (old.reachedBy && isHidden(old)) hidden.add(old);
    for (const source of old.via) memo(loadedBy, source, () => []).push(old);
  }
  // What a hidden script loads is hidden too, at any remove.
  for (const { type, source } of hidden)
    if (type === "script") for (const old of loadedBy.get(source) ?? []) hidden.add(old);
  return hidden;
}
