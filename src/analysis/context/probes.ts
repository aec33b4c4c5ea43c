// A probe records one lookup that a user's hook made in the empty project (see empty-project.ts), such as "does
// package.json exist?". The hook is followed again in a real project only if a probe has a different result there.

import { join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { Walk } from "../state.ts";
import type { TraceNode } from "../trace.ts";
import { EMPTY_PROJECT, filledIn, isPlaceholder, MARK, pathsIn } from "./empty-project.ts";
import type { Call } from "./shell-state.ts";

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

/** One program that a script of the user's starts in the empty project, with all that it takes to start it in a real one. */
export interface SeparateCall {
  visit: TraceNode;
  call: Call;
  follow(call: Call): void;
  usesRoot?: boolean;
}

/** Notes that the result depends on a variable, which a caller or a project's settings may set. */
export function dependOnVariable(walk: Walk, name: string): void {
  if (walk.scope.probes)
    probe(
      walk,
      `variable ${name}`,
      () =>
        ({ scope }) =>
          scope.ownVariables.has(name) || (name === "!" && scope.ownVariables.size > 0),
    );
  walk.readVariables.add(name);
}
