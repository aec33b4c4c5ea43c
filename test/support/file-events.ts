// Replaces `fs.watch` for a `world()` with one that behaves as Node's does on that world's platform. The behaviour
// follows libuv's src/unix/fsevents.c and src/win/fs-event.c. Events are delivered synchronously.
import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname as nativeDirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ancestors, dirname, relativeIfInside } from "../../src/machine/paths.ts";

const TIMEOUT_MS = 30_000;

/** Resolves once a condition is true. */
export async function until(condition) {
  for (const deadline = Date.now() + TIMEOUT_MS; !condition(); await sleep(5))
    assert.ok(Date.now() < deadline, `Timed out waiting for ${condition}`);
}

const systemError = (code) => Object.assign(new Error(code), { code });

/** Everything is restored when the test `t` ends. All paths are absolute paths of the simulated machine. */
export function simulateFileEvents(t, box) {
  const { platform } = box.machine;
  const watchers = new Set();
  const exists = (path) => fs.existsSync(box.place(path));
  let currentFolder = box.machine.cwd();
  let isStreamRunning = true;

  /** On macOS, opening or closing any watcher stops the shared stream, and another thread starts it again. */
  function restartStream() {
    if (platform !== "darwin") return;
    isStreamRunning = false;
    system.restartCount++;
    system.onRestart();
    setImmediate(() => {
      if (system.refusesStream) system.fail("EMFILE");
      else isStreamRunning = true;
    });
  }

  function watch(path, ...rest) {
    if (!exists(path)) throw systemError("ENOENT");
    const watcher = Object.assign(new EventEmitter(), {
      path,
      isRecursive: rest[0].recursive === true,
      close: () => watchers.delete(watcher) && restartStream(),
    });
    watchers.add(watcher.on("change", rest.at(-1)));
    system.openCount++;
    restartStream();
    return watcher;
  }

  const system = {
    openCount: 0,
    /** How often the macOS stream has been restarted. */
    restartCount: 0,
    /** Called when the macOS stream has just stopped, so that a test can make a change whose event is lost. */
    onRestart() {},
    /** Set this to make the macOS stream fail to start, as it does when it has too many paths. */
    refusesStream: false,
    listWatchedFolders: () => [...watchers].map(({ path }) => path).sort(),
    /** Resolves once the macOS stream has had its turn to start. */
    waitForStream: () => new Promise(setImmediate),
    /** Reports an event for a path, without changing any file. */
    emit(type, path) {
      for (const watcher of isStreamRunning ? [...watchers] : []) {
        const name = relativeIfInside(watcher.path, path);
        if (!name || (!watcher.isRecursive && name.includes("/"))) continue;
        // libuv joins the name of an existing file to `C:\` with a second backslash, which then stays in the name.
        const prefix = watcher.path === "C:/" && exists(path) ? "/" : "";
        watcher.emit("change", type, platform === "win32" ? (prefix + name).replaceAll("/", "\\") : name);
      }
    },
    /** Reports that a name was added or removed. Windows also reports a change to the folder that holds it. */
    emitRename(path) {
      system.emit("rename", path);
      if (platform === "win32") system.emit("change", dirname(path));
    },
    /** Reports that the Windows buffer has overflowed, and its events are lost. */
    overflow() {
      for (const watcher of [...watchers]) watcher.emit("change", "change", null);
    },
    /** Closes every watcher and gives it an `error` event, as Node does. */
    fail(code) {
      for (const watcher of [...watchers]) if (watchers.delete(watcher)) watcher.emit("error", systemError(code));
    },
    /** Writes or deletes files as `box.write` does, with their events. */
    write(files) {
      for (const [path, content] of Object.entries(files)) {
        const newFolders = ancestors(dirname(path)).filter((folder) => !exists(folder));
        box.write({ [path]: content });
        for (const changed of [...newFolders.reverse(), path]) system.emitRename(changed);
      }
    },
    /** Windows refuses to rename a folder that has an open folder below it, or that holds the current folder. */
    rename(from, to) {
      const isHeld =
        [...watchers].some(({ path }) => relativeIfInside(from, path)) ||
        relativeIfInside(from, currentFolder) !== undefined;
      if (platform === "win32" && isHeld) throw systemError("EPERM");
      fs.renameSync(box.place(from), box.place(to));
      for (const path of [from, to]) system.emitRename(path);
    },
  };

  t.mock.method(fs, "watch", watch);
  t.mock.method(process, "chdir", (folder) => {
    currentFolder = folder;
    box.machine.cwd = () => folder;
  });
  // The watchers read links from the disk and not through the `Machine`, so these calls get simulated paths too.
  const realFolder = nativeDirname(box.data).replace(/^\/+/, "/");
  for (const name of ["lstatSync", "readlinkSync"]) {
    const original = fs[name];
    t.mock.method(fs, name, (path, ...rest) =>
      original(String(path).includes(realFolder) ? path : box.place(path), ...rest),
    );
  }
  syncBuiltinESMExports();
  t.after(() => {
    t.mock.restoreAll();
    syncBuiltinESMExports();
  });
  return system;
}
