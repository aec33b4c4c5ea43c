// Where a git work tree starts, found from its files alone: git is not run.
import { memo } from "../formats/memo.ts";
import { type Host, isFailure } from "./host.ts";
import { basename, dirname, join, resolve, within } from "./paths.ts";

const rootsAbove = new Map<Host, Map<string, string | null>>();

/** The nearest folder at or above this one that holds `.git`: a file, or a folder with a `HEAD`. */
export function workTreeRoot(host: Host, folder: string): string | undefined {
  const kind = host.files.kind(join(folder, ".git"));
  if (kind === "file" || (kind === "folder" && host.files.kind(join(folder, ".git/HEAD")))) return folder;
  const parent = dirname(folder);
  // The folders of a sweep mostly share their parents.
  const known = memo(rootsAbove, host, () => new Map());
  return (parent === folder ? null : memo(known, parent, () => workTreeRoot(host, parent) ?? null)) ?? undefined;
}

/** For a folder in a linked worktree, the matching folder of the main checkout. */
export function inMainCheckout(host: Host, folder: string): string | undefined {
  const root = workTreeRoot(host, folder);
  const bytes = root === undefined ? undefined : host.files.read(join(root, ".git"), 8192);
  const pointer = bytes && !isFailure(bytes) ? bytes.toString().trim() : "";
  if (root === undefined || !pointer.startsWith("gitdir:")) return undefined;
  const worktrees = dirname(resolve(host.platform, root, pointer.slice("gitdir:".length).trim()));
  if (basename(worktrees) !== "worktrees") return undefined;
  return resolve(host.platform, dirname(dirname(worktrees)), within(root, folder) ?? "");
}
