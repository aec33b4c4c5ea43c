// Shell functions: where a body ends, and following one where it is called.

import { OPENERS } from "../../parsers/shell/parser.ts";
import { type Command, literalText } from "../../parsers/shell/syntax.ts";
import { SOME_TEXT, type Text } from "../base/partial-text.ts";
import { childOf, type Shell, type ShellFunction } from "../context/shell-state.ts";
import { nested } from "../state.ts";
import { distinct } from "./expand-words.ts";

/** Past this many commands, a function's further calls are followed all at once, with any arguments. */
const COMMANDS_PER_FUNCTION = 600;

/** The place of the last command of the body that starts here; undefined if none does, or it never closes. */
export function endOfBody(commands: readonly Command[], start: number): number | undefined {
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
export function define({ functions, path }: Shell, name: string, body: Command[]): void {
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
export function takeBack(shell: Shell, inner: Shell): void {
  for (const [name, values] of inner.variables) {
    const before = shell.variables.get(name);
    if (values !== before && !inner.locals?.has(name))
      shell.variables.set(name, distinct([...(before ?? []), ...values]));
  }
  shell.cwds = [...new Set([...shell.cwds, ...inner.cwds])];
}

function enter(shell: Shell, called: ShellFunction, args: Text[], cwds: string[], pass?: "own text"): Text[] {
  const inner = childOf(shell, { args, cwds, isShifted: false, locals: new Set(), path: called.path });
  inner.caller = shell.caller ?? shell.path;
  called.isRunning = true;
  const output = nested(shell.walk, () => shell.walk.recurse.evaluateCommands(called.body, inner, pass));
  called.isRunning = false;
  takeBack(shell, inner);
  return output;
}

/** Gives what it may print, or undefined when this call is not followed. */
export function callFunction(
  shell: Shell,
  called: ShellFunction,
  args: Text[],
  cwd: string,
  input: Text[],
): Text[] | undefined {
  const isFollowed = called.allowance > 0 && !called.isRunning && !shell.walk.budget.isCoarse;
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
export function callTheRest(shell: Shell): void {
  for (const called of shell.functions.values()) {
    if (called.isCovered || !shell.walk.budget.nextItem()) continue;
    const variables = new Map(shell.variables);
    for (const [name, values] of shell.record.assigned) variables.set(name, distinct([...values.values()]));
    enter({ ...shell, variables }, called, [SOME_TEXT], shell.cwds, "own text");
  }
}
