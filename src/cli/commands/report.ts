// The `report` command. It only prints stored files, so it needs no workflow.

import { memo } from "../../memo.ts";
import type { WatchEvent } from "../../model/change.ts";
import { formatStoredJson } from "../../output/stored-json.ts";
import { formatWatchEvents } from "../../output/text.ts";
import { loadJournal } from "../../store/journal.ts";
import { loadLatestReport } from "../../store/latest.ts";
import type { Command, Context } from "../invocation/command.ts";
import { formatNoReportHint } from "../printing/hints.ts";
import { getTextStyle } from "../printing/reports.ts";
import { warnMany } from "../printing/warnings.ts";

function printJournal(context: Context): void {
  const { host, args, out } = context;
  const { lines, problems } = loadJournal(host.dataDirectory());
  warnMany(context, problems);
  if (args.flags.has("--json")) {
    for (const { stored } of lines) out.write(formatStoredJson(stored, 0));
    return;
  }
  // Events with the same time and kind are printed under one heading, as `watch` printed them.
  const batches = new Map<string, WatchEvent[]>();
  for (const { event } of lines) memo(batches, event.at + event.kind, () => []).push(event);
  for (const events of batches.values()) out.write(formatWatchEvents(events, getTextStyle(context)));
  if (lines.length + problems.length === 0) out.write("The journal is empty: watch has recorded no change.\n");
}

function printLatestReport(context: Context): void {
  const { host, args, out, err } = context;
  const latest = loadLatestReport(host.dataDirectory());
  if (latest) out.write(formatStoredJson(latest));
  else (args.flags.has("--json") ? err : out).write(formatNoReportHint(context));
}

async function run(context: Context): Promise<0> {
  if (context.args.flags.has("--journal")) printJournal(context);
  else printLatestReport(context);
  return 0;
}

export const command: Command = {
  name: "report",
  operands: "",
  summary: "Print the last check's report, or the changes that watch recorded",
  details: "Prints latest.json from the data directory or, with --journal, the journal. It reads no settings.",
  examples: [["gledach-snare report --journal", "See what watch noticed while you were away"]],
  flags: ["--journal", "--json"],
  flagHelp: { "--json": "With --journal, print one JSON object per line. The report is always JSON" },
  run,
};
