// The `list` command.

import { formatNothingFound } from "../../output/phrases.ts";
import { formatEntries } from "../../output/text.ts";
import { runList } from "../../workflows/inspect/list.ts";
import type { Command, Context } from "../invocation/command.ts";
import { getFormat, toScopeOptions } from "../invocation/options.ts";
import { warnOfMissingFolders } from "../printing/hints.ts";
import { createScanObserver } from "../printing/observers.ts";
import { getTextStyle, printErrorReport, printFilesRead, printJson } from "../printing/reports.ts";

async function run(context: Context): Promise<0> {
  const { host, args, out } = context;
  const result = await runList(host, toScopeOptions(args), createScanObserver(context));
  const { report } = result;
  warnOfMissingFolders(context, result.missingFolders);
  if (getFormat(args) === "json") printJson(context, report);
  else out.write(formatEntries(report.entries, getTextStyle(context)) || formatNothingFound(report.deep));
  printFilesRead(context, result.filesRead, report);
  return 0;
}

export const command: Command = {
  name: "list",
  operands: "[folder…]",
  summary: "List everything that runs automatically, accepted or not",
  details: "Reads the same files as check, and writes nothing.",
  examples: [["gledach-snare list --deep", "Include scripts, servers and plugins"]],
  flags: ["--recursive", "--under", "--deep", "--no-deep", "--all", "--verbose", "--format", "--json"],
  formats: ["text", "json"],
  run,
  onFailure: printErrorReport,
};
