// The Markdown format, for a pull-request comment. Text from a file appears only inside code spans and code blocks,
// where links, mentions and HTML have no effect. Such text is `Safe`, so it has no line break that could end a span.
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { formatCount, formatEntryLabels, NOT_WATCHED_HINT } from "./phrases.ts";
import { createRemarkFormatter } from "./remarks.ts";
import type { Report } from "./report.ts";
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

/** Formats items in order until the next one would exceed `maxBytes`. Returns the lines of each item that fits. */
function formatItemsThatFit<T>(
  items: readonly T[],
  maxBytes: number,
  formatLines: (candidate: T) => string[],
): string[][] {
  const fitted: string[][] = [];
  let bytesLeft = maxBytes;
  for (const candidate of items) {
    const itemLines = formatLines(candidate);
    bytesLeft -= countBytes(itemLines);
    if (bytesLeft < 0) break;
    fitted.push(itemLines);
  }
  return fitted;
}

function formatOmittedNote(count: number, subject: string): string[] {
  return count > 0
    ? ["", `${count} more ${subject} left out, to stay within GitHub's limit. The text format shows everything.`]
    : [];
}

function formatListItem(
  label: string,
  entry: Entry,
  lineNumber: number | undefined,
  oldLine: Safe | undefined,
): string[] {
  const location = toCodeSpan(lineNumber ? `${entry.source}:${lineNumber}` : entry.source);
  return [
    `- **${label}** ${[`${entry.when} ${toCodeSpan(entry.event)} in ${location}`, ...formatEntryLabels(entry, toCodeSpan)].join(", ")}`,
    // The line starts with a word, because three backticks at the start of a list item could open a code block.
    `  - ${label === "REMOVED" ? "was" : "now"} ${toCodeSpan(entry.line)}`,
    ...(oldLine === undefined ? [] : [`  - was ${toCodeSpan(oldLine)}`]),
  ];
}

/** Formats a report within GitHub's size limit. Changes get the space first, in order, and patches get the rest. */
export function formatMarkdownReport({ status, changes, entries, deep, isRevision }: Report): string {
  if (status === "recorded") {
    // Commands come before scripts, so that scripts are dropped first if the list is too long.
    const inOrder = entries.toSorted((a, b) => Number(a.type === "script") - Number(b.type === "script"));
    const items = formatItemsThatFit(inOrder, MAX_COMMENT_BYTES, (entry) =>
      formatListItem("RECORDED", entry, entry.lineNumber, undefined),
    );
    const summary = `${formatFirstRunSummary(entries, "the baseline")}.`;
    return joinLines([
      "### gledach-snare",
      "",
      summary,
      "",
      ...items.flat(),
      ...formatOmittedNote(entries.length - items.length, "entries are"),
      ...(deep ? [] : ["", NOT_WATCHED_HINT]),
    ]);
  }
  if (changes.length === 0)
    return joinLines(["### gledach-snare: no change to what runs by itself", ...(deep ? [] : ["", SHALLOW_NOTE])]);
  const remarks = createRemarkFormatter(toCodeSpan, isRevision);
  const items = formatItemsThatFit(changes, MAX_COMMENT_BYTES, (change) => {
    const remarkLines = remarks.forChange(change).map((remark) => `  - ${remark}`);
    const shown = remarkLines.filter((remark) => remark.length <= MAX_REMARK_LENGTH).slice(0, 40);
    const omittedNote =
      shown.length < remarkLines.length
        ? [`  - ${formatCount(remarkLines.length - shown.length, "more remark")} in the text format`]
        : [];
    return [
      ...formatListItem(change.change, change.entry, change.now?.lineNumber, change.now && change.old?.line),
      ...shown,
      ...omittedNote,
    ];
  });
  let bytesLeft = MAX_COMMENT_BYTES - countBytes(items.flat());
  let omittedPatches = 0;
  const withPatches = items.flatMap((itemLines, index) => {
    const patch = changes[index]?.evidence?.patch?.lines ?? [];
    const shown = patch.length > 0 ? formatDiffBlock(patch) : [];
    const fits = countBytes(shown) <= bytesLeft;
    if (fits) bytesLeft -= countBytes(shown);
    else omittedPatches++;
    return fits ? [...itemLines, ...shown] : itemLines;
  });
  return joinLines([
    `### gledach-snare: ${formatCount(changes.length, "change")} to what runs by itself`,
    "",
    ...withPatches,
    ...formatOmittedNote(changes.length - items.length, "changes are"),
    ...formatOmittedNote(omittedPatches, omittedPatches === 1 ? "patch is" : "patches are"),
  ]);
}
