// Decides which missing entries may still exist, and so must not be reported as REMOVED.
//
// For example, a syntax error makes settings.json unreadable. Its hooks and their scripts vanish from the scan, but the
// only change to report is the new gap. The old entries stay in the baseline, ready for when the file is repaired.
//
// A gap hides only what its `hides` field says. Once accepted, it hides only the entries that it hid at that time. An
// entry that was still visible then is REMOVED when it disappears, so accepting a gap silences nothing else.
import { memo } from "../memo.ts";
import type { Entry, HookRef, ScannedEntry, StoredEntry } from "../model/entry.ts";
import type { Gap, ScannedScope, StoredScope } from "../model/snapshot.ts";

export type Pair = [old: StoredEntry, now: ScannedEntry];

/** One scope's entries after pairing. */
export interface Paired {
  /** Undefined if the scope is new. */
  before: StoredScope | undefined;
  after: ScannedScope;
  same: Pair[];
  changed: Pair[];
  added: ScannedEntry[];
  /** Old entries without a partner. Each is REMOVED unless its removal is suppressed. */
  missing: StoredEntry[];
  /** New entries that only restrict a tool, and so are not reported. */
  tightened: ScannedEntry[];
  /** Old entries that only `--deep` finds, when this scan was not deep. */
  outOfDepth: StoredEntry[];
}

type FileGap = Extract<Gap, { hides: "file" }>;

/** The data that is shared while the scopes are processed. */
interface Whole {
  /** The gaps in the user's files, by source. They apply to every folder, while a folder's gaps apply only to it. */
  usersGaps: Map<string, FileGap[]>;
  /** Maps the id of each paired old entry to its new id. */
  newIds: Map<string, string>;
  /** The ids of the hooks whose removal is suppressed, in the scopes processed so far. */
  hiddenHooks: Set<string>;
}

/**
 * Finds the missing entries that a gap hides, or that another scope now owns. Returns a map from each to the version of
 * it to keep in the baseline. `scopes` must list the user's scopes first.
 */
export function holdBack(scopes: Paired[]): Map<StoredEntry, StoredEntry> {
  const held = new Map<StoredEntry, StoredEntry>();
  const lacking = scopes.filter(({ missing }) => missing.length > 0);
  if (lacking.length === 0) return held;
  const users = scopes.flatMap(({ after }) => (after.scope.kind === "folder" ? [] : (after.coverage.gaps ?? [])));
  const whole: Whole = { usersGaps: fileGapsIn(users), newIds: new Map(), hiddenHooks: new Set() };
  for (const { same, changed } of scopes)
    for (const [old, now] of [...changed, ...same]) whole.newIds.set(old.id, now.id);
  // A folder watches the scripts of the user's hooks only until the user scope becomes deep and takes them over.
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

/** Returns the source and each of its parent folders, both with and without a trailing slash. */
function withFolders(source: string): string[] {
  const names = source.split("/");
  return names.map((_name, index) => names.slice(0, index + 1).join("/")).flatMap((path) => [path, `${path}/`]);
}

// Gap levels: an entry is behind no gap, only behind gaps that were already accepted, or behind a new gap.
const [CLEAR, ACCEPTED_GAP, NEW_GAP] = [0, 1, 2];

/** Returns the missing entries whose own file, `via` files or reaching hooks are behind a gap. */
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
    // A gap does not hide the earlier `unreadable` entry for the same file.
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
    // An accepted gap hides only the entries that were already hidden when the baseline was written.
    return weight >= (held ? ACCEPTED_GAP : NEW_GAP);
  };

  // Hooks are checked before scripts, because a hidden hook hides the scripts that it reaches.
  const hidden = new Set(missing.filter((old) => !old.reachedBy && isHidden(old)));
  for (const { id } of hidden) hiddenHooks.add(id);
  const loadedBy = new Map<string, Entry[]>();
  for (const old of missing) {
    if (old.reachedBy && isHidden(old)) hidden.add(old);
    for (const source of old.via) memo(loadedBy, source, () => []).push(old);
  }
  // A hidden script also hides the scripts that it loads. The loop visits additions to the set, so this is transitive.
  for (const { type, source } of hidden)
    if (type === "script") for (const old of loadedBy.get(source) ?? []) hidden.add(old);
  return hidden;
}
