// Records single calls in a user's script, so that replay-in-project.ts can repeat them without the rest of the script.

import { isPlaceholder } from "./empty-project.ts";
import type { ReplayableCall } from "./probes.ts";
import type { CommandCall } from "./shell-state.ts";

/** Follows one call of a script. `follow` must take everything about the project from the call that it is given. */
export function followReplayableCall(call: CommandCall, follow: (call: CommandCall) => void): void {
  const { context, node, record } = call.shell;
  const { frame } = context.budget;
  // It may run a file that an earlier call wrote, or search a path that an earlier script set.
  const dependsOnOthers = !record.isIsolated || context.written.size > 0 || isPlaceholder(context.environment.key);
  if (!context.scope.probes || !node.script || frame.replayableCall || dependsOnOthers) {
    follow(call);
    return;
  }
  const separate: ReplayableCall = { node, call, follow };
  const reachedBefore = node.next.length;
  frame.replayableCall = separate;
  follow(call);
  frame.replayableCall = undefined;
  // The scripts that it leads to would be copied with the wrong working folder.
  if (separate.usesRoot && node.next.length > reachedBefore) node.usesRoot = true;
}
