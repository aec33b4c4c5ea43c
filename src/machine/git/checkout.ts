// Which repository a work tree is a checkout of, and its branches. They are read from git's files, where it has them.

import { isFailure, MAX_FILE_BYTES, type Machine } from "../machine.ts";
import { dirname, join, resolve } from "../paths.ts";
import { sha256 } from "../sha256.ts";
import { commonFolderOf, gitFileAt, gitFolderOf, headIn } from "../work-tree.ts";
import { git } from "./run.ts";

export interface Checkout {
  root: string;
  /** The repository's own folder or, for a work tree that it does not vouch for, the root. */
  repository: string;
  /** The ref of the branch that is checked out. A detached HEAD has a name of this checkout's own. */
  branch(): string;
  /** Whether a name that `branch` gave, in any checkout, still stands for something. */
  has(branch: string): boolean;
}

const DETACHED = "detached/";

/** A `.git` file or link can be copied, so it counts only if the repository's record of that worktree names it. */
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
    ? refsFromGit(machine, root, [own, common])
    : refsInFiles(machine, own, common);
  const detachedIn = (folder: string): string => DETACHED + sha256(folder).slice(0, 16);
  const checkouts = (): string[] => {
    const names = files.list(join(common, "worktrees"));
    return [common, ...(Array.isArray(names) ? names : []).map((name) => join(common, `worktrees/${name}`))];
  };
  const isDetached = (folder: string): boolean =>
    folder === own ? !refs.head() : !headIn(machine, folder).startsWith("ref: refs/heads/");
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
  };
}

/** A reftable is a binary store that only git reads. */
function refsFromGit({ files }: Machine, root: string, gitFolders: string[]): Refs {
  let lines: string[] | undefined;
  const all = (): string[] => {
    // Every change to a ref rewrites these lists, so reading them ties a cached scan to what git says.
    for (const folder of lines ? [] : gitFolders) files.read(join(folder, "reftable/tables.list"), MAX_FILE_BYTES);
    lines ??= git(root, "for-each-ref", ["--format=%(HEAD)%(refname)", "refs/heads"]).stdout.toString().split("\n");
    return lines;
  };
  return {
    head: () =>
      all()
        .find((line) => line.startsWith("*"))
        ?.slice(1),
    has: (ref) => all().some((line) => line.slice(1) === ref),
  };
}

function listed(root: string, args: string[]): string[] {
  return git(root, "ls-files", ["-z", ...args])
    .stdout.toString()
    .split("\0")
    .slice(0, -1);
}

export function trackedIn(root: string): string[] {
  return listed(root, []);
}

/** The files that are committed with LF, and have CRLF only because of this machine's settings. */
export function convertedIn(root: string): string[] {
  return listed(root, ["--eol"]).flatMap(
    (row) => /^i\/lf +w\/crlf +attr\/(?![^\t]*eol=crlf)[^\t]*\t(.*)$/s.exec(row)?.[1] ?? [],
  );
}

/** Those of the paths, which are relative to the root, that git ignores. */
export function ignoredIn(root: string, paths: readonly string[]): Set<string> {
  if (paths.length === 0) return new Set();
  const { stdout } = git(root, "check-ignore", ["-z", "--stdin"], paths.map((path) => `./${path}\0`).join(""));
  return new Set(
    stdout
      .toString()
      .split("\0")
      .filter(Boolean)
      .map((path) => path.slice("./".length)),
  );
}
