// The versions of one file that a repository holds.
import { MAX_FILE_BYTES } from "../machine.ts";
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
  const ids = answers.split("\n").map((line) => {
    const [, id, size] = /^([\da-f]+) blob (\d+)$/.exec(line) ?? [];
    return Number(size) <= MAX_FILE_BYTES ? id : undefined;
  });
  let batch = new Map<string, Buffer>();
  return (index) => {
    const id = ids[index];
    if (id !== undefined && !batch.has(id)) batch = blobsIn(top, ids.slice(index, index + BATCH));
    return id === undefined ? id : batch.get(id);
  };
}

function blobsIn(top: string, ids: (string | undefined)[]): Map<string, Buffer> {
  const { ok, stdout } = git(top, "cat-file", ["--batch"], ids.map((id) => (id ? `${id}\n` : "")).join(""));
  const blobs = new Map<string, Buffer>();
  for (let at = 0; ok && at < stdout.length; ) {
    const start = stdout.indexOf("\n", at) + 1;
    const [id = "", , size] = stdout.toString("latin1", at, start).split(" ");
    at = start + Number(size) + 1;
    blobs.set(id, stdout.subarray(start, at - 1));
  }
  return blobs;
}
