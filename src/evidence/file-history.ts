// Finds a change's old text, and the commits that made the change. The baseline stores only hashes, so the old text is
// searched for in git and in the folders of a plugin's other versions.

import { UserError } from "../machine/errors.ts";
import { abbreviateCommit } from "../machine/git/commit-ids.ts";
import { type FileVersion, getStagedVersion, listFileVersions, type RawCommit } from "../machine/git/file-history.ts";
import type { DiffSides } from "../machine/git/revisions.ts";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../machine/machine.ts";
import { dirname, join, relativeIfInside, resolveExistingPrefix } from "../machine/paths.ts";
import { createWorkTreeFinder, findGitFolder } from "../machine/work-tree.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Commit, History } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { Plugin } from "../readers/api/read-context.ts";
import { toSafeText } from "../redact/safe.ts";
import { isFileOrFolder } from "../scan/entries/file-entries.ts";
import type { VersionContents } from "../scan/file-versions.ts";
import type { Scan } from "../scan/scan.ts";

/** How many commits to search with and without `--patch`. A plain `check` searches few, because it must be fast. */
const [MAX_VERSIONS, MAX_QUICK_VERSIONS] = [300, 15];
const MAX_PLUGIN_FOLDERS = 100;
export const MAX_COMMITS = 10;

/** The old side of a comparison: the baseline, or the scan of a git revision together with the range compared. */
export type OldSide = { snapshot: Snapshot } | { snapshot: Scan; range: DiffSides };

/** The earlier versions of one file. */
export interface FileHistory {
  /** Lists the versions in the commits that lead to the current one, newest first. Undefined if git cannot be used. */
  listAncestors(limit?: number): FileVersion[] | undefined;
  /** Lists the versions found elsewhere: in other plugin folders, the index, other branches or the base of a range. */
  listOtherVersions(): Iterable<FileVersion>;
  /** `listAncestors` covers only the range of a `diff`, so all its commits are newer than the old text. */
  isRange?: boolean;
  /** The current version comes from a commit, not from the work tree. */
  isCommitted?: boolean;
  /** Returns the first error that git has reported so far while listing or reading versions. */
  getFailure(): string | undefined;
}

export function readFileBytes({ files }: Machine, path: string): Buffer | undefined {
  const bytes = files.read(path, MAX_FILE_BYTES);
  return isFailure(bytes) ? undefined : bytes;
}

/** Reads one file's versions from git. A git error must not abort the alarm, so it is kept in `failure` for a note. */
class GitVersionReader {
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
  catchErrors(version: FileVersion): FileVersion {
    return { ...version, bytes: () => this.attempt(version.bytes) };
  }

  /** Returns a cached function that lists the file's versions in some revisions, up to a limit. */
  createLister(
    top: string,
    path: string,
    defaultLimit: number,
    getRevisions: () => string[] | undefined,
  ): FileHistory["listAncestors"] {
    const versionsByLimit = new Map<number, FileVersion[] | undefined>();
    const list = (limit: number): FileVersion[] | undefined => {
      const revisions = getRevisions();
      return revisions && listFileVersions(top, path, revisions, limit).map((version) => this.catchErrors(version));
    };
    return (limit = defaultLimit) => {
      if (!versionsByLimit.has(limit))
        versionsByLimit.set(
          limit,
          this.attempt(() => list(limit)),
        );
      return versionsByLimit.get(limit);
    };
  }
}

/** Opens the history of a file within the range of commits that `diff` or `log` compares. */
export function openRangeHistory(
  { top, after, commits }: DiffSides,
  old: Machine,
  now: Machine,
  path: string,
): FileHistory {
  const repoPath = relativeIfInside(now.root ?? "", now.files.real(path) ?? path);
  const git = new GitVersionReader();
  const base = git.catchErrors({ bytes: () => readFileBytes(old, path) });
  return {
    listAncestors: repoPath ? git.createLister(top, repoPath, MAX_VERSIONS, commits) : () => undefined,
    listOtherVersions: () => [base],
    isRange: true,
    isCommitted: after !== undefined,
    getFailure: () => git.failure,
  };
}

/** Yields the same file from the folders of the plugin's other versions, starting with the accepted version. */
function* listOtherPluginVersions(
  machine: Machine,
  path: string,
  { root, label }: Plugin,
  acceptedVersion: string | undefined,
): Iterable<FileVersion> {
  const [pathInPlugin, folder] = [relativeIfInside(root, path), dirname(root)];
  const names = label === undefined || !pathInPlugin ? [] : machine.files.list(folder);
  const otherNames = Array.isArray(names) ? names.filter((name) => join(folder, name) !== root) : [];
  for (const name of otherNames
    .reverse()
    .sort((a, b) => Number(b === acceptedVersion) - Number(a === acceptedVersion))
    .slice(0, MAX_PLUGIN_FOLDERS))
    yield { folder: name, bytes: () => readFileBytes(machine, join(join(folder, name), pathInPlugin ?? "")) };
}

/** Returns the root of the work tree whose history covers a file on disk, and the file's path within it. */
export function locateInRepository(
  machine: Machine,
  path: string,
  plugin: Plugin | undefined,
): { top: string; repoPath: string } | undefined {
  const realPath = resolveExistingPrefix(machine, path);
  const root = createWorkTreeFinder(machine)(dirname(realPath))?.root;
  // If the home folder is itself in a repository, such as one for dotfiles, installed plugins do not belong to it.
  const isPluginInHomeRepository =
    plugin?.label !== undefined &&
    root !== undefined &&
    Boolean(relativeIfInside(root, plugin.root)) &&
    relativeIfInside(root, machine.home) !== undefined;
  const top = root !== undefined && !isPluginInHomeRepository && findGitFolder(machine, root) ? root : undefined;
  const repoPath = top && relativeIfInside(top, realPath);
  return top && repoPath ? { top, repoPath } : undefined;
}

