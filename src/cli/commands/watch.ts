// The `watch` command.

import { UserError } from "../../machine/errors.ts";
import { createWatch, type WatchOptions } from "../../workflows/watch/watch-loop.ts";
import type { Arguments } from "../invocation/arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import { toEvidenceOptions, toScopeOptions } from "../invocation/options.ts";
import { warn } from "../printing/warnings.ts";
import { createWatchObserver } from "../printing/watch-observer.ts";

const MIN_INTERVAL_SECONDS = 0.1;
const MAX_INTERVAL_SECONDS = 86_400;
const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

function parseInterval({ flags }: Arguments): number | undefined {
  const text = flags.get("--interval");
  if (text === undefined) return undefined;
  const seconds = Number(text);
  if (seconds >= MIN_INTERVAL_SECONDS && seconds <= MAX_INTERVAL_SECONDS) return seconds;
  throw new UserError(
    `--interval takes a number of seconds from ${MIN_INTERVAL_SECONDS} to ${MAX_INTERVAL_SECONDS}, not ${text}`,
  );
}

async function run(blockingContext: Context): Promise<0> {
  // Queue the output, because a write that blocks on a full pipe would keep the signal handlers from running.
  const out = blockingContext.out.queued?.() ?? blockingContext.out;
  const err = blockingContext.err.queued?.() ?? blockingContext.err;
  const context = { ...blockingContext, out, err };
  const { host, args } = context;
  const options: WatchOptions = {
    scopes: toScopeOptions(args),
    evidence: toEvidenceOptions(args),
    pollSeconds: parseInterval(args),
  };
  const watch = createWatch(host, options, createWatchObserver(context));
  if (!watch.hasBaseline)
    warn(context, "there is no baseline yet, so every entry is reported as new; run accept to create one");

  for (const signal of STOP_SIGNALS) process.once(signal, watch.stop);
  try {
    await watch.run();
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, watch.stop);
  }
  // Node does not exit while output is queued, and the reader may never read it.
  if (out.waiting?.() || err.waiting?.()) process.exit(0);
  return 0;
}

export const command: Command = {
  name: "watch",
  operands: "[folder…]",
  summary: "Report each change as it happens, until interrupted",
  details:
    "Watches the files that check would read, in the foreground. It installs and accepts nothing. It records each " +
    "change in a journal, which report --journal prints.",
  examples: [["gledach-snare watch", "Watch your user settings and the current project"]],
  flags: ["--recursive", "--deep", "--no-deep", "--all", "--patch", "--verbose", "--interval", "--json"],
  flagHelp: { "--json": "Print one JSON object per line", "--verbose": "Show ids and line numbers" },
  run,
};
