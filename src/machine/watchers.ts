// File events for a set of paths, whether or not they exist. Only folders are watched: each one on the way to a path,
// for the next name. So a file that is replaced, a link that is turned and a folder that is made again all give an event.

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
  /** The names in it count, and not only what it is. */
  isListed: boolean;
}

export interface Watchers {
  /** Replaces each owner's paths. Gives the owners that had something unwatched until now, which may have changed unseen. */
  watch(paths: ReadonlyMap<string, Iterable<Watched>>): Set<string>;
  /** Whether a name that is waited for has come or gone, or all were closed. `watch` must then be called for its owners. */
  isOutdated(): boolean;
  /** The next `watch` starts them anew. */
  closeAll(): void;
  /** A listing that is read again only after an event in its folder. */
  browse: Disk["browse"];
  /** Why some folder has no events, if one has none. */
  failure(): string | undefined;
}

interface Folder {
  watcher?: FSWatcher;
  failure?: string;
  /** The folded names that each owner waits for. */
  names: Map<string, Set<string>>;
  /** What has been seen in it since its last event. */
  steps: Map<string, Step>;
  inside?: ReturnType<Disk["browse"]>;
}

const ANY_NAME = "/";
/** The folder above tells when such a one can be opened. */
const NOT_THERE = ["ENOENT", "ENOTDIR"];
const USED_UP = ["ENOSPC", "EMFILE"];

export function watchersOn({ files, platform, isRefused }: LocalMachine, onEvent: (owner: string) => void): Watchers {
  const folders = new Map<string, Folder>();
  // A watcher follows its folder, not its path. These folded paths may now be other folders.
  const replaced = new Set<string>();
  let areClosed = true;

  function close(folder: Folder): void {
    folder.watcher?.close();
    Object.assign(folder, { watcher: undefined, failure: undefined, inside: undefined, steps: new Map() });
  }

  function tell(path: string, folder: Folder, type: string, name: string | null): void {
    folder.steps.clear();
    folder.inside = undefined;
    // A name that is not UTF-8 is not given as we spell it.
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
        // Each folder is watched before what is in it is looked at, so nothing comes between the two.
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
