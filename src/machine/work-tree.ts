// Where a git work tree starts, found from its files alone: git is not run.

import { memo } from "../memo.ts";
import { isFailure, type Machine } from "./machine.ts";
import { basename, dirname, join, locate, resolve } from "./paths.ts";

export interface WorkTree {
  root: string;
  /** For a linked worktree, the root of the main checkout. */
  main?: string;
}

/** Gives the nearest work tree at or above a folder. */
export type WorkTrees = (folder: string) => WorkTree | undefined;

const LARGEST_GIT_FILE = 8192;

/** It remembers its answers, since the folders of a sweep mostly share their parents. Make one for each scan. */
export function workTreesOn(machine: Machine): WorkTrees {
  const known = new Map<string, WorkTree | null>();
  const look = (folder: string): WorkTree | null => {
    const marker = join(folder, ".git");
    const kind = machine.files.kind(marker);
    if (kind === "file") return { root: folder, main: mainCheckout(machine, folder) };
    if (kind === "folder" && machine.files.kind(join(marker, "HEAD"))) return { root: folder };
    return dirname(folder) === folder ? null : (workTreeOf(dirname(folder)) ?? null);
  };
  const workTreeOf: WorkTrees = (folder) => memo(known, folder, () => look(folder)) ?? undefined;
  return workTreeOf;
}

/**
 * The root that a walk up from this folder ends at. A `.git` that is no repository's does not end it, since anyone can
 * make one, unless there is no other above.
 */
export function topOf(machine: Machine, workTreeOf: WorkTrees, folder: string): string | undefined {
  const root = workTreeOf(folder)?.root;
  if (root === undefined || dirname(root) === root) return root;
  const gitFolder = locateGitFolder(machine, root);
  const part = { name: "valid head", textOf: validityOfHead };
  const bytes = gitFolder && machine.files.read(join(gitFolder, "HEAD"), LARGEST_GIT_FILE, part);
  return bytes && !isFailure(bytes) && headOf(bytes) ? root : (topOf(machine, workTreeOf, dirname(root)) ?? root);
}

/** The text of one of git's small files. */
export function gitFileAt({ files }: Machine, path: string): string | undefined {
  // A failed read is known by the time of the last change, which for the folder `.git` is that of any commit.
  const bytes = files.kind(path) === "file" ? files.read(path, LARGEST_GIT_FILE) : undefined;
  return bytes && !isFailure(bytes) ? bytes.toString().trim() : undefined;
}

/** What a git folder's HEAD holds: `ref: refs/…`, `detached`, or nothing that git would take. A commit changes none of these. */
export function headIn({ files }: Machine, gitFolder: string): string {
  const bytes = files.read(join(gitFolder, "HEAD"), LARGEST_GIT_FILE, { name: "head", textOf: headOf });
  return bytes && !isFailure(bytes) ? headOf(bytes) : "";
}

export function headOf(bytes: Buffer): string {
  const text = bytes.toString().trim();
  return /^ref:\s*refs\//.test(text) ? text : /^[\da-f]{40}/.test(text) ? "detached" : "";
}

/** Switching branches does not change this. */
export function validityOfHead(bytes: Buffer): string {
  return headOf(bytes) && "valid";
}

/** Returns the path in a `.git` file (`gitdir: PATH`), as it is written. */
function readGitPointer(machine: Machine, root: string): string | undefined {
  return /^gitdir: ?([^\0]+)/.exec(gitFileAt(machine, join(root, ".git")) ?? "")?.[1];
}

/** Returns the path of a work tree's git folder: `.git` itself or, if that is a file, the path in it. It may not exist. */
export function locateGitFolder(machine: Machine, root: string): string | undefined {
  const dotGit = join(root, ".git");
  if (machine.files.kind(dotGit) !== "file") return dotGit;
  const pointer = readGitPointer(machine, root);
  return pointer && locate(machine.platform, root, pointer);
}

/**
 * Returns the main checkout of a linked worktree. The tools that read settings from there derive it from the text of the
 * pointer (`MAIN/.git/worktrees/NAME`) without following links, so this does the same.
 */
function mainCheckout(machine: Machine, root: string): string | undefined {
  const worktrees = dirname(resolve(machine.platform, root, readGitPointer(machine, root)?.trim() ?? "/"));
  return basename(worktrees) === "worktrees" ? dirname(dirname(worktrees)) : undefined;
}

/** Returns the real path of a work tree's git folder, if that folder has a HEAD. */
export function gitFolderOf(machine: Machine, root: string): string | undefined {
  const folder = locateGitFolder(machine, root);
  return folder && machine.files.kind(join(folder, "HEAD")) === "file" ? machine.files.real(folder) : undefined;
}

/** The git folder that a linked worktree's shares with others. Any other git folder is its own. */
export function commonFolderOf(machine: Machine, gitFolder: string): string {
  const named = gitFileAt(machine, join(gitFolder, "commondir"));
  return (named && machine.files.real(locate(machine.platform, gitFolder, named))) || gitFolder;
}
