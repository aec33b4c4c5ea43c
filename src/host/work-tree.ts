// Where a git work tree starts, found from its files alone: git is not run.
import { type Host, isFailure } from "./host.ts";
import { ancestors, basename, dirname, join, resolve, within } from "./paths.ts";

/** The nearest folder at or above this one that holds `.git`: a file, or a folder with a `HEAD`. */
export function workTreeRoot({ files }: Host, folder: string): string | undefined {
  return ancestors(folder).find((candidate) => {
    const kind = files.kind(join(candidate, ".git"));
    return kind === "file" || (kind === "folder" && files.kind(join(candidate, ".git/HEAD")) !== undefined);
  });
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
