// Where a git work tree starts, found from its files alone: git is not run.
import { memo } from "../memo.ts";
import { isFailure, type Machine } from "./machine.ts";
import { basename, dirname, join, resolve } from "./paths.ts";

export interface WorkTree {
  root: string;
  /** For a linked worktree, the root of the main checkout. */
  main?: string;
}

/** Gives the nearest work tree at or above a folder. */
export type WorkTrees = (folder: string) => WorkTree | undefined;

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

function mainCheckout({ files, platform }: Machine, root: string): string | undefined {
  const bytes = files.read(join(root, ".git"), 8192);
  const pointer = bytes && !isFailure(bytes) ? bytes.toString().trim() : "";
  if (!pointer.startsWith("gitdir:")) return undefined;
  const worktrees = dirname(resolve(platform, root, pointer.slice("gitdir:".length).trim()));
  return basename(worktrees) === "worktrees" ? dirname(dirname(worktrees)) : undefined;
}
