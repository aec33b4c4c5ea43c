// Where the repositories of submodules are on disk.
import { disk } from "../disk.ts";
import { basename, join } from "../paths.ts";
import { ask } from "./run.ts";

/** In a folder whose `.git` is not valid, git goes on to the repository above. */
export function isCheckout(folder: string): boolean {
  return disk.kind(join(folder, ".git")) !== undefined && ask(folder, "rev-parse", "--show-cdup") === "";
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
