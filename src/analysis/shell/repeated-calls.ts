// Limits the work on a script that one hook calls many times. An identical call is skipped. Calls that differ are
// followed one by one until they have cost `STEPS_BEFORE_MERGING`, and the rest are merged and followed as one call.

import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { CommandCall, ShellState } from "../context/shell-state.ts";
import { markIfNew, spendSteps } from "../context/trace-context.ts";
import { getLeafNode } from "../files/file-queries.ts";
import { dedupeValues } from "./expand-words.ts";
import type { ShellScriptCall } from "./shell-scripts.ts";

const STEPS_BEFORE_MERGING = 5000;

type Follow<T> = (shell: ShellState, scriptCall: ShellScriptCall) => T;

function hashVariables({ context, variables }: ShellState): string {
  if (variables.size === 0) return "";
  const values = JSON.stringify([...variables].map(([name, choices]) => [name, choices.map(({ text }) => text)]));
  return spendSteps(context, values.length >> 6) ? sha256(values) : "";
}

/** Returns true the first time that the hook takes this step with this folder, these variables and this input. */
export function markStepIfNew({ shell, cwd, input }: CommandCall, step: string): boolean {
  return markIfNew(shell.context, step, cwd, hashVariables(shell), ...input.map(({ text }) => text));
}

/** Defers a call until the calling script ends. One merged call then gets all the variable values and arguments. */
function deferCall(shell: ShellState, scriptCall: ShellScriptCall, scriptKey: string, follow: Follow<unknown>): void {
  const { variables, args } = memo(shell.record.deferredCalls, scriptKey, () => {
    const merged = { variables: new Map<string, PartialText[]>(), args: new Map<string, PartialText>() };
    const run = (): unknown =>
      follow(
        { ...shell, variables: merged.variables },
        { ...scriptCall, args: [...merged.args.values()], isShifted: true },
      );
    return { ...merged, run };
  });
  spendSteps(shell.context, shell.variables.size);
  for (const [name, values] of shell.variables)
    if (values !== variables.get(name)) variables.set(name, dedupeValues([...(variables.get(name) ?? []), ...values]));
  for (const arg of scriptCall.args) args.set(arg.text, arg);
}

/**
 * Follows a call of a script, unless the hook has already made it with the same arguments and variables. A recursive
 * call with the same arguments is skipped whatever its variables. Returns undefined if the call is skipped or deferred.
 * `scriptKey` identifies the script and its working folder.
 */
export function followUnlessRepeated<T>(
  shell: ShellState,
  scriptCall: ShellScriptCall,
  scriptKey: string,
  follow: Follow<T>,
): T | undefined {
  const { context } = shell;
  const callKey = [scriptKey, ...scriptCall.args.map(({ text }) => text)].join("\0");
  const spent = context.stepsByScript.get(scriptKey) ?? 0;
  const isDeferred =
    spent > STEPS_BEFORE_MERGING && !context.activeCalls.has(callKey) && !context.activeCalls.has(scriptKey);
  if (isDeferred)
    deferCall(shell, scriptCall, scriptKey, (...mergedCall) => {
      context.activeCalls.set(scriptKey, "");
      follow(...mergedCall);
      context.activeCalls.delete(scriptKey);
    });
  const key = isDeferred ? "" : (context.activeCalls.get(callKey) ?? callKey + hashVariables(shell));
  if (isDeferred || !markIfNew(context, key)) {
    shell.node.next.push(getLeafNode(context, scriptCall.script, scriptCall.path));
    return undefined;
  }
  const spentBefore = context.budget.spentSteps;
  context.activeCalls.set(callKey, key);
  const result = follow(shell, scriptCall);
  context.activeCalls.delete(callKey);
  // The first call is not counted, so that even a large script can be followed with two sets of arguments.
  context.stepsByScript.set(
    scriptKey,
    context.stepsByScript.has(scriptKey) ? spent + context.budget.spentSteps - spentBefore : 0,
  );
  return result;
}
