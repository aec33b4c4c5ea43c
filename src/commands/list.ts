import { loadBaseline } from "../baseline/store.ts";
import { reportJson, reportOf } from "../output/report.ts";
import { entriesText } from "../output/text.ts";
import { formatOf } from "./arguments.ts";
import type { Command } from "./command.ts";
import { dataOf, printErrorReport, printFilesRead, styleOf, warnOfGone } from "./steps.ts";
import { survey } from "./targets.ts";

export const command: Command = {
  name: "list",
  operands: "[folder…]",
  summary: "Print everything that runs by itself, accepted or not",
  details: "Reads the same scopes as check, and writes nothing.",
  flags: ["--deep", "--no-deep", "--all", "--verbose", "--format", "--json"],
  formats: ["text", "json"],
  async run(context) {
    const { scan, gone } = await survey(context, loadBaseline(dataOf(context)));
    const report = reportOf("listed", scan);
    warnOfGone(context, gone);
    if (formatOf(context.args) === "json") context.out.write(reportJson(report));
    else context.out.write(entriesText(report.seen, styleOf(context)) || "Nothing here runs by itself.\n");
    printFilesRead(context, [scan], report.seen.length);
    return 0;
  },
  failed: printErrorReport,
};
