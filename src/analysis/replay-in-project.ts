// Replay is a shortcut for following a user's hook in a real project (see context/empty-project.ts).
//
// Suppose that a user's hook runs a large plugin, and one of its modules calls `execSync("npm test")`. That call
// reaches different scripts in each project, but the rest of the plugin does not. Replay copies only the chain of nodes
// from the hook to that module, and follows that one call again. The plugin's scripts are not evaluated a second time.

import { memo } from "../memo.ts";
import type { ScriptNode, TraceNode } from "./base/trace.ts";
import { fillInProject } from "./context/empty-project.ts";
import type { LookupSource, ReplayableCall } from "./context/project-lookups.ts";
import { createIsolatedCall } from "./context/shell-state.ts";
import type { TraceContext } from "./context/trace-context.ts";
import { withCommandBudget, withScriptBudget } from "./fallbacks/over-budget.ts";
import { finishShell } from "./shell/evaluate.ts";

/** Follows a saved call again in `context.project`, and adds what it reaches to the node `copy`. */
export function replayCall(context: TraceContext, { call, follow }: ReplayableCall, copy: ScriptNode): void {
  const cwd = fillInProject(context.project, call.cwd);
  withCommandBudget(context, "", cwd, () =>
    withScriptBudget(context, copy, cwd, () => {
      const isolatedCall = createIsolatedCall(context, copy, cwd, copy.path);
      follow(isolatedCall);
      finishShell(isolatedCall.shell);
    }),
  );
}

/** Copies the nodes that lead to the differing calls, for one project. All hooks share the copies in that project. */
export class Replay {
  private readonly sources: ReadonlySet<LookupSource>;
  private readonly differing: ReadonlySet<TraceNode>;
  private readonly calls = new Map<TraceNode, ReplayableCall[]>();
  private readonly copies = new Map<TraceNode, ScriptNode>();

  /** `sources` recorded a lookup whose result differs in this project. `differing` are the nodes that lead to them. */
  constructor(sources: ReadonlySet<LookupSource>, differing: ReadonlySet<TraceNode>) {
    this.sources = sources;
    this.differing = differing;
    for (const source of sources) if ("node" in source) memo(this.calls, source.node, () => []).push(source);
  }

  /** Whether every differing lookup that this command reaches belongs to a replayable call. */
  canReplay(command: TraceNode): boolean {
    const reached = new Set([command]);
    for (const node of reached) {
      if (this.sources.has(node) || node.usesRoot) return false;
      for (const next of node.next) if (this.differing.has(next)) reached.add(next);
    }
    return true;
  }

  /**
   * Copies the differing nodes below `command`, and attaches them to `copy`. Returns the calls that still have to be
   * replayed, each with the copy of its node.
   */
  copyDifferingNodes(command: TraceNode, copy: TraceNode): [ReplayableCall, ScriptNode][] {
    const calls: [ReplayableCall, ScriptNode][] = [];
    const newCopies = new Map([[command, copy]]);
    for (const [node, { next }] of newCopies)
      for (const child of new Set(node.next.filter((target) => this.differing.has(target))))
        next.push(
          memo(this.copies, child, () => {
            const childCopy = { script: child.script, path: child.path, next: [] };
            newCopies.set(child, childCopy);
            for (const call of this.calls.get(child) ?? []) calls.push([call, childCopy]);
            return childCopy;
          }),
        );
    return calls;
  }
}
