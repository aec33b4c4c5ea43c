// Many plugins call npm somewhere, and most projects have a package.json. Where only such calls have another result in a
// real project than in the empty one, they are followed again by themselves, and the scripts around them are not.

import { memo } from "../memo.ts";
import { filledIn } from "./context/empty-project.ts";
import type { Asker, SeparateCall } from "./context/probes.ts";
import { callAlone } from "./context/shell-state.ts";
import { followCommand, followScript } from "./fallbacks/over-budget.ts";
import { finish } from "./shell/evaluate.ts";
import type { Walk } from "./state.ts";
import type { ScriptNode, TraceNode } from "./trace.ts";

/** Follows it in the walk's project, as a part of `copy`. */
export function followAgain(walk: Walk, { call, follow }: SeparateCall, copy: ScriptNode): void {
  const cwd = filledIn(walk.project, call.cwd);
  followCommand(walk, "", cwd, () =>
    followScript(walk, copy, cwd, () => {
      const again = callAlone(walk, copy, cwd, copy.path);
      follow(again);
      finish(again.shell);
    }),
  );
}

/** Copies the visits that lead to such calls into one project. Its hooks share the copies. */
export class Replay {
  private readonly askers: ReadonlySet<Asker>;
  private readonly differing: ReadonlySet<TraceNode>;
  private readonly calls = new Map<TraceNode, SeparateCall[]>();
  private readonly copies = new Map<TraceNode, ScriptNode>();

  /** `askers` made a probe that has another answer in the project, and `differing` lead to those. */
  constructor(askers: ReadonlySet<Asker>, differing: ReadonlySet<TraceNode>) {
    this.askers = askers;
    this.differing = differing;
    for (const asker of askers) if ("visit" in asker) memo(this.calls, asker.visit, () => []).push(asker);
  }

  /** Whether all that differs behind this command is in separate calls. */
  covers(command: TraceNode): boolean {
    const reached = new Set([command]);
    for (const visit of reached) {
      if (this.askers.has(visit) || visit.usesRoot) return false;
      for (const next of visit.next) if (this.differing.has(next)) reached.add(next);
    }
    return true;
  }

  /** Links `copy` as `command` is linked, and gives the calls that are yet to be followed, each with the copy of its visit. */
  copy(command: TraceNode, copy: TraceNode): [SeparateCall, ScriptNode][] {
    const calls: [SeparateCall, ScriptNode][] = [];
    const fresh = new Map([[command, copy]]);
    for (const [visit, { next }] of fresh)
      for (const child of new Set(visit.next.filter((one) => this.differing.has(one))))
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
