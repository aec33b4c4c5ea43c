// The `watch` workflow, which decides when to rescan. It watches the paths that the last rescan probed. After a file
// event, and at a fixed interval, it repeats those probes, and rescans if a result has changed.

import { areProbesUnchanged } from "../../cache/cache.ts";
import type { RecordedProbes } from "../../cache/recorder.ts";
import { describeInternalError, UserError } from "../../machine/errors.ts";
import { createWatchers, releaseCurrentFolder } from "../../machine/watchers.ts";
import { checkedFoldersPath } from "../../store/checked-folders.ts";
import { alarmsPath, baselinePath } from "../../store/data-files.ts";
import type { Host } from "../host.ts";
import type { ScopeOptions } from "../scopes/options.ts";
import { resolveExistingFolder } from "../user-paths.ts";
import { groupProbesByFolder, haveSameProbes, listWatchedPaths, type ProbeGroup } from "./probe-groups.ts";
import {
  createRescanner,
  type RescanObserver,
  type RescanOptions,
  type RescanResult,
  type Stage,
} from "./rescanner.ts";

/** A rescan waits for a pause this long in the file events, so that it does not read a half-saved file. */
const DEBOUNCE_MS = 20;
const MAX_DEBOUNCE_MS = 200;
const MAX_CONCURRENT_RESCANS = 3;
const POLL_SECONDS = { withEvents: 30, withoutEvents: 5 };
/** The group id for the files of the data directory. The ids of probe groups cannot collide with it. */
const DATA_GROUP = "data";

export interface WatchOptions extends RescanOptions {
  /** How often all the probes are repeated, whether or not there has been a file event. */
  pollSeconds?: number;
}

export interface WatchObserver extends RescanObserver {
  /** Called once, when the first scan is done and its paths are being watched. */
  onReady(folderCount: number): void;
  onRescanEnd(): void;
  /** The baseline has become unusable. The watch continues with the last good one. */
  onBaselineProblem(problem: string): void;
  /** File events are not available for some paths, which `failure` describes, so those are only polled. */
  onFileEventsLost(failure: string, pollSeconds: number): void;
  onFileEventsRestored(): void;
  /** The watch ends once this returns false. */
  isListening(): boolean;
}

export interface Watch {
  hasBaseline: boolean;
  /** Resolves after the watch has been stopped, and the rescans in progress have been reported. */
  run(): Promise<void>;
  stop(): void;
}

