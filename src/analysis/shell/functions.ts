// Shell functions: where a body ends, and following one where it is called.

import { OPENERS } from "../../parsers/shell/parser.ts";
import { type Command, literalText } from "../../parsers/shell/syntax.ts";
import { type PartialText, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { createChildShell, type ShellFunction, type ShellState } from "../context/shell-state.ts";
import { withDepthLimit } from "../state.ts";
import { dedupeValues } from "./expand-words.ts";

/** Past this many commands, a function's further calls are followed all at once, with any arguments. */
const COMMANDS_PER_FUNCTION = 600;

/** The place of the last command of the body that starts here; undefined if none does, or it never closes. */
export function findFunctionEnd(commands: readonly Command[], start: number): number | undefined {
  if (commands[start]?.subshell) return start;
  let depth = 0;
  for (let at = start; at < commands.length; at++) {
    for (const word of commands[at]?.words ?? []) {
      const keyword = literalText(word) ?? "";
      depth += keyword === "{" ? 1 : keyword === "}" ? -1 : 0;
      if (!OPENERS.has(keyword)) break;
    }
    if (depth <= 0) return at > start ? at : undefined;
  }
  return undefined;
}

/** Either of two definitions may be the one that holds, so the function has both bodies. */
export function defineFunction({ functions, path }: ShellState, name: string, body: Command[]): void {
  const known = functions.get(name);
  if (body[0] && known?.body.includes(body[0])) return;
  functions.set(name, {
    ...known,
    body: [...(known?.body ?? []), ...body],
    path,
    allowance: COMMANDS_PER_FUNCTION,
    isCovered: undefined,
  });
}

/** What code that ran in the shell's own process may have changed in it. */
export function mergeShellChanges(shell: ShellState, inner: ShellState): void {
  for (const [name, values] of inner.variables) {
    const before = shell.variables.get(name);
    if (values !== before && !inner.locals?.has(name))
      shell.variables.set(name, dedupeValues([...(before ?? []), ...values]));
  }
  shell.cwds = [...new Set([...shell.cwds, ...inner.cwds])];
}

function enter(
  shell: ShellState,
  called: ShellFunction,
  args: PartialText[],
  cwds: string[],
  pass?: "own text",
): PartialText[] {
  const inner = createChildShell(shell, { args, cwds, isShifted: false, locals: new Set(), path: called.path });
  inner.caller = shell.caller ?? shell.path;
  called.isRunning = true;
  const output = withDepthLimit(shell.context, () => shell.context.recurse.evaluateCommands(called.body, inner, pass));
  called.isRunning = false;
  mergeShellChanges(shell, inner);
  return output;
}

/** Gives what it may print, or undefined when this call is not followed. */
export function callFunction(
  shell: ShellState,
  called: ShellFunction,
  args: PartialText[],
  cwd: string,
  input: PartialText[],
): PartialText[] | undefined {
  const isFollowed = called.allowance > 0 && !called.isRunning && !shell.context.budget.isCoarse;
  called.isCovered = isFollowed && called.isCovered !== false;
  if (!isFollowed) return undefined;
  called.allowance -= called.body.length;
  const { stdin } = shell;
  shell.stdin = input.length > 0 ? input : stdin;
  const output = enter(shell, called, args, [cwd]);
  shell.stdin = stdin;
  return output;
}

/** A function may also be called by a trap or a computed name. So each is followed at the end, with every value that a variable had. */
export function followRemainingFunctions(shell: ShellState): void {
  for (const called of shell.functions.values()) {
    if (called.isCovered || !shell.context.budget.nextItem()) continue;
    const variables = new Map(shell.variables);
    for (const [name, values] of shell.record.assigned) variables.set(name, dedupeValues([...values.values()]));
    enter({ ...shell, variables }, called, [UNKNOWN_TEXT], shell.cwds, "own text");
  }
}
