// Checks whether files on disk have the same contents as in the checked-out commit.

import { ask, git } from "../../machine/git/run.ts";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { dirname, join, relativeIfInside } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import { commonFolderOf, gitFolderOf, headIn, type WorkTrees, workTreesOn } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import { withLf } from "../../parsers/line-endings.ts";

/** Reads the files that a commit or reset rewrites. The scan cache records the reads, so it expires when HEAD moves. */
function dependOnHead(machine: Machine, root: string): void {
  const own = gitFolderOf(machine, root) ?? join(root, ".git");
  const common = commonFolderOf(machine, own);
  const branch = /^ref:\s*(.*)/.exec(headIn(machine, own))?.[1] ?? "HEAD";
  const stores = [join(own, "HEAD"), join(common, branch), join(common, "packed-refs")];
  for (const path of [...stores, ...[own, common].map((folder) => join(folder, "reftable/tables.list"))])
    machine.files.read(path, 16 * MAX_FILE_BYTES);
}

/** Returns the commit that the HEAD of `root` specifies for `treeRoot`, which is `root` or a submodule in it. */
function commitAt(workTreeOf: WorkTrees, root: string, top: string): string | undefined {
  if (top === root) return "HEAD";
  const outer = workTreeOf(dirname(top))?.root ?? root;
  const commit = commitAt(workTreeOf, root, outer);
  return commit && ask(outer, "rev-parse", "--verify", "--quiet", `${commit}:${relativeIfInside(outer, top)}`);
}

/** Reads paths from a commit, following symlinks. Each result is bytes, undefined if missing, or null if not a file. */
function readCommitted(top: string, commit: string, paths: readonly string[]): (Buffer | null | undefined)[] {
  const names = paths.map((path) => `${commit}:${path}\n`).join("");
  const { ok, stdout } = git(top, "cat-file", ["--batch", "--follow-symlinks"], names);
  let at = 0;
  return paths.map(() => {
    const start = stdout.indexOf("\n", at) + 1;
    const header = stdout.toString("latin1", at, start - 1);
    const [, kind, size] = /^(?:[\da-f]+ )?([a-z]+) (\d+)$/.exec(header) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    if (!ok || start === 0) return null;
    if (kind === "blob") return stdout.subarray(start, at - 1);
    return kind === undefined || kind === "dangling" || kind === "notdir" ? undefined : null;
  });
}

function isSame({ files }: Machine, path: string, committed: Buffer | null | undefined): boolean {
  const content = files.digest(path);
  if (!content || !committed || isFailure(content)) return content === undefined && committed === undefined;
  const plain = content.head.length === content.size ? withLf(content.head) : undefined;
  return content.sha256 === sha256(committed) || plain?.equals(committed) === true;
}

/** `paths` are relative to `root`. A missing file matches if the commit lacks it too. CRLF on disk matches LF. */
export function matchesHead(machine: Machine, root: string, paths: readonly string[]): boolean {
  // git reads one name from each line.
  if (paths.some((path) => /[\r\n]/.test(path))) return false;
  dependOnHead(machine, root);
  const workTreeOf = workTreesOn(machine);
  const byTop = new Map<string, string[]>();
  for (const path of paths.map((one) => join(root, one))) {
    const top = workTreeOf(dirname(path))?.root ?? root;
    memo(byTop, top, () => []).push(relativeIfInside(top, path) ?? "");
  }
  return [...byTop].every(([top, inside]) => {
    const commit = commitAt(workTreeOf, root, top);
    const contents = commit === undefined ? undefined : readCommitted(top, commit, inside);
    return contents?.every((bytes, index) => isSame(machine, join(top, inside[index] ?? ""), bytes));
  });
}
