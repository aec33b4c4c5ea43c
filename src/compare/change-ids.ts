// Gives each change an id, so that a later run can tell whether the user was shown exactly that change.
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import { createCountingSkipFilter } from "../scan/skip-patterns.ts";

/** The prefix of the id of a change to an approvals file. */
export const APPROVALS_PREFIX = "approvals ";

function digestParts(parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 32);
}

/** The id covers both the old and the new entry, so an edit made after the change was shown yields another id. */
export function computeChangeId({ entry, old, now }: Change): string {
  // A gap keeps its entry id when more hooks hit its limit, so the hooks must be part of the change's id.
  const hooks = old?.id === now?.id ? now?.reachedBy?.map(({ id }) => id) : undefined;
  return (entry.type === "approvals" ? APPROVALS_PREFIX : "") + digestParts([old?.id, now?.id, hooks]);
}

/** For a watched folder: returns an id for each file that differs, by the file's source. */
function computeFileChangeIds({ entry, old, now }: Change): Map<string, string> {
  const [before, after] = [old, now].map((side) => new Map(side?.files?.map(({ name, digest }) => [name, digest])));
  const ids = new Map<string, string>();
  for (const { name } of [...(old?.files ?? []), ...(now?.files ?? [])]) {
    const digests = [before?.get(name), after?.get(name)];
    if (digests[0] !== digests[1])
      ids.set(entry.source + name, digestParts([entry.scope, entry.source, name, digests]));
  }
  return ids;
}

/** Returns all the ids to record once a change has been shown. */
export function listChangeIds(change: Change): string[] {
  return [computeChangeId(change), ...computeFileChangeIds(change).values()];
}

/** Returns the changes that have these ids. Each id selects one change, so a duplicated hook needs its id twice. */
export function selectChangesById(ids: Iterable<string>, changes: readonly Change[]): Change[] {
  const byId = new Map<string, Change[]>();
  for (const change of changes) memo(byId, computeChangeId(change), () => []).push(change);
  return [...ids].flatMap((id) => byId.get(id)?.shift() ?? []);
}

/**
 * Returns the changes that the recorded ids cover. A watched folder is checked file by file, because a new `--skip`
 * pattern changes its hash, and with that its change id.
 */
export function findCoveredChanges(ids: readonly string[], diffs: readonly ScopeDiff[]): Set<Change> {
  const recorded = new Set(ids);
  const folderChanges = diffs.flatMap(({ after, changes }) => {
    const isSkipped = createCountingSkipFilter(after.coverage.appliedSkips?.map((skip) => ({ ...skip })) ?? []);
    return changes.filter((change) => {
      const files = [...computeFileChangeIds(change)];
      return files.length > 0 && files.every(([source, id]) => recorded.has(id) || isSkipped([source]));
    });
  });
  const allChanges = diffs.flatMap(({ changes }) => changes);
  return new Set([...selectChangesById(ids, allChanges), ...folderChanges]);
}
