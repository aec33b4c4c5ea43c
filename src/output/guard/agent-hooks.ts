// Formats the hooks that `init` prints for an agent, and the answers that those hooks give it.

import type { GuardEvents, GuardPaths } from "../../model/guard.ts";
import { formatGuardCommand, quoteForAnyShell } from "./command.ts";

export type HookAction = "warn" | "block";

/** The agents show these two fields to the user alone. They would give a hook's plain output to the model. */
export function formatHookAnswer(action: HookAction, message: string): string {
  const text = `gledach-snare: ${message}`;
  return JSON.stringify(action === "warn" ? { systemMessage: text } : { decision: "block", reason: text });
}

const NO_ANSWER = "this folder could not be checked, so prompts are blocked. In a terminal, run: gledach-snare doctor";

export function formatAgentHooks(paths: GuardPaths, events: GuardEvents, needsDeep: boolean): string {
  const { startEvent, blockingEvents, timeout, projectVariable } = events;
  const flags = [...(needsDeep ? ["--deep"] : []), ...(projectVariable ? [`-- "$${projectVariable}"`] : [])];
  const createGroups = (action: HookAction): object[] => {
    const check = [formatGuardCommand(paths), "--hook", action, ...flags].join(" ");
    // An agent goes on when a hook fails, so the shell answers if the check cannot, as when Node has been removed.
    const command = `${check} 2>/dev/null || echo ${quoteForAnyShell(formatHookAnswer(action, NO_ANSWER))}`;
    return [{ hooks: [{ type: "command", command, timeout }] }];
  };
  const hooks = {
    [startEvent]: createGroups("warn"),
    ...Object.fromEntries(blockingEvents.map((event) => [event, createGroups("block")])),
  };
  return `${JSON.stringify({ hooks }, undefined, 2)}\n`;
}
