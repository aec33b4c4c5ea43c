// Follows a program that is in no table. It may run any of its arguments, so every code file that they name is watched.

import { type PartialText, UNKNOWN_TEXT } from "../base/partial-text.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { withDepthLimit } from "../context/trace-context.ts";
import { watchArguments } from "../fallbacks/mentioned-files.ts";
import { followCode } from "../follow/follow-code.ts";
import { isRunner, normalizeProgramName } from "../tables/known-programs.ts";

export function followUnknownProgram(call: CommandCall, [program, ...args]: PartialText[]): PartialText[] {
  watchArguments(call, [...(program?.text.includes("=") ? [program] : []), ...args]);
  followEmbeddedCommands(call, args);
  return [UNKNOWN_TEXT];
}

/** Follows a command inside another program's arguments, as in `op run -- npm test` and `watch 'npm test'`. */
export function followEmbeddedCommands(call: CommandCall, args: PartialText[]): void {
  const { shell } = call;
  const commandIndex = args.findIndex(
    ({ text }) => !/\s/.test(text) && (isRunner(normalizeProgramName(text)) || shell.functions.has(text)),
  );
  const leadingArgs = commandIndex === -1 ? args : args.slice(0, commandIndex);
  const commandLines = leadingArgs.filter(
    ({ text }) =>
      /\s/.test(text) &&
      (text.startsWith("cd ") || isRunner(normalizeProgramName(text.trim().split(/\s/, 1)[0] ?? ""))),
  );
  for (const line of commandLines) withDepthLimit(shell.context, () => followCode(call, line, "posix", []));
  if (commandIndex !== -1)
    withDepthLimit(shell.context, () =>
      shell.context.recurse.followCommand({ ...call, argv: args.slice(commandIndex) }),
    );
}
