// Follows the files in the home folder that a shell sources when it starts.

import { join } from "../../machine/paths.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { followShellStartupFiles } from "../follow/follow-variable.ts";

/** Lists the files in the home folder that a shell sources at start-up with these options: `.bashrc` for `bash -i`. */
function listShellProfiles(name: string, options: string[]): string[] {
  const hasOption = (letter: string, long: string): boolean =>
    options.some((option) => option === long || (/^-[a-zA-Z]+$/.test(option) && option.includes(letter)));
  const [isLogin, isInteractive] = [
    hasOption("l", "--login") && !options.includes("--noprofile"),
    hasOption("i", "--interactive"),
  ];
  if (name === "zsh")
    return hasOption("f", "--no-rcs")
      ? []
      : [".zshenv", ...(isLogin ? [".zprofile", ".zlogin"] : []), ...(isInteractive ? [".zshrc"] : [])];
  if (isLogin) return [...(name === "bash" ? [".bash_profile", ".bash_login"] : []), ".profile"];
  return name === "bash" && isInteractive && !options.some((option) => /^--(?:norc|rcfile|init-file)$/.test(option))
    ? [".bashrc"]
    : [];
}

export function followShellProfiles(name: string, call: CommandCall): void {
  if (!["sh", "bash", "dash", "zsh", "ksh"].includes(name)) return;
  const args = call.argv.slice(1).map(({ text }) => text);
  // The options end at the first word that is neither an option nor the value of `-o`, as in `-euo pipefail`.
  const end = args.findIndex((text, index) => !/^[-+]/.test(text) && !/^[-+][a-z]*o$/i.test(args[index - 1] ?? ""));
  const profiles = listShellProfiles(name, end === -1 ? args : args.slice(0, end));
  followShellStartupFiles(
    call,
    profiles.map((profile) => join(call.shell.context.files.machine.home, profile)),
  );
}
