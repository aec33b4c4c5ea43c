// Combines a tree with the files of its submodules. A submodule is opened only to resolve a path or to search it.
import { memo } from "../../../memo.ts";
import { ignoreUserError } from "../../errors.ts";
import { join } from "../../paths.ts";
import type { ObjectStore } from "../objects/object-store.ts";
import {
  joinRelative,
  listSubmodules,
  RevisionListing,
  SUBMODULE_MODE,
  splitPath,
  type TreeFolder,
} from "../objects/revision-listing.ts";
import { hasDotGit, readHeadFile } from "../objects/submodule-folders.ts";
import { queryGit } from "../process/run-git.ts";
import { openTreeReader, type TreeNode, type TreeReader } from "./tree-reader.ts";

/** Selects submodules, by path, for special treatment. */
export interface SubmoduleOptions {
  /** A search by file name also covers these submodules. */
  searched?: readonly string[];
  /** These submodules are never opened. */
  closed?: readonly string[];
}

export interface TreeWithSubmodules extends TreeReader {
  /** Maps paths to commits for the direct submodules of the submodule at `path`, or of the top repository for "". */
  getSubmoduleCommits(path: string): Map<string, string>;
  /** Whether the submodule at a path can be read. Calling this opens the submodule. */
  isReadable(path: string): boolean;
}

/** One repository within the combined tree: the top repository or a submodule. */
interface Mount {
  tree: TreeReader;
  root: TreeFolder;
  objects: ObjectStore;
  isWorkingTree: boolean;
}

function createMount(objects: ObjectStore, listing: RevisionListing, isWorkingTree: boolean): Mount {
  return { tree: openTreeReader(objects, listing, isWorkingTree), root: listing.root, objects, isWorkingTree };
}

function mountCommit(objects: ObjectStore, commit: string): Mount | undefined {
  const treeId = objects.readObject(`${commit}^{tree}`, 0)?.id;
  return treeId === undefined ? treeId : createMount(objects, new RevisionListing(objects.listFiles(treeId)), false);
}

/** Returns a submodule's commit. In a working tree, its checkout may be at a commit other than the recorded one. */
function resolveSubmoduleCommit({ objects, isWorkingTree }: Mount, path: string, recorded: string): string {
  const folder = join(objects.top, path);
  const mayDiffer = isWorkingTree && hasDotGit(folder) && readHeadFile(folder) !== recorded;
  const checkout = mayDiffer ? objects.openSubmoduleCheckout(path) : undefined;
  return (
    (checkout && ignoreUserError(() => queryGit(checkout.top, "rev-parse", "--verify", "--quiet", "HEAD"))) ?? recorded
  );
}

/**
 * Opens a submodule. In a working tree, a checked-out submodule is read from disk; any other is read at its commit.
 * Returns undefined if no local repository has it, and the submodule is then reported as not read.
 */
function openSubmodule(outer: Mount, path: string, commit: string): Mount | undefined {
  const checkout = outer.isWorkingTree ? outer.objects.openSubmoduleCheckout(path) : undefined;
  if (checkout)
    return ignoreUserError(() => createMount(checkout, new RevisionListing(checkout.listFiles(undefined)), true));
  for (const objects of outer.objects.findSubmoduleStores(path)) {
    const mount = ignoreUserError(() => mountCommit(objects, commit));
    if (mount) return mount;
  }
  return undefined;
}

export function openWithSubmodules(
  objects: ObjectStore,
  listing: RevisionListing,
  isWorkingTree: boolean,
  { searched = [], closed = [] }: SubmoduleOptions,
): TreeWithSubmodules {
  const commits = new Map<string, string>();
  const resolvedFolders = new Map<string, [Mount, string]>([["", [createMount(objects, listing, isWorkingTree), ""]]]);

  /** Returns the repository that contains a path, and the path inside that repository. */
  function locate(path: string): [Mount, string] {
    const [folder, name] = splitPath(path);
    const [mount, innerPath] = locateContents(folder);
    return [mount, joinRelative(innerPath, name)];
  }

  /** Works like `locate`, but for a folder's contents: a submodule's folder resolves to the submodule's own root. */
  function locateContents(folder: string): [Mount, string] {
    return memo(resolvedFolders, folder, () => {
      const [outer, path] = locate(folder);
      if (outer.tree.listing.getMode(path) !== SUBMODULE_MODE) return [outer, path];
      const commit = memo(commits, folder, () =>
        resolveSubmoduleCommit(outer, path, outer.tree.listing.getFile(path)?.id ?? ""),
      );
      const mount = closed.includes(folder) ? undefined : openSubmodule(outer, path, commit);
      return mount ? [mount, ""] : [outer, path];
    });
  }

  /** Returns the repository whose root is at this path, if there is one and it can be read. */
  function findMount(path: string): Mount | undefined {
    const [mount, innerPath] = locateContents(path);
    return innerPath === "" ? mount : undefined;
  }

  function getSubmoduleCommits(folder: string): Map<string, string> {
    const mount = findMount(folder);
    const commitsByPath = new Map<string, string>();
    if (mount)
      for (const [path, id] of listSubmodules(mount.root))
        commitsByPath.set(joinRelative(folder, path), resolveSubmoduleCommit(mount, path, id));
    return commitsByPath;
  }

  function findFoldersWithName(wanted: RegExp): string[] {
    const searchMount = (top: string): string[] =>
      findMount(top)
        ?.tree.listing.findFoldersWithName(wanted)
        .map((path) => (path === "" ? top : joinRelative(top, path))) ?? [];
    return ["", ...searched].flatMap(searchMount).sort();
  }

  function getNode(path: string): TreeNode {
    const [{ tree }, innerPath] = locate(path);
    const treeNode = tree.getNode(innerPath);
    if (typeof treeNode !== "object" || "link" in treeNode) return treeNode;
    return findMount(path) ? "folder" : { submodule: commits.get(path) ?? treeNode.submodule };
  }

  /** Builds a method that passes each call on to the tree of the repository that `find` picks for the path. */
  function forward<Rest extends unknown[], Result>(
    find: typeof locate,
    use: (tree: TreeReader, path: string, ...rest: Rest) => Result,
  ): (path: string, ...rest: Rest) => Result {
    return (path, ...rest) => {
      const [{ tree }, innerPath] = find(path);
      return use(tree, innerPath, ...rest);
    };
  }

  const getMode = forward(locate, (tree, path) => tree.listing.getMode(path));
  return {
    getSubmoduleCommits,
    isReadable: (path) => findMount(path) !== undefined,
    getNode,
    read: forward(locate, (tree, path, limit, part) => tree.read(path, limit, part)),
    digest: forward(locate, (tree, path) => tree.digest(path)),
    getStoredFile: forward(locate, (tree, path) => tree.getStoredFile(path)),
    listing: {
      getMode(path) {
        const mode = getMode(path);
        return mode === SUBMODULE_MODE && getNode(path) === "folder" ? "folder" : mode;
      },
      getFile: forward(locate, (tree, path) => tree.listing.getFile(path)),
      listNames: forward(locateContents, (tree, folder, wanted) => tree.listing.listNames(folder, wanted)),
      listSubfolders: forward(locateContents, (tree, folder, includeLinks) =>
        tree.listing.listSubfolders(folder, includeLinks),
      ),
      findCaseVariants: forward(locateContents, (tree, folder, name) => tree.listing.findCaseVariants(folder, name)),
      findFoldersWithName,
    },
  };
}
