// A user's hook runs in every project. It is followed once, in an empty project with a placeholder path, and each question
// that it asks about that project is noted as a probe. It is followed again in a real project only if a probe has another
// answer there, and then only the scripts that lead to that probe are, or only one call in them (see replay.ts).
import { ancestors, basename, join, normalize } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { SeparateCall, Walk } from "../state.ts";
import type { TraceNode } from "../trace.ts";

const MARK = "\x01";
const DEPTH = 8;
/** The placeholders for the project's folder and its parents, outermost first. No file can have such a name. */
const NAMES = Array.from({ length: DEPTH }, (_, level) => MARK + String.fromCharCode(0x10 + level));
/** It is deep, so that `..` stays inside it. */
export const EMPTY_PROJECT = `/${NAMES.join("/")}`;
/** The path of the empty project or of one of its parents. */
const FOLDER = NAMES.reduceRight((inner, name) => `/${name}${inner && `(?:${inner})?`}`, "");
const AT_START = new RegExp(`^${FOLDER}(?=/|$)`);
const ANYWHERE = new RegExp(`${FOLDER}|${MARK}.`, "g");

/** Whether a path is in or above the empty project, or is made from its name. */
export function isPlaceholder(path: string): boolean {
  return path.includes(MARK);
}

/** Whether a placeholder path is the empty project or one of its parents. */
export function isPlaceholderFolder(path: string): boolean {
  return AT_START.exec(path)?.[0] === path.replace(/\/\.?$/, "");
}

/** How many levels above the project the last name of this placeholder path is. */
function levelsAbove(placeholder: string): number {
  return DEPTH - 1 - NAMES.indexOf(placeholder.slice(-2));
}

/** Puts a project's path and names, and those of its parents, in the place of their placeholders. */
export function filledIn(project: string, text: string): string {
  return text.replace(ANYWHERE, (placeholder) => {
    const folder = ancestors(project)[levelsAbove(placeholder)] ?? "/";
    return placeholder.startsWith("/") ? folder : basename(folder);
  });
}

/** The paths that a placeholder path stands for in a project. The outermost placeholder matches every remaining parent. */
function pathsIn(project: string, path: string): string[] {
  const [start] = AT_START.exec(path) ?? [];
  if (start === undefined) return [normalize(filledIn(project, path))];
  const above = levelsAbove(start);
  const folders = ancestors(project).slice(above, above === DEPTH - 1 ? undefined : above + 1);
  return folders.map((folder) => normalize(join(folder, filledIn(project, path.slice(start.length + 1)))));
}

/** A key, or a text of JSON, as it would be in the empty project. */
export function inEmptyProject({ project }: Walk, key: string, isJson = false): string {
  const spell = (path: string): string => (isJson ? JSON.stringify(path).slice(1, -1) : path);
  return key.replaceAll(spell(project), spell(EMPTY_PROJECT));
}

/** Whether a real project answers otherwise than the empty one. */
export type Differs = (inProject: Walk) => boolean;

/** A probe of a placeholder path. Relative paths are also tried from the root of the work tree and of its main checkout. */
export function atPath(path: string, differs: (inProject: Walk, path: string) => boolean): Differs {
  const inside = path.startsWith(`${EMPTY_PROJECT}/`) ? path.slice(EMPTY_PROJECT.length + 1) : MARK;
  return (walk) =>
    topsOf(walk).some((top) =>
      (isPlaceholder(inside) ? pathsIn(top, path) : [join(top, inside)]).some((real) => differs(walk, real)),
    );
}

function topsOf({ project, tracer }: Walk): string[] {
  const { root = project, main = project } = tracer.workTreeOf(project) ?? {};
  return root === project && main === project ? [project] : [...new Set([project, root, main])];
}

/** What made a probe. */
export type Asker = TraceNode | SeparateCall;

/** The probes of one of the user's scopes, and what made each. */
export class Probes {
  private readonly byKey = new Map<string, { differs: Differs; askers: Set<Asker> }>();
  private readonly parents = new Map<TraceNode, TraceNode[]>();

  note(asker: Asker, key: string, differs: () => Differs): void {
    memo(this.byKey, key, () => ({ differs: differs(), askers: new Set<Asker>() })).askers.add(asker);
  }

  /** Takes in the graph of a hook that has been followed. */
  addHook(command: TraceNode): void {
    const queue = [command];
    for (const visit of queue)
      for (const next of visit.next) {
        if (!this.parents.has(next)) queue.push(next);
        memo(this.parents, next, () => []).push(visit);
      }
  }

  /** Whether some hook leads to this visit. */
  has(visit: TraceNode): boolean {
    return this.parents.has(visit);
  }

  /** Those that made a probe for which `isHit` holds. */
  askers(isHit: (differs: Differs) => boolean): Set<Asker> {
    return new Set([...this.byKey.values()].flatMap(({ differs, askers }) => (isHit(differs) ? [...askers] : [])));
  }

  /** The visits of these askers, and all that lead to them. */
  leadingTo(askers: Set<Asker>): Set<TraceNode> {
    const found = new Set([...askers].map((asker) => ("visit" in asker ? asker.visit : asker)));
    for (const visit of found) for (const parent of this.parents.get(visit) ?? []) found.add(parent);
    return found;
  }
}

/** Notes that the script which is being followed depends on something of the project. `key` names the question. */
export function probe({ scope, budget }: Walk, key: string, differs: () => Differs): void {
  const { visit, separateCall } = budget.frame;
  if (scope.probes) visit.hasProbes = true;
  scope.probes?.note(separateCall ?? visit, key, differs);
}

/** Edits a text by a pattern. If either holds a placeholder, a project in which the edit has another result is followed. */
export function probedEdit(
  walk: Walk,
  key: string,
  [text, pattern]: [string, string],
  edit: (text: string, pattern: string) => string,
): string {
  const result = edit(text, pattern);
  const differsAt = (top: string): boolean =>
    edit(filledIn(top, text), filledIn(top, pattern)) !== filledIn(top, result);
  if (isPlaceholder(text + pattern))
    probe(walk, `edit ${key} ${text}\0${pattern}`, () => (real) => topsOf(real).some(differsAt));
  return result;
}
