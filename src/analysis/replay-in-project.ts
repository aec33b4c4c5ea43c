// Many plugins call npm somewhere, and most projects have a package.json. Where only such calls have another result in a
// real project than in the empty one, they are followed again by themselves, and the scripts around them are not.

import { memo } from "../memo.ts";
import { fillInProject } from "./context/empty-project.ts";
import type { ProbeSource, ReplayableCall } from "./context/probes.ts";
import { createIsolatedCall } from "./context/shell-state.ts";
import { withCommandBudget, withScriptBudget } from "./fallbacks/over-budget.ts";
import { finishShell } from "./shell/evaluate.ts";
import type { TraceContext } from "./state.ts";
import type { ScriptNode, TraceNode } from "./trace.ts";

/** Follows it in the walk's project, as a part of `copy`. */
export function replayCall(context: TraceContext, { call, follow }: ReplayableCall, copy: ScriptNode): void {
  const cwd = fillInProject(context.project, call.cwd);
  withCommandBudget(context, "", cwd, () =>
    withScriptBudget(context, copy, cwd, () => {
      const again = createIsolatedCall(context, copy, cwd, copy.path);
      follow(again);
      finishShell(again.shell);
    }),
  );
}

/** Copies the visits that lead to such calls into one project. Its hooks share the copies. */
export class Replay {
  private readonly sources: ReadonlySet<ProbeSource>;
  private readonly differing: ReadonlySet<TraceNode>;
  private readonly calls = new Map<TraceNode, ReplayableCall[]>();
  private readonly copies = new Map<TraceNode, ScriptNode>();

  /** `sources` made a probe that has another answer in the project, and `differing` lead to those. */
  constructor(sources: ReadonlySet<ProbeSource>, differing: ReadonlySet<TraceNode>) {
    this.sources = sources;
    this.differing = differing;
    for (const source of sources) if ("node" in source) memo(this.calls, source.node, () => []).push(source);
  }

  /** Whether all that differs behind this command is in separate calls. */
  covers(command: TraceNode): boolean {
    const reached = new Set([command]);
    for (const node of reached) {
      if (this.sources.has(node) || node.usesRoot) return false;
      for (const next of node.next) if (this.differing.has(next)) reached.add(next);
    }
    return true;
  }

  /** Links `copy` as `command` is linked, and gives the calls that are yet to be followed, each with the copy of its visit. */
  copy(command: TraceNode, copy: TraceNode): [ReplayableCall, ScriptNode][] {
    const calls: [ReplayableCall, ScriptNode][] = [];
    const fresh = new Map([[command, copy]]);
    for (const [node, { next }] of fresh)
      for (const child of new Set(node.next.filter((one) => this.differing.has(one))))
        next.push(
          memo(this.copies, child, () => {
            const made = { script: child.script, path: child.path, next: [] };
            fresh.set(child, made);
            for (const call of this.calls.get(child) ?? []) calls.push([call, made]);
            return made;
          }),
        );
    return calls;
  }
}
