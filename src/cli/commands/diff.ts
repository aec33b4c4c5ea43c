// The `diff` command.

import { type DiffOptions, diffRevisions } from "../../workflows/revisions/diff.ts";
import { parseFailOn } from "../../workflows/revisions/fail-on.ts";
import type { Command, Context } from "../invocation/command.ts";
import { getFormat, toRevisionOptions } from "../invocation/options.ts";
import { printApprovalsSummary } from "../printing/approvals.ts";
import { formatPatchHint } from "../printing/hints.ts";
import { createDepthObserver } from "../printing/observers.ts";
import { getAlarmEvidenceOptions, printChanges, printErrorReport, printFilesRead } from "../printing/reports.ts";
import { formatSkipHint } from "../printing/skip-hint.ts";
import { warn, warnMany } from "../printing/warnings.ts";

async function run(context: Context): Promise<0 | 1> {
  const { host, args, err } = context;
  const options: DiffOptions = {
    ...toRevisionOptions(args),
    approvalsFile: args.flags.get("--approved"),
    evidence: getAlarmEvidenceOptions(context),
    failOn: parseFailOn(args.flags.get("--fail-on") ?? "any", "--fail-on"),
  };
  const { report, verdict, scan, filesRead } = await diffRevisions(host, options, {
    ...createDepthObserver(context),
    onApprovalsApplied: (summary) => printApprovalsSummary(context, summary),
    onCompared: (caveats) => warnMany(context, caveats),
  });
  const { changes } = report;
  printChanges(context, report);
  printFilesRead(context, filesRead, report);
  if (getFormat(args) === "text") err.write(formatPatchHint(context, changes) + formatSkipHint(context, scan, changes));
  warnMany(
    context,
    verdict.unranked.map(({ source, cause }) => `${source} cannot be ranked, so it fails --fail-on high: ${cause}`),
  );
  if (options.failOn === "high" && !report.deep)
    warn(context, "without --deep, --fail-on high does not look inside scripts");
  return verdict.fails ? 1 : 0;
}

export const command: Command = {
  name: "diff",
  operands: "[A [B] | A...B]",
  summary: "Show how a pull or a pull request would change what runs",
  details:
    "Compares the tracked files of two git revisions, or of one revision and the working tree. It takes revisions " +
    "as git diff does, and the default is HEAD...@{upstream}. It needs no baseline and writes nothing. Exits 1 if " +
    "they differ.",
  examples: [
    ["gledach-snare diff --deep --patch", "After git fetch, see what a merge would bring"],
    ["gledach-snare diff main...topic --deep", "See what a branch changes"],
  ],
  flags: [
    "--deep",
    "--no-deep",
    "--approved",
    "--skip",
    "--fail-on",
    "-C",
    "--patch",
    "--verbose",
    "--format",
    "--json",
  ],
  formats: ["text", "json", "sarif", "markdown"],
  run,
  onFailure: printErrorReport,
};
