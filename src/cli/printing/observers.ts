// Prints the live events that several workflows share: progress counters and early warnings.

import type { Progress } from "../../workflows/progress.ts";
import type { DepthObserver } from "../../workflows/revisions/depth.ts";
import type { ScanObserver } from "../../workflows/scopes/scan-scopes.ts";
import type { Context } from "../invocation/command.ts";
import { createProgress } from "./progress.ts";
import { warn, warnMany } from "./warnings.ts";

/** The counter appears on stderr, and only if that is a terminal that can redraw a line. */
export function startProgress({ host, err }: Context, describe: (done: number) => string): Progress {
  return createProgress(
    { ...err, isTerminal: () => host.machine.env("TERM") !== "dumb" && err.isTerminal() },
    describe,
  );
}

export function createScanObserver(context: Context): ScanObserver {
  return {
    startSearchProgress: () => startProgress(context, (done) => `Searching: ${done} folders`),
    startScanProgress: (total) => startProgress(context, (done) => `Reading ${done} of ${total}`),
    onFoldersSelected({ unsearched = [], checkedListProblem }) {
      const warnings = unsearched.map(({ folder, cause }) => `${folder} was not searched: ${cause}`);
      warnMany(context, warnings);
      warn(context, checkedListProblem);
    },
  };
}

export function createDepthObserver(context: Context): DepthObserver {
  return {
    onDepthUnknown: (cause) =>
      warn(
        context,
        `cannot tell whether this folder was accepted with --deep, so it is scanned without --deep: ${cause}`,
      ),
  };
}
