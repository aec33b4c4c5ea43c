// The Markdown format, for a pull-request comment. Text from a file appears only inside code spans and code blocks,
// where links, mentions and HTML have no effect. Such text is `Safe`, so it has no line break that could end a span.
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Assessment } from "../model/risk.ts";
import type { Safe } from "../model/safe.ts";
import { findPlace } from "./located-changes.ts";
import { formatCount, formatEntryLabels, NOT_WATCHED_HINT } from "./phrases.ts";
import { createRemarkFormatter, type RemarkFormatter } from "./remarks.ts";
import type { Report } from "./report.ts";
import { describeAssessment } from "./risk-remarks.ts";
import { isHighRisk, sortByRisk } from "./signals.ts";
import { formatFirstRunSummary, joinLines } from "./text.ts";

/** GitHub limits a comment to 65,536 characters. This limit leaves room for a few words from whoever posts it. */
const MAX_COMMENT_BYTES = 60_000;
const MAX_REMARK_LENGTH = 8000;
const SHALLOW_NOTE =
  "This result is shallow: scripts, MCP servers, plugins, git hooks and other agents are compared only with `--deep`.";

function measureLongestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Wraps text in a code span whose fence is longer than any run of backticks in the text. */
export function toCodeSpan(text: string): string {
  const longest = measureLongestBacktickRun(text);
  const fence = "`".repeat(longest + 1);
  return longest > 0 || text === "" ? `${fence} ${text} ${fence}` : fence + text + fence;
}

function formatDiffBlock(patch: readonly Safe[]): string[] {
  const fence = "`".repeat(Math.max(3, measureLongestBacktickRun(patch.join("\n")) + 1));
  return ["", ...[`${fence}diff`, ...patch, fence].map((line) => `  ${line}`), ""];
}

function countBytes(textLines: readonly string[]): number {
  return Buffer.byteLength(joinLines(textLines));
}

/** The room that is left in the comment. */
interface Space {
  /** Takes the room for the lines, unless they do not fit. */
  take(lines: readonly string[]): boolean;
}

function createSpace(maxBytes: number): Space {
  let bytesLeft = maxBytes;
  return {
    take(lines) {
      const size = countBytes(lines);
      if (size > bytesLeft) return false;
      bytesLeft -= size;
      return true;
    },
  };
}

/** Formats items in order until the next one does not fit. Returns the lines of each item that fits. */
function formatItemsThatFit<T>(items: readonly T[], space: Space, formatLines: (item: T) => string[]): string[][] {
  const fitted: string[][] = [];
  for (const item of items) {
    const itemLines = formatLines(item);
    if (!space.take(itemLines)) break;
    fitted.push(itemLines);
  }
  return fitted;
}

/** Adds further lines to each item for which they fit. Returns the number of items for which they do not. */
function extendItems(items: string[][], space: Space, formatLines: (index: number) => string[]): number {
  let omittedCount = 0;
  for (const [index, itemLines] of items.entries()) {
    const lines = formatLines(index);
    if (space.take(lines)) itemLines.push(...lines);
    else omittedCount++;
  }
  return omittedCount;
}

function formatOmittedNote(count: number, subject: string): string[] {
  return count > 0
    ? ["", `${count} more ${subject} left out, to stay within GitHub's limit. The text format shows everything.`]
    : [];
}

function formatListItem(
  label: string,
  { entry, lineNumber, assessment }: { entry: Entry; lineNumber?: number; assessment?: Assessment },
  oldVersion: string[] = [],
): string[] {
  const location = toCodeSpan(lineNumber ? `${entry.source}:${lineNumber}` : entry.source);
  const heading = [
    `${entry.when} ${toCodeSpan(entry.event)} in ${location}`,
    ...formatEntryLabels(entry, toCodeSpan),
    ...(isHighRisk({ assessment }) ? ["**high risk**"] : []),
  ];
  // Each line starts with a word, because three backticks at the start of a list item could open a code block.
  const details = [
    `${label === "REMOVED" ? "was" : "now"} ${toCodeSpan(entry.line)}`,
    ...oldVersion,
    ...describeAssessment(assessment, toCodeSpan),
  ];
  return [`- **${label}** ${heading.join(", ")}`, ...details.map((detail) => `  - ${detail}`)];
}

