// Records single calls in a user's script, so that replay-in-project.ts can repeat them without the rest of the script.

import { isPlaceholder } from "./empty-project.ts";
import type { SeparateCall } from "./probes.ts";
import type { Call } from "./shell-state.ts";

/** Follows one call of a script. `follow` must take everything about the project from the call that it is given. */
export function followSeparately(call: Call, follow: (call: Call) => void): void {
  const { walk, visit, record } = call.shell;
  const { frame } = walk.budget;
  // It may run a file that an earlier call wrote, or search a path that an earlier script set.
  const dependsOnOthers = !record.isAlone || walk.written.size > 0 || isPlaceholder(walk.environment.key);
  if (!walk.scope.probes || !visit.script || frame.separateCall || dependsOnOthers) {
    follow(call);
    return;
  }
  const separate: SeparateCall = { visit, call, follow };
  const reachedBefore = visit.next.length;
  frame.separateCall = separate;
  follow(call);
  frame.separateCall = undefined;
  // The scripts that it leads to would be copied with the wrong working folder.
  if (separate.usesRoot && visit.next.length > reachedBefore) visit.usesRoot = true;
}
