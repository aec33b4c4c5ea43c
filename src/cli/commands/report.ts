import { memo } from "../../memo.ts";
import type { WatchEvent } from "../../model/change.ts";
import { printableJson } from "../../output/json.ts";
import { sightingsText } from "../../output/text.ts";
import { loadJournal } from "../../store/journal.ts";
import { loadLatest } from "../../store/latest.ts";
import type { Command, Context } from "../invocation/command.ts";
import { checkHint } from "../printing/hints.ts";
import { styleOf } from "../printing/reports.ts";
import { warnOfEach } from "../printing/warnings.ts";

function printJournal(context: Context): 0 {
  const { out, args } = context;
  const { lines, problems } = loadJournal(context.dataDirectory());
  warnOfEach(context, problems);
  if (args.flags.has("--json")) {
    for (const { stored } of lines) out.write(printableJson(stored, 0));
    return 0;
  }
  const together = new Map<string, WatchEvent[]>();
  for (const { sighting } of lines) memo(together, sighting.at + sighting.state, () => []).push(sighting);
  for (const sightings of together.values()) out.write(sightingsText(sightings, styleOf(context)));
  if (lines.length + problems.length === 0) out.write("The journal is empty: no watch has seen a change.\n");
  return 0;
}

export const command: Command = {
  name: "report",
  operands: "",
  summary: "Print the last check's report, or what watch has seen",
  details: "Prints latest.json from the data directory or, with --journal, the journal. It reads no settings.",
  flags: ["--journal", "--json"],
  flagHelp: { "--json": "With --journal, one JSON object a line; the report is always JSON" },
  async run(context) {
    if (context.args.flags.has("--journal")) return printJournal(context);
    const latest = loadLatest(context.dataDirectory());
    const stream = !latest && context.args.flags.has("--json") ? context.err : context.out;
    stream.write(latest ? printableJson(latest) : checkHint(context));
    return 0;
  },
};
