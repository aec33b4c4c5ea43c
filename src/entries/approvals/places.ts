// An entry's file and line as they read in every clone.
import type { Machine } from "../../machine/machine.ts";
import { fold } from "../../machine/paths.ts";
import { workTreesOn } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { Entry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import type { Scope } from "../../model/snapshot.ts";
import { safePath } from "../safe.ts";
import { pathFrom } from "../sources.ts";

/** What stands for the two folders that differ between machines. */
const MARKS = /<(?:project|home)>/;
/** What a mark may stand for: a path, with nothing in it that would make it more than one word. */
const ANY_FOLDER = /^(?:[A-Za-z]:)?[\\/][^\s;&|$`<>()'"]*$/;
/** Anyone's, so that every member masks a line alike. */
const HOMES = /(?<![\w.~}/-])(?:\/home|(?:[A-Za-z]:)?[\\/]+Users)[\\/]+[\w.-]+/g;

export interface Places {
  /** The folder that keys are relative to: the root of the work tree or, outside one, the scope's own. */
  rootOf(scope: Scope): string;
  /** The path from there, for a file that is in the project. */
  pathOf(scope: Scope, entry: Entry): Safe | undefined;
}

export function placesOn(machine: Machine): Places {
  const workTreeOf = workTreesOn(machine);
  const known = new Map<Scope, ReturnType<typeof pathFrom>>();
  const rootOf = ({ id }: Scope): string => machine.root ?? workTreeOf(id)?.root ?? id;
  return {
    rootOf,
    pathOf(scope, { source }) {
      if (scope.kind !== "folder") return undefined;
      if (machine.root !== undefined) return source;
      const path = memo(known, scope, () => pathFrom(machine, rootOf(scope)))(source);
      return (path === "" ? "./" : path) as Safe | undefined;
    },
  };
}

export function isGitsOwn(path: string): boolean {
  return fold(path).split("/").includes(".git");
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** With marks in the place of the project's folder and of home folders. */
export function masked(text: Safe, project: string, home: string): Safe {
  const folders = Object.entries({ project, home }).filter(([, folder]) => /\/./.test(folder));
  return folders
    .sort(([, a], [, b]) => b.length - a.length)
    .reduce((rest, [mark, folder]) => {
      const spellings = literal(safePath(folder)).replaceAll("/", String.raw`[\\/]+`);
      return rest.replace(new RegExp(String.raw`(?<![\w.~}-])${spellings}(?![\w.-])`, "gi"), `<${mark}>`) as Safe;
    }, text)
    .replace(HOMES, "<home>") as Safe;
}

/** Whether `masked` could have made the one of the other, on some machine. */
export function isMaskOf(shown: string, text: string): boolean {
  if (shown === text) return true;
  const [first = "", ...pieces] = shown.split(MARKS);
  let at = first.length;
  for (const [index, piece] of pieces.entries()) {
    const end = index === pieces.length - 1 ? text.length - piece.length : text.indexOf(piece, at + 1);
    if (end < at || !ANY_FOLDER.test(text.slice(at, end)) || !text.startsWith(piece, end)) return false;
    at = end + piece.length;
  }
  return text.startsWith(first) && at === text.length;
}
