// Follows the files that a program loads although no argument names them as code: shell profiles, .env, task files.

import { dirname, join } from "../../machine/paths.ts";
import { lookUp, toStringList } from "../../parsers/common/value.ts";
import { runRecordingLookups } from "../context/lookup-steps.ts";
import { addUnresolvedLoad, type CommandCall } from "../context/shell-state.ts";
import { watchFolder } from "../fallbacks/watched-folders.ts";
import { findNearestFile, isFile, readSettingsTable } from "../files/file-queries.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { followEnvFile } from "../follow/env-files.ts";
import { followFile } from "../follow/follow-file.ts";
import { followShellStartupFiles } from "../follow/follow-variable.ts";
import { followImports } from "../modules/follow-modules.ts";
import { detectLanguageByExtension } from "../tables/languages.ts";
import { mapByName } from "../tables/word-lists.ts";

/**
 * The default files of task runners whose syntax is not parsed. Each is watched whole, with the files that it names.
 */
const TASK_FILES = mapByName({
  task: ["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"],
  "pre-commit prek": [".pre-commit-config.yaml", ".pre-commit-config.yml"],
  lefthook: ["lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml"],
  rake: ["Rakefile", "rakefile", "Rakefile.rb"],
  tox: ["tox.ini", "tox.toml"],
  nox: ["noxfile.py"],
  "invoke inv": ["tasks.py"],
});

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

/**
 * Watches the crate that `cargo run` builds. If its folder cannot be watched, for example because it is the whole
 * project, only `src/` and `build.rs` are watched, and the hook is partly followed.
 */
function watchCargoCrate(call: CommandCall, args: readonly string[]): void {
  const { context } = call.shell;
  const manifestArgument = args.find((text) => text.endsWith("Cargo.toml"))?.replace(/^--[\w-]+=/, "");
  const manifest =
    manifestArgument === undefined
      ? findNearestFile(context, call.cwd, ["Cargo.toml"])
      : resolvePath(call, manifestArgument);
  if (!isResolved(manifest)) return;
  const folder = dirname(manifest);
  if (typeof watchFolder(call, folder, true) !== "string") return;
  watchFolder(call, join(folder, "src"), true);
  if (isFile(context, join(folder, "build.rs"))) followFile(call, join(folder, "build.rs"), "other", [], "hashed");
  addUnresolvedLoad(call.shell, "builds a Rust crate whose folder cannot be watched as a whole");
}

/** Follows the files that a program reads before it runs the script or command in its arguments. */
export function followImplicitLoads(name: string, call: CommandCall): void {
  const { context } = call.shell;
  const args = call.argv.slice(1).map(({ text }) => text);
  const resolveInCwd = (file: string): string | undefined => resolvePath(call, file);
  const envFiles = args.flatMap((text, index) => {
    const inlineValue = /^--env-file(?:-if-exists)?=(.+)/.exec(text)?.[1];
    const isValue = (name === "dotenv" ? /^-[ef]$/ : /^--env-file(?:-if-exists)?$/).test(args[index - 1] ?? "");
    return inlineValue ?? (isValue ? text : []);
  });
  if (["bun", "dotenv", "pipenv"].includes(name)) envFiles.push(".env", ".env.local");
  for (const path of envFiles.map(resolveInCwd).filter(isResolved)) followEnvFile(call, path);
  if (["sh", "bash", "dash", "zsh", "ksh"].includes(name)) {
    // The options end at the first word that is neither an option nor the value of `-o`, as in `-euo pipefail`.
    const end = args.findIndex((text, index) => !/^[-+]/.test(text) && !/^[-+][a-z]*o$/i.test(args[index - 1] ?? ""));
    const profiles = listShellProfiles(name, end === -1 ? args : args.slice(0, end));
    followShellStartupFiles(
      call,
      profiles.map((profile) => join(context.files.machine.home, profile)),
    );
  }
  // Skip a task file that a reader has already parsed into findings.
  const isAlreadyParsed = context.run.tasksReadFor?.includes(name) && call.cwd === (context.run.cwd ?? context.project);
  const taskFile =
    TASK_FILES.has(name) && !isAlreadyParsed
      ? findNearestFile(context, call.cwd, TASK_FILES.get(name) ?? [])
      : undefined;
  if (taskFile !== undefined)
    followFile(
      { ...call, cwd: dirname(taskFile) },
      taskFile,
      detectLanguageByExtension(taskFile) ?? "other",
      [],
      "mentioned",
    );
  if (name === "cargo" && args.some((text) => text === "run" || text === "r")) watchCargoCrate(call, args);
  if (name === "bun") runRecordingLookups(call, "bunfig", followBunPreloads);
}

/** Follows the modules that bunfig.toml lists under `preload`. */
function followBunPreloads(call: CommandCall): void {
  const specifiers = toStringList(
    lookUp(readSettingsTable(call.shell.context, join(call.cwd, "bunfig.toml")), ["preload"])?.value,
  );
  if (specifiers.length > 0) followImports(call, "javascript", { specifiers, computed: false });
}
