// A script that one hook calls again and again. Each new call is followed by itself for a while, and the rest as one.

import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { CommandCall, ShellState } from "../context/shell-state.ts";
import { getLeafNode } from "../files/file-queries.ts";
import { markIfNew, spendSteps } from "../state.ts";
import { dedupeValues } from "./expand-words.ts";
import type { ShellScriptCall } from "./shell-scripts.ts";

const STEPS_BEFORE_MERGING = 5000;

type Follow<T> = (shell: ShellState, called: ShellScriptCall) => T;

function signatureOf({ context, variables }: ShellState): string {
  if (variables.size === 0) return "";
  const values = JSON.stringify([...variables].map(([name, all]) => [name, all.map(({ text }) => text)]));
  return spendSteps(context, values.length >> 6) ? sha256(values) : "";
}

/** Whether this hook has yet to take a step in this folder, with these variables and this input. */
export function markStepIfNew({ shell, cwd, input }: CommandCall, step: string): boolean {
  return markIfNew(shell.context, step, cwd, signatureOf(shell), ...input.map(({ text }) => text));
}

/** Puts the call off until its caller ends. It is then made with every value that its variables and arguments had. */
function defer(shell: ShellState, called: ShellScriptCall, place: string, follow: Follow<unknown>): void {
  const { variables, args } = memo(shell.record.deferred, place, () => {
    const all = { variables: new Map<string, PartialText[]>(), args: new Map<string, PartialText>() };
    const run = (): unknown =>
      follow({ ...shell, variables: all.variables }, { ...called, args: [...all.args.values()], isShifted: true });
    return { ...all, run };
  });
  spendSteps(shell.context, shell.variables.size);
  for (const [name, values] of shell.variables)
    if (values !== variables.get(name)) variables.set(name, dedupeValues([...(variables.get(name) ?? []), ...values]));
  for (const arg of called.args) args.set(arg.text, arg);
}

/**
 * Follows a call unless this hook has made the same one: with the same variables or, while it still runs, with any.
 * `place` says which script it is and where it runs.
 */
export function followUnlessRepeated<T>(
  shell: ShellState,
  called: ShellScriptCall,
  place: string,
  follow: Follow<T>,
): T | undefined {
  const { context } = shell;
  const call = [place, ...called.args.map(({ text }) => text)].join("\0");
  const spent = context.spentOn.get(place) ?? 0;
  const isDeferred = spent > STEPS_BEFORE_MERGING && !context.active.has(call) && !context.active.has(place);
  if (isDeferred)
    defer(shell, called, place, (...last) => {
      context.active.set(place, "");
      follow(...last);
      context.active.delete(place);
    });
  const key = isDeferred ? "" : (context.active.get(call) ?? call + signatureOf(shell));
  if (isDeferred || !markIfNew(context, key)) {
    shell.node.next.push(getLeafNode(context, called.script, called.path));
    return undefined;
  }
  const before = context.budget.spent;
  context.active.set(call, key);
  const result = follow(shell, called);
  context.active.delete(call);
  // The first call is free, so that a large script can still be called in two ways.
  context.spentOn.set(place, context.spentOn.has(place) ? spent + context.budget.spent - before : 0);
  return result;
}
