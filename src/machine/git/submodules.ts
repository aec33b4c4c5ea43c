// Combines a tree with the files of its submodules. A submodule is opened only to resolve a path or to search it.
import { memo } from "../../memo.ts";
import { unlessUserError } from "../errors.ts";
import { join } from "../paths.ts";
import { type Folder, Listing, pathIn, SUBMODULE, splitPath, submodulesBelow } from "./listing.ts";
import type { Objects } from "./objects.ts";
import { ask } from "./run.ts";
import { hasDotGit, headFileOf } from "./submodule-folders.ts";
import { openTree, type Tree, type TreeNode } from "./tree.ts";

/** Selects submodules, by path, for special treatment. */
export interface SubmoduleRules {
  /** A search by file name also covers these submodules. */
  searched?: readonly string[];
  /** These submodules are never opened. */
  closed?: readonly string[];
}

export interface TreeWithSubmodules extends Tree {
  /** Maps paths to commits for the direct submodules of the submodule at `path`, or of the top repository for "". */
  submodulesOf(path: string): Map<string, string>;
  /** Whether the submodule at a path can be read. Calling this opens the submodule. */
  isRead(path: string): boolean;
}

/** One repository within the combined tree: the top repository or a submodule. */
interface Mount {
  tree: Tree;
  root: Folder;
  objects: Objects;
  isWorkingTree: boolean;
}

function mountOf(objects: Objects, listing: Listing, isWorkingTree: boolean): Mount {
  return { tree: openTree(objects, listing, isWorkingTree), root: listing.root, objects, isWorkingTree };
}

function mountAt(objects: Objects, commit: string): Mount | undefined {
  const treeId = objects.object(`${commit}^{tree}`, 0)?.id;
  return treeId === undefined ? treeId : mountOf(objects, new Listing(objects.list(treeId)), false);
}

/** Returns a submodule's commit. In a working tree, its checkout may be at a commit other than the recorded one. */
function commitOf({ objects, isWorkingTree }: Mount, path: string, recorded: string): string {
  const folder = join(objects.top, path);
  const mayDiffer = isWorkingTree && hasDotGit(folder) && headFileOf(folder) !== recorded;
  const checkout = mayDiffer ? objects.checkoutAt(path) : undefined;
  return (checkout && unlessUserError(() => ask(checkout.top, "rev-parse", "--verify", "--quiet", "HEAD"))) ?? recorded;
}

/**
 * Opens a submodule. In a working tree, a checked-out submodule is read from disk; any other is read at its commit.
 * Returns undefined if no local repository has it, and the submodule is then reported as not read.
 */
function openSubmodule(outer: Mount, path: string, commit: string): Mount | undefined {
  const checkout = outer.isWorkingTree ? outer.objects.checkoutAt(path) : undefined;
  if (checkout) return unlessUserError(() => mountOf(checkout, new Listing(checkout.list(undefined)), true));
  for (const objects of outer.objects.storesFor(path)) {
    const mount = unlessUserError(() => mountAt(objects, commit));
    if (mount) return mount;
  }
  return undefined;
}

export function openWithSubmodules(
  objects: Objects,
  listing: Listing,
  isWorkingTree: boolean,
  { searched = [], closed = [] }: SubmoduleRules,
): TreeWithSubmodules {
  const commits = new Map<string, string>();
  const places = new Map<string, [Mount, string]>([["", [mountOf(objects, listing, isWorkingTree), ""]]]);

  /** Returns the repository that contains a path, and the path inside that repository. */
  function locate(path: string): [Mount, string] {
    const [folder, name] = splitPath(path);
    const [mount, inside] = enter(folder);
    return [mount, pathIn(inside, name)];
  }

  /** Works like `locate`, but for a folder's contents: a submodule's folder resolves to the submodule's own root. */
  function enter(folder: string): [Mount, string] {
    return memo(places, folder, () => {
      const [outer, path] = locate(folder);
      if (outer.tree.listing.modeOf(path) !== SUBMODULE) return [outer, path];
      const commit = memo(commits, folder, () => commitOf(outer, path, outer.tree.listing.file(path)?.id ?? ""));
      const mount = closed.includes(folder) ? undefined : openSubmodule(outer, path, commit);
      return mount ? [mount, ""] : [outer, path];
    });
  }

  /** Returns the repository whose root is at this path, if there is one and it can be read. */
  function mountedAt(path: string): Mount | undefined {
    const [mount, inside] = enter(path);
    return inside === "" ? mount : undefined;
  }

  function submodulesOf(folder: string): Map<string, string> {
    const mount = mountedAt(folder);
    const found = new Map<string, string>();
    if (mount)
      for (const [path, id] of submodulesBelow(mount.root)) found.set(pathIn(folder, path), commitOf(mount, path, id));
    return found;
  }

  function holding(wanted: RegExp): string[] {
    const foldersIn = (top: string): string[] =>
      mountedAt(top)
        ?.tree.listing.holding(wanted)
        .map((path) => (path === "" ? top : pathIn(top, path))) ?? [];
    return ["", ...searched].flatMap(foldersIn).sort();
  }

  function node(path: string): TreeNode {
    const [{ tree }, inside] = locate(path);
    const found = tree.node(inside);
    if (typeof found !== "object" || "link" in found) return found;
    return mountedAt(path) ? "folder" : { submodule: commits.get(path) ?? found.submodule };
  }

  /** Builds a method that passes each call on to the tree of the repository that `find` picks for the path. */
  function forward<Rest extends unknown[], Result>(
    find: typeof locate,
    use: (tree: Tree, path: string, ...rest: Rest) => Result,
  ): (path: string, ...rest: Rest) => Result {
    return (path, ...rest) => {
      const [{ tree }, inside] = find(path);
      return use(tree, inside, ...rest);
    };
  }

  const modeOf = forward(locate, (tree, path) => tree.listing.modeOf(path));
  return {
    submodulesOf,
    isRead: (path) => mountedAt(path) !== undefined,
    node,
    read: forward(locate, (tree, path, limit, part) => tree.read(path, limit, part)),
    digest: forward(locate, (tree, path) => tree.digest(path)),
    stored: forward(locate, (tree, path) => tree.stored(path)),
    listing: {
      modeOf(path) {
        const mode = modeOf(path);
        return mode === SUBMODULE && node(path) === "folder" ? "folder" : mode;
      },
      file: forward(locate, (tree, path) => tree.listing.file(path)),
      names: forward(enter, (tree, folder, wanted) => tree.listing.names(folder, wanted)),
      subfolders: forward(enter, (tree, folder, andLinks) => tree.listing.subfolders(folder, andLinks)),
      spellings: forward(enter, (tree, folder, name) => tree.listing.spellings(folder, name)),
      holding,
    },
  };
}
