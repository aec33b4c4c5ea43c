// Gives each change an id, so that a later run can tell whether the user was shown exactly that change.
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import { skipper } from "../scan/skip-patterns.ts";

/** The prefix of the id of a change to an approvals file. */
export const APPROVALS_PREFIX = "approvals ";

function nameOf(parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 32);
}

/** The id covers both the old and the new entry, so an edit made after the change was shown yields another id. */
export function changeName({ entry, old, now }: Change): string {
  // A gap keeps its entry id when more hooks hit its limit, so the hooks must be part of the change's id.
  const hooks = old?.id === now?.id ? now?.reachedBy?.map(({ id }) => id) : undefined;
  return (entry.type === "approvals" ? APPROVALS_PREFIX : "") + nameOf([old?.id, now?.id, hooks]);
}

/** For a watched folder: returns an id for each file that differs, by the file's source. */
function fileNames({ entry, old, now }: Change): Map<string, string> {
  const [before, after] = [old, now].map((side) => new Map(side?.files?.map(({ name, digest }) => [name, digest])));
  const names = new Map<string, string>();
  for (const { name } of [...(old?.files ?? []), ...(now?.files ?? [])]) {
    const digests = [before?.get(name), after?.get(name)];
    if (digests[0] !== digests[1]) names.set(entry.source + name, nameOf([entry.scope, entry.source, name, digests]));
  }
  return names;
}

/** Returns all the ids to record once a change has been shown. */
export function namesOf(change: Change): string[] {
  return [changeName(change), ...fileNames(change).values()];
}

/** Returns the changes that have these ids. Each id selects one change, so a duplicated hook needs its id twice. */
export function changesNamed(names: Iterable<string>, changes: readonly Change[]): Change[] {
  const byName = new Map<string, Change[]>();
  for (const change of changes) memo(byName, changeName(change), () => []).push(change);
  return [...names].flatMap((name) => byName.get(name)?.shift() ?? []);
}

/**
 * Returns the changes that the recorded ids cover. A watched folder is checked file by file, because a new `--skip`
 * pattern changes its hash, and with that its change id.
 */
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
