// `watch`: when to look. The footprint of each look says what to wait for.
import { checkedPath } from "../baseline/checked.ts";
import { baselinePath } from "../baseline/data-files.ts";
import { type Footprint, type Print, replayOn, SELECTION } from "../footprint/footprint.ts";
import { isAboutPath, partsOf } from "../footprint/questions.ts";
import { Stop } from "../machine/errors.ts";
import { isAbsolute } from "../machine/paths.ts";
import { type Watched, watchersOn } from "../machine/watchers.ts";
import { counted } from "../output/phrases.ts";
import type { Command, Context } from "./command.ts";
import { existingFolder } from "./folders.ts";
import { lookerFor } from "./looking.ts";
import { warn } from "./warnings.ts";

/** A look waits for a pause in the events, so that a file is not read half saved, but not for long. */
const PAUSE_MS = 20;
const LONGEST_WAIT_MS = 200;
const SECONDS = { usual: 30, withoutEvents: 5, least: 0.1, most: 86_400 };
/** The owner of the data directory's files, among the scopes. */
const DATA = "data";

function intervalOf({ args }: Context): number | undefined {
  const written = args.flags.get("--interval");
  if (written === undefined) return undefined;
  if (Number(written) >= SECONDS.least && Number(written) <= SECONDS.most) return Number(written);
  throw new Stop(`--interval takes a number of seconds from ${SECONDS.least} to ${SECONDS.most}, not ${written}`);
}

function* pathsOf(print: Print | undefined): Iterable<Watched> {
  for (const [question] of print?.answers ?? []) {
    const [kind, path] = partsOf(question);
    if (isAboutPath(kind) && isAbsolute(path))
      yield { path, isListed: ["list", "browse", "subfolders"].includes(kind) };
  }
}

function byId({ selection, user, folders }: Footprint): Map<string, Print> {
  return new Map([selection, user, ...folders].map((print) => [print.id, print]));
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

async function run(outer: Context): Promise<0> {
  const { args, out } = outer;
  const interval = intervalOf(outer);
  for (const folder of args.operands) existingFolder(outer.machine, folder);
  const cwd = outer.machine.cwd();
  const data = outer.dataDirectory();
  const sweeps = args.flags.has("--all");
  const ownFiles = [baselinePath(data), ...(sweeps ? [checkedPath(data)] : [])].map((path) => ({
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
  const watchers = watchersOn(outer.machine, stir);
  const machine = { ...outer.machine, cwd: () => cwd, files: { ...outer.machine.files, browse: watchers.browse } };
  const { err, endLook } = warningOnce(outer);
  const context = { ...outer, machine, err, isWatching: true };
  const looker = lookerFor(outer);
  let prints = new Map<string, Print>();

  const watch = (ids: Iterable<string>): Set<string> =>
    watchers.watch(new Map([...ids].map((id) => [id, id === DATA ? ownFiles : pathsOf(prints.get(id))])));

  async function respond(ids: ReadonlySet<string>): Promise<void> {
    watch(ids);
    const replay = replayOn(machine);
    const holds = (print: Print): boolean => !print.isDoubtful && (!ids.has(print.id) || replay(print));
    const hasNews = ids.has(DATA) && looker.reload();
    if (!hasNews && [...prints.values()].every((print) => !ids.has(print.id) || holds(print))) return;
    try {
      const [earlier, next] = [prints, byId(await looker.look(context, holds))];
      prints = next;
      const renewed = [...new Set([...earlier.keys(), ...next.keys()])].filter(
        (id) => earlier.get(id) !== next.get(id),
      );
      for (const id of watch(renewed)) stir(id);
    } catch (error) {
      if (prints.size === 0 || !(error instanceof Stop)) throw error;
      warn(context, `${error.message}. Nothing can be seen while that lasts`);
      for (const id of [SELECTION, ...ids]) {
        const print = prints.get(id);
        if (print) print.isDoubtful = true;
      }
    }
    endLook();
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
      if (!isDue) continue;
      const isFull = performance.now() >= fullAt;
      if (isFull) watchers.closeAll();
      const ids = isFull ? new Set([DATA, ...prints.keys()]) : stirred;
      stirred = new Set();
      await respond(ids);
      if (isFull) lastFull = performance.now();
      const failure = watchers.failure();
      if (hasEvents !== (failure === undefined)) {
        hasEvents = !hasEvents;
        const slow = `no file events for ${failure}. What has none is looked at only every ${counted(seconds(), "second")}`;
        warn(outer, hasEvents ? "file events are back" : slow);
      }
      if (!isAnnounced)
        outer.err.write(`Watching your user settings and ${counted(prints.size - 2, "folder")}. Ctrl-C stops.\n`);
      isAnnounced = true;
    }
  } finally {
    for (const signal of signals) process.off(signal, interrupt);
    watchers.closeAll();
  }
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
