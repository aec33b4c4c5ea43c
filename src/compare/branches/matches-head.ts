// Checks whether files on disk have the same contents as in the checked-out commit.

import { queryGit, runGit } from "../../machine/git/process/run-git.ts";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { dirname, join, relativeIfInside } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import {
  createWorkTreeFinder,
  findCommonGitFolder,
  findGitFolder,
  readHead,
  type WorkTreeFinder,
} from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import { convertCrlfToLf } from "../../parsers/line-endings.ts";

/** Reads the files that a commit or reset rewrites. The scan cache records the reads, so it expires when HEAD moves. */
function dependOnHead(machine: Machine, root: string): void {
  const gitFolder = findGitFolder(machine, root) ?? join(root, ".git");
  const commonFolder = findCommonGitFolder(machine, gitFolder);
  const branch = /^ref:\s*(.*)/.exec(readHead(machine, gitFolder))?.[1] ?? "HEAD";
  const refFiles = [join(gitFolder, "HEAD"), join(commonFolder, branch), join(commonFolder, "packed-refs")];
  for (const path of [...refFiles, ...[gitFolder, commonFolder].map((folder) => join(folder, "reftable/tables.list"))])
    machine.files.read(path, 16 * MAX_FILE_BYTES);
}

/** Returns the commit that the HEAD of `root` specifies for `treeRoot`, which is `root` or a submodule in it. */
function resolveCommit(findWorkTree: WorkTreeFinder, root: string, treeRoot: string): string | undefined {
  if (treeRoot === root) return "HEAD";
  const outerRoot = findWorkTree(dirname(treeRoot))?.root ?? root;
  const commit = resolveCommit(findWorkTree, root, outerRoot);
  return (
    commit &&
    queryGit(outerRoot, "rev-parse", "--verify", "--quiet", `${commit}:${relativeIfInside(outerRoot, treeRoot)}`)
  );
}

/** Reads paths from a commit, following symlinks. Each result is bytes, undefined if missing, or null if not a file. */
function readCommitted(treeRoot: string, commit: string, paths: readonly string[]): (Buffer | null | undefined)[] {
  const names = paths.map((path) => `${commit}:${path}\n`).join("");
  const { ok, stdout } = runGit(treeRoot, "cat-file", ["--batch", "--follow-symlinks"], names);
  let offset = 0;
  return paths.map(() => {
    const start = stdout.indexOf("\n", offset) + 1;
    const header = stdout.toString("latin1", offset, start - 1);
    const [, kind, size] = /^(?:[\da-f]+ )?([a-z]+) (\d+)$/.exec(header) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    if (!ok || start === 0) return null;
    if (kind === "blob") return stdout.subarray(start, offset - 1);
    return kind === undefined || kind === "dangling" || kind === "notdir" ? undefined : null;
  });
}

function matchesCommitted({ files }: Machine, path: string, committed: Buffer | null | undefined): boolean {
  const content = files.digest(path);
  if (!content || !committed || isFailure(content)) return content === undefined && committed === undefined;
  const normalized = content.head.length === content.size ? convertCrlfToLf(content.head) : undefined;
  return content.sha256 === sha256(committed) || normalized?.equals(committed) === true;
}

/** `paths` are relative to `root`. A missing file matches if the commit lacks it too. CRLF on disk matches LF. */
export function matchesHead(machine: Machine, root: string, paths: readonly string[]): boolean {
  // git reads one name from each line.
  if (paths.some((path) => /[\r\n]/.test(path))) return false;
  dependOnHead(machine, root);
  const findWorkTree = createWorkTreeFinder(machine);
  const pathsByTree = new Map<string, string[]>();
  for (const path of paths.map((relativePath) => join(root, relativePath))) {
    const treeRoot = findWorkTree(dirname(path))?.root ?? root;
    memo(pathsByTree, treeRoot, () => []).push(relativeIfInside(treeRoot, path) ?? "");
  }
  return [...pathsByTree].every(([treeRoot, treePaths]) => {
    const commit = resolveCommit(findWorkTree, root, treeRoot);
    const contents = commit === undefined ? undefined : readCommitted(treeRoot, commit, treePaths);
    return contents?.every((bytes, index) => matchesCommitted(machine, join(treeRoot, treePaths[index] ?? ""), bytes));
  });
}
