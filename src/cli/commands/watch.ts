// `watch`: when to look. The footprint of each look says what to wait for.

import { isUnchanged } from "../../cache/cache.ts";
import type { Recorded } from "../../cache/recorder.ts";
import { internalCause, UserError } from "../../machine/errors.ts";
import { watchersOn } from "../../machine/watchers.ts";
import { counted } from "../../output/phrases.ts";
import { checkedPath } from "../../store/checked.ts";
import { alarmsPath, baselinePath } from "../../store/data-files.ts";
import { existingFolder } from "../../workflows/user-paths.ts";
import { type Group, groupsOf, pathsOf } from "../../workflows/watch/probe-groups.ts";
import { type Looked, lookerFor, type Stage } from "../../workflows/watch/rescanner.ts";
import type { Command, Context } from "../invocation/command.ts";
import { warn } from "../printing/warnings.ts";

/** A look waits for a pause in the events, so that a file is not read half saved, but not for long. */
const PAUSE_MS = 20;
const LONGEST_WAIT_MS = 200;
/** How many may be under way at once. */
const MOST_LOOKS = 3;
const SECONDS = { usual: 30, withoutEvents: 5, least: 0.1, most: 86_400 };
/** The owner of the data directory's files, among the others. */
const DATA = "data";

function intervalOf({ args }: Context): number | undefined {
  const written = args.flags.get("--interval");
  if (written === undefined) return undefined;
  if (Number(written) >= SECONDS.least && Number(written) <= SECONDS.most) return Number(written);
  throw new UserError(`--interval takes a number of seconds from ${SECONDS.least} to ${SECONDS.most}, not ${written}`);
}

/** Every look would give the same warnings, so each is given only by the first of a run of looks. */
function warningOnce(context: Context): { err: Context["err"]; endLook(): void } {
  let [before, now] = [new Set<string>(), new Set<string>()];
  const write = (text: string): void => {
    if (!before.has(text)) context.err.write(text);
    now.add(text);
  };
  return {
    err: { write, isTerminal: () => false },
    endLook() {
      [before, now] = [now, new Set()];
    },
  };
}

