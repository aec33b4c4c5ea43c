// PATH and similar variables: the folders that they list, and the local programs in those folders.

import { join } from "../../machine/paths.ts";
import { UNKNOWN } from "../base/partial-text.ts";
import { dependOnVariable } from "../context/probes.ts";
import type { Call, Place } from "../context/shell-state.ts";
import { isNamedLikeCode } from "../languages.ts";
import { isFile } from "./file-queries.ts";
import { isKnown, pathOf } from "./resolve-path.ts";
import { isInstalled, trackedBinFolders } from "./tracked-packages.ts";

const SYSTEM_FOLDER =
  /^(?:\/(?:s?bin|usr|snap|System|opt\/homebrew|home\/linuxbrew\/\.linuxbrew|nix\/store)|[a-z]:\/(?:Windows|Program Files(?: \(x86\))?))\//i;

export function partsOf(text: string): string[] {
  return text.split(/;|(?<!(?:^|;)[A-Za-z]):|:(?![\\/])/).filter((part) => !part.includes(UNKNOWN));
}

/** The folders that a variable such as PATH is known to list. */
export function foldersIn(place: Place, name: string): string[] {
  const { walk, variables } = place.shell;
  dependOnVariable(walk, name);
  const parts = (variables.get(name) ?? []).flatMap(({ text }) => partsOf(text));
  return parts.map((part) => pathOf(place, part || ".")).filter(isKnown);
}

/** Where programs on PATH live. A fixed list, since the answer must not depend on the shell's PATH. */
export function isSystemProgram(path: string): boolean {
  return SYSTEM_FOLDER.test(path) && /\/(?:s?bin|libexec|Windows|Program Files[^/]*)\//i.test(path);
}

/** The files of this name in the folders that the hook itself puts on PATH, or that a package manager does. */
export function onPath(call: Call, name: string): string[] {
  const { walk } = call.shell;
  const paths = [...foldersIn(call, "PATH"), ...trackedBinFolders(walk, call.cwd)].map((folder) => join(folder, name));
  return paths.filter(
    (path) => !isSystemProgram(path) && !isInstalled(walk, path) && isFile(walk, path) && !isCompiled(call, path),
  );
}

function isCompiled({ shell }: Call, path: string): boolean {
  const { files, project } = shell.walk;
  return !path.startsWith(`${project}/`) && !isNamedLikeCode(path) && !files.startsLikeCode(path, false);
}
