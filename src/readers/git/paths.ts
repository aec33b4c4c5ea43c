// Where the paths in git's files lead. A context's `cwds` are the roots of its work tree; the user's files have none.
import type { Machine } from "../../machine/machine.ts";
import { dirname, expandHome, isAbsolute, join, locate, normalize } from "../../machine/paths.ts";
import { foldersBelow } from "../../machine/subfolders.ts";
import type { ReadContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { workTreesFrom } from "./layout.ts";

/** Another user's home is taken to be beside this one, and git's own prefix to be `/usr`. */
export function expanded({ home }: Machine, written: string): string {
  const path = written
    .replace(/^:\(optional\)/, "")
    .replace(/^%\(prefix\)\/(\/?)/, (_all, slash: string) => slash || "/usr/")
    .replace(/^~([\w.-]+)(?=\/|$)/, (_all, user: string) => join(dirname(home), user));
  return expandHome(path, home);
}

/** git leaves `..` to the file system, so after a link it climbs from the link's target. */
export function pathFrom(machine: Machine, base: string, written: string): string {
  const { platform, files } = machine;
  const path = locate(platform, base, expanded(machine, written));
  const [, climbed, rest = ""] = /^(.*\/\.\.)(\/.*)?$/s.exec(path) ?? [];
  const real = climbed === undefined || platform === "win32" ? undefined : files.real(climbed);
  return normalize(real === undefined ? path : join(real, rest.slice(1)));
}

/** Reads in the context's work tree or, for the user's files, in each project that is the root of one and in its submodules. */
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

/** Reads a path that, if it is relative, starts at the root of a work tree. */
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

/** The root, and the folders below it that may be packages with settings of their own. */
export function packagesIn(machine: Machine, root: string): string[] {
  return [root, ...foldersBelow(machine, root)];
}
