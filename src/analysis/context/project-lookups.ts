// A lookup is a query that a user's hook made in the empty project (see empty-project.ts), such as "does
// package.json exist?". The hook is followed again in a real project only if a lookup has a different result there.

import { join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { TraceNode } from "../base/trace.ts";
import {
  EMPTY_PROJECT,
  fillInProject,
  isPlaceholder,
  PLACEHOLDER_MARK,
  resolvePlaceholderPath,
} from "./empty-project.ts";
import type { CommandCall } from "./shell-state.ts";
import type { TraceContext } from "./trace-context.ts";

/** Repeats a lookup in a real project. Returns true if the result differs from that in the empty project. */
export type LookupTest = (inProject: TraceContext) => boolean;

/**
 * Creates the test for a placeholder path. It calls `differs` with each real path that the placeholder may stand for:
 * in the project, in the root of its git work tree, and in the main checkout.
 */
export function createPathTest(path: string, differs: (inProject: TraceContext, path: string) => boolean): LookupTest {
  const relativePath = path.startsWith(`${EMPTY_PROJECT}/`) ? path.slice(EMPTY_PROJECT.length + 1) : PLACEHOLDER_MARK;
  return (context) =>
    listProjectRoots(context).some((root) =>
      (isPlaceholder(relativePath) ? resolvePlaceholderPath(root, path) : [join(root, relativePath)]).some((realPath) =>
        differs(context, realPath),
      ),
    );
}

function listProjectRoots({ project, scan }: TraceContext): string[] {
  const { root = project, main = project } = scan.findWorkTree(project) ?? {};
  return root === project && main === project ? [project] : [...new Set([project, root, main])];
}

/** The node, or the single call within a node, that recorded a lookup. */
export type LookupSource = TraceNode | ReplayableCall;

/** The lookups of one user scope, with their sources and a reverse index of the graph to find the hooks they affect. */
export class ProjectLookups {
  private readonly byKey = new Map<string, { differs: LookupTest; sources: Set<LookupSource> }>();
  private readonly parents = new Map<TraceNode, TraceNode[]>();

  record(source: LookupSource, key: string, createTest: () => LookupTest): void {
    memo(this.byKey, key, () => ({ differs: createTest(), sources: new Set<LookupSource>() })).sources.add(source);
  }

  /** Adds the graph of a hook to the reverse index. Call this after the hook has been followed. */
  addHook(command: TraceNode): void {
    const queue = [command];
    for (const node of queue)
      for (const next of node.next) {
        if (!this.parents.has(next)) queue.push(next);
        memo(this.parents, next, () => []).push(node);
      }
  }

  /** Whether some hook of the scope reaches this node. */
  has(node: TraceNode): boolean {
    return this.parents.has(node);
  }

  /** Returns the sources of the lookups whose test is selected by `isSelected`. */
  findSources(isSelected: (differs: LookupTest) => boolean): Set<LookupSource> {
    return new Set(
      [...this.byKey.values()].flatMap(({ differs, sources }) => (isSelected(differs) ? [...sources] : [])),
    );
  }

  /** Returns the nodes of these sources, and all nodes that reach them. */
  findNodesReaching(sources: Set<LookupSource>): Set<TraceNode> {
    const found = new Set([...sources].map((source) => ("node" in source ? source.node : source)));
    for (const node of found) for (const parent of this.parents.get(node) ?? []) found.add(parent);
    return found;
  }
}

/**
 * Records that the current script depends on something in the project. Lookups with the same `key`, such as
 * `kind <path>`, share one test. Does nothing unless a user's hook is being followed in the empty project.
 */
export function recordLookup({ scope, budget }: TraceContext, key: string, createTest: () => LookupTest): void {
  const { node, replayableCall } = budget.frame;
  if (scope.lookups) node.hasLookups = true;
  scope.lookups?.record(replayableCall ?? node, key, createTest);
}

/**
 * Returns `edit(text, pattern)`, for a string operation such as `${DIR%-dev}`. If either input contains a placeholder,
 * the result may depend on the project's real name, so this also records a lookup that repeats the edit with that name.
 */
export function editAndRecordLookup(
  context: TraceContext,
  key: string,
  [text, pattern]: [string, string],
  edit: (text: string, pattern: string) => string,
): string {
  const result = edit(text, pattern);
  const differsInProject = (root: string): boolean =>
    edit(fillInProject(root, text), fillInProject(root, pattern)) !== fillInProject(root, result);
  if (isPlaceholder(text + pattern))
    recordLookup(
      context,
      `edit ${key} ${text}\0${pattern}`,
      () => (inProject) => listProjectRoots(inProject).some(differsInProject),
    );
  return result;
}

/** A call in a user's script, such as `execSync("npm test")`, saved so that it can be repeated in a real project. */
export interface ReplayableCall {
  node: TraceNode;
  call: CommandCall;
  follow(call: CommandCall): void;
  /** The call uses the root of the git work tree. See `TraceNode.usesRoot`. */
  usesRoot?: boolean;
}

/**
 * Records that the current script reads a variable, which its caller or a project's settings may set. The name "!"
 * stands for `${!name}`, which may read any variable.
 */
export function dependOnVariable(context: TraceContext, name: string): void {
  if (context.scope.lookups)
    recordLookup(
      context,
      `variable ${name}`,
      () =>
        ({ scope }) =>
          scope.configuredVariables.has(name) || (name === "!" && scope.configuredVariables.size > 0),
    );
  context.readVariables.add(name);
}
