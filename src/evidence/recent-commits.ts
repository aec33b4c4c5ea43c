// Finds the old texts of many scripts of one repository, and the commits that changed them, with a few runs of git in
// all. It looks only at the recent past of the current branch. file-history.ts searches further, one file at a time.
import { findBlobIds, listCommitsToPaths, type RawCommit, readBlobs } from "../machine/git/file-history.ts";
import { createGitError } from "../machine/git/process/run-git.ts";
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import { extractScript, type VersionContents } from "../scan/file-versions.ts";
import { type HistorySearchResult, MAX_COMMITS, redactCommit } from "./file-history.ts";

/** Without a lower end, git would walk the whole history of a large repository for a file that rarely changes. */
const RECENT_REVISIONS = ["--ignore-missing", "HEAD", "^HEAD~200"];
/** Commits are read in rounds of these sizes, since most searches end in the first. */
const ROUND_SIZES = [3, 12, 35];
/** More paths than this are replaced by the repository's root, so that they cannot overflow git's command line. */
const MAX_PATHSPEC_LENGTH = 24_000;

export interface TrackedScript {
  change: Change;
  /** The file's path within the repository. */
  repoPath: string;
}

interface Search extends TrackedScript {
  contentsByBlob: Map<string | undefined, VersionContents>;
  commits: RawCommit[];
  text?: Buffer;
  isUncommitted?: boolean;
  isDone?: boolean;
}

type ContentsGetter = (search: Search, revision: string) => VersionContents;

/** Looks up each script in each revision, and reads the versions that have not been read yet. */
function readVersions(top: string, searches: readonly Search[], revisions: readonly string[]): ContentsGetter {
  const names = [
    ...new Set(revisions.flatMap((revision) => searches.map(({ repoPath }) => `${revision}:${repoPath}`))),
  ];
  const { ids, result } = findBlobIds(top, names);
  if (ids.length < names.length) throw createGitError("read the earlier versions", result);
  const idsByName = new Map(names.map((name, index) => [name, ids[index]]));
  const unread = searches.flatMap(({ repoPath, contentsByBlob }) =>
    revisions.map((revision) => idsByName.get(`${revision}:${repoPath}`)).filter((id) => id && !contentsByBlob.has(id)),
  );
  const blobs = unread.length > 0 ? readBlobs(top, [...new Set(unread)]) : undefined;
  return ({ change, repoPath, contentsByBlob }, revision) => {
    const id = idsByName.get(`${revision}:${repoPath}`);
    return memo(contentsByBlob, id, () => extractScript(id ? blobs?.get(id) : undefined, change.entry));
  };
}

/** Records a commit if it changed the script, and ends the search if it replaced the old text. */
function visitCommit(search: Search, commit: RawCommit & { parents: string[] }, getContents: ContentsGetter): void {
  const { old } = search.change;
  const parents = commit.parents.map((parent) => getContents(search, parent));
  const { fingerprint } = getContents(search, commit.id);
  if (parents.length > 0 ? parents.some((parent) => parent.fingerprint === fingerprint) : !fingerprint) return;
  search.commits.push(commit);
  search.text = old && parents.map((parent) => parent.findText(old)).find(Boolean);
  search.isDone = !old || search.text !== undefined;
}

/**
 * Returns a result for each script, in order. `range` is what a `diff` compares, and is absent for the work tree.
 * Throws if git fails.
 */
export function searchRecentCommits(
  top: string,
  scripts: readonly TrackedScript[],
  range?: { revisions: string[] | undefined; tip: string | undefined },
): HistorySearchResult[] {
  const searches = scripts.map((script): Search => ({ ...script, contentsByBlob: new Map(), commits: [] }));
  // Git reads one name from each line.
  let open = searches.filter(({ repoPath }) => !/[\r\n]/.test(repoPath));
  if (!range?.tip && open.length > 0) {
    const getContents = readVersions(top, open, ["HEAD"]);
    for (const search of open) {
      const { old, now } = search.change;
      const findInHead = (entry: Entry | undefined) => entry && getContents(search, "HEAD").findText(entry);
      search.text = findInHead(old);
      search.isUncommitted = now && !findInHead(now);
      search.isDone = old ? search.text !== undefined : search.isUncommitted;
    }
    open = open.filter(({ isDone }) => !isDone);
  }
  const revisions = range ? range.revisions : RECENT_REVISIONS;
  const paths = [...new Set(open.map(({ repoPath }) => repoPath))];
  const maxCount = ROUND_SIZES.reduce((sum, size) => sum + size);
  const commits =
    revisions && open.length > 0
      ? listCommitsToPaths(top, paths.join().length > MAX_PATHSPEC_LENGTH ? ["."] : paths, revisions, maxCount)
      : [];
  for (const size of ROUND_SIZES) {
    const round = commits.splice(0, size);
    if (round.length === 0 || open.length === 0) break;
    const getContents = readVersions(
      top,
      open,
      round.flatMap(({ id, parents }) => [id, ...parents]),
    );
    for (const commit of round) for (const search of open) if (!search.isDone) visitCommit(search, commit, getContents);
    open = open.filter(({ isDone }) => !isDone);
  }
  return searches.map(({ change, text, isUncommitted = false, isDone, commits: found }) => {
    // If the old text was not reached, only the commit that made the new text is known to belong to the change.
    const known = isDone || range ? found : found.slice(0, change.now && !isUncommitted ? 1 : 0);
    const listed = known.slice(0, MAX_COMMITS).map(redactCommit);
    return { text, history: { commits: listed, moreCommits: known.length - listed.length, isUncommitted } };
  });
}
