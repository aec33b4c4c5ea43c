// What a run says on stderr as it goes.

import type { Terminal } from "../../machine/terminal.ts";
import type { Safe } from "../../model/safe.ts";
import { type Progress, progressOn } from "../../output/progress.ts";
import { safe } from "../../redact/safe.ts";
import type { Context } from "../invocation/command.ts";

const MOST_WARNINGS = 20;

export function safeMessage(message: string): Safe {
  return safe(message, 4000, "path");
}

export function progressOf({ machine, err }: Context, wording: (done: number) => string): Progress {
  return progressOn({ ...err, isTerminal: () => machine.env("TERM") !== "dumb" && err.isTerminal() }, wording);
}

/** Without `--verbose`, only the first few. */
export function warnOfEach(context: Context, messages: readonly string[]): void {
  const shown = context.args.flags.has("--verbose") ? messages : messages.slice(0, MOST_WARNINGS);
  for (const message of shown) warn(context, message);
  if (shown.length < messages.length)
    warn(context, `and ${messages.length - shown.length} more, which --verbose names`);
}

export function warn({ err }: Terminal, message: string): void {
  err.write(`gledach-snare: ${safeMessage(message)}\n`);
}
