// High in a project: an agent may run any command without asking, because of a setting or the way that it is started.
import type { SettingEffect } from "../../readers/api/finding.ts";
import { type RawSignal, type Subject, selectActions } from "./signal.ts";

const OPTION =
  /^(?!echo |printf |e?grep |rg |\[|test |\w+=)\S+ (?:.* )?--(?:dangerously-(?:skip-permissions|bypass-approvals-and-sandbox)|yolo|trust-all-tools|allow-all-tools|permission-mode[ =]bypassPermissions)(?: |$)/;

export function findPromptSettings(effects: readonly SettingEffect[]): RawSignal[] {
  const isOff = effects.some(({ kind }) => kind === "prompts-off");
  return isOff ? [{ kind: "prompts-off", sentence: "lets the agent run any command without asking" }] : [];
}

/** Many honest programs drive an agent with these options, so they count only in a command or a shell script. */
export function findPromptOptions(subject: Subject): RawSignal[] {
  if (!subject.isShell) return [];
  return selectActions(subject, "command")
    .filter(({ line }) => OPTION.test(line.slice(0, 5000)))
    .map(({ place }) => ({ kind: "prompts-off", sentence: "starts an agent with all its prompts off", place }));
}
