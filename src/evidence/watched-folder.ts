// Builds the evidence for a watched folder by treating each changed or added file as a script and merging the results.
import type { Change } from "../model/change.ts";
import type { Entry, NamedDigest } from "../model/entry.ts";
import type { Evidence, History, Patch } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { prefixSafe, toSafeText } from "../redact/safe.ts";
import type { PatchExtent } from "./patch-selection.ts";

/** The number of files is limited because each file's history takes a few runs of git. */
const MAX_FILES: Record<PatchExtent, number> = { brief: 10, long: 20, whole: Number.POSITIVE_INFINITY };
const MAX_COMMITS = 10;

function mergeHistories(histories: History[]): History | undefined {
  const [first] = histories;
  const commits = [
    ...new Map(histories.flatMap((history) => history.commits).map((commit) => [commit.hash, commit])).values(),
  ];
  commits.sort((a, b) => (a.date < b.date ? 1 : a.date > b.date ? -1 : 0));
  const more = Math.max(commits.length - MAX_COMMITS, ...histories.map((history) => history.moreCommits));
  const isUncommitted = histories.some((history) => history.isUncommitted);
  return first && { ...first, commits: commits.slice(0, MAX_COMMITS), moreCommits: more, isUncommitted };
}

/** `getFileEvidence` receives a change for one file, in whose entries `hash` is that file's digest. */
export function buildWatchedFolderEvidence(
  { old, now, files }: Change,
  extent: PatchExtent,
  getFileEvidence: (name: Safe, change: Change) => Evidence,
): Evidence {
  const names = files ? [...files.changed, ...files.added] : (now?.files ?? []).map(({ name }) => name);
  const toFileEntry = <E extends Entry>(entry: E | undefined, name: Safe): E | undefined => {
    const file: NamedDigest | undefined = entry?.files?.find((candidate) => candidate.name === name);
    return entry && file && { ...entry, source: prefixSafe(entry.source, name), hash: file.digest };
  };
  const patch: Patch = { lines: [], notes: [] };
  const evidence: Evidence = { patch };
  const histories: History[] = [];
  for (const name of names.slice(0, MAX_FILES[extent])) {
    const [oldEntry, entry] = [toFileEntry(old, name), toFileEntry(now, name)];
    if (!entry) continue;
    const fileEvidence = getFileEvidence(name, {
      change: oldEntry ? "CHANGED" : "ADDED",
      entry,
      now: entry,
      old: oldEntry,
    });
    if (fileEvidence.patch?.lines.length) patch.lines.push(prefixSafe("file ", name), ...fileEvidence.patch.lines);
    patch.notes.push(...(fileEvidence.patch?.notes ?? []).map((note) => prefixSafe(`${name}: `, note)));
    if (fileEvidence.history) histories.push(fileEvidence.history);
    evidence.firstLine ??= fileEvidence.firstLine;
    evidence.isStale ||= fileEvidence.isStale;
  }
  const omittedCount = names.length - MAX_FILES[extent];
  if (omittedCount > 0)
    patch.notes.push(
      toSafeText(`patches are left out for ${omittedCount} more of the folder's files; --verbose shows them`),
    );
  return { ...evidence, history: mergeHistories(histories) };
}
