// Builds the evidence for a watched folder by treating each changed or added file as a script and merging the results.
import type { Change } from "../model/change.ts";
import type { Entry, Member } from "../model/entry.ts";
import type { Evidence, History, Patch } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { joined, safe } from "../redact/safe.ts";
import type { Extent } from "./selection.ts";

/** The number of files is limited because each file's history takes a few runs of git. */
const MOST_FILES: Record<Extent, number> = { brief: 10, long: 20, whole: Number.POSITIVE_INFINITY };
const MOST_COMMITS = 10;

function merged(histories: History[]): History | undefined {
  const [first] = histories;
  const commits = [...new Map(histories.flatMap((one) => one.commits).map((commit) => [commit.hash, commit])).values()];
  commits.sort((a, b) => (a.date < b.date ? 1 : a.date > b.date ? -1 : 0));
  const more = Math.max(commits.length - MOST_COMMITS, ...histories.map((one) => one.more));
  const isUncommitted = histories.some((one) => one.isUncommitted);
  return first && { ...first, commits: commits.slice(0, MOST_COMMITS), more, isUncommitted };
}

/** `getFileEvidence` receives a change for one file, in whose entries `hash` is that file's digest. */
export function neighbourhoodEvidence(
  { old, now, files }: Change,
  extent: Extent,
  ofFile: (name: Safe, change: Change) => Evidence,
): Evidence {
  const names = files ? [...files.changed, ...files.added] : (now?.files ?? []).map(({ name }) => name);
  const asScript = <E extends Entry>(entry: E | undefined, name: Safe): E | undefined => {
    const file: Member | undefined = entry?.files?.find((one) => one.name === name);
    return entry && file && { ...entry, source: joined(entry.source, name), hash: file.digest };
  };
  const patch: Patch = { lines: [], notes: [] };
  const evidence: Evidence = { patch };
  const histories: History[] = [];
  for (const name of names.slice(0, MOST_FILES[extent])) {
    const [before, entry] = [asScript(old, name), asScript(now, name)];
    if (!entry) continue;
    const own = ofFile(name, { change: before ? "CHANGED" : "ADDED", entry, now: entry, old: before });
    if (own.patch?.lines.length) patch.lines.push(joined("file ", name), ...own.patch.lines);
    patch.notes.push(...(own.patch?.notes ?? []).map((note) => joined(`${name}: `, note)));
    if (own.history) histories.push(own.history);
    evidence.firstLine ??= own.firstLine;
    evidence.isStale ||= own.isStale;
  }
  const left = names.length - MOST_FILES[extent];
  if (left > 0)
    patch.notes.push(safe(`patches are left out for ${left} more of the folder's files; --verbose shows them`));
  return { ...evidence, history: merged(histories) };
}
