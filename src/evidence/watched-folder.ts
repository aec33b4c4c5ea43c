// Builds the evidence for a watched folder by treating each changed or added file as a script and merging the results.
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Evidence, History, Patch } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { prefixSafe, toSafeText } from "../redact/safe.ts";
import { MAX_COMMITS } from "./file-history.ts";
import type { PatchExtent } from "./patch-selection.ts";

/** The number of files is limited because each file's history takes a few runs of git. */
const MAX_FILES: Record<PatchExtent, number> = { brief: 10, long: 20, whole: Number.POSITIVE_INFINITY };

export function mergeHistories(histories: History[]): History | undefined {
  const [first] = histories;
  const commits = [
    ...new Map(histories.flatMap((history) => history.commits).map((commit) => [commit.hash, commit])).values(),
  ];
  commits.sort((a, b) => (a.date < b.date ? 1 : a.date > b.date ? -1 : 0));
  const more = Math.max(commits.length - MAX_COMMITS, ...histories.map((history) => history.moreCommits));
  const isUncommitted = histories.some((history) => history.isUncommitted);
  return first && { ...first, commits: commits.slice(0, MAX_COMMITS), moreCommits: more, isUncommitted };
}

/** Splits a watched folder's change into one for each file that differs. In their entries, `hash` is the file's digest. */
export function listFileChanges({ old, now }: Change): [name: Safe, change: Change][] {
  const indexFiles = <E extends Entry>(entry: E | undefined): Map<Safe, E> =>
    new Map(
      entry?.files?.map(({ name, digest, summary }) => [
        name,
        { ...entry, source: prefixSafe(entry.source === "./" ? "" : entry.source, name), hash: digest, summary },
      ]),
    );
  const [before, after] = [indexFiles(old), indexFiles(now)];
  const changes: [Safe, Change][] = [];
  for (const [name, entry] of after)
    if (before.has(name) && before.get(name)?.hash !== entry.hash)
      changes.push([name, { change: "CHANGED", entry, now: entry, old: before.get(name) }]);
  for (const [name, entry] of after)
    if (!before.has(name)) changes.push([name, { change: "ADDED", entry, now: entry }]);
  for (const [name, entry] of before)
    if (!after.has(name)) changes.push([name, { change: "REMOVED", entry, old: entry }]);
  return changes;
}

/** `getFileEvidence` receives the change of each changed or added file. */
export function buildWatchedFolderEvidence(
  change: Change,
  extent: PatchExtent,
  getFileEvidence: (name: Safe, change: Change) => Evidence,
): Evidence {
  const fileChanges = listFileChanges(change).filter(([, { now }]) => now);
  const patch: Patch = { lines: [], notes: [] };
  const evidence: Evidence = { patch };
  const histories: History[] = [];
  for (const [name, fileChange] of fileChanges.slice(0, MAX_FILES[extent])) {
    const fileEvidence = getFileEvidence(name, fileChange);
    if (fileEvidence.patch?.lines.length) patch.lines.push(prefixSafe("file ", name), ...fileEvidence.patch.lines);
    patch.notes.push(...(fileEvidence.patch?.notes ?? []).map((note) => prefixSafe(`${name}: `, note)));
    if (fileEvidence.patch?.isCut) patch.isCut = true;
    if (fileEvidence.history) histories.push(fileEvidence.history);
    evidence.firstLine ??= fileEvidence.firstLine;
    evidence.isStale ||= fileEvidence.isStale;
  }
  const omittedCount = fileChanges.length - MAX_FILES[extent];
  if (omittedCount > 0) {
    patch.isCut = true;
    patch.notes.push(
      toSafeText(`patches are left out for ${omittedCount} more of the folder's files; --verbose shows them`),
    );
  }
  return { ...evidence, history: mergeHistories(histories) };
}