/** Opens the history of a file on disk. `formerPath` is the old entry's file, which differs if the file has moved. */
export function openDiskHistory(
  machine: Machine,
  path: string,
  plugin: Plugin | undefined,
  old: Entry | undefined,
  formerPath: string | undefined,
  isThorough: boolean,
): FileHistory {
  const limit = isThorough ? MAX_VERSIONS : MAX_QUICK_VERSIONS;
  const { top, repoPath } = locateInRepository(machine, path, plugin) ?? {};
  const git = new GitVersionReader();
  const listAncestors =
    top && repoPath ? git.createLister(top, repoPath, limit, () => ["--ignore-missing", "HEAD"]) : () => undefined;
  const versionsOnDisk = plugin ? [...listOtherPluginVersions(machine, path, plugin, old?.plugin?.version)] : [];
  if (formerPath !== undefined && formerPath !== path)
    versionsOnDisk.push({ bytes: () => readFileBytes(machine, formerPath) });
  let otherGitVersions: FileVersion[] | undefined;
  return {
    listAncestors,
    *listOtherVersions() {
      yield* versionsOnDisk;
      if (!top || !repoPath || !listAncestors()) return;
      otherGitVersions ??= [
        git.catchErrors(getStagedVersion(top, repoPath)),
        ...(git.createLister(top, repoPath, limit, () => ["--all", "--reflog", "--full-history"])() ?? []),
      ];
      yield* otherGitVersions;
    },
    getFailure: () => git.failure,
  };
}

export function redactCommit({ id, author, date, subject }: RawCommit): Commit {
  return {
    hash: abbreviateCommit(id),
    author: toSafeText(author, 60),
    date: toSafeText(date),
    subject: toSafeText(subject),
  };
}

/** Returns the change to search a file's history for. At its new path, a moved file's history is that of a new file. */
export function toSearchedChange(change: Change): Change {
  return change.isMoved ? { ...change, change: "ADDED", old: undefined } : change;
}

export interface HistorySearchResult {
  /** The old entry's text. */
  text?: Buffer;
  /** If the old entry is a hook: its full, redacted line. */
  oldLine?: Safe;
  /** The version that contains the old text. For an entry added in a range, this is the version at its base. */
  version?: FileVersion;
  history?: History;
  /** Why the search is incomplete. */
  failure?: string;
}

/**
 * Finds the version that contains the old entry and, with `wantsHistory`, the commits that made the change.
 * `getContents` parses a version of the file so that entries can be looked up in it.
 */
export function searchFileHistory(
  { old, now }: Change,
  fileHistory: FileHistory,
  getContents: (version: FileVersion) => VersionContents,
  wantsHistory: boolean,
): HistorySearchResult {
  // A new script on disk has no old text, so only the latest commit to its file matters.
  const needsOnlyLatest = !old && now !== undefined && isFileOrFolder(now) && !fileHistory.isRange;
  const ancestors =
    fileHistory.isRange && !wantsHistory ? undefined : fileHistory.listAncestors(needsOnlyLatest ? 1 : undefined);
  const hasOld = (version: FileVersion): boolean =>
    old !== undefined && getContents(version).findText(old) !== undefined;
  const oldIndex = old ? (ancestors?.findIndex(hasOld) ?? -1) : -1;
  let version = ancestors?.[oldIndex];
  for (const other of (old || fileHistory.isRange) && !version ? fileHistory.listOtherVersions() : []) {
    if (!old || hasOld(other)) version = other;
    if (version) break;
  }
  const text = old && version && getContents(version).findText(old);
  const oldLine = old && version && getContents(version).findLine?.(old);
  if (!ancestors || !wantsHistory) return { text, oldLine, version, failure: fileHistory.getFailure() };

  const hasChange = (candidate: FileVersion): boolean =>
    now ? getContents(candidate).findText(now) !== undefined : !hasOld(candidate);
  const firstWithoutChange = ancestors.findIndex((candidate) => !hasChange(candidate));
  const countWithChange = firstWithoutChange === -1 ? ancestors.length : firstWithoutChange;
  // Take the commits between the old text and the new. If no ancestor has the old text, take only the commit that
  // introduced the new text.
  const extendsToOld = old && now && (oldIndex !== -1 || fileHistory.isRange);
  const [from, to] = [
    Math.max(0, countWithChange - 1),
    extendsToOld ? (oldIndex === -1 ? ancestors.length : oldIndex) : countWithChange,
  ];
  const differsFromPrevious = (candidate: FileVersion, index: number): boolean => {
    const before = ancestors[from + index + 1] ?? (fileHistory.isRange ? version : undefined);
    return !before || getContents(before).fingerprint !== getContents(candidate).fingerprint;
  };
  const changingVersions =
    !now && oldIndex === -1 && !fileHistory.isRange ? [] : ancestors.slice(from, to).filter(differsFromPrevious);
  const commits = changingVersions
    .slice(0, MAX_COMMITS)
    .flatMap(({ commit }) => (commit ? [redactCommit(commit)] : []));
  const failure = fileHistory.getFailure();
  // A version that could not be read seems to lack the new text, so the change would wrongly be called uncommitted.
  if (failure && commits.length === 0) return { text, oldLine, version, failure };
  return {
    text,
    oldLine,
    version,
    failure,
    history: {
      commits,
      acceptedCommit: oldIndex === -1 && version?.commit ? abbreviateCommit(version.commit.id) : undefined,
      moreCommits: changingVersions.length - commits.length,
      isUncommitted: countWithChange === 0 && !fileHistory.isCommitted,
    },
  };
}
