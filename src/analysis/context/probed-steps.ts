// Some steps look for files that most projects have. A package.json alone is no reason to follow a user's hook again,
// so in the empty project a whole step is recorded as one probe: does it lead to any script?

import type { TraceContext } from "../state.ts";
import type { TraceNode } from "../trace.ts";
import { isPlaceholder } from "./empty-project.ts";
import { createPathTest, recordProbe } from "./probes.ts";
import { type CommandCall, createIsolatedCall } from "./shell-state.ts";

/** `key` names the step and all it depends on but the folder. The step must leave nothing behind that the caller uses. */
export function runAsProbedStep(call: CommandCall, key: string, step: (call: CommandCall) => void): void {
  const { shell, cwd } = call;
  const leadsOn = (context: TraceContext, folder: string): boolean => {
    const node: TraceNode = { next: [] };
    step(createIsolatedCall({ ...context, followOnly: new Set() }, node, folder));
    return node.next.length > 0;
  };
  if (isPlaceholder(cwd)) recordProbe(shell.context, `${key} ${cwd}`, () => createPathTest(cwd, leadsOn));
  else step(call);
}
