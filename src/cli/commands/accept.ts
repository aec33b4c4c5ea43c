// The `accept` command.

import { UserError } from "../../machine/errors.ts";
import type { Change } from "../../model/change.ts";
import { formatCount } from "../../output/phrases.ts";
import { isHighRisk } from "../../output/signals.ts";
import { joinLines } from "../../output/text.ts";
import { toSafePath } from "../../redact/safe.ts";
import { listEntries } from "../../scan/entries/order.ts";
import { type AcceptOptions, type AcceptResult, acceptChanges } from "../../workflows/decisions/accept.ts";
import type { Arguments } from "../invocation/arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import type { Flag } from "../invocation/flags.ts";
import { getToggle, toScopeOptions } from "../invocation/options.ts";
import { confirmHighRisk } from "../printing/accept-question.ts";
import { recordPrintedAlarms } from "../printing/alarms.ts";
import { printUnmatchedApprovals } from "../printing/approvals.ts";
import { formatReviewHint, hasPatch, warnOfMissingFolders } from "../printing/hints.ts";
import { createScanObserver } from "../printing/observers.ts";
import {
  formatChangesForOutput,
  getAlarmEvidenceOptions,
  printLookFirst,
  printsOverview,
} from "../printing/reports.ts";
import { listSkipRows } from "../printing/skip-patterns.ts";
import { warn } from "../printing/warnings.ts";

/** The baseline stores these flags, so the summary says what each means for later runs. */
const LASTING_EFFECTS: [Flag, string][] = [
  ["--deep", "Later checks of these settings and folders use --deep."],
  ["--no-deep", "Later checks of these settings and folders do not use --deep."],
  ["--recursive", "check --all will include the projects that you add below these folders."],
  ["--no-skip", "The earlier --skip patterns are cleared."],
  ["--repo", "Switching between the branches or worktrees that you accept now raises no alarm."],
  ["--no-repo", "The baselines of other branches are deleted."],
];

function toAcceptOptions(context: Context): AcceptOptions {
  const { args, out } = context;
  const { flags, ids } = args;
  if (flags.has("--under") && (flags.has("--skip") || flags.has("--no-skip")))
    throw new UserError("--skip patterns apply to whole scopes, so they cannot be changed with --under");
  return {
    scopes: toScopeOptions(args),
    ids,
    approvalsFile: flags.get("--approved"),
    note: flags.get("--note"),
    usesBranchBaselines: getToggle(args, "repo"),
    confirm: out.isTerminal() ? (describe) => confirmHighRisk(context, describe) : undefined,
  };
}

function formatSummary({ flags }: Arguments, result: AcceptResult): string {
  const { accepted, pendingCount, unseenCount, declinedCount } = result;
  const pending = pendingCount > 0 ? `; ${pendingCount} still pending` : "";
  return [
    accepted.length > 0
      ? `Accepted ${formatCount(accepted.length, "change")} into ${toSafePath(result.baselinePath)}${pending}.`
      : `Nothing ${unseenCount + declinedCount > 0 ? "was accepted" : "new to accept"}${pending}.`,
    ...LASTING_EFFECTS.flatMap(([flag, effect]) => (flags.has(flag) ? [effect] : [])),
    ...(result.isDeepByApprovals
      ? ["The approvals came from a deep scan, so these folders are now scanned with --deep."]
      : []),
  ].join(" ");
}

/** Prints every change and never folds the list, because the next `accept` counts them all as shown. */
function printUnseen(context: Context, changes: Change[]): void {
  const [verb, pronoun] = changes.length === 1 ? ["is", "it"] : ["are", "them"];
  const heading = `${formatCount(changes.length, "change")} ${verb} not accepted, because the last alarm did not show ${pronoun}:`;
  context.out.write(`\n${heading}\n${formatChangesForOutput(context, changes, { mayFold: false })}`);
}

function formatUnseenHint(changes: Change[]): string {
  const patchHint = hasPatch(changes) ? "To see the edits, run check --patch on the same folders. " : "";
  return `${patchHint}To trust ${changes.length === 1 ? "it" : "them"}, run this command again.\n`;
}

function formatPartlyFollowed({ scan }: AcceptResult): string {
  const count = listEntries(scan).filter(({ isPartlyFollowed }) => isPartlyFollowed).length;
  const [verb, pronoun] = count === 1 ? ["is", "it"] : ["are", "them"];
  return count > 0
    ? `${formatCount(count, "hook")} ${verb} only partly followed, so some code behind ${pronoun} is not watched; list says why, for the same folders.\n`
    : "";
}

async function run(context: Context): Promise<0 | 1> {
  const { host, args, out, err } = context;
  const result = await acceptChanges(host, toAcceptOptions(context), {
    ...createScanObserver(context),
    onApprovalsMatched: (unmatched) => printUnmatchedApprovals(context, unmatched),
  });
  for (const warning of result.warnings) warn(context, warning);
  warnOfMissingFolders(context, result.missingFolders);
  const evidence = getAlarmEvidenceOptions(context);
  // In a first baseline every entry is new, so there is no edit to show.
  const showsEdits = printsOverview(context) && !result.isFirstBaseline;
  const accepted = showsEdits ? await result.describeAccepted(evidence) : result.accepted;
  out.write(`${formatChangesForOutput(context, accepted)}${formatSummary(args, result)}\n`);
  if (args.skipPatterns.length > 0)
    out.write(joinLines(listSkipRows(result.scan).map((row) => `--skip ${row.join(" ")}.`)));
  const unseen = result.unseenCount > 0 ? await result.describeUnseen(evidence) : [];
  if (unseen.length > 0) printUnseen(context, unseen);
  out.write(formatPartlyFollowed(result));
  printLookFirst(context, [...accepted, ...unseen, ...result.hidden]);
  if (result.declinedCount > 0 || unseen.some(isHighRisk)) err.write(formatReviewHint(context));
  else if (unseen.length > 0) err.write(formatUnseenHint(unseen));
  recordPrintedAlarms(context, result.alarmUpdate);
  return unseen.length + result.declinedCount > 0 ? 1 : 0;
}

export const command: Command = {
  name: "accept",
  operands: "[folder…]",
  summary: "Trust the current settings, or the changes that check showed",
  details:
    "Updates the baseline for your user settings and the named folders, or the current one. After an alarm it " +
    "accepts only the changes that were shown: it prints any newer ones, leaves them pending and exits 1. On a " +
    "terminal, it asks before it accepts a high-risk change that no alarm has shown. " +
    "It stores --deep, --no-deep, --skip and --repo for later runs.",
  examples: [
    ["gledach-snare accept --deep", "Trust what is here, and watch scripts, servers and plugins too"],
    ["gledach-snare accept", "Trust the changes that check has just shown"],
    ["gledach-snare accept -r ~/code", "Trust every project below a folder"],
  ],
  flags: [
    "--recursive",
    "--approved",
    "--only",
    "--under",
    "--note",
    "--deep",
    "--no-deep",
    "--skip",
    "--no-skip",
    "--repo",
    "--no-repo",
    "--all",
    "--verbose",
  ],
  flagHelp: { "--approved": "Accept only the entries in FILE, written by export" },
  run,
};
