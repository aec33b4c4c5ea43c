// Records single calls in a user's script, so that replay-in-project.ts can repeat them without the rest of the script.

import { isPlaceholder } from "./empty-project.ts";
import type { ReplayableCall } from "./project-lookups.ts";
import type { CommandCall } from "./shell-state.ts";

/**
 * Follows one call of a script and, if possible, attributes its lookups to the call instead of the whole script.
 * `follow` may be run again for a real project, so it must get all project data from its parameter, not from a closure.
 */
export function followReplayableCall(call: CommandCall, follow: (call: CommandCall) => void): void {
  const { context, node, record } = call.shell;
  const { frame } = context.budget;
  // A call cannot be repeated alone if it may use a variable, a file or a search path that earlier code set up.
  const dependsOnEarlierCode =
    !record.isIsolated || context.writtenFiles.size > 0 || isPlaceholder(context.environment.key);
  if (!context.scope.lookups || !node.script || frame.replayableCall || dependsOnEarlierCode) {
    follow(call);
    return;
  }
  const replayableCall: ReplayableCall = { node, call, follow };
  const reachedBefore = node.next.length;
  frame.replayableCall = replayableCall;
  follow(call);
  frame.replayableCall = undefined;
  // A replay would give the scripts that this call reaches the wrong working folder, so rule it out.
  if (replayableCall.usesRoot && node.next.length > reachedBefore) node.usesRoot = true;
}
