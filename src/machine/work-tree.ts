// Finds git work trees and their git folders by reading files alone. This file never runs git.

import { memo } from "../memo.ts";
import { isFailure, type Machine } from "./machine.ts";
import { basename, dirname, join, makeAbsolute, resolve } from "./paths.ts";

export interface WorkTree {
  root: string;
  /** For a linked worktree, the root of the main checkout. */
  main?: string;
}

/** Returns the nearest work tree at or above a folder. */
export type WorkTreeFinder = (folder: string) => WorkTree | undefined;

const MAX_GIT_FILE_BYTES = 8192;

/** The finder caches its results, because scanned folders mostly share their parents. Create one for each scan. */
export function createWorkTreeFinder(machine: Machine): WorkTreeFinder {
  const cache = new Map<string, WorkTree | null>();
  const search = (folder: string): WorkTree | null => {
    const marker = join(folder, ".git");
    const kind = machine.files.kind(marker);
    if (kind === "file") return { root: folder, main: findMainCheckout(machine, folder) };
    if (kind === "folder" && machine.files.kind(join(marker, "HEAD"))) return { root: folder };
    return dirname(folder) === folder ? null : (findWorkTree(dirname(folder)) ?? null);
  };
  const findWorkTree: WorkTreeFinder = (folder) => memo(cache, folder, () => search(folder)) ?? undefined;
  return findWorkTree;
}

/**
 * Returns the root of the repository that contains a folder. Anyone can create a `.git`, so one without a valid HEAD
 * counts only if there is no other work tree above it.
 */
export function findValidWorkTreeRoot(
  machine: Machine,
  findWorkTree: WorkTreeFinder,
  folder: string,
): string | undefined {
  const root = findWorkTree(folder)?.root;
  if (root === undefined || dirname(root) === root) return root;
  const gitFolder = locateGitFolder(machine, root);
  const part = { name: "valid head", extractText: describeHeadValidity };
  const bytes = gitFolder && machine.files.read(join(gitFolder, "HEAD"), MAX_GIT_FILE_BYTES, part);
  return bytes && !isFailure(bytes) && parseHead(bytes)
    ? root
    : (findValidWorkTreeRoot(machine, findWorkTree, dirname(root)) ?? root);
}

/** Returns the trimmed text of one of git's small files, such as `commondir` or a `.git` pointer file. */
export function readGitFile({ files }: Machine, path: string): string | undefined {
  // Check the kind first. A failed read of the `.git` folder would have a fingerprint that changes with every commit.
  const bytes = files.kind(path) === "file" ? files.read(path, MAX_GIT_FILE_BYTES) : undefined;
  return bytes && !isFailure(bytes) ? bytes.toString().trim() : undefined;
}

/** Reads a git folder's HEAD and returns what `parseHead` makes of it. */
export function readHead({ files }: Machine, gitFolder: string): string {
  const bytes = files.read(join(gitFolder, "HEAD"), MAX_GIT_FILE_BYTES, { name: "head", extractText: parseHead });
  return bytes && !isFailure(bytes) ? parseHead(bytes) : "";
}

/** Returns `ref: refs/…`, `detached`, or "" if git would reject this HEAD. A new commit does not change the result. */
export function parseHead(bytes: Buffer): string {
  const text = bytes.toString().trim();
  return /^ref:\s*refs\//.test(text) ? text : /^[\da-f]{40}/.test(text) ? "detached" : "";
}

/** Returns `valid` or "". Unlike the result of `parseHead`, this does not change on switching branches. */
export function describeHeadValidity(bytes: Buffer): string {
  return parseHead(bytes) && "valid";
}

/** Returns the path in a `.git` file (`gitdir: PATH`), as it is written. */
function readGitPointer(machine: Machine, root: string): string | undefined {
  return /^gitdir: ?([^\0]+)/.exec(readGitFile(machine, join(root, ".git")) ?? "")?.[1];
}

/** Returns a work tree's git folder: `.git` itself or, if that is a file, the path in it. The folder may not exist. */
export function locateGitFolder(machine: Machine, root: string): string | undefined {
  const dotGit = join(root, ".git");
  if (machine.files.kind(dotGit) !== "file") return dotGit;
  const pointer = readGitPointer(machine, root);
  return pointer && makeAbsolute(machine.platform, root, pointer);
}

/**
 * Returns the main checkout of a linked worktree. The tools that read settings from there derive it from the text of
 * the pointer (`MAIN/.git/worktrees/NAME`) without following links, so this function does the same.
 */
function findMainCheckout(machine: Machine, root: string): string | undefined {
  const worktrees = dirname(resolve(machine.platform, root, readGitPointer(machine, root)?.trim() ?? "/"));
  return basename(worktrees) === "worktrees" ? dirname(dirname(worktrees)) : undefined;
}

/** Returns the real path of a work tree's git folder, if that folder has a HEAD. */
export function findGitFolder(machine: Machine, root: string): string | undefined {
  const folder = locateGitFolder(machine, root);
  return folder && machine.files.kind(join(folder, "HEAD")) === "file" ? machine.files.real(folder) : undefined;
}

/** Returns the git folder that a linked worktree shares with the main checkout. Any other is returned unchanged. */
export function findCommonGitFolder(machine: Machine, gitFolder: string): string {
  const commonPath = readGitFile(machine, join(gitFolder, "commondir"));
  return (commonPath && machine.files.real(makeAbsolute(machine.platform, gitFolder, commonPath))) || gitFolder;
}
