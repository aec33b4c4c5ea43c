// Finds a change's old text, and the commits that made the change. The baseline stores only hashes, so the old text is
// searched for in git and in the folders of a plugin's other versions.
import { UserError } from "../machine/errors.ts";
import { type RawCommit, stagedVersion, type Version, versionsIn } from "../machine/git/history.ts";
import type { Sides } from "../machine/git/revisions.ts";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../machine/machine.ts";
import { dirname, join, nearestReal, relativeIfInside } from "../machine/paths.ts";
import { gitFolderOf, workTreesOn } from "../machine/work-tree.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Commit, History } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import type { Plugin } from "../readers/api/read-context.ts";
import { safe } from "../redact/safe.ts";
import type { Contents } from "../scan/reread.ts";

/** How many commits to search with and without `--patch`. A plain `check` searches few, because it must be fast. */
const [MOST_VERSIONS, FEW_VERSIONS] = [300, 15];
const MOST_FOLDERS = 100;
const MOST_COMMITS = 10;

/** The earlier versions of one file. */
export interface Past {
  /** Lists the versions in the commits that lead to the current one, newest first. Undefined if git cannot be used. */
  line(most?: number): Version[] | undefined;
  /** Lists the versions found elsewhere: in other plugin folders, the index, other branches or the base of a range. */
  elsewhere(): Iterable<Version>;
  /** `listAncestors` covers only the range of a `diff`, so all its commits are newer than the old text. */
  isRange?: boolean;
  /** The current version comes from a commit, not from the work tree. */
  isCommitted?: boolean;
  /** Returns the first error that git has reported so far while listing or reading versions. */
  failure(): string | undefined;
}

export function bytesAt({ files }: Machine, path: string): Buffer | undefined {
  const bytes = files.read(path, MAX_FILE_BYTES);
  return isFailure(bytes) ? undefined : bytes;
}

/** Reads one file's versions from git. A git error must not abort the alarm, so it is kept in `failure` for a note. */
class GitVersions {
  failure: string | undefined;

  private attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.failure ??= error.message;
      return undefined;
    }
  }

  /** Wraps a version so that an error while reading its bytes is recorded instead of thrown. */
  guarded(version: Version): Version {
    return { ...version, bytes: () => this.attempt(version.bytes) };
  }

  /** Returns a cached function that lists the file's versions in some revisions, up to a limit. */
  line(top: string, path: string, usual: number, revisionsOf: () => string[] | undefined): Past["line"] {
    const known = new Map<number, Version[] | undefined>();
    const list = (most: number): Version[] | undefined => {
      const revisions = revisionsOf();
      return revisions && versionsIn(top, path, revisions, most).map((version) => this.guarded(version));
    };
    return (most = usual) => {
      if (!known.has(most))
        known.set(
          most,
          this.attempt(() => list(most)),
        );
      return known.get(most);
    };
  }
}

/** Opens the history of a file within the range of commits that `diff` or `log` compares. */
export function pastInRange({ top, after, commits }: Sides, old: Machine, now: Machine, path: string): Past {
  const inTree = relativeIfInside(now.root ?? "", now.files.real(path) ?? path);
  const git = new GitVersions();
  const base = git.guarded({ bytes: () => bytesAt(old, path) });
  return {
    line: inTree ? git.line(top, inTree, MOST_VERSIONS, commits) : () => undefined,
    elsewhere: () => [base],
    isRange: true,
    isCommitted: after !== undefined,
    failure: () => git.failure,
  };
}

/** Yields the same file from the folders of the plugin's other versions, starting with the accepted version. */
function* otherVersions(
  machine: Machine,
  path: string,
  { root, label }: Plugin,
  accepted: string | undefined,
): Iterable<Version> {
  const [inside, folder] = [relativeIfInside(root, path), dirname(root)];
  const names = label === undefined || !inside ? [] : machine.files.list(folder);
  const others = Array.isArray(names) ? names.filter((name) => join(folder, name) !== root) : [];
  for (const name of others
    .reverse()
    .sort((a, b) => Number(b === accepted) - Number(a === accepted))
    .slice(0, MOST_FOLDERS))
    yield { folder: name, bytes: () => bytesAt(machine, join(join(folder, name), inside ?? "")) };
}

