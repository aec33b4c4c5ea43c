// Decides which missing entries may still exist, and so must not be reported as REMOVED.
//
// For example, a syntax error makes settings.json unreadable. Its hooks and their scripts vanish from the scan, but the
// only change to report is the new gap. The old entries stay in the baseline, ready for when the file is repaired.
//
// A gap hides only what its `hides` field says:
//
//   a file or folder that cannot be read in full   the entries in it, or found through it directly or indirectly
//   broken front matter                            the same, except the inline shell commands below the front matter
//   a limit or an error in following a hook        the scripts that this hook reached
//   a syntax error that the editor recovers from   nothing
//
// A gap applies to its own scope. A gap in the user's files also applies to the folders that reach entries through it.
//
// Once accepted, a gap hides only the entries that it hid at that time. An entry that was still visible then is REMOVED
// when it disappears, so accepting a gap silences nothing else.
import { memo } from "../memo.ts";
import type { HookRef, ScannedEntry, StoredEntry } from "../model/entry.ts";
import type { Gap, ScannedScope, StoredScope } from "../model/snapshot.ts";
import { isFileOrFolder } from "../scan/entries/file-entries.ts";

export type EntryPair = [old: StoredEntry, now: ScannedEntry];

/** One scope's entries after pairing. */
export interface PairedScope {
  /** Undefined if the scope is new. */
  before: StoredScope | undefined;
  after: ScannedScope;
  unchanged: EntryPair[];
  changed: EntryPair[];
  added: ScannedEntry[];
  /** Old entries without a partner. Each is REMOVED unless its removal is suppressed. */
  missing: StoredEntry[];
  /** New entries that only restrict a tool, and so are not reported. */
  addedRestrictions: ScannedEntry[];
  /** Old entries that only `--deep` finds, when this scan was not deep. */
  deepOnly: StoredEntry[];
}

type FileGap = Extract<Gap, { hides: "file" }>;

/** The data that is shared while the scopes are processed. */
interface SuppressionContext {
  /** The gaps in the user's files, by source. They apply to every folder, while a folder's gaps apply only to it. */
  userGaps: Map<string, FileGap[]>;
  /** Maps the id of each paired old entry to its new id. */
  newIds: Map<string, string>;
  /** The ids of the hooks whose removal is suppressed, in the scopes processed so far. */
  hiddenHooks: Set<string>;
}

/**
 * Finds the missing entries that a gap hides, or that another scope now owns. Returns a map from each to the version of
 * it to keep in the baseline. `scopes` must list the user's scopes first.
 */
export function findSuppressedRemovals(scopes: PairedScope[]): Map<StoredEntry, StoredEntry> {
  const suppressed = new Map<StoredEntry, StoredEntry>();
  const scopesWithMissing = scopes.filter(({ missing }) => missing.length > 0);
  if (scopesWithMissing.length === 0) return suppressed;
  const gapsInUserScopes = scopes.flatMap(({ after }) =>
    after.scope.kind === "folder" ? [] : (after.coverage.gaps ?? []),
  );
  const context: SuppressionContext = {
    userGaps: indexFileGaps(gapsInUserScopes),
    newIds: new Map(),
    hiddenHooks: new Set(),
  };
  for (const { unchanged, changed } of scopes)
    for (const [old, now] of [...changed, ...unchanged]) context.newIds.set(old.id, now.id);
  // A folder watches the scripts of the user's hooks only until the user scope becomes deep and takes them over.
  const userScripts = new Set(
    scopes.flatMap(({ after }) =>
      after.scope.kind === "folder"
        ? []
        : after.entries.flatMap((entry) => (isFileOrFolder(entry) ? entry.source : [])),
    ),
  );
  const lists = new Map<readonly HookRef[], HookRef[]>();
  const updateHookIds = (hooks: readonly HookRef[]): HookRef[] =>
    memo(lists, hooks, () => hooks.map((hook) => ({ ...hook, id: context.newIds.get(hook.id) ?? hook.id })));
  for (const scope of scopesWithMissing) {
    const foldersOwnedElsewhere = new Set(scope.after.coverage.foldersOwnedElsewhere);
    const scriptsOwnedElsewhere = new Set(scope.after.coverage.scriptsOwnedElsewhere);
    const isFolder = scope.after.scope.kind === "folder";
    for (const old of scope.missing) {
      const { type, reachedBy, source, nearbyFolder } = old;
      const isReached = type === "script" || (type === "env" && reachedBy);
      const isUserScript = isFolder && type === "script" && userScripts.has(source);
      if (isUserScript || (isReached && scriptsOwnedElsewhere.has(source))) suppressed.set(old, old);
      else if (nearbyFolder && foldersOwnedElsewhere.has(nearbyFolder)) {
        suppressed.set(old, old);
        context.hiddenHooks.add(old.id);
      }
    }
    for (const old of findHiddenEntries(scope, context))
      suppressed.set(old, { ...old, isHiddenByGap: true, reachedBy: old.reachedBy && updateHookIds(old.reachedBy) });
  }
  return suppressed;
}

