// The commits of a range.
import { MAX_FILE_BYTES } from "../machine.ts";
import type { RawCommit } from "./history.ts";
import type { Objects } from "./objects.ts";
import { isUnborn, resolveRevision } from "./revisions.ts";
import { git, gitFailure } from "./run.ts";

export interface ListedCommit extends RawCommit {
  committed: string;
  tree: string;
  parents: string[];
}

const FIELDS = ["%H", "%T", "%P", "%an", "%ai", "%ci", "%s"];

/** The newest first, and none before its children. With no range it is HEAD, which a new repository does not have yet. */
export function commitsIn(top: string, ranges: readonly string[], isOfAll: boolean): ListedCommit[] {
  for (const range of ranges) if (range.startsWith("-")) resolveRevision(top, range, "commit");
  const tips = isOfAll ? ["--branches", "--remotes", "--tags"] : [];
  const head = ranges.length === 0 || isOfAll ? ["--ignore-missing", "HEAD"] : [];
  const format = ["--date-order", "--encoding=UTF-8", `--format=%x00${FIELDS.join("%x00")}%x00`];
  const result = git(top, "rev-list", [...format, ...ranges, ...tips, ...head, "--"]);
  const { ok, stdout } = result;
  // git lists nothing for a name that is no commit's, and does not complain.
  const ends = ok && stdout.length > 0 ? [] : ranges.flatMap((range) => range.replace(/^\^/, "").split(/\.\.\.?/));
  for (const end of ends.filter(Boolean)) resolveRevision(top, end, "commit");
  if (!ok) throw gitFailure("list the commits", result);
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

/** Where a shallow clone ends, git gives a commit no parents though it names some. */
export function isCutOff(objects: Objects, { id, parents }: ListedCommit): boolean {
  return parents.length === 0 && /^tree \w+\nparent /.test(objects.object(id, MAX_FILE_BYTES)?.bytes?.toString() ?? "");
}
