// Finds out whether a clone has everything in some revisions, for callers that refuse a partial clone outright.
import { createGitError, runGit } from "../process/run-git.ts";

/** Whether any tree or blob of these commits or trees is missing. Their history and submodules are not examined. */
export function lacksObjects(top: string, ids: readonly string[]): boolean {
  const result = runGit(top, "rev-list", ["--objects", "--no-walk", "--missing=print", "--quiet", ...ids, "--"]);
  if (!result.ok) throw createGitError("list the files (nothing is ever fetched)", result);
  return /^\?/m.test(result.stdout.toString());
}
