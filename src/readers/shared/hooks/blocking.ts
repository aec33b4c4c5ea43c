// Reads the fields that decide whether a hook can block an action, such as `async`. Tools read each other's hook
// files, and a hook must hash alike for all of them, so nothing here depends on the tool.

import { extension } from "../../../machine/paths.ts";
import { BLOCKING_SWITCHES, type BlockingSwitch } from "../../../model/entry.ts";
import type { Table } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import { anchoredRegExp } from "../values/anchored-regexp.ts";
import { isOn } from "./switches.ts";

/**
 * Events whose hooks can only observe. Any other event, even an unknown one, is assumed to be able to block.
 * Case matters, because it separates the tools' events: Cursor's `stop` only observes, but Claude Code's `Stop` blocks.
 */
const NON_BLOCKING_EVENTS = anchoredRegExp([
  "[Pp]ost(?!ToolBatch$).*|after.*|[Ss]ession(?:Start|End)|[Nn]otification|SubagentStart|StopFailure|PermissionDenied",
  "Setup|InstructionsLoaded|CwdChanged|FileChanged|DirectoryAdded|MessageDisplay|Interrupt",
  "workspaceOpen|preCompact|stop|subagentStop",
]);

export function canBlock(event: string): boolean {
  return !NON_BLOCKING_EVENTS.test(event);
}

/** Tests whether a hook, or the group around it, is turned off by a field of its own. */
export function isTurnedOff(table: Table | undefined): boolean {
  return table?.get("enabled") === false || table?.get("disabled") === true;
}

const IS_SWITCH_SET: Record<BlockingSwitch, (handler: Table, finding: Finding) => boolean> = {
  async: (handler) => isOn(handler.get("async") ?? false) || isOn(handler.get("asyncRewake") ?? false),
  // Tools obey `once` only in front matter and on an HTTP hook.
  once: (handler, { file, type }) =>
    isOn(handler.get("once") ?? false) && (type === "http" || extension(file.path) === "md"),
  failClosed: (handler) => handler.get("failClosed") === true,
  onFailure: (handler) => handler.get("onFailure") === "block",
};

/**
 * Adds to a hook's finding the blocking fields that its handler sets, if its event can block at all. Clears `canBlock`
 * if the hook runs in the background or is turned off.
 */
export function withBlockingSwitches<Hook extends Finding>(finding: Hook, handler: Table, group?: Table): Hook {
  // Fast path: most handlers have only a type and a command.
  if (!group && handler.size === 2 && handler.has("type") && handler.has("command")) return finding;
  const switches = BLOCKING_SWITCHES.filter((name) => IS_SWITCH_SET[name](handler, finding));
  const isPassive = switches.includes("async") || isTurnedOff(handler) || isTurnedOff(group);
  const hook = isPassive ? { ...finding, canBlock: false } : finding;
  return switches.length > 0 && canBlock(finding.event) ? { ...hook, switches } : hook;
}
