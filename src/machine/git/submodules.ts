// A tree with the files of its submodules. A submodule is opened only when a path leads into it.
import { memo } from "../../memo.ts";
import { Stop } from "../errors.ts";
import { Listing, pathIn, splitPath } from "./listing.ts";
import type { Objects } from "./objects.ts";
import { ask } from "./run.ts";
import { openTree, SUBMODULE, type Tree, type TreeNode } from "./tree.ts";

/** The submodules that a scan has met, by path. */
export type Submodules = Map<string, { commit: string; isRead: boolean }>;

export interface TreeWithSubmodules extends Tree {
  submodules: Submodules;
}

/** One repository's part of the whole. */
interface Mount {
  tree: Tree;
  objects: Objects;
  isWorkingTree: boolean;
}

function mountOf(objects: Objects, listing: Listing, isWorkingTree: boolean): Mount {
  return { tree: openTree(objects, listing, isWorkingTree), objects, isWorkingTree };
}

/** Undefined if git cannot read it there. A submodule that can be read nowhere is reported as not read. */
function mountAt(objects: Objects, commit: string): Mount | undefined {
  try {
    const treeId = objects.object(`${commit}^{tree}`, 0)?.id;
    return treeId === undefined ? treeId : mountOf(objects, new Listing(objects.list(treeId)), false);
  } catch (error) {
    if (error instanceof Stop) return undefined;
    throw error;
  }
}

/** In a working tree, a submodule that is checked out is read as it is there. Any other is read at the recorded commit. */
function openSubmodule(outer: Mount, path: string): { commit: string; mount?: Mount } {
  const commit = outer.tree.listing.file(path)?.id ?? "";
  const checkout = outer.isWorkingTree ? outer.objects.checkoutAt(path) : undefined;
  if (checkout) {
    const head = ask(checkout.top, "rev-parse", "--verify", "--quiet", "HEAD");
    return { commit: head ?? commit, mount: mountOf(checkout, new Listing(checkout.list(undefined)), true) };
  }
  for (const objects of outer.objects.storesFor(path)) {
    const mount = mountAt(objects, commit);
    if (mount) return { commit, mount };
  }
  return { commit };
}

/** The submodules at the paths in `closed` are not read. */
export function openWithSubmodules(
  objects: Objects,
  listing: Listing,
  isWorkingTree: boolean,
  closed: ReadonlySet<string>,
): TreeWithSubmodules {
  const submodules: Submodules = new Map();
  const places = new Map<string, [Mount, string]>([["", [mountOf(objects, listing, isWorkingTree), ""]]]);

  /** The repository that has a path, and the path inside it. */
  function locate(path: string): [Mount, string] {
    const [folder, name] = splitPath(path);
    const [mount, inside] = enter(folder);
    return [mount, pathIn(inside, name)];
  }

  /** The same for a folder's contents, which for a submodule are in its own repository. */
  function enter(folder: string): [Mount, string] {
    return memo(places, folder, () => {
      const [outer, path] = locate(folder);
      if (outer.tree.listing.modeOf(path) !== SUBMODULE) return [outer, path];
      const { commit, mount } = openSubmodule(outer, path);
      const isRead = mount !== undefined && !closed.has(folder);
      submodules.set(folder, { commit, isRead });
      return isRead ? [mount, ""] : [outer, path];
    });
  }

  function node(path: string): TreeNode {
    const [{ tree }, inside] = locate(path);
    const found = tree.node(inside);
    if (typeof found !== "object" || "link" in found) return found;
    enter(path);
    const { commit = found.submodule, isRead } = submodules.get(path) ?? {};
    return isRead ? "folder" : { submodule: commit };
  }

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
    submodules,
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
      holding: (wanted) => listing.holding(wanted),
    },
  };
}
