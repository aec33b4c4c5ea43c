// Reports file events for a set of paths, whether or not they exist. Every folder on the way to a path is watched for
// the next name in that path. So replacing a file, retargeting a link and recreating a folder all cause an event.
// Paths are grouped by owner, an id that the caller chooses and that is passed back with each event.

import { memo } from "../memo.ts";
import { readLink } from "./disk.ts";
import { ignoreSystemError } from "./errors.ts";
import { type FolderWatcher, perFolderEvents } from "./folder-events.ts";
import { filterListing } from "./folder-listing.ts";
import type { LocalMachine } from "./local-machine.ts";
import type { Disk } from "./machine.ts";
import { ancestors, basename, dirname, foldCase, join, makeAbsolute } from "./paths.ts";
import { createRecursiveEvents } from "./recursive-events.ts";
import { followLinks, type PathStep } from "./symlinks.ts";

export interface WatchedPath {
  path: string;
  /** The path is a folder whose listing matters, so adding or removing any name in it causes an event. */
  isListed: boolean;
}

export interface Watchers {
  /**
   * Replaces the watched paths of each given owner. Returns the owners with a path that was not being watched until
   * now, which may have changed without an event.
   */
  watch(paths: ReadonlyMap<string, Iterable<WatchedPath>>): Set<string>;
  /** Whether some owner needs another call to `watch`, because one of its names was replaced or after `reset`. */
  isOutdated(): boolean;
  /** Forgets what is known about the folders, in case an event was missed, and retries the watchers that failed. */
  reset(): void;
  close(): void;
  /** Lists a folder. The listing of a watched folder is cached until the next event in it. */
  browse: Disk["browse"];
  /** Returns the reason why some folder could not be watched, or undefined if all are watched. */
  failure(): string | undefined;
}

interface WatchedFolder {
  watcher?: FolderWatcher;
  /** Maps each owner to the case-folded names that it watches in this folder. */
  names: Map<string, Set<string>>;
  /** Caches the results of `inspectPath` for paths in this folder until its next event. */
  steps: Map<string, PathStep>;
  listing?: ReturnType<Disk["browse"]>;
}

const ANY_NAME = "/";

/** Windows cannot rename or delete the current folder of a process. Node's own folder is in use anyway. */
export function releaseCurrentFolder({ platform }: LocalMachine): void {
  if (platform === "win32") ignoreSystemError(() => process.chdir(dirname(process.execPath.replaceAll("\\", "/"))));
}

export function createWatchers(machine: LocalMachine, onEvent: (owner: string) => void): Watchers {
  const { files, platform, isRefused } = machine;
  const events = platform === "linux" ? perFolderEvents : createRecursiveEvents(machine);
  const folders = new Map<string, WatchedFolder>();
  // A watcher stays attached to its folder, not to the path. These case-folded paths may now be different folders.
  const replaced = new Set<string>();
  // The owners with a folder whose watcher was closed. Only a call to `watch` with that owner opens it again.
  const outdatedOwners = new Set<string>();

  function closeWatcher(folder: WatchedFolder): void {
    folder.watcher?.close();
    for (const owner of folder.names.keys()) outdatedOwners.add(owner);
    Object.assign(folder, { watcher: undefined, listing: undefined, steps: new Map() });
  }

  function handleEvent(path: string, folder: WatchedFolder, type: string, name: string | null): void {
    folder.steps.clear();
    folder.listing = undefined;
    // Node does not report a name that is not UTF-8 in our escaped form, so such an event may be about any name.
    const foldedName = name === null || name.includes("\ufffd") ? undefined : foldCase(name);
    for (const [owner, names] of folder.names) {
      const isWatchedName = foldedName === undefined || names.has(foldedName);
      if (isWatchedName && type === "rename")
        replaced.add(foldedName === undefined ? foldCase(path) : join(foldCase(path), foldedName));
      if (isWatchedName || (type === "rename" && names.has(ANY_NAME))) onEvent(owner);
    }
  }

  function inspectPath(path: string): PathStep {
    const link = isRefused(path) ? undefined : readLink(path);
    if (link !== undefined) return { target: makeAbsolute(platform, dirname(path), link) };
    return files.kind(path) === "folder" ? path : undefined;
  }

  return {
    watch(paths) {
      const previousNames = new Map<string, Set<string>>();
      for (const [path, folder] of folders) {
        if (replaced.size > 0 && ancestors(foldCase(path)).some((ancestor) => replaced.has(ancestor)))
          closeWatcher(folder);
        for (const [owner, names] of folder.names) {
          if (!paths.has(owner)) continue;
          if (folder.watcher) previousNames.set(`${owner}\0${path}`, names);
          folder.names.delete(owner);
        }
      }
      replaced.clear();
      const ownersWithNewPaths = new Set<string>();
      for (const [owner, watchedPaths] of paths) {
        outdatedOwners.delete(owner);
        const watchName = (path: string, name: string): WatchedFolder => {
          const folder = memo(folders, path, (): WatchedFolder => ({ names: new Map(), steps: new Map() }));
          if (!isRefused(path))
            folder.watcher ??= events.watch(path, (...event) => handleEvent(path, folder, ...event));
          const names = memo(folder.names, owner, () => new Set());
          if (!names.has(name) && !previousNames.get(`${owner}\0${path}`)?.has(name)) ownersWithNewPaths.add(owner);
          names.add(name);
          return folder;
        };
        // Each folder is watched before its contents are inspected, so that no change is missed between the two.
        const watchAndInspect = (path: string): PathStep => {
          const { steps } = watchName(dirname(path), foldCase(basename(path)));
          return steps.has(path) ? steps.get(path) : memo(steps, path, inspectPath);
        };
        for (const { path, isListed } of watchedPaths) {
          const resolved = followLinks(path, watchAndInspect);
          if (isListed && typeof resolved === "string") watchName(resolved, ANY_NAME);
        }
      }
      for (const [path, folder] of folders) if (folder.names.size === 0 && folders.delete(path)) closeWatcher(folder);
      return ownersWithNewPaths;
    },
    isOutdated: () => replaced.size > 0 || outdatedOwners.size > 0,
    reset() {
      // Refresh first, while the system watchers that are still needed have their listeners.
      events.refresh();
      for (const folder of folders.values()) closeWatcher(folder);
    },
    close() {
      for (const folder of folders.values()) closeWatcher(folder);
      events.refresh();
    },
    browse(path, wanted) {
      const folder = folders.get(path);
      if (!folder?.watcher || folder.watcher.failure()) return files.browse(path, wanted);
      folder.listing ??= files.browse(path);
      return filterListing(folder.listing, wanted);
    },
    failure: () => [...folders.values()].map(({ watcher }) => watcher?.failure()).find(Boolean),
  };
}
