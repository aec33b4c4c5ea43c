// Finds the old texts of many scripts of one repository, and the commits that changed them, with a few runs of git in
// all. It follows only first parents, so a merge stands for the commits that it brought in, and it stops after the
// recent past. file-history.ts searches further, one file at a time.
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
const ROUND_SIZES = [4, 16, 40, 140];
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

/** A commit, and a revision in which the scripts are as they were before it. A root commit has none. */
interface Step {
  commit: RawCommit;
  previous: string | undefined;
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
function visitStep(search: Search, { commit, previous }: Step, getContents: ContentsGetter): void {
  const { old } = search.change;
  const before = previous === undefined ? undefined : getContents(search, previous);
  if (getContents(search, commit.id).fingerprint === (before?.fingerprint ?? "")) return;
  search.commits.push(commit);
  search.text = old && before?.findText(old);
  search.isDone = !old || search.text !== undefined;
}

/** Lists the commits that changed any of the scripts, newest first. */
function listSteps(top: string, searches: readonly Search[], revisions: readonly string[]): Step[] {
  const paths = [...new Set(searches.map(({ repoPath }) => repoPath))];
  const commits = listCommitsToPaths(
    top,
    paths.join().length > MAX_PATHSPEC_LENGTH ? ["."] : paths,
    ["--first-parent", ...revisions],
    ROUND_SIZES.reduce((sum, size) => sum + size),
  );
  // The next commit in the list has the same scripts as the parent, and has to be read anyway.
  return commits.map((commit, index) => ({ commit, previous: commits[index + 1]?.id ?? commit.parents[0] }));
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
  const steps = revisions && open.length > 0 ? listSteps(top, open, revisions) : [];
  for (const size of ROUND_SIZES) {
    const round = steps.splice(0, size);
    if (round.length === 0 || open.length === 0) break;
    const getContents = readVersions(top, open, [
      ...new Set(round.flatMap(({ commit, previous }) => [commit.id, previous ?? commit.id])),
    ]);
    for (const step of round) for (const search of open) if (!search.isDone) visitStep(search, step, getContents);
    open = open.filter(({ isDone }) => !isDone);
  }
  return searches.map(({ change, text, isUncommitted = false, isDone, commits: found }) => {
    // If the old text was not reached, only the commit that made the new text is known to belong to the change.
    const known = isDone || range ? found : found.slice(0, change.now && !isUncommitted ? 1 : 0);
    const listed = known.slice(0, MAX_COMMITS).map(redactCommit);
    return { text, history: { commits: listed, moreCommits: known.length - listed.length, isUncommitted } };
  });
}
