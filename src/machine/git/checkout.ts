// Queries a checkout: which repository it belongs to, its branches, and which files git tracks or ignores. Branches are
// read directly from git's files where possible, so that git need not be started.

import { isFailure, MAX_FILE_BYTES, type Machine } from "../machine.ts";
import { basename, dirname, join, resolve } from "../paths.ts";
import { sha256 } from "../sha256.ts";
import { commonFolderOf, gitFileAt, gitFolderOf, headIn } from "../work-tree.ts";
import { ask, git, gitFailure, hasAnswered } from "./run.ts";

export interface Checkout {
  root: string;
  /** Identifies the repository by its git folder, or by `root` if the repository has no record of this work tree. */
  repository: string;
  /** Returns the ref of the current branch. For a detached HEAD it returns a name that is unique to this checkout. */
  branch(): string;
  /** Whether a name that `branch` returned, in any checkout of this repository, still exists. */
  has(branch: string): boolean;
}

const DETACHED = "detached/";

/**
 * Returns undefined if `root` has no git folder. A `.git` file or link can be copied, so it ties the work tree to a
 * repository only if that repository's record of the worktree points back at `root`.
 */
export function checkoutAt(machine: Machine, root: string): Checkout | undefined {
  const { files, platform } = machine;
  const own = gitFolderOf(machine, root);
  if (own === undefined) return undefined;
  const common = commonFolderOf(machine, own);
  const isLinked = dirname(own) === join(common, "worktrees");
  const back = isLinked ? gitFileAt(machine, join(own, "gitdir")) : undefined;
  const isVouchedFor =
    own === join(root, ".git") || (back !== undefined && files.real(dirname(resolve(platform, own, back))) === root);
  const refs = files.kind(join(common, "reftable"))
    ? refsFromGit(machine, root, own, common)
    : refsInFiles(machine, own, common);
  const detachedIn = (folder: string): string => DETACHED + sha256(folder).slice(0, 16);
  const checkouts = (): string[] => {
    const names = files.list(join(common, "worktrees"));
    return [common, ...(Array.isArray(names) ? names : []).map((name) => join(common, `worktrees/${name}`))];
  };
  const isDetached = (folder: string): boolean => (folder === own ? !refs.head() : refs.isDetached(folder));
  return {
    root,
    repository: isVouchedFor ? (isLinked ? common : own) : root,
    branch: () => refs.head() ?? detachedIn(own),
    has: (branch) =>
      branch.startsWith(DETACHED)
        ? checkouts().some((folder) => detachedIn(folder) === branch && isDetached(folder))
        : branch === refs.head() || refs.has(branch),
  };
}

interface Refs {
  head(): string | undefined;
  has(ref: string): boolean;
  /** Whether HEAD is detached in another checkout of the repository, which is given by its git folder. */
  isDetached(gitFolder: string): boolean;
}

function refsInFiles(machine: Machine, own: string, common: string): Refs {
  const head = /^ref: *(refs\/heads\/\S+)$/.exec(headIn(machine, own))?.[1];
  let packed: Buffer | undefined;
  return {
    head: () => head,
    has(ref) {
      if (machine.files.kind(join(common, ref)) === "file") return true;
      const bytes = packed ?? machine.files.read(join(common, "packed-refs"), 16 * MAX_FILE_BYTES);
      packed = bytes && !isFailure(bytes) ? bytes : Buffer.alloc(0);
      return packed.includes(` ${ref}\n`);
    },
    isDetached: (gitFolder) => !headIn(machine, gitFolder).startsWith("ref: refs/heads/"),
  };
}

/** Reads refs from a reftable, a binary store that only git can read. It also holds HEAD, whose file is a stub. */
function refsFromGit({ files }: Machine, root: string, own: string, common: string): Refs {
  // Every change to a ref rewrites tables.list. Reading it makes the scan cache notice when git's output changes.
  const dependOn = (gitFolder: string): unknown => files.read(join(gitFolder, "reftable/tables.list"), MAX_FILE_BYTES);
  let lines: string[] | undefined;
  const all = (): string[] => {
    if (lines) return lines;
    for (const gitFolder of [own, common]) dependOn(gitFolder);
    const result = git(root, "for-each-ref", ["--format=%(HEAD)%(refname)", "refs/heads"]);
    if (!result.ok) throw gitFailure(`list the branches of ${root}`, result);
    lines = result.stdout.toString().split("\n");
    return lines;
  };
  return {
    head: () =>
      all()
        .find((line) => line.startsWith("*"))
        ?.slice(1),
    has: (ref) => all().some((line) => line.slice(1) === ref),
    isDetached(gitFolder) {
      dependOn(gitFolder);
      const head = gitFolder === common ? "main-worktree/HEAD" : `worktrees/${basename(gitFolder)}/HEAD`;
      return !ask(root, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", head)?.startsWith("refs/heads/");
    },
  };
}

function listed(root: string, args: string[]): string[] {
  const result = git(root, "ls-files", ["-z", ...args]);
  if (!result.ok) throw gitFailure(`list the files of ${root}`, result);
  return result.stdout.toString().split("\0").slice(0, -1);
}

export function trackedIn(root: string): string[] {
  return listed(root, []);
}

/** Whether git tracks a path, which is relative to `root`, or any file below it. */
export function isTracked(root: string, path: string): boolean {
  return listed(root, ["--", `:(literal)${path}`]).length > 0;
}

/** Lists the files that are committed with LF, and have CRLF on disk only because of this machine's git settings. */
export function convertedIn(root: string): string[] {
  return listed(root, ["--eol"]).flatMap(
    (row) => /^i\/lf +w\/crlf +attr\/(?![^\t]*eol=crlf)[^\t]*\t(.*)$/s.exec(row)?.[1] ?? [],
  );
}

/** Returns the paths that git ignores. All paths are relative to `root`. */
export function ignoredIn(root: string, paths: readonly string[]): Set<string> {
  if (paths.length === 0) return new Set();
  const result = git(root, "check-ignore", ["-z", "--stdin"], paths.map((path) => `./${path}\0`).join(""));
  if (!hasAnswered(result)) {
    // Git rejects a path inside a submodule, even one that is not checked out. A submodule is tracked and so not
    // ignored, so try again without its paths.
    const submodule = / is in submodule '(.*)'$/m.exec(result.stderr)?.[1];
    const others = paths.filter((path) => submodule === undefined || !path.startsWith(`${submodule}/`));
    if (others.length < paths.length) return ignoredIn(root, others);
    throw gitFailure(`tell which files are ignored in ${root}`, result);
  }
  return new Set(
    result.stdout
      .toString()
      .split("\0")
      .filter(Boolean)
      .map((path) => path.slice("./".length)),
  );
}
