// Where a git work tree starts, found from its files alone: git is not run.
import { memo } from "../memo.ts";
import { isFailure, type Machine } from "./machine.ts";
import { basename, dirname, join, resolve, within } from "./paths.ts";

const rootsAbove = new Map<Machine, Map<string, string | null>>();

/** The nearest folder at or above this one that holds `.git`: a file, or a folder with a `HEAD`. */
export function workTreeRoot(machine: Machine, folder: string): string | undefined {
  const kind = machine.files.kind(join(folder, ".git"));
  if (kind === "file" || (kind === "folder" && machine.files.kind(join(folder, ".git/HEAD")))) return folder;
  const parent = dirname(folder);
  // The folders of a sweep mostly share their parents.
  const known = memo(rootsAbove, machine, () => new Map());
  return (parent === folder ? null : memo(known, parent, () => workTreeRoot(machine, parent) ?? null)) ?? undefined;
}

/** For a folder in a linked worktree, the matching folder of the main checkout. */
export function inMainCheckout(machine: Machine, folder: string): string | undefined {
  const root = workTreeRoot(machine, folder);
  const bytes = root === undefined ? undefined : machine.files.read(join(root, ".git"), 8192);
  const pointer = bytes && !isFailure(bytes) ? bytes.toString().trim() : "";
  if (root === undefined || !pointer.startsWith("gitdir:")) return undefined;
  const worktrees = dirname(resolve(machine.platform, root, pointer.slice("gitdir:".length).trim()));
  if (basename(worktrees) !== "worktrees") return undefined;
  return resolve(machine.platform, dirname(dirname(worktrees)), within(root, folder) ?? "");
}