async function run(given: Context): Promise<0> {
  // A write that blocks would keep the signals' handlers from running.
  const outer = { ...given, out: given.out.queued?.() ?? given.out, err: given.err.queued?.() ?? given.err };
  const { args, out } = outer;
  const interval = intervalOf(outer);
  for (const folder of args.operands) existingFolder(outer.machine, folder);
  const cwd = outer.machine.cwd();
  const data = outer.dataDirectory();
  const sweeps = args.flags.has("--all");
  const ownFiles = [baselinePath(data), ...(sweeps ? [checkedPath(data), alarmsPath(data)] : [])].map((path) => ({
    path,
    isListed: false,
  }));

  let stirred = new Set([DATA]);
  let [firstEvent, lastEvent, isInterrupted] = [0, 0, false];
  let wake = (): void => {};
  const stir = (owner: string): void => {
    lastEvent = performance.now();
    if (stirred.size === 0) {
      firstEvent = lastEvent;
      wake();
    }
    stirred.add(owner);
  };
  const takeStirred = (): Set<string> => {
    const ids = stirred;
    stirred = new Set();
    return ids;
  };
  const watchers = watchersOn(outer.machine, stir);
  const machine = { ...outer.machine, cwd: () => cwd, files: { ...outer.machine.files, browse: watchers.browse } };
  const { err, endLook } = warningOnce(outer);
  const context = { ...outer, machine, err, isWatching: true };
  const looker = lookerFor(outer);
  const groups = new Map<string, Group>();
  let looked: Looked | undefined;
  const stale = { plan: true, scan: true };
  const watch = (ids: Iterable<string>): Set<string> =>
    watchers.watch(new Map([...ids].map((id) => [id, id === DATA ? ownFiles : pathsOf(groups.get(id))])));

  /** Waits for the paths of a stage that has been done again. What was not watched until now is asked once more. */
  function follow(stage: Stage, recorded: Recorded): void {
    const next = groupsOf(stage, recorded);
    const asked = (group: Group | undefined) => group?.answers.map(([question]) => question).join();
    const renewed = [...next.keys()].filter((id) => asked(next.get(id)) !== asked(groups.get(id)));
    for (const [id, group] of groups) if (group.stage === stage && !next.has(id) && groups.delete(id)) renewed.push(id);
    for (const [id, group] of next) groups.set(id, group);
    for (const id of watch(renewed)) stir(id);
  }

  const looks = new Set<Promise<void>>();
  // During a look, events are checked against the previous footprint, so they are checked again afterwards.
  let askedMeanwhile = new Set<string>();

  async function look(): Promise<void> {
    const looking = looker.look(context, stale);
    Object.assign(stale, { plan: false, scan: false });
    try {
      const next = await looking;
      const earlier = looked;
      looked = next;
      for (const stage of ["plan", "scan"] as const) {
        stale[stage] ||= next[stage].isUnreliable;
        if (next[stage] !== earlier?.[stage]) follow(stage, next[stage]);
      }
    } catch (error) {
      if (!looked) throw error;
      warn(
        context,
        `${error instanceof UserError ? error.message : internalCause(error)}. Changes are not detected until this is fixed`,
      );
      Object.assign(stale, { plan: true, scan: true });
    }
    endLook();
    if (looks.size > 1) return;
    for (const id of askedMeanwhile) stir(id);
    askedMeanwhile = new Set();
  }

  async function respond(ids: ReadonlySet<string>): Promise<void> {
    if (looks.size >= MOST_LOOKS) await Promise.race(looks);
    for (const id of looks.size > 0 ? ids : []) askedMeanwhile.add(id);
    if (watchers.isOutdated()) watch(ids);
    const hasNews = ids.has(DATA) && looker.reload();
    for (const group of [...ids].flatMap((id) => groups.get(id) ?? []))
      stale[group.stage] ||= !isUnchanged(machine, group);
    if (!hasNews && !stale.plan && !stale.scan) return;
    const started = look().finally(() => {
      looks.delete(started);
      wake();
    });
    looks.add(started);
    if (!looked) await started;
  }

  const interrupt = (): void => {
    isInterrupted = true;
    wake();
  };
  const signals = ["SIGINT", "SIGTERM"] as const;
  for (const signal of signals) process.once(signal, interrupt);
  try {
    let [lastFull, isAnnounced, hasEvents] = [performance.now(), false, true];
    while (!isInterrupted && !out.isClosed) {
      const seconds = (): number => interval ?? (hasEvents ? SECONDS.usual : SECONDS.withoutEvents);
      const fullAt = lastFull + 1000 * seconds();
      const eventsAt = stirred.size > 0 ? Math.min(lastEvent + PAUSE_MS, firstEvent + LONGEST_WAIT_MS) : fullAt;
      const isDue = performance.now() >= Math.min(fullAt, eventsAt);
      // Even a look that is due lets the events and signals in first.
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.max(0, Math.min(fullAt, eventsAt) - performance.now()));
        wake = () => resolve(clearTimeout(timer));
      });
      if (!isDue || isInterrupted) continue;
      const isFull = performance.now() >= fullAt;
      if (isFull) watchers.closeAll();
      const own = takeStirred();
      const ids = isFull ? new Set([DATA, ...groups.keys()]) : own;
      await respond(ids);
      // What was read before it was watched is asked about once more.
      if (!isAnnounced) await respond(takeStirred());
      if (isFull) lastFull = performance.now();
      const failure = watchers.failure();
      if (hasEvents !== (failure === undefined)) {
        hasEvents = !hasEvents;
        const slow = `no file events for ${failure}. What has none is looked at only every ${counted(seconds(), "second")}`;
        warn(outer, hasEvents ? "file events are back" : slow);
      }
      if (!isAnnounced)
        outer.err.write(`Watching your user settings and ${counted(looked?.folders ?? 0, "folder")}. Ctrl-C stops.\n`);
      isAnnounced = true;
    }
    // What has been read is still told, and goes into the journal.
    await Promise.all(looks);
  } finally {
    for (const signal of signals) process.off(signal, interrupt);
    watchers.closeAll();
  }
  // Node would wait for a reader that may never read.
  if (out.waiting?.() || outer.err.waiting?.()) process.exit(0);
  return 0;
}

export const command: Command = {
  name: "watch",
  operands: "[folder…]",
  summary: "Tell of each change as it comes and goes, until interrupted",
  details:
    "Watches what check would read, in the foreground. It installs and accepts nothing.\n" +
    "What it sees goes into the journal, which report --journal prints.",
  flags: ["--recursive", "--deep", "--no-deep", "--all", "--patch", "--verbose", "--interval", "--json"],
  flagHelp: { "--json": "Print one JSON object a line", "--verbose": "Show ids and line numbers" },
  run,
};
