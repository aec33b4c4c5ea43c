// Some steps look for files that most projects have. A package.json alone is no reason to follow a user's hook again,
// so in the empty project a whole step is recorded as one probe: does it lead to any script?

import type { Walk } from "../state.ts";
import type { TraceNode } from "../trace.ts";
import { isPlaceholder } from "./empty-project.ts";
import { atPath, probe } from "./probes.ts";
import { type Call, callAlone } from "./shell-state.ts";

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
