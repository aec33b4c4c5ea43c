// Prints warnings, errors and `--verbose` notes.

import type { Terminal } from "../../machine/terminal.ts";
import { redactMessage } from "../../workflows/reports/messages.ts";
import type { Context } from "../invocation/command.ts";
import { getFormat } from "../invocation/options.ts";

const MAX_WARNINGS = 20;

export function formatWarning(message: string): string {
  return `gledach-snare: ${redactMessage(message)}\n`;
}

/** Prints the message on stderr, if there is one. */
export function warn({ err }: Terminal, message: string | undefined): void {
  if (message !== undefined) err.write(formatWarning(message));
}

/** Prints a list of warnings that may be long. Without `--verbose`, only the first few are printed. */
export function warnMany(context: Context, messages: readonly string[]): void {
  const shown = context.args.flags.has("--verbose") ? messages : messages.slice(0, MAX_WARNINGS);
  for (const message of shown) warn(context, message);
  if (shown.length < messages.length)
    warn(context, `and ${messages.length - shown.length} more; add --verbose to see them`);
}

/** Prints only with `--verbose`. The text goes to stderr if stdout is in a format that a program reads. */
export function printVerbose({ args, out, err }: Context, text: string): void {
  if (args.flags.has("--verbose")) (getFormat(args) === "text" ? out : err).write(text);
}
