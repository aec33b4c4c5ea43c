// Reads the earlier versions of one file from a repository.
import { MAX_FILE_BYTES } from "../machine.ts";
import { createGitError, type GitResult, runGit } from "./process/run-git.ts";

/** A commit whose author and subject are raw text from the repository, not yet redacted. */
export interface RawCommit {
  id: string;
  author: string;
  date: string;
  subject: string;
}

export interface FileVersion {
  commit?: RawCommit;
  /** For a version that comes from a plugin's folder and not from a commit: the name of that folder. */
  folder?: string;
  /** Returns undefined if the file is missing from this version or is too large. Throws if git fails. */
  bytes(): Buffer | undefined;
}

const BATCH_SIZE = 16;
const READ_VERSIONS = "read the file's earlier versions";

/** Lists the commits in `revisions` that changed any of the paths, newest first. Paths are relative to `top`. */
export function listCommitsToPaths(
  top: string,
  paths: readonly string[],
  revisions: readonly string[],
  maxCount: number,
): (RawCommit & { parents: string[] })[] {
  const format = ["--topo-order", "--encoding=UTF-8", "--format=%x00%H%x00%P%x00%an%x00%ai%x00%s%x00"];
  const pathspecs = paths.map((path) => `:(literal)${path}`);
  const result = runGit(top, "rev-list", [...format, `--max-count=${maxCount}`, ...revisions, "--", ...pathspecs]);
  if (!result.ok) throw createGitError("list the file's commits", result);
  const rows = result.stdout.toString().matchAll(/\0([\da-f]{40,64})\0([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0/g);
  return [...rows].map(([, id = "", parents = "", author = "", date = "", subject = ""]) => ({
    ...{ id, author, subject },
    date: date.slice(0, 10),
    parents: parents.split(" ").filter(Boolean),
  }));
}

/** Returns a version per commit in `revisions` that changed the file, newest first. `path` is relative to `top`. */
export function listFileVersions(top: string, path: string, revisions: string[], maxCount: number): FileVersion[] {
  const commits = listCommitsToPaths(top, [path], revisions, maxCount);
  const read = createBlobReader(
    top,
    commits.map(({ id }) => `${id}:${path}`),
  );
  return commits.map((commit, index) => ({ commit, bytes: () => read(index) }));
}

/** Returns the version of the file that is in the index. */
export function getStagedVersion(top: string, path: string): FileVersion {
  return { bytes: () => createBlobReader(top, [`:0:${path}`])(0) };
}

/** Looks up names such as `HEAD:a.sh`. An id is undefined if its file is missing or too large. Git may stop early. */
export function findBlobIds(top: string, names: readonly string[]): { ids: (string | undefined)[]; result: GitResult } {
  const result = runGit(top, "cat-file", ["--batch-check"], `${names.join("\n")}\n`);
  const lines = result.stdout.toString().split("\n").slice(0, -1);
  const ids = lines.map((line) => {
    const [, id, size] = /^([\da-f]+) blob (\d+)$/.exec(line) ?? [];
    return Number(size) <= MAX_FILE_BYTES ? id : undefined;
  });
  return { ids, result };
}

/** Returns a function that reads the blob `names[index]`. Most searches end early, so it reads in small batches. */
function createBlobReader(top: string, names: string[]): (index: number) => Buffer | undefined {
  if (names.length === 0 || names[0]?.includes("\n")) return () => undefined;
  const { ids, result } = findBlobIds(top, names);
  let batch = new Map<string, Buffer>();
  return (index) => {
    // In a partial clone, git may exit at the first missing version. Its output for the earlier names is still valid.
    if (index >= ids.length) throw createGitError(READ_VERSIONS, result);
    const id = ids[index];
    if (id !== undefined && !batch.has(id)) batch = readBlobs(top, ids.slice(index, index + BATCH_SIZE));
    return id === undefined ? id : batch.get(id);
  };
}

export function readBlobs(top: string, ids: (string | undefined)[]): Map<string, Buffer> {
  const result = runGit(top, "cat-file", ["--batch"], ids.map((id) => (id ? `${id}\n` : "")).join(""));
  if (!result.ok) throw createGitError(READ_VERSIONS, result);
  const { stdout } = result;
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < stdout.length; ) {
    const start = stdout.indexOf("\n", at) + 1;
    const [id = "", , size] = stdout.toString("latin1", at, start).split(" ");
    at = start + Number(size) + 1;
    blobs.set(id, stdout.subarray(start, at - 1));
  }
  return blobs;
}
