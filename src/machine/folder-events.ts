// Defines the source of file events that watchers.ts uses, and implements it for Linux, where each folder has a system
// watcher of its own. recursive-events.ts implements it for macOS and Windows.

import { watch } from "node:fs";
import { toNativePath } from "./disk.ts";
import { describeSystemError, errorCode } from "./errors.ts";

/**
 * Receives an event for one name in a folder, or for any name if `name` is null. The type is `rename` if the name may
 * have been created, removed or replaced.
 */
export type FolderListener = (type: "rename" | "change", name: string | null) => void;

export interface FolderWatcher {
  /** Returns the reason why the folder gets no events. When that changes, the listener gets an event with no name. */
  failure(): string | undefined;
  close(): void;
}

export interface FolderEvents {
  /** Watches the names directly in a folder. Returns undefined if the folder is missing. */
  watch(folder: string, listener: FolderListener): FolderWatcher | undefined;
  /** Closes the shared system watchers that no folder uses, and retries those that have failed. */
  refresh(): void;
}

/** These errors are not failures: the parent folder's watcher reports when the missing folder appears. */
const NOT_FOUND_CODES = ["ENOENT", "ENOTDIR"];
const LIMIT_CODES = ["ENOSPC", "EMFILE"];

export function describeWatchError(folder: string, error: unknown): string {
  const isLimit = LIMIT_CODES.includes(errorCode(error) ?? "");
  return `${folder}: ${isLimit ? "the system's limit on watching is reached" : describeSystemError(error)}`;
}

function watchOneFolder(folder: string, listener: FolderListener): FolderWatcher | undefined {
  let failure: string | undefined;
  try {
    const watcher = watch(toNativePath(folder), listener).on("error", (error) => {
      failure = describeWatchError(folder, error);
      listener("change", null);
    });
    return { failure: () => failure, close: () => watcher.close() };
  } catch (error) {
    if (NOT_FOUND_CODES.includes(errorCode(error) ?? "")) return undefined;
    failure = describeWatchError(folder, error);
    return { failure: () => failure, close() {} };
  }
}

export const perFolderEvents: FolderEvents = { watch: watchOneFolder, refresh() {} };
