// The `guard` command, which the code from `init` runs. It is a `check` that never makes a first run.

import { UserError } from "../../machine/errors.ts";
import { formatHookAnswer, type HookAction } from "../../output/guard/agent-hooks.ts";
import { formatCount } from "../../output/phrases.ts";
import { isHighRisk } from "../../output/signals.ts";
import { requireNoLostBaseline } from "../../workflows/baseline/lost-baseline.ts";
import type { CacheLookup } from "../../workflows/check/cache-lookup.ts";
import { saveFailedCheck } from "../../workflows/check/full-check.ts";
import { GUARD_SYNTAX, withGuardedFolders } from "../invocation/check-arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import { checkAndPrint, findCachedCheck } from "../printing/check-result.ts";
import { formatAcceptHint, formatCheckHint, formatCommand, formatReviewHint, hasPatch } from "../printing/hints.ts";
import { getReportProducer } from "../printing/reports.ts";

function describeMissingBaseline(context: Context): string {
  const accept = formatCommand(context, "accept", ["--deep"], "with the guard's data directory");
  return `there is no baseline to compare with. Look at what is already here with gledach-snare audit. Then, to trust it, run${accept}`;
}

/** Prints the alarm. A shell may start where nobody reads its output, so only a terminal counts as showing it. */
async function reportToUser(context: Context, lookup: CacheLookup): Promise<0 | 1> {
  if (!lookup.baselineBytes) {
    requireNoLostBaseline(context.host);
    throw new UserError(describeMissingBaseline(context));
  }
  const changes = (await checkAndPrint(context, lookup, context.out.isTerminal()))?.report.changes ?? [];
  if (changes.length === 0) return 0;
  const needsReview = changes.some(isHighRisk);
  if (needsReview || hasPatch(changes)) context.err.write(formatReviewHint(context));
  if (!needsReview) context.err.write(formatAcceptHint(context));
  return 1;
}

/** Answers an agent's hook. A planted command can hold instructions for the model, so the alarm is not printed. */
async function reportToAgent(context: Context, lookup: CacheLookup, action: HookAction): Promise<0> {
  const answer = (message: string): void => context.out.write(`${formatHookAnswer(action, message)}\n`);
  if (!lookup.baselineBytes) {
    answer(`prompts are blocked, because ${describeMissingBaseline(context)}`);
    return 0;
  }
  const nowhere = { write() {}, isTerminal: () => false };
  const result = await checkAndPrint({ ...context, out: nowhere }, lookup, false);
  const count = result?.report.changes.length;
  if (count)
    answer(
      `${formatCount(count, "change")} to what runs automatically. Prompts are blocked until you accept ` +
        `${count === 1 ? "it" : "them"}. ${formatCheckHint(context)}`,
    );
  return 0;
}

async function run(plainContext: Context): Promise<0 | 1> {
  const context = withGuardedFolders(plainContext);
  const lookup = findCachedCheck(context);
  const action = context.args.flags.get("--hook");
  return action === "warn" || action === "block"
    ? reportToAgent(context, lookup, action)
    : reportToUser(context, lookup);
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
