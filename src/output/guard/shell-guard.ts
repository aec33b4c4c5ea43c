// Puts together the code that `init` prints for a shell. bash-zsh.ts and fish.ts have each shell's own parts.

import type { GuardedTool, GuardPaths } from "../../model/guard.ts";
import { BASH, ZSH } from "./bash-zsh.ts";
import { formatGuardCommand, quoteForAnyShell } from "./command.ts";
import { FISH } from "./fish.ts";

export const SHELLS = { bash: BASH, zsh: ZSH, fish: FISH };
export type ShellName = keyof typeof SHELLS;

export interface ShellGuardOptions {
  paths: GuardPaths;
  /** The variables that move a tool's settings. They only add to what is checked, so the guard passes them on. */
  folderVariables: readonly string[];
  checksOnCd: boolean;
  wrappedTools: readonly GuardedTool[];
}

export function formatShellGuard(name: ShellName, options: ShellGuardOptions): string {
  const { paths, folderVariables, checksOnCd, wrappedTools } = options;
  const shell = SHELLS[name];
  const parts = [
    `# The gledach-snare guard for ${name}. To turn it on, add this line at the end of ${shell.startupFile}:\n` +
      `#   ${shell.setupLine}\n` +
      `export GLEDACH_SNARE_GUARD=${quoteForAnyShell(formatGuardCommand(paths))}`,
    shell.defineGuard(paths, ["TERM", "NO_COLOR", ...folderVariables]),
    ...(wrappedTools.length > 0 ? [shell.wrapTools(wrappedTools)] : []),
    ...(checksOnCd ? [shell.checkOnCd] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}