function indexFileGaps(gaps: Gap[]): Map<string, FileGap[]> {
  const bySource = new Map<string, FileGap[]>();
  for (const gap of gaps) if (gap.hides === "file") memo(bySource, gap.source, () => []).push(gap);
  return bySource;
}

/** Returns the source and each of its parent folders, both with and without a trailing slash. */
function listPathPrefixes(source: string): string[] {
  const names = source.split("/");
  return names.map((_name, index) => names.slice(0, index + 1).join("/")).flatMap((path) => [path, `${path}/`]);
}

// Gap levels: an entry is behind no gap, only behind gaps that were already accepted, or behind a new gap.
const [NO_GAP, ACCEPTED_GAP, NEW_GAP] = [0, 1, 2];

/** Returns the missing entries whose own file, `via` files or reaching hooks are behind a gap. */
function findHiddenEntries(
  { before, after, unchanged, missing }: PairedScope,
  { userGaps, newIds, hiddenHooks }: SuppressionContext,
): Set<StoredEntry> {
  const acceptedIds = new Set([...unchanged.map(([, now]) => now.id), ...(before?.coverage.userGapIds ?? [])]);
  const gapIndexes = [indexFileGaps(after.coverage.gaps ?? []), ...(after.scope.kind === "folder" ? [userGaps] : [])];
  const getGapLevel = ({ id }: Gap): number => (acceptedIds.has(id) ? ACCEPTED_GAP : NEW_GAP);
  const maxLevel = (levels: number[]): number => levels.reduce((a, b) => Math.max(a, b), NO_GAP);
  const gapsBySource = new Map<string, FileGap[]>();
  const getFileLevel = (source: string, event = "", isGapEntry = false): number => {
    const gaps = memo(gapsBySource, source, () =>
      listPathPrefixes(source).flatMap((path) => gapIndexes.flatMap((bySource) => bySource.get(path) ?? [])),
    );
    // A gap does not hide the earlier `unreadable` entry for the same file.
    return maxLevel(
      gaps
        .filter((gap) => !gap.exceptEvents?.includes(event) && !(isGapEntry && gap.source === source))
        .map(getGapLevel),
    );
  };
  const levelByHookId = new Map<string, number>();
  for (const gap of after.coverage.gaps ?? [])
    if (gap.hides === "reach") for (const id of gap.hooks) levelByHookId.set(id, getGapLevel(gap));
  const getHookLevel = ({ id, source, event }: HookRef): number =>
    hiddenHooks.has(id)
      ? NEW_GAP
      : Math.max(getFileLevel(source, event), levelByHookId.get(newIds.get(id) ?? id) ?? NO_GAP);
  const levelByHookList = new Map<readonly HookRef[], number>();
  const isHidden = ({ source, event, type, via, reachedBy, isHiddenByGap }: StoredEntry): boolean => {
    const hooksLevel = reachedBy
      ? memo(levelByHookList, reachedBy, () => maxLevel(reachedBy.map(getHookLevel)))
      : NO_GAP;
    const level = maxLevel([
      getFileLevel(source, event, type === "unreadable"),
      ...via.map((viaSource) => getFileLevel(viaSource)),
      hooksLevel,
    ]);
    // An accepted gap hides only the entries that were already hidden when the baseline was written.
    return level >= (isHiddenByGap ? ACCEPTED_GAP : NEW_GAP);
  };

  // Hooks are checked before scripts, because a hidden hook hides the scripts that it reaches.
  const hidden = new Set(missing.filter((old) => !old.reachedBy && isHidden(old)));
  for (const { id } of hidden) hiddenHooks.add(id);
  const loadedBy = new Map<string, StoredEntry[]>();
  for (const old of missing) {
    if (old.reachedBy && isHidden(old)) hidden.add(old);
    for (const source of old.via) memo(loadedBy, source, () => []).push(old);
  }
  // A hidden script also hides the scripts that it loads. The loop visits additions to the set, so this is transitive.
  for (const { type, source } of hidden)
    if (type === "script") for (const old of loadedBy.get(source) ?? []) hidden.add(old);
  return hidden;
}
