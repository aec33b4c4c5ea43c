// A user's hook runs in every project. It is followed once, in a made-up project that is empty, and each question that it
// asks about that project is noted as a probe. It is followed again in a real project only if a probe has another answer
// there, and then only the scripts that lead to that probe are.
import { ancestors, basename, join, normalize } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { Walk } from "./state.ts";
import type { Visit } from "./trace.ts";

const MARK = "\x01";
const DEPTH = 8;
/** No file can spell this. It is deep, so that `..` stays inside it. */
export const EMPTY_PROJECT = `/${MARK}`.repeat(DEPTH);
const FOLDERS = new RegExp(`^(?:/${MARK})+(?=/|$)`);

/** Whether a path is in or above the empty project, or is made from its name. */
export function isMadeUp(path: string): boolean {
  return path.includes(MARK);
}

/** Whether a made-up path is one of the few folders that are there. */
export function isMadeUpFolder(path: string): boolean {
  return FOLDERS.exec(path)?.[0] === path.replace(/\/\.?$/, "");
}

/** The paths that a made-up one stands for in a project. The topmost made-up folder stands for all that are left. */
function pathsIn(project: string, path: string): string[] {
  const [start = ""] = FOLDERS.exec(path) ?? [];
  const rest = path.slice(start.length).replaceAll(MARK, () => basename(project));
  if (start === "") return [rest];
  const above = DEPTH - start.length / 2;
  const folders =
    above === 0 ? [project] : ancestors(project).slice(above, above === DEPTH - 1 ? undefined : above + 1);
  return folders.map((folder) => normalize(join(folder, rest.slice(1))));
}

/** A key, or a text of JSON, as it would be in the empty project. */
export function inEmptyProject({ project }: Walk, key: string, isJson = false): string {
  const spell = (path: string): string => (isJson ? JSON.stringify(path).slice(1, -1) : path);
  return key.replaceAll(spell(project), spell(EMPTY_PROJECT));
}

/** Whether a real project answers otherwise than the empty one. */
export type Differs = (inProject: Walk) => boolean;

/** A probe of a made-up path. Relative paths are also tried from the root of the work tree and of its main checkout. */
export function atPath(path: string, differs: (inProject: Walk, path: string) => boolean): Differs {
  const inside = path.startsWith(`${EMPTY_PROJECT}/`) ? path.slice(EMPTY_PROJECT.length + 1) : MARK;
  return (walk) => {
    const { project, tracer } = walk;
    const { root = project, main = project } = tracer.workTreeOf(project) ?? {};
    const tops = root === project && main === project ? [project] : [...new Set([project, root, main])];
    return tops.some((top) =>
      (isMadeUp(inside) ? pathsIn(top, path) : [join(top, inside)]).some((real) => differs(walk, real)),
    );
  };
}

/** The probes of one of the user's scopes, and the visits that made each. */
export class Probes {
  private readonly byKey = new Map<string, { differs: Differs; visits: Set<Visit> }>();
  private readonly parents = new Map<Visit, Visit[]>();

  note(visit: Visit, key: string, differs: () => Differs): void {
    visit.hasProbes = true;
    memo(this.byKey, key, () => ({ differs: differs(), visits: new Set<Visit>() })).visits.add(visit);
  }

  /** Takes in the graph of a hook that has been followed. */
  addHook(command: Visit): void {
    const queue = [command];
    for (const visit of queue)
      for (const next of visit.next) {
        if (!this.parents.has(next)) queue.push(next);
        memo(this.parents, next, () => []).push(visit);
      }
  }

  /** Whether some hook leads to this visit. */
  has(visit: Visit): boolean {
    return this.parents.has(visit);
  }

  /** The visits that lead to a probe for which `isHit` holds. */
  leadingTo(isHit: (differs: Differs, key: string) => boolean): Set<Visit> {
    const found = new Set<Visit>();
    for (const [key, { differs, visits }] of this.byKey)
      if (isHit(differs, key)) for (const visit of visits) found.add(visit);
    for (const visit of found) for (const parent of this.parents.get(visit) ?? []) found.add(parent);
    return found;
  }
}

/** Notes that the script which is being followed depends on something of the project. `key` names the question. */
export function probe({ scope, budget }: Walk, key: string, differs: () => Differs): void {
  scope.probes?.note(budget.frame.visit, key, differs);
}
