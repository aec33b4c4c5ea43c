// Finds the repositories of submodules on disk.
import { disk } from "../../disk.ts";
import type { Machine } from "../../machine.ts";
import { basename, join } from "../../paths.ts";
import { findGitFolder, readGitFile } from "../../work-tree.ts";
import { runGit } from "../process/run-git.ts";

export function hasDotGit(folder: string): boolean {
  return disk.kind(join(folder, ".git")) !== undefined;
}

/** Whether the folder is the root of a checkout. If its `.git` is invalid, git fails or uses the repository above. */
export function isCheckout(folder: string): boolean {
  const result = hasDotGit(folder) ? runGit(folder, "rev-parse", ["--show-cdup"]) : undefined;
  return result?.ok === true && result.stdout.toString() === "\n";
}

/** Reads a checkout's HEAD file without starting git. A submodule's HEAD is usually detached and holds a commit id. */
export function readHeadFile(folder: string): string | undefined {
  const machine: Machine = { platform: process.platform === "win32" ? "win32" : "linux", home: "/", files: disk };
  const gitFolder = findGitFolder(machine, folder);
  return gitFolder && readGitFile(machine, join(gitFolder, "HEAD"));
}

/** Lists the git folders under `.git/modules`. A submodule's name may contain slashes, so they can be at any depth. */
export function listSubmoduleGitFolders(modules: string): string[] {
  return disk.subfolders(modules).flatMap((name) => {
    const folder = join(modules, name);
    return disk.kind(join(folder, "HEAD")) === "file" ? [folder] : listSubmoduleGitFolders(folder);
  });
}

/** Puts the git folders with the same base name as `path` first, since a submodule is usually named after its path. */
export function sortByLikelyName(gitFolders: readonly string[], path: string): string[] {
  const scoreName = (folder: string): number => Number(basename(folder) === basename(`/${path}`));
  return gitFolders.toSorted((a, b) => scoreName(b) - scoreName(a));
}
