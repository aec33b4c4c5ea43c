// The versions of one file that a repository holds.
import { Stop } from "../errors.ts";
import { isFailure, MAX_FILE_BYTES } from "../machine.ts";
import { Blobs } from "./blobs.ts";
import { git } from "./run.ts";

/** Its author and subject are as the repository has them. */
export interface RawCommit {
  id: string;
  author: string;
  date: string;
  subject: string;
}

export interface Version {
  commit?: RawCommit;
  /** For one that is in no commit but in a plugin's folder: that folder's name. */
  folder?: string;
  /** Absent when the file is not there, or cannot be had. */
  bytes(): Buffer | undefined;
}

const BATCH = 16;

/** Those of the commits in `revisions` that changed the file, the newest first. `path` is relative to `top`. */
export function versionsIn(top: string, path: string, revisions: string[], most: number): Version[] | undefined {
  const format = ["--topo-order", "--encoding=UTF-8", "--format=%x00%H%x00%an%x00%ai%x00%s%x00"];
  const { ok, stdout } = git(top, "rev-list", [
    ...format,
    `--max-count=${most}`,
    ...revisions,
    "--",
    `:(literal)${path}`,
  ]);
  if (!ok) return undefined;
  const commits = [...stdout.toString().matchAll(/\0([\da-f]{40,64})\0([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)].map(
    ([, id = "", author = "", date = "", subject = ""]) => ({ id, author, date: date.slice(0, 10), subject }),
  );
  const read = readerOf(
    top,
    commits.map(({ id }) => `${id}:${path}`),
  );
  return commits.map((commit, index) => ({ commit, bytes: () => read(index) }));
}

/** The file as it is staged. */
export function stagedVersion(top: string, path: string): Version {
  return { bytes: () => readerOf(top, [`:0:${path}`])(0) };
}

/** Most searches end in the first few versions, so they are read a few at a time. */
function readerOf(top: string, names: string[]): (index: number) => Buffer | undefined {
  const isOneLine = names.length > 0 && !names[0]?.includes("\n");
  const answers = isOneLine ? git(top, "cat-file", ["--batch-check"], `${names.join("\n")}\n`).stdout.toString() : "";
  const ids = answers.split("\n").map((line) => /^([\da-f]+) blob \d+$/.exec(line)?.[1]);
  let blobs = new Blobs(top);
  return (index) => {
    const id = ids[index];
    if (id === undefined) return undefined;
    if (!blobs.has(id)) {
      blobs = new Blobs(top);
      blobs.expect(ids.slice(index, index + BATCH).filter((next) => next !== undefined));
    }
    try {
      const bytes = blobs.read(id, MAX_FILE_BYTES, "");
      return isFailure(bytes) ? undefined : bytes;
    } catch (error) {
      if (error instanceof Stop) return undefined;
      throw error;
    }
  };
}
