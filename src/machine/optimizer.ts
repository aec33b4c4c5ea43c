// Tunes V8 for a deep scan, which runs many functions a moderate number of times and then ends.
import { setFlagsFromString } from "node:v8";

/**
 * Makes V8 wait about ten times as long before it optimises a function. By default its optimising compiler takes a third
 * of a deep scan's processor time, mostly for code that is never run again. V8 complains of a flag that it does not
 * know, so only the versions in Node 20 and 22 are tuned. Node 24 has a cheaper compiler, and gains little.
 */
export function delayOptimization(): void {
  const version = Number.parseInt(process.versions.v8, 10);
  if (version === 11) setFlagsFromString("--interrupt-budget=700000");
  else if (version === 12) setFlagsFromString("--invocation-count-for-turbofan=30000");
}
