// The `guard` command, which the code from `init` runs. It is a `check` that never makes a first run.

import { UserError } from "../../machine/errors.ts";
import { formatHookAnswer } from "../../output/guard/agent-hooks.ts";
import { formatCount } from "../../output/phrases.ts";
import { isHighRisk } from "../../output/signals.ts";
import { toSafePath } from "../../redact/safe.ts";
import { describeLostBaseline, findLostBaseline } from "../../workflows/baseline/lost-baseline.ts";
import type { CacheLookup } from "../../workflows/check/cache-lookup.ts";
import { type CheckResult, saveFailedCheck } from "../../workflows/check/full-check.ts";
import { redactMessage } from "../../workflows/reports/messages.ts";
import { GUARD_SYNTAX, withGuardedFolders } from "../invocation/check-arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import { checkAndPrint, findCachedCheck } from "../printing/check-result.ts";
import { formatAcceptHint, formatCheckHint, formatCommand, formatReviewHint, hasPatch } from "../printing/hints.ts";
import { getReportProducer } from "../printing/reports.ts";

const UNEXPECTED_CHANGE_ADVICE =
  'If you did not expect this, open no agent or editor here, and read "I may already be infected" in the manual.\n';

function describeMissingBaseline(context: Context): string {
  const lost = findLostBaseline(context.host);
  if (lost) return redactMessage(describeLostBaseline(lost));
  const accept = formatCommand(context, "accept", ["--deep"], "with the guard's data directory");
  return `there is no baseline yet. Look at what is here with gledach-snare audit. Then, to trust it, run${accept}`;
}

/** Makes hints set the variables that led to the changes, such as `CODEX_HOME`, which the user's shell may not have. */
function withScopeVariables(context: Context, { scan, report }: CheckResult): Context {
  const changedScopes = new Set(report.changes.map(({ entry }) => entry.scope));
  const variables = scan.scopes.flatMap(({ scope }) =>
    scope.kind === "moved" && changedScopes.has(toSafePath(scope.id)) ? scope.id : [],
  );
  return variables.length > 0 ? { ...context, program: ["env", ...variables, ...context.program] } : context;
}

/** Prints the alarm. A shell may start where nobody reads its output, so only a terminal counts as showing it. */
async function reportToUser(context: Context, lookup: CacheLookup): Promise<0 | 1> {
  if (!lookup.baselineBytes) throw new UserError(describeMissingBaseline(context));
  const result = await checkAndPrint(context, lookup, context.out.isTerminal());
  if (!result || result.report.changes.length === 0) return 0;
  const { changes } = result.report;
  const hintContext = withScopeVariables(context, result);
  const needsReview = changes.some(isHighRisk);
  if (needsReview) context.err.write(UNEXPECTED_CHANGE_ADVICE);
  if (needsReview || hasPatch(changes)) context.err.write(formatReviewHint(hintContext));
  if (!needsReview) context.err.write(formatAcceptHint(hintContext));
  return 1;
}

/** Returns the message for an agent's user, if any. The alarm is left out, since it could instruct the model. */
async function findReasonToBlock(context: Context, lookup: CacheLookup): Promise<string | undefined> {
  if (!lookup.baselineBytes) return describeMissingBaseline(context);
  const result = await checkAndPrint({ ...context, out: { write() {}, isTerminal: () => false } }, lookup, false);
  if (!result || result.report.changes.length === 0) return undefined;
  const changes = formatCount(result.report.changes.length, "change");
  return `you have not accepted ${changes} to what runs automatically. ${formatCheckHint(withScopeVariables(context, result))}`;
}

async function run(plainContext: Context): Promise<0 | 1> {
  const context = withGuardedFolders(plainContext);
  const lookup = findCachedCheck(context);
  const action = context.args.flags.get("--hook");
  if (!action) return reportToUser(context, lookup);
  const reason = await findReasonToBlock(context, lookup);
  if (reason) context.out.write(`${formatHookAnswer(action === "warn" ? "warn" : "block", reason)}\n`);
  return 0;
}

export const command: Command = {
  ...GUARD_SYNTAX,
  summary: "Check before a tool starts. The code from init runs this",
  details:
    "Checks your user settings, the current folder, and each folder that one of the arguments names. Other " +
    "arguments are ignored, so you can pass a tool's own after --. Exits 1 if something has changed. Unlike " +
    "check, it never records a baseline, and exits 2 if there is none.",
  examples: [["gledach-snare guard && my-agent", "Start a tool only if nothing has changed"]],
  run,
  onFailure: (context, message) => saveFailedCheck(context.host, message, getReportProducer(context)),
};
