// Formats the hooks that `init` prints for an agent, and the answers that those hooks give it.

import type { GuardHooks, GuardPaths } from "../../model/guard.ts";
import { formatGuardCommand, quoteForAnyShell } from "./command.ts";

type HookAction = "warn" | "block";

/** The agents show these two fields to the user alone. They would give a hook's plain output to the model. */
export function formatHookAnswer(action: HookAction, reason: string): string {
  const text = `gledach-snare: prompts are blocked, because ${reason}`;
  return JSON.stringify(action === "warn" ? { systemMessage: text } : { decision: "block", reason: text });
}

const NO_ANSWER = "this folder could not be checked. In a terminal, run: gledach-snare doctor";

export function formatAgentHooks(paths: GuardPaths, agent: GuardHooks, needsDeep: boolean): string {
  const { startEvent, blockingEvents, timeout, projectVariable, movedFolders } = agent;
  const guard = formatGuardCommand(paths, movedFolders.map(quoteForAnyShell));
  const flags = [...(needsDeep ? ["--deep"] : []), ...(projectVariable ? [`-- "$${projectVariable}"`] : [])];
  const createGroups = (action: HookAction): object[] => {
    const check = [guard, "--hook", action, ...flags].join(" ");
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
