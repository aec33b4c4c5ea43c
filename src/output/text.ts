// The plain-text format: alarms, lists of entries, search hits, commits and watch events.
import type { Change, WatchEvent } from "../model/change.ts";
import { type Entry, type ScannedEntry, WHENS } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { LoggedCommit, SearchHit } from "../model/search.ts";
import { formatCount, formatEntryLabels, formatList, NOT_WATCHED_HINT, NOTHING_FOUND, quoteAsIs } from "./phrases.ts";
import { createRemarkFormatter } from "./remarks.ts";
import type { Report } from "./report.ts";
import { describeSignals, describeUncomparedSignals, formatLookFirst } from "./signals.ts";

export interface TextStyle {
  colour: boolean;
  /** Show ids and line numbers. */
  verbose: boolean;
  /** Shorten no list, as with `--verbose` or `--patch`. */
  showsAll?: boolean;
  /** The changes are the entries that a first run has trusted. */
  isFirstRun?: boolean;
  /** The changes are between two git revisions, not between the baseline and the disk. */
  isRevision?: boolean;
}

export const INDENT = " ".repeat(9);
const MAX_LISTED_REFS = 20;
const CHANGE_COLOURS = { ADDED: 31, CHANGED: 33, REMOVED: 36 };
const PATCH_COLOURS: Readonly<Record<string, number>> = { "+": 32, "-": 31, "@": 36, "~": 33 };

/** Joins lines, ending each with a line break. */
export function joinLines(textLines: readonly string[]): string {
  return textLines.map((line) => `${line}\n`).join("");
}

export function formatHeading(entry: Entry, lineNumber: number | undefined, { verbose }: TextStyle): string {
  const source = verbose && lineNumber ? `${entry.source}:${lineNumber}` : entry.source;
  return [
    `${entry.when} ${entry.event}`,
    source,
    ...formatEntryLabels(entry, quoteAsIs),
    ...(verbose ? [`id ${entry.id}`] : []),
  ].join("  ");
}

/** Formats the word that opens a change, with its padding. An entry of a first run has none. */
export function formatKind(kind: Change["change"], { colour, isFirstRun }: TextStyle): string {
  if (isFirstRun) return "";
  return (colour ? `\x1b[1;${CHANGE_COLOURS[kind]}m${kind}\x1b[0m` : kind) + " ".repeat(8 - kind.length);
}

/** Returns the entry's line and, for a changed entry, its old line. */
export function formatEntryValues({ entry, now, old }: Change): string[] {
  return [INDENT + entry.line, ...(now && old ? [`     was ${old.line}`] : [])];
}

export function formatRemark(remark: string): string {
  return `       - ${remark}`;
}

/** Other programs parse the first two lines of an alarm, so their format must not change. */
function formatChangeLines(change: Change, style: TextStyle): string[] {
  const heading = formatHeading(change.entry, change.now?.lineNumber, style);
  return [formatKind(change.change, style) + heading, ...formatEntryValues(change)];
}

export function formatPatchLine(line: Safe, { colour }: TextStyle): string {
  const colourCode = colour ? PATCH_COLOURS[line.charAt(0)] : undefined;
  return INDENT + (colourCode ? `\x1b[${colourCode}m${line}\x1b[0m` : line);
}

/** Formats changes in full: for each one its heading, line, remarks, signals and patch. */
export function formatChanges(changes: readonly Change[], style: TextStyle): string {
  const remarks = createRemarkFormatter(quoteAsIs, style.isRevision);
  const changeLines = changes.flatMap((change) => [
    ...formatChangeLines(change, style),
    ...[...remarks.forChange(change), ...describeSignals(change, { ...style, quotesLines: true })].map(formatRemark),
    ...(change.evidence?.patch?.lines ?? []).map((line) => formatPatchLine(line, style)),
  ]);
  return joinLines([...changeLines, ...describeUncomparedSignals(changes)]);
}

