// A probe records one lookup that a user's hook made in the empty project (see empty-project.ts), such as "does
// package.json exist?". The hook is followed again in a real project only if a probe has a different result there.

import { join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { TraceContext } from "../state.ts";
import type { TraceNode } from "../trace.ts";
import {
  EMPTY_PROJECT,
  fillInProject,
  isPlaceholder,
  PLACEHOLDER_MARK,
  resolvePlaceholderPath,
} from "./empty-project.ts";
import type { CommandCall } from "./shell-state.ts";

/** Whether a real project answers otherwise than the empty one. */
export type ProbeTest = (inProject: TraceContext) => boolean;

/** A probe of a placeholder path. Relative paths are also tried from the root of the work tree and of its main checkout. */
export function createPathTest(path: string, differs: (inProject: TraceContext, path: string) => boolean): ProbeTest {
  const inside = path.startsWith(`${EMPTY_PROJECT}/`) ? path.slice(EMPTY_PROJECT.length + 1) : PLACEHOLDER_MARK;
  return (context) =>
    topsOf(context).some((top) =>
      (isPlaceholder(inside) ? resolvePlaceholderPath(top, path) : [join(top, inside)]).some((real) =>
        differs(context, real),
      ),
    );
}

function topsOf({ project, scan }: TraceContext): string[] {
  const { root = project, main = project } = scan.workTreeOf(project) ?? {};
  return root === project && main === project ? [project] : [...new Set([project, root, main])];
}

/** What made a probe. */
export type ProbeSource = TraceNode | ReplayableCall;

/** The probes of one of the user's scopes, and what made each. */
export class Probes {
  private readonly byKey = new Map<string, { differs: ProbeTest; sources: Set<ProbeSource> }>();
  private readonly parents = new Map<TraceNode, TraceNode[]>();

  note(source: ProbeSource, key: string, differs: () => ProbeTest): void {
    memo(this.byKey, key, () => ({ differs: differs(), sources: new Set<ProbeSource>() })).sources.add(source);
  }

  /** Takes in the graph of a hook that has been followed. */
  addHook(command: TraceNode): void {
    const queue = [command];
    for (const node of queue)
      for (const next of node.next) {
        if (!this.parents.has(next)) queue.push(next);
        memo(this.parents, next, () => []).push(node);
      }
  }

  /** Whether some hook leads to this visit. */
  has(node: TraceNode): boolean {
    return this.parents.has(node);
  }

  /** Those that made a probe for which `isHit` holds. */
  sources(isHit: (differs: ProbeTest) => boolean): Set<ProbeSource> {
    return new Set([...this.byKey.values()].flatMap(({ differs, sources }) => (isHit(differs) ? [...sources] : [])));
  }

  /** The visits of these askers, and all that lead to them. */
  leadingTo(sources: Set<ProbeSource>): Set<TraceNode> {
    const found = new Set([...sources].map((source) => ("node" in source ? source.node : source)));
    for (const node of found) for (const parent of this.parents.get(node) ?? []) found.add(parent);
    return found;
  }
}

/** Notes that the script which is being followed depends on something of the project. `key` names the question. */
export function recordProbe({ scope, budget }: TraceContext, key: string, differs: () => ProbeTest): void {
  const { node, replayableCall } = budget.frame;
  if (scope.probes) node.hasProbes = true;
  scope.probes?.note(replayableCall ?? node, key, differs);
}

/** Edits a text by a pattern. If either holds a placeholder, a project in which the edit has another result is followed. */
export function editWithProbe(
  context: TraceContext,
  key: string,
  [text, pattern]: [string, string],
  edit: (text: string, pattern: string) => string,
): string {
  const result = edit(text, pattern);
  const differsAt = (top: string): boolean =>
    edit(fillInProject(top, text), fillInProject(top, pattern)) !== fillInProject(top, result);
  if (isPlaceholder(text + pattern))
    recordProbe(context, `edit ${key} ${text}\0${pattern}`, () => (real) => topsOf(real).some(differsAt));
  return result;
}

/** One program that a script of the user's starts in the empty project, with all that it takes to start it in a real one. */
export interface ReplayableCall {
  node: TraceNode;
  call: CommandCall;
  follow(call: CommandCall): void;
  usesRoot?: boolean;
}

/** Notes that the result depends on a variable, which a caller or a project's settings may set. */
export function dependOnVariable(context: TraceContext, name: string): void {
  if (context.scope.probes)
    recordProbe(
      context,
      `variable ${name}`,
      () =>
        ({ scope }) =>
          scope.ownVariables.has(name) || (name === "!" && scope.ownVariables.size > 0),
    );
  context.readVariables.add(name);
}
