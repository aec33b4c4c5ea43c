// The `review` command.

import { UserError } from "../../machine/errors.ts";
import { openPrompt, type Prompt } from "../../machine/prompt.ts";
import { formatCount } from "../../output/phrases.ts";
import { formatChanges } from "../../output/text.ts";
import { finishReview, startReview } from "../../workflows/decisions/review.ts";
import type { Command, Context } from "../invocation/command.ts";
import { toScopeOptions } from "../invocation/options.ts";
import { recordPrintedAlarms } from "../printing/alarms.ts";
import { warnOfMissingFolders } from "../printing/hints.ts";
import { createScanObserver } from "../printing/observers.ts";
import { getTextStyle } from "../printing/reports.ts";
import { askAboutChanges } from "../printing/review-dialogue.ts";
import { REVIEW_KEY_HELP } from "../printing/review-question.ts";
import { warn } from "../printing/warnings.ts";

async function scanAndAsk(context: Context, dialogue: Prompt) {
  const { host, args } = context;
  const review = await startReview(host, toScopeOptions(args), createScanObserver(context));
  warnOfMissingFolders(context, review.missingFolders);
  if (!review.hasBaseline)
    warn(
      context,
      "there is no baseline yet. Until you accept something, the first check will trust everything that it finds",
    );
  return { initial: review.changes, ...(await askAboutChanges(context, dialogue, review)) };
}

async function run(context: Context): Promise<0> {
  const { host, args, out } = context;
  const dialogue = out.isTerminal() ? openPrompt() : undefined;
  if (!dialogue)
    throw new UserError(
      "review needs a terminal. Without one, read the changes with check --patch, and accept them with accept --only",
    );
  const { initial, shown, acceptedCount } = await scanAndAsk(context, dialogue).finally(dialogue.close);

  const outcome = await finishReview(host, toScopeOptions(args), { initial, shown }, createScanObserver(context));
  const { newChanges, pendingCount } = outcome;
  if (newChanges.length > 0) {
    const heading = "These changed while you were reviewing, and are not accepted:";
    out.write(`\n${heading}\n${formatChanges(newChanges, getTextStyle(context))}`);
  }
  recordPrintedAlarms(context, outcome.alarmUpdate);

  const pending = pendingCount > 0 ? `; ${pendingCount} still pending` : "";
  const depth = acceptedCount > 0 && args.flags.has("--deep") ? " Later checks of these folders use --deep." : "";
  const isEmpty = initial.length + newChanges.length === 0;
  out.write(
    isEmpty ? "Nothing to review.\n" : `\nAccepted ${formatCount(acceptedCount, "change")}${pending}.${depth}\n`,
  );
  return 0;
}

export const command: Command = {
  name: "review",
  operands: "[folder…]",
  summary: "Go through the changes one at a time, and accept or skip each",
  details: [
    "Needs a terminal. It shows each change with its patch, the highest risk first, and accepts exactly what it " +
      "showed, even if a file changes meanwhile. The low-risk changes in one plugin or repository are one question.",
    "",
    ...REVIEW_KEY_HELP,
  ].join("\n"),
  examples: [["gledach-snare review", "Review the changes that check reported"]],
  flags: ["--recursive", "--under", "--note", "--deep", "--all", "--verbose"],
  run,
};
