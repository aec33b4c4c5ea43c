// Where the repositories of submodules are on disk.
import { disk } from "../disk.ts";
import type { Machine } from "../machine.ts";
import { basename, join } from "../paths.ts";
import { gitFileAt, gitFolderOf } from "../work-tree.ts";
import { git } from "./run.ts";

export function hasDotGit(folder: string): boolean {
  return disk.kind(join(folder, ".git")) !== undefined;
}

/** Whether git can open a checkout here. In a folder whose `.git` is not valid, git fails or goes on to the repository above. */
export function isCheckout(folder: string): boolean {
  const result = hasDotGit(folder) ? git(folder, "rev-parse", ["--show-cdup"]) : undefined;
  return result?.ok === true && result.stdout.toString() === "\n";
}

/** What a checkout's HEAD file holds: usually a commit's id, since a submodule is on no branch. git is not started. */
export function headFileOf(folder: string): string | undefined {
  const machine: Machine = { platform: process.platform === "win32" ? "win32" : "linux", home: "/", files: disk };
  const gitFolder = gitFolderOf(machine, folder);
  return gitFolder && gitFileAt(machine, join(gitFolder, "HEAD"));
}

/** The git folders in a `modules` folder. A submodule's name may have slashes in it, so they are at any depth. */
export function gitFoldersIn(modules: string): string[] {
  return disk.subfolders(modules).flatMap((name) => {
    const folder = join(modules, name);
    return disk.kind(join(folder, "HEAD")) === "file" ? [folder] : gitFoldersIn(folder);
  });
}

/** A submodule is named after its path unless it was moved or given a name, so those with its last name come first. */
export function likeliestFirst(gitFolders: readonly string[], path: string): string[] {
  const isNamed = (folder: string): number => Number(basename(folder) === basename(`/${path}`));
  return gitFolders.toSorted((a, b) => isNamed(b) - isNamed(a));
}
