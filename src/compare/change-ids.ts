// Names for changes, by which a later run can tell whether a change is one that the user was shown.
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import { skipper } from "../scan/skip-patterns.ts";

/** Starts the name of a change to an approvals file. */
export const APPROVALS_PREFIX = "approvals ";

function nameOf(parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 32);
}

/** Both sides count, so an edit after the change was shown gives another name. */
export function changeName({ entry, old, now }: Change): string {
  // A limit that cuts more hooks short keeps its id.
  const hooks = old?.id === now?.id ? now?.reachedBy?.map(({ id }) => id) : undefined;
  return (entry.type === "approvals" ? APPROVALS_PREFIX : "") + nameOf([old?.id, now?.id, hooks]);
}

/** For a watched folder: a name for each file that differs, by the file's source. */
function fileNames({ entry, old, now }: Change): Map<string, string> {
  const [before, after] = [old, now].map((side) => new Map(side?.files?.map(({ name, digest }) => [name, digest])));
  const names = new Map<string, string>();
  for (const { name } of [...(old?.files ?? []), ...(now?.files ?? [])]) {
    const digests = [before?.get(name), after?.get(name)];
    if (digests[0] !== digests[1]) names.set(entry.source + name, nameOf([entry.scope, entry.source, name, digests]));
  }
  return names;
}

/** All the names to record for a change that was shown. */
export function namesOf(change: Change): string[] {
  return [changeName(change), ...fileNames(change).values()];
}

/** The changes that have one of these names. A name stands for one change, so a hook that is there twice needs two. */
export function changesNamed(names: Iterable<string>, changes: readonly Change[]): Change[] {
  const byName = new Map<string, Change[]>();
  for (const change of changes) memo(byName, changeName(change), () => []).push(change);
  return [...names].flatMap((name) => byName.get(name)?.shift() ?? []);
}

/** The changes that these recorded names cover. A watched folder goes file by file, since a new `--skip` changes its hash. */
export function changesCovered(names: readonly string[], diffs: readonly ScopeDiff[]): Set<Change> {
  const known = new Set(names);
  const folders = diffs.flatMap(({ after, changes }) => {
    const isSkipped = skipper(after.coverage.applied?.map((skip) => ({ ...skip })) ?? []);
    return changes.filter((change) => {
      const files = [...fileNames(change)];
      return files.length > 0 && files.every(([source, name]) => known.has(name) || isSkipped([source]));
    });
  });
  const all = diffs.flatMap(({ changes }) => changes);
  return new Set([...changesNamed(names, all), ...folders]);
}
