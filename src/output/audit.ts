// The text of `audit`: the counts, what was not read or followed, the entries of high risk, and what to do next.

import { isAbsolute } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { PARTLY_FOLLOWED, type ScannedEntry } from "../model/entry.ts";
import { RISKS } from "../model/risk.ts";
import type { Safe } from "../model/safe.ts";
import { toSafeText } from "../redact/safe.ts";
import { getPluginName } from "../scan/entries/sources.ts";
import type { Unread } from "../scan/unread.ts";
import { describePartlyFollowed, formatCount, formatList, NOTHING_FOUND } from "./phrases.ts";
import type { Report } from "./report.ts";
import { formatHighRiskItems, isHighRisk } from "./signals.ts";
import { joinLines, type TextStyle } from "./text.ts";

/** Without `--verbose`, a list of what was not read or followed has at most this many lines. */
const MAX_LIST_LINES = 10;

const NO_PROOF =
  "Finding nothing is no proof: careful code can avoid the signals, and only what runs by itself was read.";
const AFTER_HIGH_RISK = [
  "Honest code can do these things too. If you did not expect one, do not open its folder in an agent or an editor.",
  "Search your other clones with find TEXT -r --branches ~ and remove every copy. Only then replace the credentials",
  "that it could read, because some worms wipe files when their stolen token stops working.",
  "This list is no proof that the rest is safe, since careful code can avoid the signals.",
];
const NEXT_STEPS =
  "To see the rest, run list --deep. Once you trust it all, run accept --deep, and check will report any change.";

function formatSummary({ entries, scopes }: Report): string {
  const counts = RISKS.map((risk) => `${entries.filter((entry) => entry.assessment?.risk === risk).length} ${risk}`);
  const places = `your user settings and ${formatCount(scopes.filter(isAbsolute).length, "folder")}`;
  return `Audited ${formatCount(entries.length, "entry", "entries")} in ${places}. Risk: ${counts.join(", ")}.`;
}

function formatSection(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ["", heading, ...lines] : [];
}

/** Formats a line for each item. Past the limit, the last line names a few more of the items and counts the rest. */
function formatShortList(items: readonly [name: string, detail: string][], { verbose }: TextStyle): string[] {
  const shown = verbose || items.length <= MAX_LIST_LINES ? items : items.slice(0, MAX_LIST_LINES - 1);
  const otherNames = items.slice(shown.length).map(([name]) => name);
  return [
    ...shown.map(([name, detail]) => `  ${name}: ${detail}`),
    ...(otherNames.length > 0 ? [`  also ${formatList(otherNames, 3)}`] : []),
  ];
}

/** Counts the hooks by their plugin or file. With `--verbose`, it lists each hook's reasons instead. */
function formatPartlyFollowed(entries: readonly ScannedEntry[], style: TextStyle): string[] {
  if (style.verbose) return describePartlyFollowed(entries).map((line) => `  ${line.replace(PARTLY_FOLLOWED, "")}`);
  const hooksByPlace = new Map<Safe, ScannedEntry[]>();
  for (const entry of entries)
    if (entry.isPartlyFollowed) memo(hooksByPlace, getPluginName(entry) ?? entry.source, () => []).push(entry);
  return formatShortList(
    [...hooksByPlace].map(([place, hooks]) => [place, formatCount(hooks.length, "hook")]),
    style,
  );
}

function countSharedFolders(source: string, other: string): number {
  const folders = other.split("/");
  return source.split("/").findIndex((name, index, names) => name !== folders[index] || index === names.length - 1);
}

/**
 * Returns a script's source, followed by the hooks that reach it. The hook whose file is nearest comes first, since a
 * user's hook can reach scripts in any project.
 */
function formatSourceWithHooks({ source, reachedBy }: ScannedEntry, { verbose }: TextStyle): Safe {
  if (!reachedBy) return source;
  const hooks = reachedBy.toSorted(
    (a, b) => countSharedFolders(source, b.source) - countSharedFolders(source, a.source),
  );
  const names = [...new Set(hooks.map((hook) => `${hook.event} in ${hook.source}`))];
  return toSafeText(
    `${source}, reached by ${formatList(names, verbose ? names.length : 1)}`,
    Number.POSITIVE_INFINITY,
    "path",
  );
}

/** The entries of high risk come after the lists, so that they are what stays on the screen. */
export function formatAudit(report: Report, unread: readonly Unread[], style: TextStyle): string {
  const { entries } = report;
  const highItems = entries.filter(isHighRisk).map((entry) => ({
    entry: { ...entry, source: formatSourceWithHooks(entry, style) },
    assessment: entry.assessment,
  }));
  const unreadLines = formatShortList(
    unread.map(({ source, cause }) => [source, cause]),
    style,
  );
  const unreadHint = unread.length > unreadLines.length ? " (--verbose lists all)" : "";
  const followedHint = style.verbose ? "" : " (--verbose lists all, and says why)";
  return joinLines([
    formatSummary(report),
    ...(entries.length > 0 ? [] : [NOTHING_FOUND]),
    ...formatSection(`Not read in full${unreadHint}:`, unreadLines),
    ...formatSection(
      `Only partly followed, so more code may run${followedHint}:`,
      formatPartlyFollowed(entries, style),
    ),
    ...formatSection("Look first:", formatHighRiskItems(highItems, style.verbose)),
    "",
    ...(highItems.length > 0 ? AFTER_HIGH_RISK : ["Nothing of high risk was found.", NO_PROOF, NEXT_STEPS]),
  ]);
}
