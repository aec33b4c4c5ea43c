// Steps that look in the current folder for files that most projects have. A package.json alone is no reason to follow a
// user's hook again, so in the empty project such a step is one probe: whether it leads to any script.

import { type Call, callAlone, type Walk } from "../state.ts";
import type { TraceNode } from "../trace.ts";
import { atPath, isPlaceholder, probe } from "./empty-project.ts";

/** `key` names the step and all it depends on but the folder. The step must leave nothing behind that the caller uses. */
export function stepInProject(call: Call, key: string, step: (call: Call) => void): void {
  const { shell, cwd } = call;
  const leadsOn = (walk: Walk, folder: string): boolean => {
    const visit: TraceNode = { next: [] };
    step(callAlone({ ...walk, only: new Set() }, visit, folder));
    return visit.next.length > 0;
  };
  if (isPlaceholder(cwd)) probe(shell.walk, `${key} ${cwd}`, () => atPath(cwd, leadsOn));
  else step(call);
}
