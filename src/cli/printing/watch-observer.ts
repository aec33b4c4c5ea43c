// Prints the events and warnings of `watch`.

import type { Stream } from "../../machine/terminal.ts";
import { formatWatchEventJson } from "../../output/json.ts";
import { formatCount } from "../../output/phrases.ts";
import { formatWatchEvents } from "../../output/text.ts";
import type { WatchObserver } from "../../workflows/watch/watch-loop.ts";
import type { Context } from "../invocation/command.ts";
import { createScanObserver } from "./observers.ts";
import { getTextStyle } from "./reports.ts";
import { warn } from "./warnings.ts";

/** Wraps stderr to drop a warning that the previous rescan also gave. The wrapper shows no progress counter. */
function suppressRepeats(err: Stream): { stream: Stream; endRescan(): void } {
  let previous = new Set<string>();
  let current = new Set<string>();
  const write = (text: string): void => {
    if (!previous.has(text)) err.write(text);
    current.add(text);
  };
  return {
    stream: { write, isTerminal: () => false },
    endRescan() {
      [previous, current] = [current, new Set()];
    },
  };
}

export function createWatchObserver(context: Context): WatchObserver {
  const { args, out, err } = context;
  const { stream, endRescan } = suppressRepeats(err);
  const rescanContext = { ...context, err: stream };
  return {
    ...createScanObserver(rescanContext),
    onRescanWarning: (message) => warn(rescanContext, message),
    onRescanEnd: endRescan,
    onEvents(events) {
      if (args.flags.has("--json")) out.write(events.map((event) => formatWatchEventJson(event)).join(""));
      else out.write(formatWatchEvents(events, getTextStyle(context)));
    },
    onReady: (folderCount) =>
      err.write(`Watching your user settings and ${formatCount(folderCount, "folder")}. Ctrl-C stops.\n`),
    onBaselineProblem: (problem) => warn(context, `${problem}. Still watching with the previous baseline`),
    onFileEventsLost: (failure, seconds) =>
      warn(
        context,
        `no file events for ${failure}. Changes there are polled only every ${formatCount(seconds, "second")}`,
      ),
    onFileEventsRestored: () => warn(context, "file events are back"),
    isListening: () => !out.isClosed,
  };
}
