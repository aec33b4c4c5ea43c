// The plain-text format: alarms, lists of entries, search hits, commits and watch events.
import type { Change, WatchEvent } from "../model/change.ts";
import { type Entry, type ScannedEntry, WHENS } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { Hit, LoggedCommit } from "../model/search.ts";
import { asIs, counted, isFoldable, labelsOf, listed, NOT_WATCHED, NOTHING_FOUND } from "./phrases.ts";
import { remarksWith } from "./remarks.ts";
import type { Report } from "./report.ts";

export interface TextStyle {
  colour: boolean;
  /** Show ids and line numbers. */
  verbose: boolean;
  /** The changes are between two git revisions, not between the baseline and the disk. */
  isRevision?: boolean;
}

const INDENT = " ".repeat(9);
const MOST_REFS = 20;
const COLOURS = { ADDED: 31, CHANGED: 33, REMOVED: 36 };
const PATCH_COLOURS: Readonly<Record<string, number>> = { "+": 32, "-": 31, "@": 36, "~": 33 };

/** Joins lines, ending each with a line break. */
export function lines(all: readonly string[]): string {
  return all.map((line) => `${line}\n`).join("");
}

function heading(entry: Entry, lineNumber: number | undefined, { verbose }: TextStyle): string {
  const source = verbose && lineNumber ? `${entry.source}:${lineNumber}` : entry.source;
  return [
    `${entry.when} ${entry.event}`,
    source,
    ...labelsOf(entry, asIs),
    ...(verbose ? [`id ${entry.id}`] : []),
  ].join("  ");
}

/** Scripts rely on the first two lines of an alarm, so their format must not change. */
function changeLines({ change, entry, now, old }: Change, style: TextStyle): string[] {
  const word = style.colour ? `\x1b[1;${COLOURS[change]}m${change}\x1b[0m` : change;
  return [
    `${word}${" ".repeat(8 - change.length)}${heading(entry, now?.lineNumber, style)}`,
    INDENT + entry.line,
    ...(now && old ? [`     was ${old.line}`] : []),
  ];
}

function patchLine(line: Safe, { colour }: TextStyle): string {
  const code = colour ? PATCH_COLOURS[line.charAt(0)] : undefined;
  return INDENT + (code ? `\x1b[${code}m${line}\x1b[0m` : line);
}

/** Formats changes as an alarm: for each one its heading, line, remarks and patch. */
export function changesText(changes: readonly Change[], style: TextStyle): string {
  const remarks = remarksWith(asIs, style.isRevision);
  return lines(
    changes.flatMap((one) => [
      ...changeLines(one, style),
      ...remarks.onChange(one).map((remark) => `       - ${remark}`),
      ...(one.evidence?.patch?.lines ?? []).map((line) => patchLine(line, style)),
    ]),
  );
}

/** Formats each change as its heading and command only. A script gets just the heading, since its line is a hash. */
export function overviewText(changes: readonly Change[], style: TextStyle): string {
  return lines(
    changes.flatMap((one) =>
      changeLines(one, style)
        .slice(0, one.entry.type === "script" ? 1 : 2)
        .map((line) => `  ${line}`),
    ),
  );
}

/** Lists a group before `review` offers to accept all of it: commands as in an alarm, and scripts by name only. */
export function reviewGroupText(changes: readonly Change[], style: TextStyle): string {
  const textOf = (one: Change): string =>
    one.entry.type === "script" ? overviewText([one], style) : changesText([one], style).replace(/^(?=.)/gm, "  ");
  return changes.map(textOf).join("");
}

/** Formats watch events that share one time and kind. New changes are shown in full, and others as an overview. */
export function sightingsText(sightings: readonly WatchEvent[], style: TextStyle): string {
  const [first] = sightings;
  if (!first) return "";
  const changes = sightings.map(({ change }) => change);
  const words = {
    appeared: first.atStart ? "already pending when watch started" : "appeared",
    gone: "went away",
    accepted: "accepted",
    unwatched: "no longer watched",
  }[first.state];
  const text = first.state === "appeared" ? changesText(changes, style) : overviewText(changes, style);
  return `${first.at}  ${counted(changes.length, "change")} ${words}\n${text}`;
}

function entryLines(entry: ScannedEntry, remarks: readonly string[], style: TextStyle): string[] {
  return [
    heading(entry, entry.lineNumber, style),
    INDENT + entry.line,
    ...remarks.map((remark) => `       - ${remark}`),
  ];
}

export function entriesText(entries: readonly ScannedEntry[], style: TextStyle): string {
  const remarks = remarksWith(asIs);
  return lines(entries.flatMap((entry) => entryLines(entry, remarks.on(entry), style)));
}

/** Names the branches and tags on which a hit was found. */
function refsText({ repository, branches = [], tags = [] }: Hit, { verbose }: TextStyle): string[] {
  const named = (names: Safe[], one: string, many: string): string[] => {
    const kind = names.length > MOST_REFS ? `${names.length} ${many}:` : names.length > 1 ? many : one;
    return names.length > 0
      ? [`in ${repository}, on ${kind} ${listed(names, verbose ? names.length : MOST_REFS)}`]
      : [];
  };
  return [...named(branches, "branch", "branches"), ...named(tags, "tag", "tags")];
}

export function hitsText(hits: readonly Hit[], style: TextStyle): string {
  const remarks = remarksWith(asIs);
  return lines(
    hits.flatMap((hit) => {
      const { entry, notes } = hit;
      // A hit that is only on a branch has the scope ".". Do not suggest `explain`, which cannot read a branch.
      const own = entry.scope === "." ? remarks.facts(entry) : remarks.on(entry);
      return entryLines(entry, [...refsText(hit, style), ...notes, ...own], style);
    }),
  );
}

export function commitText(
  { hash, author, date, committed, subject, isMerge, changes }: LoggedCommit,
  style: TextStyle,
): string {
  const when = committed === date ? date : `${date} (committed ${committed})`;
  const title = [style.colour ? `\x1b[1m${hash}\x1b[0m` : hash, author, when, ...(isMerge ? ["(merge)"] : []), subject];
  return lines([title.join("  ")]) + changesText(changes, { ...style, isRevision: true });
}

export function firstRunSummary(entries: readonly Entry[], place: string): string {
  const counts = WHENS.map((when) => `${entries.filter((entry) => entry.when === when).length} ${when}`);
  return `First run: recorded ${counted(entries.length, "entry", "entries")} (${counts.join(", ")}) in ${place}`;
}

/** Lists the entries that a first run has accepted. With `foldScripts`, foldable scripts are only counted. */
export function firstRunText({ entries, deep }: Report, path: Safe, style: TextStyle, foldsScripts: boolean): string {
  const shown = entries.filter((entry) => !foldsScripts || !isFoldable(entry));
  const folded = entries.length - shown.length;
  return (
    lines([
      firstRunSummary(entries, path),
      entries.length > 0 ? "These are now trusted, so look them over:" : NOTHING_FOUND,
    ]) +
    entriesText(shown, style) +
    lines([
      ...(folded > 0 ? [`… and ${counted(folded, "more script")}; list --deep shows them`] : []),
      ...(deep ? [] : [NOT_WATCHED]),
    ])
  );
}
