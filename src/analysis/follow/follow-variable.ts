// Follows the code that an environment variable makes other programs load, as `NODE_OPTIONS=--require ./x.js` does.

import { join } from "../../machine/paths.ts";
import type { Text } from "../base/partial-text.ts";
import { SEARCH_PATHS } from "../context/environment.ts";
import type { Call, Place } from "../context/shell-state.ts";
import { isFile } from "../files/file-queries.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { partsOf } from "../files/search-paths.ts";
import { followImports } from "../modules/follow-modules.ts";
import { watchFolder } from "../neighbourhood.ts";
import { noteRun } from "../shell/executed-variables.ts";
import { nested } from "../state.ts";
import { runCode } from "./follow-code.ts";
import { runFile } from "./follow-file.ts";

/** By the command that a value is the rest of. */
const LOADERS: readonly [names: RegExp, command: string][] = [
  [/^(?:NODE_OPTIONS|NPM_CONFIG_NODE_OPTIONS|BUN_OPTIONS)$/, "node"],
  [/^PERL5OPT$/, "perl"],
  [/^RUBYOPT$/, "ruby"],
  [/^(?:PROMPT_COMMAND|NPM_CONFIG_(?:SCRIPT_SHELL|GIT)|GIT_(?:SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF|PAGER))$/, ""],
  [/^BASH_FUNC_/, "f"],
];
const FILE_LISTS = /^(?:BASH_ENV|ENV|PYTHONSTARTUP|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)$/;
const LIBRARY_FOLDERS = /^(?:(?:DY)?LD_LIBRARY_PATH|PERL5?LIB|RUBYLIB)$/;

/** Follows what every program that is started loads because of this variable, and says whether it is of that kind. */
export function loadFrom(place: Place, name: string, values: readonly Text[]): boolean {
  const { shell } = place;
  const { walk } = shell;
  const capitals = name.toUpperCase();
  const command = LOADERS.find(([names]) => names.test(capitals))?.[1];
  if (
    command === undefined &&
    !FILE_LISTS.test(capitals) &&
    !LIBRARY_FOLDERS.test(capitals) &&
    ![...SEARCH_PATHS, "ZDOTDIR"].includes(capitals)
  )
    return false;
  const call = { ...place, argv: [], input: [] };
  nested(walk, () => {
    for (const value of values) {
      if (name === capitals && name !== "ENV") noteRun(value);
      const paths = (): string[] =>
        partsOf(value.text)
          .map((part) => pathOf(place, part))
          .filter(isKnown);
      if (command !== undefined) runCode(call, { ...value, text: `${command} ${value.text}` }, "posix", []);
      else if (FILE_LISTS.test(capitals))
        for (const path of paths().filter((one) => isFile(walk, one)))
          runFile(call, path, capitals.endsWith("ENV") ? "posix" : undefined, [], "mentioned");
      else if (LIBRARY_FOLDERS.test(capitals)) for (const path of paths()) watchFolder(place, path);
      else if (capitals === "PYTHONPATH") runPythonStartup(call, paths());
      else if (capitals === "ZDOTDIR")
        runShellStartup(
          call,
          paths().map((folder) => join(folder, ".zshenv")),
        );
    }
    return [];
  });
  return true;
}

/** Python looks for these on PYTHONPATH as it starts. */
export function runPythonStartup(call: Call, folders: readonly string[]): void {
  const specifiers = ["sitecustomize", "usercustomize"];
  for (const cwd of folders) followImports({ ...call, cwd }, "python", { specifiers, computed: false });
}

export function runShellStartup(call: Call, paths: readonly string[]): void {
  for (const path of paths) if (isFile(call.shell.walk, path)) runFile(call, path, "posix", [], "mentioned");
}