function formatChangeItem(item: Change): string[] {
  const { change, entry, now, old, isMoved, assessment } = item;
  const lineNumber = now?.lineNumber && findPlace(item).startLine;
  const oldVersion = now && old && !isMoved ? [`was ${toCodeSpan(old.line)}`] : [];
  return formatListItem(change, { entry, lineNumber, assessment }, oldVersion);
}

function formatRemarks(change: Change | undefined, remarks: RemarkFormatter): string[] {
  const remarkLines = change ? remarks.forChange(change).map((remark) => `  - ${remark}`) : [];
  const shown = remarkLines.filter((remark) => remark.length <= MAX_REMARK_LENGTH).slice(0, 40);
  const omittedCount = remarkLines.length - shown.length;
  return omittedCount > 0 ? [...shown, `  - ${formatCount(omittedCount, "more remark")} in the text format`] : shown;
}

function formatFirstRun({ entries, deep }: Report, space: Space): string {
  // Within a risk, commands come before scripts, so that scripts are dropped first if the list is too long.
  const inOrder = sortByRisk(entries.toSorted((a, b) => Number(a.type === "script") - Number(b.type === "script")));
  const items = formatItemsThatFit(inOrder, space, (entry) => {
    const { lineNumber, assessment } = entry;
    return formatListItem("RECORDED", { entry, lineNumber, assessment: isHighRisk(entry) ? assessment : undefined });
  });
  return joinLines([
    "### gledach-snare",
    "",
    `${formatFirstRunSummary(entries, "the baseline")}.`,
    "",
    ...items.flat(),
    ...formatOmittedNote(entries.length - items.length, "entries are"),
    ...(deep ? [] : ["", NOT_WATCHED_HINT]),
  ]);
}

/**
 * The room goes first to the changes of high risk with their signals, then to their remarks, then to the other changes,
 * and last to patches. So no long remark or patch can push a change of high risk out.
 */
function formatChanges({ changes, isRevision }: Report, space: Space): string {
  const remarks = createRemarkFormatter(toCodeSpan, isRevision);
  const inOrder = sortByRisk(changes);
  const high = inOrder.filter(isHighRisk);
  const highItems = formatItemsThatFit(high, space, formatChangeItem);
  const withoutRemarks = extendItems(highItems, space, (index) => formatRemarks(high[index], remarks));
  const others = highItems.length < high.length ? [] : inOrder.slice(high.length);
  const items = highItems.concat(
    formatItemsThatFit(others, space, (change) => [...formatChangeItem(change), ...formatRemarks(change, remarks)]),
  );
  const omittedPatches = extendItems(items, space, (index) => {
    const patch = inOrder[index]?.evidence?.patch?.lines ?? [];
    return patch.length > 0 ? formatDiffBlock(patch) : [];
  });
  const highCount = high.length > 0 ? `, ${high.length} of high risk` : "";
  return joinLines([
    `### gledach-snare: ${formatCount(changes.length, "change")} to what runs by itself${highCount}`,
    "",
    ...items.flat(),
    ...formatOmittedNote(changes.length - items.length, "changes are"),
    ...formatOmittedNote(withoutRemarks, withoutRemarks === 1 ? "list of remarks is" : "lists of remarks are"),
    ...formatOmittedNote(omittedPatches, omittedPatches === 1 ? "patch is" : "patches are"),
  ]);
}

/** Formats a report, the highest risk first. Only the heading and the closing notes do not count towards `maxBytes`. */
export function formatMarkdownReport(report: Report, maxBytes = MAX_COMMENT_BYTES): string {
  if (report.status === "recorded") return formatFirstRun(report, createSpace(maxBytes));
  if (report.changes.length > 0) return formatChanges(report, createSpace(maxBytes));
  return joinLines(["### gledach-snare: no change to what runs by itself", ...(report.deep ? [] : ["", SHALLOW_NOTE])]);
}
