// The commands that a run suggests, written so that they can be pasted.

import type { Change } from "../../model/change.ts";
import { shellWord } from "../../output/quoting.ts";
import { holdsSecret } from "../../redact/redact.ts";
import { safePath } from "../../redact/safe.ts";
import type { Context } from "../invocation/command.ts";

function asPath(written: string): string {
  return written.startsWith("-") ? `./${written}` : written;
}

/**
 * What follows "run": a command line, with the data directory that this run was given. Its words are the user's own paths, and
 * a redacted one would name another folder. So they are shown whole or, when one holds a secret, only described.
 */
function toRun({ program, args, machine }: Context, name: string, rest: string[], described: string): string {
  const data = args.flags.get("--data-dir");
  const words = [...program, name, ...(data === undefined ? [] : ["--data-dir", asPath(data)]), ...rest];
  if (words.some(holdsSecret)) return ` ${name} ${described}`;
  return `: ${words.map((word) => shellWord(word, machine.platform)).join(" ")}`;
}

/** What follows "run" for an `accept` of the scopes that this run read. */
function acceptCommand(context: Context, more: string[], isDeepened = false): string {
  const { flags, operands } = context.args;
  const repeated = (["--deep", "--no-deep", "--all"] as const).filter(
    (flag) => flags.has(flag) || (isDeepened && flag === "--deep"),
  );
  const recursive = flags.has("--recursive") ? ["-r"] : [];
  const words = [...more, ...repeated, ...recursive, ...operands.map(asPath)];
  return toRun(context, "accept", words, "with the same folders and flags");
}

/** `isDeepened` is for a run that was deep without the flag. */
export function acceptHint(context: Context, isDeepened = false): string {
  const also = context.args.flags.has("--no-deep") ? " and stop watching deeply" : "";
  return `To trust these changes${also}, run${acceptCommand(context, [], isDeepened)}\n`;
}

export function approvalsHint(context: Context): string {
  const command = acceptCommand(context, ["--approved", asPath(context.args.flags.get("--approved") ?? "")]);
  return `If your team has reviewed this version of the approvals, run${command}\n`;
}

/** Whether `--patch` would show more of these changes than their lines do. */
export function hasPatch(changes: readonly Change[]): boolean {
  return changes.some(({ now }) => now?.type === "script" || now?.whole !== undefined);
}

export function patchHint({ args }: Context, changes: readonly Change[]): string {
  const isWorthIt = hasPatch(changes) && !args.flags.has("--patch");
  return isWorthIt ? "To see the edits, and where they came from, add --patch.\n" : "";
}

export function checkHint(context: Context): string {
  return `There is no report yet. Run${toRun(context, "check", [], "first")}\n`;
}

export function warnOfGone(context: Context, gone: string[]): void {
  for (const folder of gone) {
    const command = toRun(context, "forget", [folder], `on ${safePath(folder)}`);
    context.err.write(`gledach-snare: a remembered folder is gone; to drop it, run${command}\n`);
  }
}
