// The parts of a shell guard that each shell writes in its own way, and the messages that they share.
//
// No function's name starts with an underscore. An agent may copy the other functions into its own shell, and the
// wrappers need their helpers there.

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
   * For each tool that is on PATH, defines a function of the same name which checks first. If the user already has such
   * a function, it is renamed and runs after the check. This is repeated before each prompt and after the user's
   * function, because PATH can change, and a function that loads a tool lazily may delete the wrapper.
   */
  wrapTools(tools: readonly GuardedTool[]): string;
  /** In an interactive shell, checks the current folder now and whenever it changes. */
  checkOnCd: string;
}

export const MOVED_MESSAGE =
  "gledach-snare: Node or gledach-snare has moved. Open a new shell, or run: gledach-snare doctor";

export function formatNotStarted(program: string, bypass: string): string {
  return `gledach-snare: ${program} was not started. To start it anyway, run: ${bypass}`;
}

export function formatGuardFlags({ needsDeep }: GuardedTool): string {
  return needsDeep ? "--deep --" : "--";
}
