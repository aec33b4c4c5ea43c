// Records the definitions of shell functions, and follows their calls.

import { COMMAND_PREFIX_KEYWORDS } from "../../parsers/shell/parser.ts";
import { type Command, getLiteralText } from "../../parsers/shell/syntax.ts";
import { type PartialText, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { createChildShell, type ShellFunction, type ShellState } from "../context/shell-state.ts";
import { withDepthLimit } from "../context/trace-context.ts";
import { dedupeValues } from "./expand-words.ts";

/** After this many of a function's commands, its further calls are left to `followRemainingFunctions`. */
const COMMANDS_PER_FUNCTION = 600;

/** Returns the index of the last command of the body that begins at `start`, or undefined if there is no whole body. */
export function findFunctionEnd(commands: readonly Command[], start: number): number | undefined {
  if (commands[start]?.subshell) return start;
  let depth = 0;
  for (let index = start; index < commands.length; index++) {
    for (const word of commands[index]?.words ?? []) {
      const keyword = getLiteralText(word) ?? "";
      depth += keyword === "{" ? 1 : keyword === "}" ? -1 : 0;
      if (!COMMAND_PREFIX_KEYWORDS.has(keyword)) break;
    }
    if (depth <= 0) return index > start ? index : undefined;
  }
  return undefined;
}

/** Defines a function. If it is defined twice, either definition may apply, so it gets both bodies. */
export function defineFunction({ functions, path }: ShellState, name: string, body: Command[]): void {
  const existing = functions.get(name);
  if (body[0] && existing?.body.includes(body[0])) return;
  functions.set(name, {
    ...existing,
    body: [...(existing?.body ?? []), ...body],
    path,
    remainingCommands: COMMANDS_PER_FUNCTION,
    isCovered: undefined,
  });
}

/** Adds to `shell` the variable values and folders that code in the same process, such as a function, may have set. */
export function mergeShellChanges(shell: ShellState, inner: ShellState): void {
  for (const [name, values] of inner.variables) {
    const before = shell.variables.get(name);
    if (values !== before && !inner.locals?.has(name))
      shell.variables.set(name, dedupeValues([...(before ?? []), ...values]));
  }
  shell.cwds = [...new Set([...shell.cwds, ...inner.cwds])];
}

function evaluateFunctionBody(
  shell: ShellState,
  shellFunction: ShellFunction,
  args: PartialText[],
  cwds: string[],
  pass?: "own text",
): PartialText[] {
  const inner = createChildShell(shell, { args, cwds, isShifted: false, locals: new Set(), path: shellFunction.path });
  inner.caller = shell.caller ?? shell.path;
  shellFunction.isRunning = true;
  const output = withDepthLimit(shell.context, () =>
    shell.context.recurse.evaluateCommands(shellFunction.body, inner, pass),
  );
  shellFunction.isRunning = false;
  mergeShellChanges(shell, inner);
  return output;
}

/** Follows a call of a function. Returns its possible output, or undefined if the call is recursive or over budget. */
export function callFunction(
  shell: ShellState,
  shellFunction: ShellFunction,
  args: PartialText[],
  cwd: string,
  input: PartialText[],
): PartialText[] | undefined {
  const isFollowed = shellFunction.remainingCommands > 0 && !shellFunction.isRunning && !shell.context.budget.isCoarse;
  shellFunction.isCovered = isFollowed && shellFunction.isCovered !== false;
  if (!isFollowed) return undefined;
  shellFunction.remainingCommands -= shellFunction.body.length;
  const { stdin } = shell;
  shell.stdin = input.length > 0 ? input : stdin;
  const output = evaluateFunctionBody(shell, shellFunction, args, [cwd]);
  shell.stdin = stdin;
  return output;
}

/**
 * Follows each function that was never called, or that had a call skipped, since a trap or a computed name may call it.
 * The function gets an unknown argument, and every value that each variable has had.
 */
export function followRemainingFunctions(shell: ShellState): void {
  for (const shellFunction of shell.functions.values()) {
    if (shellFunction.isCovered || !shell.context.budget.startNextItem()) continue;
    const variables = new Map(shell.variables);
    for (const [name, values] of shell.record.assignedValues) variables.set(name, dedupeValues([...values.values()]));
    evaluateFunctionBody({ ...shell, variables }, shellFunction, [UNKNOWN_TEXT], shell.cwds, "own text");
  }
}
