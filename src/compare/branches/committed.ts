// Whether files on the disk are as the checked-out commit has them.

import { ask, git } from "../../machine/git/run.ts";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { dirname, join, relativeIfInside } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import { commonFolderOf, gitFolderOf, headIn, type WorkTrees, workTreesOn } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import { withLf } from "../../parsers/line-endings.ts";

/** Reads the files that a commit or a reset rewrites, so that a cached scan ends when HEAD moves. */
function dependOnHead(machine: Machine, root: string): void {
  const own = gitFolderOf(machine, root) ?? join(root, ".git");
  const common = commonFolderOf(machine, own);
  const branch = /^ref:\s*(.*)/.exec(headIn(machine, own))?.[1] ?? "HEAD";
  const stores = [join(own, "HEAD"), join(common, branch), join(common, "packed-refs")];
  for (const path of [...stores, ...[own, common].map((folder) => join(folder, "reftable/tables.list"))])
    machine.files.read(path, 16 * MAX_FILE_BYTES);
}

/** For the work tree `top`, which is `root` or a submodule in it: the commit that `root`'s HEAD has there. */
function commitAt(workTreeOf: WorkTrees, root: string, top: string): string | undefined {
  if (top === root) return "HEAD";
  const outer = workTreeOf(dirname(top))?.root ?? root;
  const commit = commitAt(workTreeOf, root, outer);
  return commit && ask(outer, "rev-parse", "--verify", "--quiet", `${commit}:${relativeIfInside(outer, top)}`);
}

/** What each path holds in a commit, through links: its bytes, undefined if it is not there, and null if it is no file. */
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

/** `paths` are from `root`. A file that is missing matches if the commit lacks it too. CRLF conversion is allowed for. */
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
