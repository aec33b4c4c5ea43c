// Resolves the paths in git's files. In this reader, a context's `cwds` are the roots of the work tree.
// The user's own files belong to no work tree, so their context has no `cwds`.
import type { Machine } from "../../machine/machine.ts";
import { dirname, expandHome, isAbsolute, join, locate, normalize } from "../../machine/paths.ts";
import { foldersBelow } from "../../machine/subfolders.ts";
import type { ReadContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { workTreesFrom } from "./layout.ts";

/** Expands `~`, `~user` and `%(prefix)`. Assumes that all home folders are siblings and that git's prefix is `/usr`. */
export function expanded({ home }: Machine, written: string): string {
  const path = written
    .replace(/^:\(optional\)/, "")
    .replace(/^%\(prefix\)\/(\/?)/, (_all, slash: string) => slash || "/usr/")
    .replace(/^~([\w.-]+)(?=\/|$)/, (_all, user: string) => join(dirname(home), user));
  return expandHome(path, home);
}

/** Resolves a path as git does. The file system resolves `..`, so `link/..` is the parent of the link's target. */
export function pathFrom(machine: Machine, base: string, written: string): string {
  const { platform, files } = machine;
  const path = locate(platform, base, expanded(machine, written));
  const [, climbed, rest = ""] = /^(.*\/\.\.)(\/.*)?$/s.exec(path) ?? [];
  const real = climbed === undefined || platform === "win32" ? undefined : files.real(climbed);
  return normalize(real === undefined ? path : join(real, rest.slice(1)));
}

/**
 * Calls `read` for the context's work tree. For the user's own files, calls it for each project that is the root of a
 * work tree, and for that project's submodules.
 */
export function* inEachRoot(context: ReadContext, read: (context: ReadContext, root: string) => Results): Results {
  const readIn = (from: ReadContext, root: string): Results => read({ ...from, cwds: [root] }, root);
  if (context.cwds) for (const root of context.cwds) yield* readIn(context, root);
  else
    yield {
      kind: "each project",
      context,
      read: (inProject, root) => workTreesFrom(context, root).flatMap((one) => [...readIn(inProject, one)]),
    };
}

/** Calls `read` with a path from git's config. A relative path is resolved against the root of each work tree. */
export function atPath(
  context: ReadContext,
  written: string,
  read: (context: ReadContext, path: string) => Results,
): Results {
  const { machine } = context;
  const readFrom = (from: ReadContext, base: string): Results => read(from, pathFrom(machine, base, written));
  const isFixed = isAbsolute(expanded(machine, written).replaceAll("\\", "/"));
  return isFixed ? readFrom(context, machine.home) : inEachRoot(context, readFrom);
}

/** Lists the root and the subfolders that may be packages with their own settings. */
export function packagesIn(machine: Machine, root: string): string[] {
  return [root, ...foldersBelow(machine, root)];
}