/** Formats each change as its heading and command only. A script gets just the heading, since its line is a hash. */
function formatChangesBriefly(changes: readonly Change[], style: TextStyle): string {
  return joinLines(
    changes.flatMap((change) =>
      formatChangeLines(change, style)
        .slice(0, change.entry.type === "script" ? 1 : 2)
        .map((line) => `  ${line}`),
    ),
  );
}

/** Formats watch events that share one time and kind. New changes are shown in full, and others briefly. */
export function formatWatchEvents(events: readonly WatchEvent[], style: TextStyle): string {
  const [first] = events;
  if (!first) return "";
  const changes = events.map(({ change }) => change);
  const outcome = {
    appeared: first.atStart ? "already pending when watch started" : "appeared",
    gone: "went away",
    accepted: "accepted",
    unwatched: "no longer watched",
  }[first.kind];
  const text = first.kind === "appeared" ? formatChanges(changes, style) : formatChangesBriefly(changes, style);
  return `${first.at}  ${formatCount(changes.length, "change")} ${outcome}\n${text}`;
}

function formatEntryLines(entry: ScannedEntry, remarks: readonly string[], style: TextStyle): string[] {
  return [formatHeading(entry, entry.lineNumber, style), INDENT + entry.line, ...remarks.map(formatRemark)];
}

export function formatEntries(entries: readonly ScannedEntry[], style: TextStyle): string {
  const remarks = createRemarkFormatter(quoteAsIs);
  return joinLines(entries.flatMap((entry) => formatEntryLines(entry, remarks.forEntry(entry), style)));
}

/** Names the branches and tags on which a hit was found. */
function describeRefs({ repository, branches = [], tags = [] }: SearchHit, { verbose }: TextStyle): string[] {
  const describe = (names: Safe[], singular: string, plural: string): string[] => {
    const kind = names.length > MAX_LISTED_REFS ? `${names.length} ${plural}:` : names.length > 1 ? plural : singular;
    return names.length > 0
      ? [`in ${repository}, on ${kind} ${formatList(names, verbose ? names.length : MAX_LISTED_REFS)}`]
      : [];
  };
  return [...describe(branches, "branch", "branches"), ...describe(tags, "tag", "tags")];
}

export function formatHits(hits: readonly SearchHit[], style: TextStyle): string {
  const remarks = createRemarkFormatter(quoteAsIs);
  return joinLines(
    hits.flatMap((hit) => {
      const { entry, notes } = hit;
      // A hit that is only on a branch has the scope ".". Do not suggest `explain`, which cannot read a branch.
      const entryRemarks = entry.scope === "." ? remarks.forEntryInFull(entry) : remarks.forEntry(entry);
      return formatEntryLines(entry, [...describeRefs(hit, style), ...notes, ...entryRemarks], style);
    }),
  );
}

export function formatCommit(
  { hash, author, date, committerDate, subject, isMerge, changes }: LoggedCommit,
  style: TextStyle,
): string {
  const dates = committerDate === date ? date : `${date} (committed ${committerDate})`;
  const title = [
    style.colour ? `\x1b[1m${hash}\x1b[0m` : hash,
    author,
    dates,
    ...(isMerge ? ["(merge)"] : []),
    subject,
  ];
  return joinLines([title.join("  ")]) + formatChanges(changes, { ...style, isRevision: true });
}

export function formatFirstRunSummary(entries: readonly Entry[], baselineName: string): string {
  const counts = WHENS.map((when) => `${entries.filter((entry) => entry.when === when).length} ${when}`);
  return `First run: recorded ${formatCount(entries.length, "entry", "entries")} (${counts.join(", ")}) in ${baselineName}`;
}

/** Frames `list`, which has the entries that a first run has accepted, and ends with those of high risk. */
export function formatFirstRun({ entries, deep }: Report, path: Safe, list: string, style: TextStyle): string {
  const assessed = entries.map((entry) => ({ entry, assessment: entry.assessment }));
  return (
    joinLines([
      formatFirstRunSummary(entries, path),
      entries.length > 0 ? "These are now trusted, so look them over:" : NOTHING_FOUND,
    ]) +
    list +
    joinLines([...(deep ? [] : [NOT_WATCHED_HINT]), ...formatLookFirst(assessed, style)])
  );
}
