// Queries a checkout: which repository it belongs to, its branches, and which files git tracks or ignores. Branches are
// read directly from git's files where possible, so that git need not be started.

import { isFailure, MAX_FILE_BYTES, type Machine } from "../machine.ts";
import { basename, dirname, join, resolve } from "../paths.ts";
import { sha256 } from "../sha256.ts";
import { findCommonGitFolder, findGitFolder, readGitFile, readHead } from "../work-tree.ts";
import { createGitError, isCleanExit, queryGit, runGit } from "./process/run-git.ts";

export interface Checkout {
  root: string;
  /** Identifies the repository by its git folder, or by `root` if the repository has no record of this work tree. */
  repository: string;
  /** Returns the ref of the current branch. For a detached HEAD it returns a name that is unique to this checkout. */
  branch(): string;
  /** Whether a name that `branch` returned, in any checkout of this repository, still exists. */
  has(branch: string): boolean;
}

const DETACHED_PREFIX = "detached/";

/**
 * Returns undefined if `root` has no git folder. A `.git` file or link can be copied, so it ties the work tree to a
 * repository only if that repository's record of the worktree points back at `root`.
 */
export function openCheckout(machine: Machine, root: string): Checkout | undefined {
  const { files, platform } = machine;
  const gitDir = findGitFolder(machine, root);
  if (gitDir === undefined) return undefined;
  const commonDir = findCommonGitFolder(machine, gitDir);
  const isLinked = dirname(gitDir) === join(commonDir, "worktrees");
  const backLink = isLinked ? readGitFile(machine, join(gitDir, "gitdir")) : undefined;
  const isRegistered =
    gitDir === join(root, ".git") ||
    (backLink !== undefined && files.real(dirname(resolve(platform, gitDir, backLink))) === root);
  const refs = files.kind(join(commonDir, "reftable"))
    ? readRefsFromReftable(machine, root, gitDir, commonDir)
    : readRefsFromFiles(machine, gitDir, commonDir);
  const nameDetachedHead = (folder: string): string => DETACHED_PREFIX + sha256(folder).slice(0, 16);
  const listGitFolders = (): string[] => {
    const names = files.list(join(commonDir, "worktrees"));
    return [commonDir, ...(Array.isArray(names) ? names : []).map((name) => join(commonDir, `worktrees/${name}`))];
  };
  const isDetached = (folder: string): boolean => (folder === gitDir ? !refs.head() : refs.isDetached(folder));
  return {
    root,
    repository: isRegistered ? (isLinked ? commonDir : gitDir) : root,
    branch: () => refs.head() ?? nameDetachedHead(gitDir),
    has: (branch) =>
      branch.startsWith(DETACHED_PREFIX)
        ? listGitFolders().some((folder) => nameDetachedHead(folder) === branch && isDetached(folder))
        : branch === refs.head() || refs.has(branch),
  };
}

interface Refs {
  head(): string | undefined;
  has(ref: string): boolean;
  /** Whether HEAD is detached in another checkout of the repository, which is given by its git folder. */
  isDetached(gitFolder: string): boolean;
}

function readRefsFromFiles(machine: Machine, gitDir: string, commonDir: string): Refs {
  const head = /^ref: *(refs\/heads\/\S+)$/.exec(readHead(machine, gitDir))?.[1];
  let packed: Buffer | undefined;
  return {
    head: () => head,
    has(ref) {
      if (machine.files.kind(join(commonDir, ref)) === "file") return true;
      const bytes = packed ?? machine.files.read(join(commonDir, "packed-refs"), 16 * MAX_FILE_BYTES);
      packed = bytes && !isFailure(bytes) ? bytes : Buffer.alloc(0);
      return packed.includes(` ${ref}\n`);
    },
    isDetached: (gitFolder) => !readHead(machine, gitFolder).startsWith("ref: refs/heads/"),
  };
}

/** Reads refs from a reftable, a binary store that only git can read. It also holds HEAD, whose file is a stub. */
function readRefsFromReftable({ files }: Machine, root: string, gitDir: string, commonDir: string): Refs {
  // Every change to a ref rewrites tables.list. Reading it makes the scan cache notice when git's output changes.
  const recordDependency = (gitFolder: string): unknown =>
    files.read(join(gitFolder, "reftable/tables.list"), MAX_FILE_BYTES);
  let lines: string[] | undefined;
  const listBranchLines = (): string[] => {
    if (lines) return lines;
    for (const gitFolder of [gitDir, commonDir]) recordDependency(gitFolder);
    const result = runGit(root, "for-each-ref", ["--format=%(HEAD)%(refname)", "refs/heads"]);
    if (!result.ok) throw createGitError(`list the branches of ${root}`, result);
    lines = result.stdout.toString().split("\n");
    return lines;
  };
  return {
    head: () =>
      listBranchLines()
        .find((line) => line.startsWith("*"))
        ?.slice(1),
    has: (ref) => listBranchLines().some((line) => line.slice(1) === ref),
    isDetached(gitFolder) {
      recordDependency(gitFolder);
      const head = gitFolder === commonDir ? "main-worktree/HEAD" : `worktrees/${basename(gitFolder)}/HEAD`;
      return !queryGit(root, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", head)?.startsWith(
        "refs/heads/",
      );
    },
  };
}

function runLsFiles(root: string, args: string[]): string[] {
  const result = runGit(root, "ls-files", ["-z", ...args]);
  if (!result.ok) throw createGitError(`list the files of ${root}`, result);
  return result.stdout.toString().split("\0").slice(0, -1);
}

export function listTrackedFiles(root: string): string[] {
  return runLsFiles(root, []);
}

/** Whether git tracks a path, which is relative to `root`, or any file below it. */
export function isTracked(root: string, path: string): boolean {
  return runLsFiles(root, ["--", `:(literal)${path}`]).length > 0;
}

/** Lists the files that are committed with LF, and have CRLF on disk only because of this machine's git settings. */
export function listCrlfConvertedFiles(root: string): string[] {
  return runLsFiles(root, ["--eol"]).flatMap(
    (row) => /^i\/lf +w\/crlf +attr\/(?![^\t]*eol=crlf)[^\t]*\t(.*)$/s.exec(row)?.[1] ?? [],
  );
}

/** Returns the paths that git ignores. All paths are relative to `root`. */
export function findIgnoredPaths(root: string, paths: readonly string[]): Set<string> {
  if (paths.length === 0) return new Set();
  const result = runGit(root, "check-ignore", ["-z", "--stdin"], paths.map((path) => `./${path}\0`).join(""));
  if (!isCleanExit(result)) {
    // Git rejects a path inside a submodule, even one that is not checked out. A submodule is tracked and so not
    // ignored, so try again without its paths.
    const submodule = / is in submodule '(.*)'$/m.exec(result.stderr)?.[1];
    const remaining = paths.filter((path) => submodule === undefined || !path.startsWith(`${submodule}/`));
    if (remaining.length < paths.length) return findIgnoredPaths(root, remaining);
    throw createGitError(`tell which files are ignored in ${root}`, result);
  }
  return new Set(
    result.stdout
      .toString()
      .split("\0")
      .filter(Boolean)
      .map((path) => path.slice("./".length)),
  );
}
