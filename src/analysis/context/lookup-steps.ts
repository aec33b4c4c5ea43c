// Some steps read files that most projects have. For example, `npm run lint` reads package.json. A lookup for that file
// would differ in nearly every project, and the user's hook would be followed again each time. So in the empty project
// the whole step is recorded as one lookup instead, which differs only if the step reaches a script or
// cannot be followed.

import type { TraceNode } from "../base/trace.ts";
import { isPlaceholder } from "./empty-project.ts";
import { createPathTest, recordLookup } from "./project-lookups.ts";
import { type CommandCall, createIsolatedCall } from "./shell-state.ts";
import type { TraceContext } from "./trace-context.ts";

/**
 * Runs `step`, or records it as a lookup if the working folder is in the empty project. `key` must identify the step
 * and all its inputs except the folder. The caller must not rely on the step's side effects.
 */
export function runRecordingLookups(call: CommandCall, key: string, step: (call: CommandCall) => void): void {
  const { shell, cwd } = call;
  const reachesScript = (context: TraceContext, folder: string): boolean => {
    const node: TraceNode = { next: [] };
    step(createIsolatedCall({ ...context, followOnly: new Set() }, node, folder));
    return node.next.length > 0 || node.unresolvedLoads !== undefined;
  };
  if (isPlaceholder(cwd)) recordLookup(shell.context, `${key} ${cwd}`, () => createPathTest(cwd, reachesScript));
  else step(call);
}
