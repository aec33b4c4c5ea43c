// Supplies file events on macOS and Windows from a few recursive watchers, one for each root. An event is passed to the
// listeners of the folder in which it happened, so an unrelated event costs a look-up and no system call.
//
// A watcher for each folder does not work on these platforms. Windows cannot rename a folder while anything below it is
// open. On macOS all the watchers of a process share one FSEvents stream, which fails at about 4,096 paths. Opening or
// closing any watcher restarts that stream on another thread, and the events of all watchers are lost until it runs.

import { type FSWatcher, watch } from "node:fs";
import { memo } from "../memo.ts";
import { readLink } from "./disk.ts";
import { describeWatchError, type FolderEvents, type FolderListener } from "./folder-events.ts";
import type { LocalMachine } from "./local-machine.ts";
import type { Platform } from "./machine.ts";
import { ancestors, basename, dirname, foldCase, join, normalize, splitRoot } from "./paths.ts";

interface Root {
  path: string;
  watcher?: FSWatcher;
  /** A failure lasts until a new watcher has run for `RECHECK_DELAY_MS`, because macOS reports errors only later. */
  failure?: string;
  /** The listeners of each folder, by its case-folded real path. */
  listeners: Map<string, Set<FolderListener>>;
  recheckTimer?: NodeJS.Timeout;
}

/**
 * How long after events may have been lost every listener is told. The delay lets the macOS stream start, and makes
 * the many buffer overflows of a busy Windows drive cost one recheck a second.
 */
const RECHECK_DELAY_MS = 1000;

/**
 * On macOS the roots are the folders directly in these, which are themselves left to polling. Watching `/` would
 * deliver every event on the machine, and `/private` those of the system's caches and logs. Each volume in `/Volumes`
 * has its own event log. Only an administrator or a mount can add a name to one of the three.
 */
const MACOS_PARENTS_OF_ROOTS = ["/", "/private", "/volumes"];

/** On Windows the root is the drive or the share, because a user may want to rename any folder below it. */
function findRoot(platform: Platform, folder: string): string | undefined {
  if (platform === "win32") return splitRoot(folder)[0];
  return ancestors(folder).findLast((ancestor) => !MACOS_PARENTS_OF_ROOTS.includes(foldCase(ancestor)));
}

function notifyAll(root: Root): void {
  for (const listeners of root.listeners.values()) for (const listener of listeners) listener("rename", null);
}

function scheduleRecheck(root: Root): void {
  clearTimeout(root.recheckTimer);
  root.recheckTimer = setTimeout(() => {
    root.recheckTimer = undefined;
    if (!root.watcher) return;
    root.failure = undefined;
    notifyAll(root);
  }, RECHECK_DELAY_MS).unref();
}

export function createRecursiveEvents({ files, platform }: LocalMachine): FolderEvents {
  const roots = new Map<string, Root>();

  function recheckIfStreamRestarts(): void {
    if (platform === "darwin") for (const root of roots.values()) scheduleRecheck(root);
  }

  function dispatch(root: Root, type: "rename" | "change", relativePath: string | null): void {
    if (!relativePath) {
      // The system's buffer has overflowed. A waiting recheck is not put off, or a long flood would prevent it.
      if (!root.recheckTimer) scheduleRecheck(root);
      return;
    }
    // Below the root of a drive, libuv starts some names with a backslash.
    const path = normalize(join(root.path, platform === "win32" ? relativePath.replaceAll("\\", "/") : relativePath));
    const folded = foldCase(path);
    // Windows reports a change to a folder whenever a name in it comes or goes, which has an event of its own. The
    // change matters only if the folder has been turned into a junction.
    const isFolderChange = platform === "win32" && type === "change" && root.listeners.has(folded);
    if (isFolderChange && readLink(path) === undefined) return;
    for (const listener of root.listeners.get(foldCase(dirname(path))) ?? [])
      listener(isFolderChange ? "rename" : type, basename(path));
  }

  function start(root: Root): void {
    try {
      root.watcher = watch(root.path, { recursive: true }, (type, name) => dispatch(root, type, name));
    } catch (error) {
      root.failure = describeWatchError(root.path, error);
      return;
    }
    // Node closes the watcher before it emits an error.
    root.watcher.on("error", (error) => {
      if (!root.failure) notifyAll(root);
      root.watcher = undefined;
      root.failure = describeWatchError(root.path, error);
      recheckIfStreamRestarts();
    });
    if (root.failure) scheduleRecheck(root);
    recheckIfStreamRestarts();
  }

  function openRoot(path: string): Root {
    const root: Root = { path, listeners: new Map() };
    roots.set(foldCase(path), root);
    start(root);
    return root;
  }

  return {
    watch(folder, listener) {
      // Events name the real path. The caller has resolved links, but not Windows short names or substituted drives.
      const realPath = files.real(folder);
      if (realPath === undefined) return undefined;
      const rootPath = findRoot(platform, realPath);
      if (rootPath === undefined) return { failure: () => undefined, close() {} };
      const root = roots.get(foldCase(rootPath)) ?? openRoot(rootPath);
      const key = foldCase(normalize(realPath));
      const listeners = memo(root.listeners, key, () => new Set()).add(listener);
      return {
        failure: () => root.failure,
        close() {
          if (listeners.delete(listener) && listeners.size === 0) root.listeners.delete(key);
        },
      };
    },
    refresh() {
      for (const [key, root] of roots) {
        if (root.listeners.size === 0) {
          roots.delete(key);
          clearTimeout(root.recheckTimer);
          root.watcher?.close();
          recheckIfStreamRestarts();
        } else if (!root.watcher) start(root);
      }
    },
  };
}
