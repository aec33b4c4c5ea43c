// The `check` command. It answers from the scan cache if it can, and otherwise scans.

import { UserError } from "../../machine/errors.ts";
import type { Stream } from "../../machine/terminal.ts";
import { isHighRisk } from "../../output/signals.ts";
import { type CacheLookup, lookUpCheck, reuseCachedReport } from "../../workflows/check/cache-lookup.ts";
import {
  type CheckOptions,
  type CheckResult,
  runFullCheck,
  saveFailedCheck,
} from "../../workflows/check/full-check.ts";
import { CHECK_SYNTAX, toCacheRequest } from "../invocation/check-arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import { getFormat, toScopeOptions } from "../invocation/options.ts";
import { isOutputDiscarded } from "../printing/alarms.ts";
import { printApprovalsSummary } from "../printing/approvals.ts";
import { printCachedResult } from "../printing/cached-result.ts";
import {
  formatAcceptHint,
  formatApprovalsHint,
  formatPatchHint,
  formatReviewHint,
  warnOfMissingFolders,
} from "../printing/hints.ts";
import { createScanObserver } from "../printing/observers.ts";
import {
  getAlarmEvidenceOptions,
  getReportProducer,
  printChanges,
  printErrorReport,
  printFilesRead,
  printFirstRun,
} from "../printing/reports.ts";
import { formatSkipHint } from "../printing/skip-hint.ts";
import { formatWarning, warn } from "../printing/warnings.ts";

/** Wraps a stream to keep a copy of its lines. Progress counters do not end with a newline, and are not kept. */
function captureLines(stream: Stream): { stream: Stream; getText(): string } {
  let captured = "";
  const write = (text: string): void => {
    if (text.endsWith("\n")) captured += text;
    stream.write(text);
  };
  return { stream: { ...stream, write }, getText: () => captured };
}

async function printResult(context: Context, result: CheckResult): Promise<void> {
  const { report, approvals } = result;
  if (approvals) printApprovalsSummary(context, approvals);
  warn(context, result.warning);
  warnOfMissingFolders(context, result.missingFolders);
  if (report.status === "recorded") printFirstRun(context, report);
  printChanges(context, await result.addEvidence(getAlarmEvidenceOptions(context)));
  printFilesRead(context, result.scan.filesRead, report);
}

function printHints(context: Context, { report: { changes }, scan, approvals }: CheckResult): void {
  const needsReview = changes.some(isHighRisk);
  const advice = needsReview
    ? formatReviewHint(context, approvals?.impliesDeep)
    : formatPatchHint(context, changes) + formatSkipHint(context, scan, changes);
  const acceptHint = needsReview ? "" : formatAcceptHint(context, approvals?.impliesDeep);
  context.err.write(advice + (approvals?.hasFileChanged ? formatApprovalsHint(context) : acceptHint));
}

async function scanAndPrint(plainContext: Context, lookup: CacheLookup): Promise<0 | 1> {
  // The scan cache stores this run's warnings, so that a cache hit can print them again.
  const stderr = captureLines(plainContext.err);
  const context = { ...plainContext, err: stderr.stream };
  const { args, host } = context;
  const options: CheckOptions = {
    scopes: toScopeOptions(args),
    approvalsFile: args.flags.get("--approved"),
    reportProducer: getReportProducer(context),
  };
  const result = await runFullCheck(host, options, lookup, createScanObserver(context));
  await printResult(context, result);
  const delivery = {
    isForPerson: getFormat(args) === "text",
    printsJson: getFormat(args) === "json",
    isOutputDiscarded: isOutputDiscarded(context),
    warnings: stderr.getText(),
  };
  warn(context, (await result.finish(delivery)).warning);
  if (result.report.changes.length === 0) return 0;
  printHints(context, result);
  return 1;
}

async function run(context: Context): Promise<0 | 1> {
  const { host, cacheAttempt } = context;
  if (cacheAttempt?.outputError) throw new UserError(cacheAttempt.outputError);
  const lookup = cacheAttempt?.lookup ?? lookUpCheck(host, toCacheRequest(context));
  if (!lookup.hit) return scanAndPrint(context, lookup);
  const { json, warning } = reuseCachedReport(host, lookup.hit);
  printCachedResult(context, lookup.hit.warnings + (warning ? formatWarning(warning) : ""), json);
  return 0;
}

export const command: Command = {
  ...CHECK_SYNTAX,
  summary: "Compare with the baseline, and print only what has changed",
  details:
    "Scans your user settings and the named folders, or the current one, along with their parents up to the root of\n" +
    "the git work tree. The first run records the baseline. Exits 1 if something has changed.",
  run,
  onFailure(context, message) {
    printErrorReport(context, message);
    saveFailedCheck(context.host, message, getReportProducer(context));
  },
};
