// The `check` command.

import { isHighRisk } from "../../output/signals.ts";
import { type CheckResult, saveFailedCheck } from "../../workflows/check/full-check.ts";
import { CHECK_SYNTAX } from "../invocation/check-arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import { getFormat } from "../invocation/options.ts";
import { checkAndPrint, findCachedCheck } from "../printing/check-result.ts";
import { formatAcceptHint, formatApprovalsHint, formatPatchHint, formatReviewHint } from "../printing/hints.ts";
import { getReportProducer, printErrorReport } from "../printing/reports.ts";
import { formatSkipHint } from "../printing/skip-hint.ts";

function printHints(context: Context, { report: { changes }, scan, approvals }: CheckResult): void {
  const needsReview = changes.some(isHighRisk);
  const advice = needsReview
    ? formatReviewHint(context, approvals?.impliesDeep)
    : formatPatchHint(context, changes) + formatSkipHint(context, scan, changes);
  const acceptHint = needsReview ? "" : formatAcceptHint(context, approvals?.impliesDeep);
  context.err.write(advice + (approvals?.hasFileChanged ? formatApprovalsHint(context) : acceptHint));
}

async function run(context: Context): Promise<0 | 1> {
  const result = await checkAndPrint(context, findCachedCheck(context), getFormat(context.args) === "text");
  if (!result || result.report.changes.length === 0) return 0;
  printHints(context, result);
  return 1;
}

export const command: Command = {
  ...CHECK_SYNTAX,
  summary: "Show what has changed since you last accepted",
  details:
    "Compares your user settings and the named folders, or the current one, with the baseline: the state that you " +
    "last accepted. It prints nothing if they match, and exits 1 if they do not. If there has never been a " +
    "baseline, it records one and lists what is in it.",
  examples: [
    ["gledach-snare check", "Check your user settings and the current project"],
    ["gledach-snare check --patch", "Also show how each script was edited"],
    ["gledach-snare check --all", "Check every folder that it knows"],
  ],
  run,
  onFailure(context, message) {
    printErrorReport(context, message);
    saveFailedCheck(context.host, message, getReportProducer(context));
  },
};
