// Blocks access to network shares. Even a stat of a path on a share makes the system contact its server, and Windows
// sends the user's credentials when it does. So a share is read only if the home folder or a chosen folder is on it.

import { type Disk, type Failure, isFailure, type Platform } from "./machine.ts";
import { dirname, foldCase, makeAbsolute, normalize } from "./paths.ts";
import { followLinks, type PathStep } from "./symlinks.ts";

/** Returns the share that a path is on, if any: a UNC or device path on Windows, an automounted host elsewhere. */
function findShare(platform: Platform, path: string): string | undefined {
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
export function guardNetworkShares(
  disk: Disk,
  platform: Platform,
  readLink: (path: string) => string | undefined,
): ShareGuard {
  const allowed = new Set<string | undefined>([undefined]);

  function refuseByText(path: string): Failure | undefined {
    if (allowed.has(findShare(platform, path))) return undefined;
    return { cause: "on a network share, which is never opened", fingerprint: path };
  }

  function inspect(path: string): PathStep {
    const refused = refuseByText(path);
    const link = refused ? undefined : readLink(path);
    if (link === undefined) return refused ?? path;
    const target = makeAbsolute(platform, dirname(path), link);
    return refuseByText(target) ?? { target };
  }

  function refuseResolved(path: string): Failure | undefined {
    const refused = refuseByText(path);
    if (refused) return refused;
    if (platform !== "win32")
      return path.includes("./") || path.includes("//") ? refuseByText(normalize(path)) : undefined;
    const resolved = followLinks(path, inspect);
    return typeof resolved !== "string" && isFailure(resolved) ? resolved : undefined;
  }

  return {
    allow: (path) => allowed.size < allowed.add(findShare(platform, path)).size,
    isRefused: (path) => refuseByText(path) !== undefined,
    files: {
      kind: (path) => (refuseResolved(path) ? "other" : disk.kind(path)),
      real: (path) => (refuseResolved(path) ? undefined : disk.real(path)),
      read: (path, limit) => refuseResolved(path) ?? disk.read(path, limit),
      digest: (path) => refuseResolved(path) ?? disk.digest(path),
      quickHash: (path, scratch) => (refuseResolved(path) ? undefined : disk.quickHash(path, scratch)),
      list: (path, wanted) => refuseResolved(path) ?? disk.list(path, wanted),
      // Callers of `browse` follow no links, so checking the path's text is enough.
      browse: (path, wanted) => refuseByText(path) ?? disk.browse(path, wanted),
      subfolders: (path, includeLinks) => (refuseResolved(path) ? [] : disk.subfolders(path, includeLinks)),
      isExecutable: (path) => !refuseResolved(path) && disk.isExecutable(path),
      spellings: disk.spellings,
    },
  };
}
