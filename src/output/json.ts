// The JSON report, as `--json` prints it and latest.json stores it. These functions write its objects:
//
//   the top level             formatJsonReport (in `topLevel`)
//   an item of `entries`      entryToJson, plus hitToJson for `find`
//   an item of `changes`      changeToJson, plus evidenceToJson
//   `risk` and `signals`      assessmentToJson, for a change or an entry
//   an item of `commits`      commitToJson
//   a line of `watch --json`  formatWatchEventJson
//
// A new field goes in that function, and must also be added to docs/report.schema.json. Never remove or rename a field.
// `isStored` means that the JSON goes to a file in the data directory, which gets no facts, evidence or signals' lines.

import type { Change, WatchEvent } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Assessment } from "../model/risk.ts";
import type { LoggedCommit, SearchHit } from "../model/search.ts";
import { findCommandTargets } from "../redact/abridge.ts";
import { MAX_LINE_LENGTH } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import type { Report, ReportProducer } from "./report.ts";

/** The report is produced in chunks, each with about this many objects. */
const OBJECTS_PER_CHUNK = 500;

function entryToJson(entry: Entry, isStored: boolean): object {
  return {
    id: entry.id,
    key: entry.key,
    scope: entry.scope,
    tool: entry.tool,
    source: entry.source,
    when: entry.when,
    event: entry.event,
    matcher: entry.matcher,
    name: entry.name,
    type: entry.type,
    hash: entry.hash,
    line: entry.line,
    deep: entry.deep,
    reachedBy: entry.reachedBy?.map(({ id, event, source }) => ({ id, event, source })),
    notes: entry.notes,
    if: entry.condition,
    sets: entry.envAndHeaders?.map(({ name }) => name),
    files: entry.files?.map(({ name }) => name),
    plugin: entry.plugin && { name: entry.plugin.name, version: entry.plugin.version },
    facts: isStored ? undefined : asScanned(entry)?.facts,
  };
}

function assessmentToJson({ risk, signals, mayNotBeNew }: Assessment, isStored: boolean): object {
  return {
    risk,
    signals: signals.map(({ kind, risk, sentence, host, path, file, line, lineNumber }) => {
      return { kind, risk, sentence, host, path, file, line: isStored ? undefined : line, lineNumber };
    }),
    mayNotBeNew,
  };
}

function evidenceToJson({ now, evidence = {} }: Change): object {
  const { values = [], windows = [], fullLine, patch, history } = evidence;
  return {
    values: values.length > 0 ? values : undefined,
    pastTheCut:
      now?.fullLine &&
      findCommandTargets([now.fullLine], "shell", { start: MAX_LINE_LENGTH - 1, end: now.fullLine.length }),
    windows: windows.length > 0 ? windows.map(({ now, was }) => ({ now, was })) : undefined,
    whole: fullLine,
    patch: patch && { lines: patch.lines, notes: patch.notes },
    commits: history?.commits.map(({ hash, author, date, subject }) => ({ hash, author, date, subject })),
    moreCommits: history?.moreCommits || undefined,
    uncommitted: history?.isUncommitted,
    versions: history?.versions && { from: history.versions.from, to: history.versions.to },
  };
}

function changeToJson(change: Change, isStored: boolean): object {
  const { entry, now, old, differs, envAndHeaders, files, acceptedIn, newlyWatched, noLongerWatched } = change;
  return {
    change: change.change,
    entry: entryToJson(entry, isStored),
    before: now && old && entryToJson(old, isStored),
    differs,
    sets: envAndHeaders && {
      added: envAndHeaders.added,
      changed: envAndHeaders.changed,
      removed: envAndHeaders.removed,
    },
    files: files && { added: files.added, changed: files.changed, removed: files.removed },
    moved: change.isMoved,
    acceptedIn,
    newlyWatched,
    noLongerWatched,
    byMerge: change.byMerge,
    lineNumber: now?.lineNumber,
    ...(change.assessment && assessmentToJson(change.assessment, isStored)),
    ...(!isStored && evidenceToJson(change)),
  };
}

/** Formats a watch event as one line of JSON. */
export function formatWatchEventJson({ at, kind, atStart, change }: WatchEvent, isStored = false): string {
  return `${JSON.stringify({ version: 1, at, state: kind, atStart, ...changeToJson(change, isStored), noun: change.entry.noun })}\n`;
}

function hitToJson({ notes, repository, branches, tags }: SearchHit): object {
  return { found: notes, repository, branches, tags };
}

function commitToJson({ id, hash, author, date, committerDate, subject, isMerge, changes }: LoggedCommit): object {
  const jsonChanges = changes.map((change) => changeToJson(change, false));
  return { id, hash, author, date, committed: committerDate, subject, merge: isMerge, changes: jsonChanges };
}

/** Counts an entry and the items of its long lists, as an estimate of its size in JSON. */
function countObjects(entry: Entry | undefined): number {
  return entry ? 1 + (entry.reachedBy?.length ?? 0) + (entry.files?.length ?? 0) : 0;
}

/** Yields the items of a top-level array in chunks, indented as `JSON.stringify` would indent the whole report. */
function* formatArrayItems<T>(items: T[], getSize: (item: T) => number, toJson: (item: T) => object): Iterable<string> {
  let chunk: object[] = [];
  let remaining = OBJECTS_PER_CHUNK;
  for (const [index, item] of items.entries()) {
    chunk.push(toJson(item));
    remaining -= getSize(item);
    const isLast = index === items.length - 1;
    if (remaining > 0 && !isLast) continue;
    yield JSON.stringify([chunk], undefined, 2).slice("[\n  [".length, -"\n  ]\n]".length) + (isLast ? "\n  " : ",");
    [chunk, remaining] = [[], OBJECTS_PER_CHUNK];
  }
}

/** Yields the report in chunks. Every script lists every hook that reaches it, so the text can be very large. */
export function* formatJsonReport(report: Report, producer: ReportProducer, isStored = false): Iterable<string> {
  const { at, deep, scopes, pending, gone, unsearched, partlyFollowed, approved, shallow, unread, error, hadBaseline } =
    report;
  const { entries, hits, changes, commits } = report;
  // latest.json describes the whole machine, so it must not say "match" while another scope has an open alarm.
  const status = isStored && pending && report.status === "match" ? "changed" : report.status;
  const topLevel = {
    version: 1,
    generatedAt: at.toISOString(),
    product: { name: "gledach-snare", version: producer.version },
    machine: { hostname: producer.hostname, platform: producer.platform },
    status,
    deep,
    scopes,
    pending,
    gone,
    unsearched,
    partlyFollowed,
    approved,
    shallow,
    unread,
    error,
    hadBaseline,
  };
  yield `${JSON.stringify(topLevel, undefined, 2).slice(0, -"\n}".length)},\n  "entries": [`;

  yield* formatArrayItems(entries, countObjects, (entry) => {
    const hit = hits?.get(entry);
    const json = entryToJson(entry, isStored);
    return Object.assign(json, hit && hitToJson(hit), entry.assessment && assessmentToJson(entry.assessment, isStored));
  });
  yield '],\n  "changes": [';
  yield* formatArrayItems(
    changes,
    ({ now, old }) => countObjects(now) + countObjects(old),
    (change) => changeToJson(change, isStored),
  );
  if (commits) {
    yield '],\n  "commits": [';
    yield* formatArrayItems(commits, (commit) => commit.changes.length, commitToJson);
  }
  yield "]\n}\n";
}
