// A script that one hook calls again and again. Each new call is followed by itself for a while, and the rest as one.

import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import type { Text } from "../base/partial-text.ts";
import type { Call, Shell } from "../context/shell-state.ts";
import { endAt } from "../files/file-queries.ts";
import { isFirstVisit, spend } from "../state.ts";
import { distinct } from "./expand-words.ts";
import type { ShellScript } from "./shell-scripts.ts";

const STEPS_BEFORE_MERGING = 5000;

type Follow<T> = (shell: Shell, called: ShellScript) => T;

function signatureOf({ walk, variables }: Shell): string {
  if (variables.size === 0) return "";
  const values = JSON.stringify([...variables].map(([name, all]) => [name, all.map(({ text }) => text)]));
  return spend(walk, values.length >> 6) ? sha256(values) : "";
}

/** Whether this hook has yet to take a step in this folder, with these variables and this input. */
export function isFirstTime({ shell, cwd, input }: Call, step: string): boolean {
  return isFirstVisit(shell.walk, step, cwd, signatureOf(shell), ...input.map(({ text }) => text));
}

/** Puts the call off until its caller ends. It is then made with every value that its variables and arguments had. */
function defer(shell: Shell, called: ShellScript, place: string, follow: Follow<unknown>): void {
  const { variables, args } = memo(shell.record.deferred, place, () => {
    const all = { variables: new Map<string, Text[]>(), args: new Map<string, Text>() };
    const run = (): unknown =>
      follow({ ...shell, variables: all.variables }, { ...called, args: [...all.args.values()], isShifted: true });
    return { ...all, run };
  });
  spend(shell.walk, shell.variables.size);
  for (const [name, values] of shell.variables)
    if (values !== variables.get(name)) variables.set(name, distinct([...(variables.get(name) ?? []), ...values]));
  for (const arg of called.args) args.set(arg.text, arg);
}

/**
 * Follows a call unless this hook has made the same one: with the same variables or, while it still runs, with any.
 * `place` says which script it is and where it runs.
 */
export function unlessRepeated<T>(shell: Shell, called: ShellScript, place: string, follow: Follow<T>): T | undefined {
  const { walk } = shell;
  const call = [place, ...called.args.map(({ text }) => text)].join("\0");
  const spent = walk.spentOn.get(place) ?? 0;
  const isDeferred = spent > STEPS_BEFORE_MERGING && !walk.active.has(call) && !walk.active.has(place);
  if (isDeferred)
    defer(shell, called, place, (...last) => {
      walk.active.set(place, "");
      follow(...last);
      walk.active.delete(place);
    });
  const key = isDeferred ? "" : (walk.active.get(call) ?? call + signatureOf(shell));
  if (isDeferred || !isFirstVisit(walk, key)) {
    shell.visit.next.push(endAt(walk, called.script, called.path));
    return undefined;
  }
  const before = walk.budget.spent;
  walk.active.set(call, key);
  const result = follow(shell, called);
  walk.active.delete(call);
  // The first call is free, so that a large script can still be called in two ways.
  walk.spentOn.set(place, walk.spentOn.has(place) ? spent + walk.budget.spent - before : 0);
  return result;
}
