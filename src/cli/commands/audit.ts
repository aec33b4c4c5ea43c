// The `audit` command.

import { formatAudit } from "../../output/audit.ts";
import { isHighRisk } from "../../output/signals.ts";
import { runAudit } from "../../workflows/inspect/audit.ts";
import type { Command, Context } from "../invocation/command.ts";
import { getFormat, toScopeOptions } from "../invocation/options.ts";
import { createScanObserver } from "../printing/observers.ts";
import { getTextStyle, printErrorReport, printFilesRead, printJson } from "../printing/reports.ts";

async function run(context: Context): Promise<0 | 1> {
  const { host, args, out } = context;
  // The report names the folders that could not be searched, so they need no warning.
  const observer = { ...createScanObserver(context), onFoldersSelected() {} };
  const { report, unread, filesRead } = await runAudit(host, toScopeOptions(args), observer);
  if (getFormat(args) === "json") printJson(context, report);
  else out.write(formatAudit(report, unread, getTextStyle(context)));
  printFilesRead(context, filesRead, report);
  return report.entries.some(isHighRisk) ? 1 : 0;
}

export const command: Command = {
  name: "audit",
  operands: "[folder…]",
  summary: "Look for anything dangerous that already runs automatically",
  details:
    "Reads your user settings and the folders as --deep does, shows the high-risk entries with their evidence, " +
    "and counts the rest. It ignores the baseline and writes nothing. Exits 1 if an entry is of high risk. A " +
    "clean result does not prove that all is safe.",
  examples: [
    ["gledach-snare audit", "Audit your user settings and the current project"],
    ["gledach-snare audit -r ~/code", "Audit every project below a folder"],
  ],
  flags: ["--recursive", "--verbose", "--format", "--json"],
  flagHelp: { "--verbose": "List all that was not read or followed, and every hook that reaches a script" },
  formats: ["text", "json"],
  run,
  onFailure: printErrorReport,
};
