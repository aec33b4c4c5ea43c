// Reads from git's index the tracked paths that the walker and the analysis need. Each index is read once for both.
import { LimitReached } from "../../machine/errors.ts";
import { MAX_FOLLOWED_FILES, type Machine, TOO_MANY_FILES } from "../../machine/machine.ts";
import { dirname, foldCase, join } from "../../machine/paths.ts";
import { findGitFolder } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import { matchTrackedPaths } from "../../readers/shared/git-index.ts";

/** No operating system opens a longer path. */
const MAX_PATH_LENGTH = 4096;
/** Matches a whole path in `node_modules`, or the start of a path up to its last hidden folder or a final `HEAD`. */
const RELEVANT_PATH = /^(?:(?:.*\/)?node_modules\/.*|.*\/(?:\.[^/]+\/(?!$)|HEAD$))/;

/** Caches what it reads, so create one for each scan. */
export class TrackedPaths {
  private readonly machine: Machine;
  private readonly parseCache: ParseCache;
  private readonly paths = new Map<string, string[]>();
  private readonly packages = new Map<string, Set<string>>();

  constructor(machine: Machine, parseCache: ParseCache) {
    this.parseCache = parseCache;
    this.machine = machine;
  }

  /** Lists the subfolders, at any depth and of any name, that contain a tracked hidden folder or bare repository. */
  listCandidateFolders(root: string): string[] {
    const folders = new Set<string>();
    for (const path of this.readPaths(root))
      for (const { index } of [...path.matchAll(/\/(?=\.[^/]+\/|HEAD$)/g)].reverse()) {
        // If this folder is already in the set, so are the matching folders above it.
        if (folders.size === folders.add(join(root, path.slice(0, index))).size) break;
        if (folders.size > MAX_FOLLOWED_FILES)
          throw new LimitReached(join(findGitFolder(this.machine, root) ?? root, "index"), TOO_MANY_FILES);
      }
    return [...folders].sort();
  }

  /** Returns the tracked files in `node_modules` folders and all their parent folders, as case-folded paths. */
  listPackagePaths(root: string): ReadonlySet<string> {
    return memo(this.packages, root, () => {
      const found = new Set<string>();
      for (const file of this.readPaths(root).filter((path) => /(?:^|\/)node_modules\//i.test(path)))
        for (let path = foldCase(join(root, file.replace(/\/$/, ""))); !found.has(path); path = dirname(path))
          found.add(path);
      return found;
    });
  }

  private readPaths(root: string): string[] {
    const { machine, parseCache } = this;
    return memo(this.paths, root, () =>
      matchTrackedPaths({ machine, parseCache }, findGitFolder(machine, root), RELEVANT_PATH).filter(
        ({ length }) => length <= MAX_PATH_LENGTH,
      ),
    );
  }
}
