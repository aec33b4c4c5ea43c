// Reads the fields that decide whether a hook can block an action, such as `async`. Tools read each other's hook
// files, and a hook must hash alike for all of them, so nothing here depends on the tool.

import { extension } from "../../../machine/paths.ts";
import { BLOCKING_SWITCHES, type BlockingSwitch } from "../../../model/entry.ts";
import type { Table } from "../../../parsers/value.ts";
import type { Finding } from "../../api/finding.ts";
import { anyOf } from "../values/any-of.ts";
import { isOn } from "./switches.ts";

/**
 * Events whose hooks can only observe. Any other event, even an unknown one, is assumed to be able to block.
 * Case matters, because it separates the tools' events: Cursor's `stop` only observes, but Claude Code's `Stop` blocks.
 */
const OBSERVING = anyOf([
  "[Pp]ost(?!ToolBatch$).*|after.*|[Ss]ession(?:Start|End)|[Nn]otification|SubagentStart|StopFailure|PermissionDenied",
  "Setup|InstructionsLoaded|CwdChanged|FileChanged|DirectoryAdded|MessageDisplay|Interrupt",
  "workspaceOpen|preCompact|stop|subagentStop",
]);

export function canBlock(event: string): boolean {
  return !OBSERVING.test(event);
}

const IS_SET: Record<BlockingSwitch, (written: Table, finding: Finding) => boolean> = {
  async: (written) => isOn(written.get("async") ?? false) || isOn(written.get("asyncRewake") ?? false),
  // Tools obey `once` only in front matter and on an HTTP hook.
  once: (written, { file, type }) =>
    isOn(written.get("once") ?? false) && (type === "http" || extension(file.path) === "md"),
  failClosed: (written) => written.get("failClosed") === true,
  onFailure: (written) => written.get("onFailure") === "block",
};

/** Adds to a hook's finding the blocking fields that its handler sets, if its event can block at all. */
export function withBlocking<Hook extends Finding>(finding: Hook, written: Table): Hook {
  // Fast path: most handlers have only a type and a command.
  if (written.size === 2 && written.has("type") && written.has("command")) return finding;
  const switches = BLOCKING_SWITCHES.filter((name) => IS_SET[name](written, finding));
  return switches.length > 0 && canBlock(finding.event) ? { ...finding, switches } : finding;
}
