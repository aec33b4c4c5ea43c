// Steps that look into the current folder for things that most projects have, such as a package.json. That one is there is
// no reason to follow a user's hook again. So in the empty project such a step is one probe: whether it leads to anything.
import { atPath, isMadeUp, probe } from "./empty-project.ts";
import { type Call, callAlone, type Walk } from "./state.ts";
import type { Visit } from "./trace.ts";

/** `key` names the step and all it depends on but the folder. The step must leave nothing behind that the caller uses. */
export function stepInProject(call: Call, key: string, step: (call: Call) => void): void {
  const { shell, cwd } = call;
  const leadsOn = (walk: Walk, folder: string): boolean => {
    const visit: Visit = { next: [] };
    step(callAlone({ ...walk, only: new Set() }, visit, folder));
    return visit.next.length > 0;
  };
  if (isMadeUp(cwd)) probe(shell.walk, `${key} ${cwd}`, () => atPath(cwd, leadsOn));
  else step(call);
}
