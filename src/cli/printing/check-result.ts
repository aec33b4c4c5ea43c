// Runs a check and prints its result, for `check` and `guard`. The scan cache answers if it can.

import { UserError } from "../../machine/errors.ts";
import type { Stream } from "../../machine/terminal.ts";
import { type CacheLookup, lookUpCheck, reuseCachedReport } from "../../workflows/check/cache-lookup.ts";
import { type CheckOptions, type CheckResult, runFullCheck } from "../../workflows/check/full-check.ts";
import { toCacheRequest } from "../invocation/check-arguments.ts";
import type { Context } from "../invocation/command.ts";
import { getFormat, toScopeOptions } from "../invocation/options.ts";
import { isOutputDiscarded } from "./alarms.ts";
import { printApprovalsSummary } from "./approvals.ts";
import { printCachedResult } from "./cached-result.ts";
import { warnOfMissingFolders } from "./hints.ts";
import { createScanObserver } from "./observers.ts";
import { getAlarmEvidenceOptions, getReportProducer, printChanges, printFilesRead, printFirstRun } from "./reports.ts";
import { formatWarning, warn } from "./warnings.ts";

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

async function scanAndPrint(plainContext: Context, lookup: CacheLookup, isForPerson: boolean): Promise<CheckResult> {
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
    isForPerson,
    printsJson: getFormat(args) === "json",
    isOutputDiscarded: isOutputDiscarded(context),
    warnings: stderr.getText(),
  };
  warn(context, (await result.finish(delivery)).warning);
  return result;
}

/** Reads the baseline, and looks for this check's result in the scan cache. */
export function findCachedCheck(context: Context): CacheLookup {
  const { host, cacheAttempt } = context;
  if (cacheAttempt?.outputError) throw new UserError(cacheAttempt.outputError);
  return cacheAttempt?.lookup ?? lookUpCheck(host, toCacheRequest(context));
}

/**
 * Returns undefined if the scan cache answered, which means that nothing has changed. With `isForPerson`, the printed
 * changes count as shown.
 */
export async function checkAndPrint(
  context: Context,
  lookup: CacheLookup,
  isForPerson: boolean,
): Promise<CheckResult | undefined> {
  if (!lookup.hit) return scanAndPrint(context, lookup, isForPerson);
  const { json, warning } = reuseCachedReport(context.host, lookup.hit);
  printCachedResult(context, lookup.hit.warnings + (warning ? formatWarning(warning) : ""), json);
  return undefined;
}
