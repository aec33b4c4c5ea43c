// The parts of a shell guard that each shell writes in its own way, and the messages that they share.
//
// An agent may copy the shell's functions into its own shell, except those that start with an underscore. The wrappers
// need their helpers there, so no helper's name starts with one.

import type { GuardedTool, GuardPaths } from "../../model/guard.ts";

export interface ShellSyntax {
  startupFile: string;
  /** The line in `startupFile` that turns the guard on. */
  setupLine: string;
  /**
   * Defines `gledach_snare_guard`, which runs the `guard` command with only `keptVariables` from the environment. If
   * HOME has changed, a tool would read its user settings from the new folder, so that folder is checked as well.
   */
  defineGuard(paths: GuardPaths, keptVariables: readonly string[]): string;
  /**
   * For each tool that is on PATH, defines a function of the same name whose first line calls `gledach_snare_allow`. If
   * the user has such a function already, that line is added to it, so that it keeps its name and can still delete
   * itself, as lazy loaders do. All of this is repeated before each prompt, because PATH and the functions can change.
   */
  wrapTools(tools: readonly GuardedTool[]): string;
  /** In an interactive shell, checks the current folder now and whenever it changes. */
  checkOnCd: string;
}

export const MOVED_MESSAGE =
  "gledach-snare: Node or gledach-snare has moved. Open a new shell, or run: gledach-snare doctor";

export function formatNotStarted(program: string): string {
  return `gledach-snare: ${program} was not started. To start it anyway, replace ${program} with: command ${program}`;
}

/** Returns a line for each tool. `gledach_snare_wrap` takes a tool's command, and the flags for its check. */
export function formatWrapCalls(tools: readonly GuardedTool[]): string {
  return tools
    .map(({ program, needsDeep }) => `  gledach_snare_wrap ${program}${needsDeep ? " --deep" : ""}`)
    .join("\n");
}
