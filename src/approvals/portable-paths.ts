// Makes the paths in an approval the same in every clone, wherever the clone and the home folder are. `<project>`
// and `<home>` stand for the reader's own folders. Other absolute paths, such as `/usr/bin/env`, are kept. A hook that
// names a checkout by its absolute path has a key that matches only in that checkout, and `export` warns of it.
import type { Machine } from "../machine/machine.ts";
import { escapeRegExp, foldCase } from "../machine/paths.ts";
import { createWorkTreeFinder } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { Scope } from "../model/snapshot.ts";
import { replaceInSafe, sliceSafe, toSafePath } from "../redact/safe.ts";
import { createSourceRelativizer } from "../scan/entries/sources.ts";

export interface PortablePaths {
  /** Returns the folder that keys are relative to: the work tree's root or, outside a work tree, the scope's folder. */
  getRoot(scope: Scope): string;
  /** Returns the path of an entry's file from that root, or undefined if the file is not in the project. */
  getProjectPath(scope: Scope, entry: Entry): Safe | undefined;
  /** Returns a function that replaces this checkout's folder with `<project>` and the home folder with `<home>`. */
  getPlaceholderReplacer(scope: Scope): (text: Safe) => Safe;
}

export function createPortablePaths(machine: Machine): PortablePaths {
  const findWorkTree = createWorkTreeFinder(machine);
  const relativizers = new Map<Scope, ReturnType<typeof createSourceRelativizer>>();
  const getRoot = ({ id }: Scope): string => machine.root ?? findWorkTree(id)?.root ?? id;
  const replacers = new Map<Scope, (text: Safe) => Safe>();
  const { clone } = machine;
  return {
    getRoot,
    getPlaceholderReplacer: (scope) =>
      memo(replacers, scope, () => createPlaceholderReplacer(clone?.machine ?? machine, clone?.root ?? getRoot(scope))),
    getProjectPath(scope, { source }) {
      if (scope.kind !== "folder") return undefined;
      if (machine.root !== undefined) return source;
      const path = memo(relativizers, scope, () => createSourceRelativizer(machine, getRoot(scope)))(source);
      if (path === undefined) return undefined;
      return path === "" ? toSafePath("./") : sliceSafe(source, -path.length);
    },
  };
}

export function isInGitFolder(path: string): boolean {
  return foldCase(path).split("/").includes(".git");
}

/** Replaces the longer folder first, as it may be inside the other. Windows ignores case and slash direction. */
function createPlaceholderReplacer({ home, platform }: Machine, project: string): (text: Safe) => Safe {
  const [slash, flags] = platform === "win32" ? [String.raw`[\\/]+`, "gi"] : ["/+", "g"];
  const replacements = Object.entries({ project, home })
    .filter(([, folder]) => /\/./.test(folder))
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([placeholder, folder]) => {
      const folderPattern = escapeRegExp(toSafePath(folder)).replaceAll("/", slash);
      return [new RegExp(String.raw`(?<![\w.~}-])${folderPattern}(?![\w.-])`, flags), `<${placeholder}>`] as const;
    });
  return (text) =>
    replacements.reduce((result, [pattern, placeholder]) => replaceInSafe(result, pattern, placeholder), text);
}
