// What the walker and the analysis take from a work tree's index. One pass over it serves both.
import { LimitReached } from "../../machine/errors.ts";
import { MAX_FOLLOWED_FILES, type Machine, TOO_MANY_FILES } from "../../machine/machine.ts";
import { dirname, foldCase, join } from "../../machine/paths.ts";
import { gitFolderOf } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import { trackedIn } from "../../readers/shared/git-index.ts";

/** No system opens a longer one. */
const LONGEST_PATH = 4096;
/** A whole path in `node_modules`, or a path up to its last hidden folder or to a `HEAD`. */
const WANTED = /^(?:(?:.*\/)?node_modules\/.*|.*\/(?:\.[^/]+\/(?!$)|HEAD$))/;

/** For one scan. */
export class TrackedPaths {
  private readonly machine: Machine;
  private readonly parsed: ParseCache;
  private readonly paths = new Map<string, string[]>();
  private readonly packages = new Map<string, Set<string>>();

  constructor(machine: Machine, parsed: ParseCache) {
    this.parsed = parsed;
    this.machine = machine;
  }

  /** However they are named and however deep, the folders in which a commit has put hidden files or a bare repository. */
  foldersIn(root: string): string[] {
    const folders = new Set<string>();
    for (const path of this.pathsIn(root))
      for (const { index } of [...path.matchAll(/\/(?=\.[^/]+\/|HEAD$)/g)].reverse()) {
        // Those above a known folder are known too.
        if (folders.size === folders.add(join(root, path.slice(0, index))).size) break;
        if (folders.size > MAX_FOLLOWED_FILES)
          throw new LimitReached(join(gitFolderOf(this.machine, root) ?? root, "index"), TOO_MANY_FILES);
      }
    return [...folders].sort();
  }

  /** The tracked files in `node_modules` folders, and the folders that hold them, in small letters. */
  packagesIn(root: string): ReadonlySet<string> {
    return memo(this.packages, root, () => {
      const found = new Set<string>();
      for (const file of this.pathsIn(root).filter((path) => /(?:^|\/)node_modules\//i.test(path)))
        for (let path = foldCase(join(root, file.replace(/\/$/, ""))); !found.has(path); path = dirname(path))
          found.add(path);
      return found;
    });
  }

  private pathsIn(root: string): string[] {
    const { machine, parsed } = this;
    return memo(this.paths, root, () =>
      trackedIn({ machine, parsed }, gitFolderOf(machine, root), WANTED).filter(({ length }) => length <= LONGEST_PATH),
    );
  }
}
