// Blocks access to network shares. Even a stat of a path on a share makes the system contact its server, and Windows
// sends the user's credentials when it does. So a share is read only if the home folder or a chosen folder is on it.

import { followLinks, type Step } from "./links.ts";
import { type Disk, type Failure, isFailure, type Platform } from "./machine.ts";
import { dirname, foldCase, locate, normalize } from "./paths.ts";

/** Returns the share that a path is on, if any: a UNC or device path on Windows, an automounted host elsewhere. */
function shareOf(platform: Platform, path: string): string | undefined {
  const pattern =
    platform === "win32" ? /^(?:\/\/|(?:[a-z]:)?\/\?\?\/)[^/]*\/?[^/]*/i : /^\/(?:net|network\/servers)\/[^/]+/i;
  const share = pattern.exec(path)?.[0];
  return share && foldCase(share);
}

export interface ShareGuard {
  files: Disk;
  /** Allows the share that a path is on, if any. Returns true if that share was not allowed before. */
  allow(path: string): boolean;
  isRefused(path: string): boolean;
}

/**
 * Wraps a disk so that paths on shares that are not allowed fail without being touched. On Windows a link may point at
 * a share, so links are first resolved step by step with `readLink`, which returns a link's stored target.
 */
export function guardShares(
  inner: Disk,
  platform: Platform,
  readLink: (path: string) => string | undefined,
): ShareGuard {
  const allowed = new Set<string | undefined>([undefined]);

  function refusal(path: string): Failure | undefined {
    if (allowed.has(shareOf(platform, path))) return undefined;
    return { cause: "on a network share, which is never opened", fingerprint: path };
  }

  function look(path: string): Step {
    const refused = refusal(path);
    const link = refused ? undefined : readLink(path);
    if (link === undefined) return refused ?? path;
    const target = locate(platform, dirname(path), link);
    return refusal(target) ?? { target };
  }

  function check(path: string): Failure | undefined {
    const refused = refusal(path);
    if (refused) return refused;
    if (platform !== "win32") return path.includes("./") || path.includes("//") ? refusal(normalize(path)) : undefined;
    const end = followLinks(path, look);
    return typeof end !== "string" && isFailure(end) ? end : undefined;
  }

  return {
    allow: (path) => allowed.size < allowed.add(shareOf(platform, path)).size,
    isRefused: (path) => refusal(path) !== undefined,
    files: {
      kind: (path) => (check(path) ? "other" : inner.kind(path)),
      real: (path) => (check(path) ? undefined : inner.real(path)),
      read: (path, limit) => check(path) ?? inner.read(path, limit),
      digest: (path) => check(path) ?? inner.digest(path),
      quickHash: (path, scratch) => (check(path) ? undefined : inner.quickHash(path, scratch)),
      list: (path, wanted) => check(path) ?? inner.list(path, wanted),
      // Callers of `browse` follow no links, so checking the path's text is enough.
      browse: (path, wanted) => refusal(path) ?? inner.browse(path, wanted),
      subfolders: (path, andLinks) => (check(path) ? [] : inner.subfolders(path, andLinks)),
      isExecutable: (path) => !check(path) && inner.isExecutable(path),
      spellings: inner.spellings,
    },
  };
}
