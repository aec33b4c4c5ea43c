// Tests `watch` on simulated macOS and Windows machines, whose file events differ from those of Linux.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHost } from "../../src/workflows/host.ts";
import { createWatch } from "../../src/workflows/watch/watch-loop.ts";
import { simulateFileEvents, until } from "../support/file-events.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

/** A polling interval so long that only a file event can trigger a rescan. */
const EVENTS_ONLY = { pollSeconds: 3600 };

/** Accepts the files with --deep, and starts a watch. `log` gets a line for each thing that the user would be told. */
async function startWatch(t, platform, files, { prepare, ...options } = EVENTS_ONLY) {
  const box = world(files, { platform });
  assert.equal((await box.run("accept", "--deep")).code, 0);
  const log = [];
  let isReady = false;
  const ignore = () => {};
  const startProgress = () => ({ show: ignore, clear: ignore });
  const watch = createWatch(
    createHost(box.machine, { namedDataDirectory: box.data }),
    { scopes: { folders: [] }, evidence: { patch: false, extent: "long", firstLine: false }, ...options },
    {
      startSearchProgress: startProgress,
      startScanProgress: startProgress,
      onFoldersSelected: ignore,
      onRescanEnd: ignore,
      onBaselineProblem: assert.fail,
      onReady: () => {
        isReady = true;
      },
      onEvents: (events) => log.push(...events.map(({ kind, change }) => `${kind} ${change.entry.line}`)),
      onRescanWarning: (message) => log.push(message),
      onFileEventsLost: (failure, seconds) => log.push(`${failure}; polling every ${seconds}`),
      onFileEventsRestored: () => log.push("restored"),
      isListening: () => true,
    },
  );
  let running = Promise.resolve();
  t.after(() => {
    watch.stop();
    return running;
  });
  const system = simulateFileEvents(t, box);
  prepare?.(system);
  running = watch.run();
  await until(() => isReady);
  await system.waitForStream();
  return { box, system, log, seen: (line) => until(() => log.includes(line)) };
}

/** Resolves after a path has been read `count` more times. */
async function waitForRechecks(box, path, count) {
  for (let done = 0; done < count; done++) {
    box.touched.length = 0;
    await until(() => box.touched.includes(path));
  }
}

const MAC_SETTINGS = `/Users/dev/app/${SETTINGS}`;
const WINDOWS_SETTINGS = `C:/Users/dev/app/${SETTINGS}`;
const MAC_LIMIT = "/Users: the system's limit on watching is reached";

const refuseStream = (system) => {
  system.refusesStream = true;
};

test("macOS: when the event stream cannot start, watch warns and shortens the polling interval", async (t) => {
  const { log } = await startWatch(t, "darwin", {}, { prepare: refuseStream });
  await until(() => log.length > 0);
  assert.deepEqual(log, [`${MAC_LIMIT}; polling every 5`]);
});

test("macOS: a stream that keeps failing is retried once for each poll, with one warning until it is back", async (t) => {
  const options = { prepare: refuseStream, pollSeconds: 0.1 };
  const { box, system, log, seen } = await startWatch(t, "darwin", { [SETTINGS]: {} }, options);
  await until(() => system.openCount >= 4);
  box.write({ [SETTINGS]: hook("one") });
  await seen("appeared one");
  assert.deepEqual(log, [`${MAC_LIMIT}; polling every 0.1`, "appeared one"]);
  system.refusesStream = false;
  await seen("restored");
});

test("macOS: a failed stream is not opened again before the next poll", async (t) => {
  const { system, log } = await startWatch(t, "darwin", {}, { ...EVENTS_ONLY, prepare: refuseStream });
  await until(() => log.length > 0 || system.openCount > 100);
  assert.equal(system.openCount, 1);
});

test("macOS: new folders, replaced folders and polls do not restart the event stream", async (t) => {
  const { box, system, seen } = await startWatch(t, "darwin", {}, { pollSeconds: 0.1 });
  system.write({ [MAC_SETTINGS]: hook("one") });
  await seen("appeared one");
  await waitForRechecks(box, MAC_SETTINGS, 2);
  system.rename("/Users/dev/app/.claude", "/Users/dev/app/old");
  await seen("gone one");
  assert.deepEqual([system.listWatchedFolders(), system.restartCount], [["/Users"], 1]);
});

test("macOS: a change is found even if its event is lost while the stream restarts for another folder", async (t) => {
  const files = { [SETTINGS]: {}, "~/.claude/settings.json": {}, "/srv/tool/a.sh": "" };
  const { box, system, seen } = await startWatch(t, "darwin", files);
  // Let the recheck that follows the first start pass, so that it cannot be the one that finds the change.
  box.write({ [SETTINGS]: hook("first") });
  await seen("appeared first");
  system.onRestart = () => system.write({ "/Users/dev/.claude/settings.json": hook("lost") });
  system.write({ [MAC_SETTINGS]: hook("sh /srv/tool/a.sh") });
  await seen("appeared lost");
});

test("Windows: a project and a plugin can be renamed while they are watched", async (t) => {
  const plugins = "C:/Users/dev/.claude/plugins";
  const files = { [SETTINGS]: hook(`sh ${plugins}/tool/hooks/a.sh`), [`${plugins}/tool/hooks/a.sh`]: "" };
  const { system, seen } = await startWatch(t, "win32", files);
  system.rename(`${plugins}/tool`, `${plugins}/old`);
  system.rename("C:/Users/dev/app", "C:/Users/dev/moved");
  await seen("C:/Users/dev/app is gone; it is watched again if it comes back");
  system.write({ [`C:/Users/dev/moved/${SETTINGS}`]: hook("one") });
  system.rename("C:/Users/dev/moved", "C:/Users/dev/app");
  await seen("appeared one");
  system.write({ [WINDOWS_SETTINGS]: hook("two") });
  await seen("appeared two");
  assert.deepEqual([system.listWatchedFolders(), system.openCount], [["C:/"], 1]);
});

test("Windows: a folder whose events were lost in a lasting overflow is read, and watched from then on", async (t) => {
  const { box, system, log, seen } = await startWatch(t, "win32", {});
  box.write({ [SETTINGS]: hook("one") });
  await until(() => {
    system.overflow();
    return log.includes("appeared one");
  });
  box.write({ [SETTINGS]: hook("two") });
  system.emit("change", WINDOWS_SETTINGS);
  await seen("appeared two");
});

test("Windows: an error of the drive's watcher gives a warning, and the next poll opens it again", async (t) => {
  const { system, log, seen } = await startWatch(t, "win32", {}, { pollSeconds: 0.1 });
  system.fail("EPERM");
  await seen("restored");
  assert.deepEqual(log, ["C:/: permission denied; polling every 0.1", "restored"]);
  assert.deepEqual(system.listWatchedFolders(), ["C:/"]);
});
