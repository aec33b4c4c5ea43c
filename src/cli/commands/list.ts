import { nothingFound } from "../../output/phrases.ts";
import { reportOf } from "../../output/report.ts";
import { entriesText } from "../../output/text.ts";
import { safePath } from "../../redact/safe.ts";
import { loadBaseline } from "../../store/store.ts";
import { maskerFor } from "../../workflows/reports/mask-digests.ts";
import { scanSelectedScopes } from "../../workflows/scopes/scan-scopes.ts";
import { narrowedBy } from "../../workflows/scopes/under-filter.ts";
import { formatOf } from "../invocation/arguments.ts";
import type { Command } from "../invocation/command.ts";
import { warnOfGone } from "../printing/hints.ts";
import { printErrorReport, printFilesRead, printJson, styleOf } from "../printing/reports.ts";

export const command: Command = {
  name: "list",
  operands: "[folder…]",
  summary: "Print everything that runs by itself, accepted or not",
  details: "Reads the same scopes as check, and writes nothing.",
  flags: ["--recursive", "--under", "--deep", "--no-deep", "--all", "--verbose", "--format", "--json"],
  formats: ["text", "json"],
  async run(context) {
    const { scan, gone, unopened } = await scanSelectedScopes(context, loadBaseline(context.dataDirectory()));
    const all = reportOf("listed", scan);
    const report = maskerFor(context, [scan]).report({
      ...all,
      entries: all.entries.filter(narrowedBy(context, scan).picks),
      unsearched: unopened?.map(safePath),
    });
    warnOfGone(context, gone);
    if (formatOf(context.args) === "json") printJson(context, report);
    else context.out.write(entriesText(report.entries, styleOf(context)) || nothingFound(report.deep));
    printFilesRead(context, scan.filesRead, report);
    return 0;
  },
  failed: printErrorReport,
};
