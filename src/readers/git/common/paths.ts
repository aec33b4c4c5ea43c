// Resolves the paths in git's files. In this reader, a context's `cwds` are the roots of the work tree.
// The user's own files belong to no work tree, so their context has no `cwds`.
import { isFailure, type Machine } from "../../../machine/machine.ts";
import { dirname, expandHome, isAbsolute, join, makeAbsolute, normalize } from "../../../machine/paths.ts";
import { listProjectSubfolders } from "../../../machine/project-subfolders.ts";
import type { ReadContext } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { listWorkTrees } from "./work-trees.ts";

/** Expands `~`, `~user` and `%(prefix)`. Assumes that all home folders are siblings and that git's prefix is `/usr`. */
export function expandGitPath({ home }: Machine, rawPath: string): string {
  const path = rawPath
    .replace(/^:\(optional\)/, "")
    .replace(/^%\(prefix\)\/(\/?)/, (_all, slash: string) => slash || "/usr/")
    .replace(/^~([\w.-]+)(?=\/|$)/, (_all, user: string) => join(dirname(home), user));
  return expandHome(path, home);
}

/** Resolves a path as git does. The file system resolves `..`, so `link/..` is the parent of the link's target. */
export function resolveGitPath(machine: Machine, base: string, rawPath: string): string {
  const { platform, files } = machine;
  const path = makeAbsolute(platform, base, expandGitPath(machine, rawPath));
  const [, throughLastDotDot, rest = ""] = /^(.*\/\.\.)(\/.*)?$/s.exec(path) ?? [];
  const real = throughLastDotDot === undefined || platform === "win32" ? undefined : files.real(throughLastDotDot);
  return normalize(real === undefined ? path : join(real, rest.slice(1)));
}

/**
 * Calls `read` for the context's work tree. For the user's own files, calls it for each project that is the root of a
 * work tree, and for that project's submodules.
 */
export function* readInEachWorkTree(
  context: ReadContext,
  read: (context: ReadContext, root: string) => Results,
): Results {
  const readWorkTree = (baseContext: ReadContext, root: string): Results =>
    read({ ...baseContext, cwds: [root] }, root);
  if (context.cwds) for (const root of context.cwds) yield* readWorkTree(context, root);
  else
    yield {
      kind: "each project",
      context,
      // A reader may use what one request returned in its next, so its results must not be collected in advance.
      *read(projectContext, root) {
        for (const workTree of listWorkTrees(context, root)) yield* readWorkTree(projectContext, workTree);
      },
    };
}

/** Calls `read` with a path from git's config. A relative path is resolved against the root of each work tree. */
export function readConfiguredPath(
  context: ReadContext,
  rawPath: string,
  read: (context: ReadContext, path: string) => Results,
): Results {
  const { machine } = context;
  const resolveAndRead = (baseContext: ReadContext, base: string): Results =>
    read(baseContext, resolveGitPath(machine, base, rawPath));
  const isAbsolutePath = isAbsolute(expandGitPath(machine, rawPath).replaceAll("\\", "/"));
  return isAbsolutePath ? resolveAndRead(context, machine.home) : readInEachWorkTree(context, resolveAndRead);
}

/** Lists the root and the subfolders that may be packages with their own settings. */
export function listPackageFolders(machine: Machine, root: string): string[] {
  return [root, ...listProjectSubfolders(machine, root)];
}

/** Lists the paths in a folder, or those whose names match `name`. A missing or unreadable folder has none. */
export function listFolderPaths({ files }: Machine, folder: string, name?: RegExp): string[] {
  const names = files.list(folder, name) ?? [];
  return (isFailure(names) ? [] : names).map((fileName) => join(folder, fileName));
}
