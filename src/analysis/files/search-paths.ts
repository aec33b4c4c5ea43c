// Reads PATH and similar variables, and finds the local programs in the folders that they list.

import { join } from "../../machine/paths.ts";
import { UNKNOWN_PART } from "../base/partial-text.ts";
import { dependOnVariable } from "../context/project-lookups.ts";
import type { CommandCall, ShellAndCwd } from "../context/shell-state.ts";
import { isNamedLikeCode } from "../tables/languages.ts";
import { isFile } from "./file-queries.ts";
import { isResolved, resolvePath } from "./resolve-path.ts";
import { isInstalled, listTrackedBinFolders } from "./tracked-packages.ts";

const SYSTEM_FOLDER =
  /^(?:\/(?:s?bin|usr|snap|System|opt\/homebrew|home\/linuxbrew\/\.linuxbrew|nix\/store)|[a-z]:\/(?:Windows|Program Files(?: \(x86\))?))\//i;

/** Splits at `:` and `;`, but not after a drive letter. Folders with unknown parts are dropped. */
export function splitSearchPath(text: string): string[] {
  return text.split(/;|(?<!(?:^|;)[A-Za-z]):|:(?![\\/])/).filter((part) => !part.includes(UNKNOWN_PART));
}

/** Returns the folders that a variable such as PATH is known to list. */
export function listSearchFolders(where: ShellAndCwd, name: string): string[] {
  const { context, variables } = where.shell;
  dependOnVariable(context, name);
  const parts = (variables.get(name) ?? []).flatMap(({ text }) => splitSearchPath(text));
  return parts.map((part) => resolvePath(where, part || ".")).filter(isResolved);
}

/** Whether a path is in a system folder for programs. The list is fixed, so that results do not depend on our PATH. */
export function isSystemProgram(path: string): boolean {
  return SYSTEM_FOLDER.test(path) && /\/(?:s?bin|libexec|Windows|Program Files[^/]*)\//i.test(path);
}

/** Finds the local programs of this name in the folders that the hook or a package manager adds to PATH. */
export function findOnPath(call: CommandCall, name: string): string[] {
  const { context } = call.shell;
  const paths = [...listSearchFolders(call, "PATH"), ...listTrackedBinFolders(context, call.cwd)].map((folder) =>
    join(folder, name),
  );
  return paths.filter(
    (path) =>
      !isSystemProgram(path) && !isInstalled(context, path) && isFile(context, path) && !isExternalBinary(call, path),
  );
}

function isExternalBinary({ shell }: CommandCall, path: string): boolean {
  const { files, project } = shell.context;
  return !path.startsWith(`${project}/`) && !isNamedLikeCode(path) && !files.startsLikeCode(path, false);
}
