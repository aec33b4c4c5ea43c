// Markdown for a pull-request comment. Text from a file appears only inside code spans, where links, mentions and
// HTML are inert, and it never holds a line break.
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { counted, labelsOf, remarksWith } from "./phrases.ts";
import type { Report } from "./report.ts";
import { firstRunSummary, lines } from "./text.ts";

/** Fenced by more backticks than the text has in a row. */
export function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1);
  return longest > 0 || text === "" ? `${fence} ${text} ${fence}` : fence + text + fence;
}

function item(word: string, entry: Entry, lineNumber: number | undefined, was: Safe | undefined): string[] {
  const place = code(lineNumber ? `${entry.source}:${lineNumber}` : entry.source);
  return [
    `- **${word}** ${[`${entry.when} ${code(entry.event)} in ${place}`, ...labelsOf(entry, code)].join(", ")}`,
    // A word comes first, because three backticks at the start of an item could open a block.
    `  - ${word === "REMOVED" ? "was" : "now"} ${code(entry.line)}`,
    ...(was === undefined ? [] : [`  - was ${code(was)}`]),
  ];
}

export function reportMarkdown({ status, changes, entries }: Report): string {
  if (status === "recorded") {
    const atStart = entries.filter((entry) => entry.when === "start");
    const items = atStart.flatMap((entry) => item("RECORDED", entry, entry.lineNumber, undefined));
    return lines(["### gledach-snare", "", `${firstRunSummary(entries, "the baseline")}.`, "", ...items]);
  }
  if (changes.length === 0) return lines(["### gledach-snare: no change to what runs by itself"]);
  const remarks = remarksWith(code);
  const items = changes.flatMap((one) => [
    ...item(one.change, one.entry, one.now?.lineNumber, one.now && one.old?.line),
    ...remarks.onChange(one).map((remark) => `  - ${remark}`),
  ]);
  return lines([`### gledach-snare: ${counted(changes.length, "change")} to what runs by itself`, "", ...items]);
}
