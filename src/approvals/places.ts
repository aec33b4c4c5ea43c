// Makes the paths in an approval the same in every clone, wherever the clone and the home folder are.
import type { Machine } from "../machine/machine.ts";
import { foldCase } from "../machine/paths.ts";
import { workTreesOn } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { Scope } from "../model/snapshot.ts";
import { replaceInSafe, safePath, sliceSafe } from "../redact/safe.ts";
import { pathFrom } from "../scan/entries/sources.ts";

export interface Places {
  /** Returns the folder that keys are relative to: the work tree's root or, outside a work tree, the scope's folder. */
  rootOf(scope: Scope): string;
  /** Returns the path of an entry's file from that root, or undefined if the file is not in the project. */
  pathOf(scope: Scope, entry: Entry): Safe | undefined;
  /** Returns a function that replaces this checkout's folder with `<project>` and the home folder with `<home>`. */
  placeholdersFor(scope: Scope): (text: Safe) => Safe;
}

export function placesOn(machine: Machine): Places {
  const workTreeOf = workTreesOn(machine);
  const known = new Map<Scope, ReturnType<typeof pathFrom>>();
  const rootOf = ({ id }: Scope): string => machine.root ?? workTreeOf(id)?.root ?? id;
  const replacers = new Map<Scope, (text: Safe) => Safe>();
  const { clone } = machine;
  return {
    rootOf,
    placeholdersFor: (scope) =>
      memo(replacers, scope, () => placeholders(clone?.machine ?? machine, clone?.root ?? rootOf(scope))),
    pathOf(scope, { source }) {
      if (scope.kind !== "folder") return undefined;
      if (machine.root !== undefined) return source;
      const path = memo(known, scope, () => pathFrom(machine, rootOf(scope)))(source);
      if (path === undefined) return undefined;
      return path === "" ? safePath("./") : sliceSafe(source, -path.length);
    },
  };
}

export function isGitsOwn(path: string): boolean {
  return foldCase(path).split("/").includes(".git");
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Replaces the longer folder first, as it may be inside the other. Windows ignores case and slash direction. */
function placeholders({ home, platform }: Machine, project: string): (text: Safe) => Safe {
  const [slash, flags] = platform === "win32" ? [String.raw`[\\/]+`, "gi"] : ["/+", "g"];
  const marks = Object.entries({ project, home })
    .filter(([, folder]) => /\/./.test(folder))
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([mark, folder]) => {
      const spellings = literal(safePath(folder)).replaceAll("/", slash);
      return [new RegExp(String.raw`(?<![\w.~}-])${spellings}(?![\w.-])`, flags), `<${mark}>`] as const;
    });
  return (text) => marks.reduce((rest, [pattern, mark]) => replaceInSafe(rest, pattern, mark), text);
}