/** Opens the history of a file on disk. `formerPath` is the old entry's file, which differs if the file has moved. */
export function pastOnDisk(
  machine: Machine,
  path: string,
  plugin: Plugin | undefined,
  old: Entry | undefined,
  formerPath: string | undefined,
  isThorough: boolean,
): Past {
  const most = isThorough ? MOST_VERSIONS : FEW_VERSIONS;
  const real = nearestReal(machine, path);
  const root = workTreesOn(machine)(dirname(real))?.root;
  // If the home folder is itself in a repository, such as one for dotfiles, installed plugins do not belong to it.
  const isAbove =
    plugin?.label !== undefined &&
    root !== undefined &&
    Boolean(relativeIfInside(root, plugin.root)) &&
    relativeIfInside(root, machine.home) !== undefined;
  const top = root !== undefined && !isAbove && gitFolderOf(machine, root) ? root : undefined;
  const inTree = top && relativeIfInside(top, real);
  const git = new GitVersions();
  const line = top && inTree ? git.line(top, inTree, most, () => ["--ignore-missing", "HEAD"]) : () => undefined;
  const folders = plugin ? [...otherVersions(machine, path, plugin, old?.plugin?.version)] : [];
  if (formerPath !== undefined && formerPath !== path) folders.push({ bytes: () => bytesAt(machine, formerPath) });
  let others: Version[] | undefined;
  return {
    line,
    *elsewhere() {
      yield* folders;
      if (!top || !inTree || !line()) return;
      others ??= [
        git.guarded(stagedVersion(top, inTree)),
        ...(git.line(top, inTree, most, () => ["--all", "--reflog", "--full-history"])() ?? []),
      ];
      yield* others;
    },
    failure: () => git.failure,
  };
}

export function safeCommit({ id, author, date, subject }: RawCommit): Commit {
  return { hash: id.slice(0, 8), author: safe(author, 60), date: safe(date), subject: safe(subject) };
}

export interface Searched {
  /** The old entry's text. */
  text?: Buffer;
  /** If the old entry is a hook: its full, redacted line. */
  oldLine?: Safe;
  /** The version that contains the old text. For an entry added in a range, this is the version at its base. */
  version?: Version;
  history?: History;
  /** Why the search is incomplete. */
  failure?: string;
}

/**
 * Finds the version that contains the old entry and, with `wantsHistory`, the commits that made the change.
 * `getContents` parses a version of the file so that entries can be looked up in it.
 */
export function search(
  { old, now }: Change,
  past: Past,
  contentsOf: (version: Version) => Contents,
  wantsHistory: boolean,
): Searched {
  // A new script on disk has no old text, so only the latest commit to its file matters.
  const isLastEnough = !old && now?.type === "script" && now.name === null && !past.isRange;
  const line = past.isRange && !wantsHistory ? undefined : past.line(isLastEnough ? 1 : undefined);
  const hasOld = (version: Version): boolean => old !== undefined && contentsOf(version).textOf(old) !== undefined;
  const oldAt = old ? (line?.findIndex(hasOld) ?? -1) : -1;
  let version = line?.[oldAt];
  for (const other of (old || past.isRange) && !version ? past.elsewhere() : []) {
    if (!old || hasOld(other)) version = other;
    if (version) break;
  }
  const text = old && version && contentsOf(version).textOf(old);
  const oldLine = old && version && contentsOf(version).lineOf?.(old);
  if (!line || !wantsHistory) return { text, oldLine, version, failure: past.failure() };

  const isNew = (one: Version): boolean => (now ? contentsOf(one).textOf(now) !== undefined : !hasOld(one));
  const firstNotNew = line.findIndex((one) => !isNew(one));
  const newSince = firstNotNew === -1 ? line.length : firstNotNew;
  // Take the commits between the old text and the new. If no ancestor has the old text, take only the commit that
  // introduced the new text.
  const reachesOld = old && now && (oldAt !== -1 || past.isRange);
  const [from, to] = [Math.max(0, newSince - 1), reachesOld ? (oldAt === -1 ? line.length : oldAt) : newSince];
  const differs = (one: Version, index: number): boolean => {
    const before = line[from + index + 1] ?? (past.isRange ? version : undefined);
    return !before || contentsOf(before).fingerprint !== contentsOf(one).fingerprint;
  };
  const made = !now && oldAt === -1 && !past.isRange ? [] : line.slice(from, to).filter(differs);
  const commits = made.slice(0, MOST_COMMITS).flatMap(({ commit }) => (commit ? [safeCommit(commit)] : []));
  const failure = past.failure();
  // A version that could not be read seems to lack the new text, so the change would wrongly be called uncommitted.
  if (failure && commits.length === 0) return { text, oldLine, version, failure };
  return {
    text,
    oldLine,
    version,
    failure,
    history: {
      commits,
      acceptedAt: oldAt === -1 ? version?.commit?.id.slice(0, 8) : undefined,
      more: made.length - commits.length,
      isUncommitted: newSince === 0 && !past.isCommitted,
    },
  };
}
