// Finds the folders that a guard checks. This file is in the small bundle that answers from the scan cache.

import { unescape as decodePercents } from "node:querystring";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { ancestors, dirname, extension, join, makeAbsolute } from "../../machine/paths.ts";

/** Lists the paths that an argument may be: `dir`, `--cd=dir`, `-Cdir`, `a,b` or `file:///dir`. */
function listPossiblePaths(argument: string): string[] {
  const value = argument.replace(/^--[\w-]+=|^-\w=?/, "");
  return [argument, value, ...value.split(",").map((item) => item.trim())].map((path) =>
    path.startsWith("file://") ? decodePercents(path.replace(/^file:\/\/[^/]*/, "")) : path,
  );
}

/** Returns the folder that a tool opens when it is given `path`, if any. */
function findOpenedFolder({ files }: LocalMachine, path: string): string | undefined {
  const kind = files.kind(path);
  if (kind === "folder") return files.real(path);
  if (kind !== "file" || extension(path) !== "code-workspace") return undefined;
  // A workspace file belongs to the folder that it is in, unless that is a project's folder for editor settings.
  return files.real(dirname(path).replace(/\/\.(?:vscode|devcontainer)$/, ""));
}

/** Lists the folders in which an agent may keep the worktrees that `--worktree NAME` opens, such as `.x/worktrees`. */
function listWorktreeParents({ files }: LocalMachine, current: string): string[] {
  return ancestors(current)
    .filter((folder) => files.kind(join(folder, ".git")) !== undefined)
    .flatMap((root) =>
      files.subfolders(root, true).flatMap((name) => (/^\.(?!git$)/.test(name) ? join(root, `${name}/worktrees`) : [])),
    );
}

/**
 * Returns the current folder, and each folder that one of a tool's arguments names. The tools' options are not known
 * here, so any argument may name one.
 */
export function listGuardedFolders(machine: LocalMachine, toolArguments: readonly string[]): string[] {
  const current = machine.cwd();
  const opensWorktree = toolArguments.some((argument) => /^(?:-w|--worktree)/.test(argument));
  const bases = [current, ...(opensWorktree ? listWorktreeParents(machine, current) : [])];
  const named = [...new Set(toolArguments.flatMap(listPossiblePaths).filter(Boolean))].flatMap((path) =>
    bases.flatMap((base) => findOpenedFolder(machine, makeAbsolute(machine.platform, base, path)) ?? []),
  );
  return [...new Set([current, ...named])];
}
