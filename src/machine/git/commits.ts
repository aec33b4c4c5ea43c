// Lists the commits in a revision range.
import { MAX_FILE_BYTES } from "../machine.ts";
import type { RawCommit } from "./file-history.ts";
import type { ObjectStore } from "./objects/object-store.ts";
import { createGitError, runGit } from "./process/run-git.ts";
import { isUnborn, resolveRevision } from "./revisions.ts";

export interface ListedCommit extends RawCommit {
  /** The commit date, as YYYY-MM-DD. `date` is the author date. */
  committed: string;
  tree: string;
  parents: string[];
}

const FIELDS = ["%H", "%T", "%P", "%an", "%ai", "%ci", "%s"];

/** Lists commits newest first, and none before its children. The default range is HEAD, which may have no commits. */
export function listCommits(top: string, ranges: readonly string[], includeAllRefs: boolean): ListedCommit[] {
  for (const range of ranges) if (range.startsWith("-")) resolveRevision(top, range, "commit");
  const tips = includeAllRefs ? ["--branches", "--remotes", "--tags"] : [];
  const head = ranges.length === 0 || includeAllRefs ? ["--ignore-missing", "HEAD"] : [];
  const format = ["--date-order", "--encoding=UTF-8", `--format=%x00${FIELDS.join("%x00")}%x00`];
  const result = runGit(top, "rev-list", [...format, ...ranges, ...tips, ...head, "--"]);
  const { ok, stdout } = result;
  // Git lists nothing, without an error, for a name that is not a commit. Resolving each name produces that error.
  const endpoints = ok && stdout.length > 0 ? [] : ranges.flatMap((range) => range.replace(/^\^/, "").split(/\.\.\.?/));
  for (const endpoint of endpoints.filter(Boolean)) resolveRevision(top, endpoint, "commit");
  if (!ok) throw createGitError("list the commits", result);
  if (stdout.length === 0 && head.length > 0 && !isUnborn(top)) resolveRevision(top, "HEAD", "commit");
  const rows = stdout.toString().matchAll(new RegExp(`${"\0([^\0]*)".repeat(FIELDS.length)}\0`, "g"));
  return [...rows].map(
    ([, id = "", tree = "", parents = "", author = "", date = "", committed = "", subject = ""]) => ({
      ...{ id, tree, author, subject },
      parents: parents.split(" ").filter(Boolean),
      date: date.slice(0, 10),
      committed: committed.slice(0, 10),
    }),
  );
}

/** Whether a shallow clone's history ends here: git lists no parents, although the commit object names some. */
export function isShallowBoundary(objects: ObjectStore, { id, parents }: ListedCommit): boolean {
  return (
    parents.length === 0 && /^tree \w+\nparent /.test(objects.readObject(id, MAX_FILE_BYTES)?.bytes?.toString() ?? "")
  );
}
