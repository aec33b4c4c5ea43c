// Follows the code that an environment variable makes other programs load, as `NODE_OPTIONS=--require ./x.js` does.

import { join } from "../../machine/paths.ts";
import type { PartialText } from "../base/partial-text.ts";
import { SEARCH_PATH_VARIABLES } from "../context/environment.ts";
import type { CommandCall, ShellAndCwd } from "../context/shell-state.ts";
import { withDepthLimit } from "../context/trace-context.ts";
import { watchFolder } from "../fallbacks/watched-folders.ts";
import { isFile } from "../files/file-queries.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { splitSearchPath } from "../files/search-paths.ts";
import { followImports } from "../modules/follow-modules.ts";
import { markValueExecuted } from "../shell/executed-variables.ts";
import { followCode } from "./follow-code.ts";
import { followFile } from "./follow-file.ts";

/**
 * Variables whose value is shell text, each with a prefix that makes it a command: `node` before `--require ./x.js`.
 */
const COMMAND_VARIABLES: readonly [names: RegExp, commandPrefix: string][] = [
  [/^(?:NODE_OPTIONS|NPM_CONFIG_NODE_OPTIONS|BUN_OPTIONS)$/, "node"],
  [/^PERL5OPT$/, "perl"],
  [/^RUBYOPT$/, "ruby"],
  [/^(?:PROMPT_COMMAND|NPM_CONFIG_(?:SCRIPT_SHELL|GIT)|GIT_(?:SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF|PAGER))$/, ""],
  // Bash exports a function as `() { ... }`, which needs a name in front to be a definition.
  [/^BASH_FUNC_/, "f"],
];
/** Variables that name files to load. */
const FILE_VARIABLES = /^(?:BASH_ENV|ENV|PYTHONSTARTUP|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)$/;
/** Variables that name folders to load libraries from. */
const LIBRARY_PATH_VARIABLES = /^(?:(?:DY)?LD_LIBRARY_PATH|PERL5?LIB|RUBYLIB)$/;

/** Follows the code that programs load because this variable is set. Returns false if the variable loads no code. */
export function followVariable(where: ShellAndCwd, name: string, values: readonly PartialText[]): boolean {
  const { shell } = where;
  const { context } = shell;
  const upperName = name.toUpperCase();
  const commandPrefix = COMMAND_VARIABLES.find(([names]) => names.test(upperName))?.[1];
  if (
    commandPrefix === undefined &&
    !FILE_VARIABLES.test(upperName) &&
    !LIBRARY_PATH_VARIABLES.test(upperName) &&
    ![...SEARCH_PATH_VARIABLES, "ZDOTDIR"].includes(upperName)
  )
    return false;
  const call = { ...where, argv: [], input: [] };
  withDepthLimit(context, () => {
    for (const value of values) {
      if (name === upperName && name !== "ENV") markValueExecuted(value);
      const listPaths = (): string[] =>
        splitSearchPath(value.text)
          .map((part) => resolvePath(where, part))
          .filter(isResolved);
      if (commandPrefix !== undefined)
        followCode(call, { ...value, text: `${commandPrefix} ${value.text}` }, "posix", []);
      else if (FILE_VARIABLES.test(upperName))
        for (const path of listPaths().filter((candidate) => isFile(context, candidate)))
          followFile(call, path, upperName.endsWith("ENV") ? "posix" : undefined, [], "mentioned");
      else if (LIBRARY_PATH_VARIABLES.test(upperName)) for (const path of listPaths()) watchFolder(where, path);
      else if (upperName === "PYTHONPATH") followPythonStartupFiles(call, listPaths());
      else if (upperName === "ZDOTDIR")
        followShellStartupFiles(
          call,
          listPaths().map((folder) => join(folder, ".zshenv")),
        );
    }
    return [];
  });
  return true;
}

/** Follows `sitecustomize` and `usercustomize`, which Python imports from PYTHONPATH at start-up. */
function followPythonStartupFiles(call: CommandCall, folders: readonly string[]): void {
  const specifiers = ["sitecustomize", "usercustomize"];
  for (const cwd of folders) followImports({ ...call, cwd }, "python", { specifiers, computed: false });
}

export function followShellStartupFiles(call: CommandCall, paths: readonly string[]): void {
  for (const path of paths) if (isFile(call.shell.context, path)) followFile(call, path, "posix", [], "mentioned");
}
