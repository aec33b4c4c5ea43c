// The Markdown format, for a pull-request comment. Text from a file appears only inside code spans and code blocks,
// where links, mentions and HTML have no effect. Such text is `Safe`, so it has no line break that could end a span.
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { counted, labelsOf, NOT_WATCHED } from "./phrases.ts";
import { remarksWith } from "./remarks.ts";
import type { Report } from "./report.ts";
import { firstRunSummary, lines } from "./text.ts";

/** GitHub limits a comment to 65,536 characters. This limit leaves room for a few words from whoever posts it. */
const ROOM = 60_000;
const MOST_REMARKS = 8000;
const SHALLOW =
  "This result is shallow: scripts, MCP servers, plugins, git hooks and other agents are compared only with `--deep`.";

function longestFence(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}

/** Wraps text in a code span whose fence is longer than any run of backticks in the text. */
export function code(text: string): string {
  const longest = longestFence(text);
  const fence = "`".repeat(longest + 1);
  return longest > 0 || text === "" ? `${fence} ${text} ${fence}` : fence + text + fence;
}

function block(patch: readonly Safe[]): string[] {
  const fence = "`".repeat(Math.max(3, longestFence(patch.join("\n")) + 1));
  return ["", ...[`${fence}diff`, ...patch, fence].map((line) => `  ${line}`), ""];
}

function sizeOf(all: readonly string[]): number {
  return Buffer.byteLength(lines(all));
}

/** Formats items in order until the next one would exceed `maxBytes`. Returns the lines of each item that fits. */
function fitting<T>(things: readonly T[], room: number, linesOf: (thing: T) => string[]): string[][] {
  const fitted: string[][] = [];
  let left = room;
  for (const thing of things) {
    const own = linesOf(thing);
    left -= sizeOf(own);
    if (left < 0) break;
    fitted.push(own);
  }
  return fitted;
}

function leftOut(count: number, what: string): string[] {
  return count > 0
    ? ["", `${count} more ${what} left out, to stay within GitHub's limit. The text format shows everything.`]
    : [];
}

function item(word: string, entry: Entry, lineNumber: number | undefined, was: Safe | undefined): string[] {
  const place = code(lineNumber ? `${entry.source}:${lineNumber}` : entry.source);
  return [
    `- **${word}** ${[`${entry.when} ${code(entry.event)} in ${place}`, ...labelsOf(entry, code)].join(", ")}`,
    // The line starts with a word, because three backticks at the start of a list item could open a code block.
    `  - ${word === "REMOVED" ? "was" : "now"} ${code(entry.line)}`,
    ...(was === undefined ? [] : [`  - was ${code(was)}`]),
  ];
}

/** Formats a report within GitHub's size limit. Changes get the space first, in order, and patches get the rest. */
export function reportMarkdown({ status, changes, entries, deep, isRevision }: Report): string {
  if (status === "recorded") {
    // Commands come before scripts, so that scripts are dropped first if the list is too long.
    const inOrder = entries.toSorted((a, b) => Number(a.type === "script") - Number(b.type === "script"));
    const items = fitting(inOrder, ROOM, (entry) => item("RECORDED", entry, entry.lineNumber, undefined));
    const summary = `${firstRunSummary(entries, "the baseline")}.`;
    return lines([
      "### gledach-snare",
      "",
      summary,
      "",
      ...items.flat(),
      ...leftOut(entries.length - items.length, "entries are"),
      ...(deep ? [] : ["", NOT_WATCHED]),
    ]);
  }
  if (changes.length === 0)
    return lines(["### gledach-snare: no change to what runs by itself", ...(deep ? [] : ["", SHALLOW])]);
  const remarks = remarksWith(code, isRevision);
  const items = fitting(changes, ROOM, (one) => {
    const all = remarks.onChange(one).map((remark) => `  - ${remark}`);
    const shown = all.filter((remark) => remark.length <= MOST_REMARKS).slice(0, 40);
    const rest =
      shown.length < all.length ? [`  - ${counted(all.length - shown.length, "more remark")} in the text format`] : [];
    return [...item(one.change, one.entry, one.now?.lineNumber, one.now && one.old?.line), ...shown, ...rest];
  });
  let room = ROOM - sizeOf(items.flat());
  let unshown = 0;
  const withPatches = items.flatMap((own, index) => {
    const patch = changes[index]?.evidence?.patch?.lines ?? [];
    const shown = patch.length > 0 ? block(patch) : [];
    const fits = sizeOf(shown) <= room;
    if (fits) room -= sizeOf(shown);
    else unshown++;
    return fits ? [...own, ...shown] : own;
  });
  return lines([
    `### gledach-snare: ${counted(changes.length, "change")} to what runs by itself`,
    "",
    ...withPatches,
    ...leftOut(changes.length - items.length, "changes are"),
    ...leftOut(unshown, unshown === 1 ? "patch is" : "patches are"),
  ]);
}
