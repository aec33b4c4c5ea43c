// Presents a git tree as a `Machine`, so that a revision can be scanned like a folder. Nothing exists outside the tree.
// The other files in this folder supply the tree's contents: see tree-reader.ts and submodules.ts.
//
// Links are followed inside the tree, and a path that links out of it is unreadable. Paths match in any letter case,
// and each of several files whose paths differ only in case is scanned.

import { memo } from "../../../memo.ts";
import { type Failure, type Files, isFailure, type Machine, type Platform } from "../../machine.ts";
import { basename, dirname, join, makeAbsolute, relativeIfInside } from "../../paths.ts";
import { followLinks, type PathStep } from "../../symlinks.ts";
import { abbreviateCommit } from "../commit-ids.ts";
import { joinRelative } from "../objects/revision-listing.ts";
import type { StoredFile, TreeReader } from "./tree-reader.ts";

/** These virtual paths contain a control character, so that a path in a settings file or link does not match them. */
const ROOT = "/\x02repository";
const HOME = "/\x02home";

export interface TreeMachine extends Machine {
  root: string;
  findByName(wanted: RegExp): string[];
  /** Follows links, and returns how git stores the file that the path leads to. */
  getStoredFile(path: string): StoredFile | undefined;
}

export function createTreeMachine(tree: TreeReader, platform: Platform): TreeMachine {
  const relative = (path: string): string => relativeIfInside(ROOT, path) ?? "";
  const { listing } = tree;
  const isFile = (path: string): boolean => (listing.getMode(relative(path)) ?? "folder") !== "folder";
  const variantsByPath = new Map<string, string[]>();
  const steps = new Map<string, PathStep | null>();
  const resolvedPaths = new Map<string, string | Failure | null>();
  const fileVariantsByPath = new Map<string, string[]>();

  /** On macOS and Windows a checkout ignores letter case, so a committed `.Claude/Settings.json` takes effect there. */
  function findNameVariants(folder: string, name: string): string[] {
    return listing.findCaseVariants(relative(folder), name);
  }

  function inspect(requested: string): PathStep {
    if (requested === ROOT) return requested;
    if (relativeIfInside(ROOT, requested) === undefined)
      return { cause: "a link that leads out of the repository", fingerprint: "" };
    const variants = listPathVariants(requested);
    const path = variants.includes(requested) ? requested : variants[0];
    if (path === undefined) return undefined;
    const node = tree.getNode(relative(path));
    if (typeof node !== "object") return node && path;
    if ("submodule" in node)
      return {
        cause: `a submodule, which is not read, at commit ${abbreviateCommit(node.submodule)}`,
        fingerprint: node.submodule,
      };
    return { target: makeAbsolute(/^[A-Za-z]:|^\\/.test(node.link) ? "win32" : "linux", dirname(path), node.link) };
  }

  /** Lists a path's variants in letter case. Folders that differ only in case merge, so all are searched. */
  function listPathVariants(path: string): string[] {
    if (path === ROOT) return [path];
    return memo(variantsByPath, path, () =>
      listPathVariants(dirname(path)).flatMap((folder) =>
        findNameVariants(folder, basename(path)).map((name) => join(folder, name)),
      ),
    );
  }

  const inspectCached = (path: string): PathStep => memo(steps, path, () => inspect(path) ?? null) ?? undefined;

  const follow = (path: string): string | Failure | undefined =>
    memo(resolvedPaths, path, () => followUncached(path) ?? null) ?? undefined;

  /** Resolves a path. Most paths are not links and are in a folder that is already resolved, so they take one step. */
  function followUncached(path: string): string | Failure | undefined {
    const relativePath = relativeIfInside(ROOT, path);
    if (!relativePath) return relativePath === undefined ? undefined : ROOT;
    const name = basename(path);
    const folder = path.length > 1024 || /^\.{0,2}$/.test(name) ? null : follow(dirname(path));
    const step = typeof folder === "string" ? inspectCached(join(folder, name)) : folder;
    return typeof step === "object" ? followFromRoot(path) : step;
  }

  function followFromRoot(path: string): string | Failure | undefined {
    let lastTarget = "";
    const resolved = followLinks(path, (next) => {
      const step = inspectCached(next);
      if (typeof step === "object" && "target" in step) lastTarget = step.target;
      return step;
    });
    const isOutside = typeof resolved === "string" && relativeIfInside(ROOT, resolved) === undefined;
    const result = isOutside ? inspect(resolved) : resolved;
    if (typeof result !== "object") return result;
    // The fingerprint of a link that leaves the tree is its target.
    const fingerprint = isFailure(result) ? result.fingerprint || lastTarget : "";
    return isFailure(result) ? { ...result, fingerprint, isNull: fingerprint === "/dev/null" } : undefined;
  }

  function withFile<T>(path: string, use: (file: string) => T): T | Failure | undefined {
    const resolved = follow(path);
    if (typeof resolved !== "string") return resolved;
    return isFile(resolved) ? use(relative(resolved)) : { cause: "a folder, not a regular file", fingerprint: "" };
  }

  const real = (path: string): string | undefined => {
    const resolved = follow(path);
    return typeof resolved === "string" ? resolved : undefined;
  };
  const files: Files = {
    kind(path) {
      const resolved = follow(path);
      return typeof resolved !== "string" ? resolved && "other" : isFile(resolved) ? "file" : "folder";
    },
    real,
    read: (path, limit, part) => withFile(path, (file) => tree.read(file, limit, part)),
    digest: (path) => withFile(path, tree.digest),
    list(folder, wanted) {
      const resolved = follow(folder);
      if (typeof resolved !== "string") return resolved;
      return [
        ...new Set(listPathVariants(resolved).flatMap((variant) => listing.listNames(relative(variant), wanted))),
      ].sort();
    },
    subfolders(folder, includeLinks) {
      if (!includeLinks)
        return listing
          .listSubfolders(relative(folder))
          .filter((name) => tree.getNode(relative(join(folder, name))) === "folder");
      const resolved = real(folder);
      const names =
        resolved === undefined
          ? []
          : listPathVariants(resolved).flatMap((variant) => listing.listSubfolders(relative(variant), true));
      return [...new Set(names)].sort();
    },
    isExecutable: (path) => listing.getMode(relative(real(path) ?? ROOT)) === "100755",
    spellings: (folder, name) => findNameVariants(real(folder) ?? folder, name),
  };
  function listFileVariants(path: string): string[] {
    const requested = join(real(dirname(path)) ?? "/", basename(path));
    const paths = relativeIfInside(ROOT, requested) ? [requested, real(path) ?? requested] : [];
    const variants = new Set(paths.map(listPathVariants).flatMap((group) => (group.length > 1 ? group : [])));
    return variants.size > 0 ? [...variants] : [path];
  }

  const findCaseVariants = (path: string): string[] => memo(fileVariantsByPath, path, listFileVariants);
  const findByName = (wanted: RegExp): string[] =>
    listing
      .findFoldersWithName(wanted)
      .flatMap((folder) => listing.listNames(folder, wanted).map((name) => join(ROOT, joinRelative(folder, name))));
  const getStoredFile = (path: string): StoredFile | undefined => {
    const resolved = real(path);
    return resolved === undefined ? resolved : tree.getStoredFile(relative(resolved));
  };
  return { platform, home: HOME, files, root: ROOT, findCaseVariants, findByName, getStoredFile };
}
