// Words the hints that suggest a next command. The commands are quoted so that the user can paste them.

import type { Change } from "../../model/change.ts";
import { quoteShellWord } from "../../output/shell-quoting.ts";
import { pathContainsSecret } from "../../redact/redact.ts";
import { toSafePath } from "../../redact/safe.ts";
import type { Context } from "../invocation/command.ts";

/** Keeps a path that starts with a dash from being read as a flag. */
function toPathArgument(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}

/**
 * Returns the text that follows the word "run" in a hint: a command line that repeats this run's `--data-dir`. A
 * redacted path would name another folder, so if any word contains a secret, `description` replaces the arguments.
 */
export function formatCommand(
  { program, args, host }: Context,
  name: string,
  rest: string[],
  description: string,
): string {
  const directory = args.flags.get("--data-dir");
  const words = [
    ...program,
    name,
    ...(directory === undefined ? [] : ["--data-dir", toPathArgument(directory)]),
    ...rest,
  ];
  if (words.some(pathContainsSecret)) return ` ${name} ${description}`;
  return `: ${words.map((word) => quoteShellWord(word, host.machine.platform)).join(" ")}`;
}

/** Formats a command for the same scopes that this run scanned. `review` has no `--no-deep`. */
function formatFollowUpCommand(
  context: Context,
  name: "accept" | "review" | "check",
  extraWords: string[],
  addsDeep = false,
): string {
  const { flags, operands } = context.args;
  const repeated = (["--deep", "--no-deep", "--all"] as const).filter(
    (flag) => (flags.has(flag) && (name !== "review" || flag !== "--no-deep")) || (addsDeep && flag === "--deep"),
  );
  const recursive = flags.has("--recursive") ? ["-r"] : [];
  const words = [...extraWords, ...repeated, ...recursive, ...operands.map(toPathArgument)];
  return formatCommand(context, name, words, "with the same folders and flags");
}

/** Set `addsDeep` if approvals made this run deep, because the suggested `accept` has no approvals to do that. */
export function formatAcceptHint(context: Context, addsDeep = false): string {
  const sideEffect = context.args.flags.has("--no-deep") ? " and stop watching deeply" : "";
  return `To trust these changes${sideEffect}, run${formatFollowUpCommand(context, "accept", [], addsDeep)}\n`;
}

/** Replaces the other hints after a "Look first" block. */
export function formatReviewHint(context: Context, addsDeep = false): string {
  return `To go through the changes, highest risk first, run${formatFollowUpCommand(context, "review", [], addsDeep)}\n`;
}

/** For a user who is inside an agent, where the changes are not printed. */
export function formatCheckHint(context: Context): string {
  return `To see what changed, open a terminal and run${formatFollowUpCommand(context, "check", [])}`;
}

export function formatApprovalsHint(context: Context): string {
  const command = formatFollowUpCommand(context, "accept", [
    "--approved",
    toPathArgument(context.args.flags.get("--approved") ?? ""),
  ]);
  return `If your team has reviewed this version of the approvals, run${command}\n`;
}

/** Returns whether `--patch` would show more of these changes than their summary lines do. */
export function hasPatch(changes: readonly Change[]): boolean {
  return changes.some(({ now }) => now?.type === "script" || now?.fullLine !== undefined);
}

export function formatPatchHint({ args }: Context, changes: readonly Change[]): string {
  const isUseful = hasPatch(changes) && !args.flags.has("--patch");
  return isUseful ? "To see the edits, and where they came from, add --patch.\n" : "";
}

export function formatNoReportHint(context: Context): string {
  return `There is no report yet. Run${formatCommand(context, "check", [], "first")}\n`;
}

export function warnOfMissingFolders(context: Context, folders: readonly string[]): void {
  for (const folder of folders) {
    const command = formatCommand(context, "forget", [folder], `on ${toSafePath(folder)}`);
    context.err.write(`gledach-snare: a folder in the baseline no longer exists; to remove it, run${command}\n`);
  }
}
