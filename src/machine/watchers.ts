// Reports file events for a set of paths, whether or not they exist. Every folder on the way to a path is watched for
// the next name in that path. So replacing a file, retargeting a link and recreating a folder all cause an event.
// Paths are grouped by owner, an id that the caller chooses and that is passed back with each event.

import { type FSWatcher, watch } from "node:fs";
import { memo } from "../memo.ts";
import { native, readLink } from "./disk.ts";
import { causeOf, errorCode } from "./errors.ts";
import { followLinks, type Step } from "./links.ts";
import { narrowedInside } from "./listings.ts";
import type { LocalMachine } from "./local.ts";
import type { Disk } from "./machine.ts";
import { ancestors, basename, dirname, foldCase, join, locate } from "./paths.ts";

export interface Watched {
  path: string;
  /** The path is a folder whose listing matters, so adding or removing any name in it causes an event. */
  isListed: boolean;
}

export interface Watchers {
  /**
   * Replaces the watched paths of each given owner. Returns the owners with a path that was not being watched until
   * now, which may have changed without an event.
   */
  watch(paths: ReadonlyMap<string, Iterable<Watched>>): Set<string>;
  /** Whether a watched name was created or removed, or `closeAll` was called. If so, call `watch` again. */
  isOutdated(): boolean;
  /** Closes every watcher. The next call to `watch` opens them again. */
  closeAll(): void;
  /** Lists a folder. The listing of a watched folder is cached until the next event in it. */
  browse: Disk["browse"];
  /** Returns the reason why some folder could not be watched, or undefined if all are watched. */
  failure(): string | undefined;
}

interface Folder {
  watcher?: FSWatcher;
  failure?: string;
  /** Maps each owner to the case-folded names that it watches in this folder. */
  names: Map<string, Set<string>>;
  /** Caches the results of `inspectPath` for paths in this folder until its next event. */
  steps: Map<string, Step>;
  inside?: ReturnType<Disk["browse"]>;
}

const ANY_NAME = "/";
/** These errors are not failures: the parent folder's watcher reports when the missing folder appears. */
const NOT_THERE = ["ENOENT", "ENOTDIR"];
const USED_UP = ["ENOSPC", "EMFILE"];

export function watchersOn({ files, platform, isRefused }: LocalMachine, onEvent: (owner: string) => void): Watchers {
  const folders = new Map<string, Folder>();
  // A watcher stays attached to its folder, not to the path. These case-folded paths may now be different folders.
  const replaced = new Set<string>();
  let areClosed = true;

  function close(folder: Folder): void {
    folder.watcher?.close();
    Object.assign(folder, { watcher: undefined, failure: undefined, inside: undefined, steps: new Map() });
  }

  function tell(path: string, folder: Folder, type: string, name: string | null): void {
    folder.steps.clear();
    folder.inside = undefined;
    // Node does not report a name that is not UTF-8 in our escaped form, so such an event may be about any name.
    const known = name === null || name.includes("\ufffd") ? undefined : foldCase(name);
    for (const [owner, names] of folder.names) {
      const isNamed = known === undefined || names.has(known);
      if (isNamed && type === "rename")
        replaced.add(known === undefined ? foldCase(path) : join(foldCase(path), known));
      if (isNamed || (type === "rename" && names.has(ANY_NAME))) onEvent(owner);
    }
  }

  function open(path: string, folder: Folder): void {
    try {
      folder.watcher = watch(native(path), (type, name) => tell(path, folder, type, name));
      folder.watcher.on("error", () => tell(path, folder, "rename", null));
    } catch (error) {
      const code = errorCode(error) ?? "";
      const cause = USED_UP.includes(code) ? "the system's limit on watching is reached" : causeOf(error);
      if (!NOT_THERE.includes(code)) folder.failure = `${path}: ${cause}`;
    }
  }

  function stepAt(path: string): Step {
    const link = isRefused(path) ? undefined : readLink(path);
    if (link !== undefined) return { target: locate(platform, dirname(path), link) };
    return files.kind(path) === "folder" ? path : undefined;
  }

  return {
    watch(paths) {
      const before = new Map<string, Set<string>>();
      for (const [path, folder] of folders) {
        if (replaced.size > 0 && ancestors(foldCase(path)).some((place) => replaced.has(place))) close(folder);
        for (const [owner, names] of folder.names) {
          if (!paths.has(owner)) continue;
          if (folder.watcher || folder.failure) before.set(`${owner}\0${path}`, names);
          folder.names.delete(owner);
        }
      }
      replaced.clear();
      areClosed = false;
      const gainers = new Set<string>();
      for (const [owner, all] of paths) {
        const waitFor = (path: string, name: string): Folder => {
          const folder = memo(folders, path, (): Folder => ({ names: new Map(), steps: new Map() }));
          if (!folder.watcher && !folder.failure && !isRefused(path)) open(path, folder);
          const names = memo(folder.names, owner, () => new Set());
          if (!names.has(name) && !before.get(`${owner}\0${path}`)?.has(name)) gainers.add(owner);
          names.add(name);
          return folder;
        };
        // Each folder is watched before its contents are inspected, so that no change is missed between the two.
        const look = (path: string): Step => {
          const { steps } = waitFor(dirname(path), foldCase(basename(path)));
          return steps.has(path) ? steps.get(path) : memo(steps, path, stepAt);
        };
        for (const { path, isListed } of all) {
          const end = followLinks(path, look);
          if (isListed && typeof end === "string") waitFor(end, ANY_NAME);
        }
      }
      for (const [path, folder] of folders) if (folder.names.size === 0 && folders.delete(path)) close(folder);
      return gainers;
    },
    isOutdated: () => areClosed || replaced.size > 0,
    closeAll() {
      areClosed = true;
      for (const folder of folders.values()) close(folder);
    },
    browse(path, wanted) {
      const folder = folders.get(path);
      if (!folder?.watcher) return files.browse(path, wanted);
      folder.inside ??= files.browse(path);
      return narrowedInside(folder.inside, wanted);
    },
    failure: () => [...folders.values()].find(({ failure }) => failure)?.failure,
  };
}
