// Follows a program that is in no table. It may run any of its arguments, so every code file that they name is watched.

import { SOME_TEXT, type Text } from "../base/partial-text.ts";
import type { Call } from "../context/shell-state.ts";
import { watchArguments } from "../fallbacks/mentioned-files.ts";
import { runCode } from "../follow/follow-code.ts";
import { isRunner, programName } from "../programs.ts";
import { nested } from "../state.ts";

export function runUnknown(call: Call, [program, ...args]: Text[]): Text[] {
  watchArguments(call, [...(program?.text.includes("=") ? [program] : []), ...args]);
  runInner(call, args);
  return [SOME_TEXT];
}

/** Any word may be the start of another command, as in `op run -- npm test` and `watch 'npm test'`. */
export function runInner(call: Call, args: Text[]): void {
  const { shell } = call;
  const inner = args.findIndex(
    ({ text }) => !/\s/.test(text) && (isRunner(programName(text)) || shell.functions.has(text)),
  );
  const own = inner === -1 ? args : args.slice(0, inner);
  const lines = own.filter(
    ({ text }) =>
      /\s/.test(text) && (text.startsWith("cd ") || isRunner(programName(text.trim().split(/\s/, 1)[0] ?? ""))),
  );
  for (const line of lines) nested(shell.walk, () => runCode(call, line, "posix", []));
  if (inner !== -1) nested(shell.walk, () => shell.walk.recurse.followCommand({ ...call, argv: args.slice(inner) }));
}