/** Throws if a named folder does not exist at the start. Once the watch runs, a deleted folder is waited for. */
export function createWatch(initialHost: Host, options: WatchOptions, observer: WatchObserver): Watch {
  for (const folder of options.scopes.folders) resolveExistingFolder(initialHost.machine, folder);
  const cwd = initialHost.machine.cwd();
  const directory = initialHost.dataDirectory();
  const dataPaths = [
    baselinePath(directory),
    ...(options.scopes.all ? [checkedFoldersPath(directory), alarmsPath(directory)] : []),
  ].map((path) => ({ path, isListed: false }));

  // A group is dirty if it has had a file event since its probes were last repeated.
  let dirty = new Set([DATA_GROUP]);
  let [firstEventTime, lastEventTime] = [0, 0];
  let isStopped = false;
  let wake = (): void => {};

  function markDirty(id: string): void {
    lastEventTime = performance.now();
    if (dirty.size === 0) {
      firstEventTime = lastEventTime;
      wake();
    }
    dirty.add(id);
  }

  function takeDirty(): Set<string> {
    const ids = dirty;
    dirty = new Set();
    return ids;
  }

  const watchers = createWatchers(initialHost.machine, markDirty);
  const files = { ...initialHost.machine.files, browse: watchers.browse };
  // The process may leave its current folder, so relative paths are resolved against the one in which it started.
  const machine = { ...initialHost.machine, cwd: () => cwd };
  const dataHost = { ...initialHost, machine, dataDirectory: () => directory };
  const host = { ...dataHost, machine: { ...machine, files } };
  const scopes: ScopeOptions = { ...options.scopes, allowsMissingFolders: true };
  const rescanner = createRescanner(dataHost, { ...options, scopes }, observer);
  const groups = new Map<string, ProbeGroup>();
  const stale = { plan: true, scan: true };
  const runningRescans = new Set<Promise<void>>();
  let lastResult: RescanResult | undefined;
  // An event during a rescan is tested against the previous probes, so its group is tested again afterwards.
  let dirtyDuringRescan = new Set<string>();

  /** Returns the ids of the groups that have a path which was not watched before. */
  function watchGroups(ids: Iterable<string>): Set<string> {
    return watchers.watch(
      new Map([...ids].map((id) => [id, id === DATA_GROUP ? dataPaths : listWatchedPaths(groups.get(id))])),
    );
  }

  /** Replaces a stage's probes. A newly watched path may have changed since it was read, so its group becomes dirty. */
  function replaceProbes(stage: Stage, probes: RecordedProbes): void {
    const next = groupProbesByFolder(stage, probes);
    const changed = [...next.keys()].filter((id) => !haveSameProbes(next.get(id), groups.get(id)));
    for (const [id, group] of groups) if (group.stage === stage && !next.has(id) && groups.delete(id)) changed.push(id);
    for (const [id, group] of next) groups.set(id, group);
    for (const id of watchGroups(changed)) markDirty(id);
  }

  async function rescan(): Promise<void> {
    const running = rescanner.rescan(host, stale);
    Object.assign(stale, { plan: false, scan: false });
    try {
      const result = await running;
      const previous = lastResult;
      lastResult = result;
      for (const stage of ["plan", "scan"] as const) {
        stale[stage] ||= result[stage].isUnreliable;
        if (result[stage] !== previous?.[stage]) replaceProbes(stage, result[stage]);
      }
    } catch (error) {
      if (!lastResult) throw error;
      const cause = error instanceof UserError ? error.message : describeInternalError(error);
      observer.onRescanWarning(`${cause}. Changes are not detected until this is fixed`);
      Object.assign(stale, { plan: true, scan: true });
    }
    observer.onRescanEnd();
    if (runningRescans.size > 1) return;
    for (const id of dirtyDuringRescan) markDirty(id);
    dirtyDuringRescan = new Set();
  }

  /** Repeats the probes of these groups, and starts a rescan if needed. Only the very first rescan is awaited. */
  async function rescanIfChanged(ids: ReadonlySet<string>): Promise<void> {
    if (runningRescans.size >= MAX_CONCURRENT_RESCANS) await Promise.race(runningRescans);
    if (runningRescans.size > 0) for (const id of ids) dirtyDuringRescan.add(id);
    if (watchers.isOutdated()) watchGroups(ids);
    const data = ids.has(DATA_GROUP) ? rescanner.reloadData() : undefined;
    if (data?.newProblem) observer.onBaselineProblem(data.newProblem);
    for (const group of [...ids].flatMap((id) => groups.get(id) ?? []))
      stale[group.stage] ||= !areProbesUnchanged(host.machine, group);
    if (!data?.needsRescan && !stale.plan && !stale.scan) return;
    const started = rescan().finally(() => {
      runningRescans.delete(started);
      wake();
    });
    runningRescans.add(started);
    if (!lastResult) await started;
  }

  function sleepUntilWokenOr(time: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.max(0, time - performance.now()));
      wake = () => resolve(clearTimeout(timer));
    });
  }

  async function loop(): Promise<void> {
    let lastPollTime = performance.now();
    let isReady = false;
    let hasFileEvents = true;
    const getPollSeconds = (): number =>
      options.pollSeconds ?? (hasFileEvents ? POLL_SECONDS.withEvents : POLL_SECONDS.withoutEvents);
    while (!isStopped && observer.isListening()) {
      const pollTime = lastPollTime + 1000 * getPollSeconds();
      const debouncedTime = Math.min(lastEventTime + DEBOUNCE_MS, firstEventTime + MAX_DEBOUNCE_MS);
      const dueTime = dirty.size > 0 ? Math.min(pollTime, debouncedTime) : pollTime;
      const isDue = performance.now() >= dueTime;
      // Sleep even when the work is due, so that pending file events and signals are handled first.
      await sleepUntilWokenOr(dueTime);
      if (!isDue || isStopped) continue;

      const isPoll = performance.now() >= pollTime;
      if (isPoll) watchers.reset();
      const dirtyIds = takeDirty();
      await rescanIfChanged(isPoll ? new Set([DATA_GROUP, ...groups.keys()]) : dirtyIds);
      // The first scan read its files before they were watched, so probe them once more before reporting readiness.
      if (!isReady) await rescanIfChanged(takeDirty());
      if (isPoll) lastPollTime = performance.now();

      const failure = watchers.failure();
      if (hasFileEvents !== (failure === undefined)) {
        hasFileEvents = !hasFileEvents;
        if (failure === undefined) observer.onFileEventsRestored();
        else observer.onFileEventsLost(failure, getPollSeconds());
      }
      if (!isReady) observer.onReady(lastResult?.folderCount ?? 0);
      isReady = true;
    }
    // A rescan in progress may have seen a change, which must still be reported and written to the journal.
    await Promise.all(runningRescans);
  }

  return {
    hasBaseline: rescanner.hasBaseline(),
    run() {
      releaseCurrentFolder(initialHost.machine);
      watchGroups([DATA_GROUP]);
      return loop().finally(() => watchers.close());
    },
    stop() {
      isStopped = true;
      wake();
    },
  };
}
