// The kinds of probe, and how their results are encoded. A probe is one read from the machine, written as the text
// `<kind> <detail> <subject>`: `read 1024 /repo/a.json` reads at most 1,024 bytes of that file. A result is a short
// text, usually a digest. Results depend on a file's contents, never on its timestamps or size.
//
//   read, digest              the SHA-256 of a file's bytes
//   part                      the same or, if the bytes differ but still parse, a digest of the part that was used:
//                             some keys of ~/.claude.json or package.json, or some of the paths in git's index. So a
//                             commit or a `git add` of unrelated files changes no result.
//   list, browse, subfolders  a digest of a folder's names, of those that match a pattern, or of its subfolders
//   marked                    a digest of the names in a folder that have certain hashes (see redact-probes.ts)
//   kind, real, executable    whether a path is a file, a folder or missing, where it leads, and whether it can be run
//   variable                  a digest of an environment variable's value

import { type Disk, type Failure, type FolderListing, isFailure } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { hashToBucket } from "./name-hashes.ts";

export type ProbeKind = keyof typeof RESULT_ENCODERS;
export type RecordedProbe = [probe: string, result: string];

/** The result for a missing path or an unset variable. It also stands for "no subfolders" and "not executable". */
export const EMPTY_RESULT = "";

/** The result of a `real` probe when the path is already its own real path. */
export const SAME_PATH = "itself";

/** `subject` is a path or a variable's name. `detail` holds the probe's options, and must not contain a space. */
export function formatProbe(kind: ProbeKind, subject: string, detail: string | number = ""): string {
  return `${kind} ${detail} ${subject}`;
}

export function parseProbe(probe: string): [kind: ProbeKind, subject: string, detail: string] {
  const firstSpace = probe.indexOf(" ");
  const secondSpace = probe.indexOf(" ", firstSpace + 1);
  return [
    probe.slice(0, firstSpace) as ProbeKind,
    probe.slice(secondSpace + 1),
    probe.slice(firstSpace + 1, secondSpace),
  ];
}

/** Hashes a value as JSON. JSON escapes lone surrogates, so file names that are not valid UTF-8 stay distinct. */
export function digestJson(value: unknown): string {
  return sha256(JSON.stringify(value));
}

function digestNames(names: readonly string[]): string {
  return names.length > 0 ? digestJson(names) : "none";
}

export function isFailureResult(result: string): boolean {
  return result.startsWith("failed ");
}

function encodeOutcome<T extends object>(outcome: T | Failure | undefined, digest: (outcome: T) => string): string {
  return outcome === undefined ? EMPTY_RESULT : isFailure(outcome) ? `failed ${digestJson(outcome)}` : digest(outcome);
}

type DiskOutcome<K extends keyof Disk> = ReturnType<Disk[K]>;

/**
 * For each kind of probe, the function that encodes what the machine returned as a result. Recording and revalidation
 * share these functions, so their results are comparable. The keys appear in the stored probes.
 */
export const RESULT_ENCODERS = {
  kind: (kind: DiskOutcome<"kind">): string => kind ?? EMPTY_RESULT,
  real: (realPath: DiskOutcome<"real">, path: string): string =>
    realPath === undefined ? EMPTY_RESULT : realPath === path ? SAME_PATH : digestJson(realPath),
  read: (bytes: DiskOutcome<"read">): string => encodeOutcome(bytes, sha256),
  /** A read that uses only part of a file, such as some JSON keys. If it does not parse, the whole file counts. */
  part: (bytes: DiskOutcome<"read">, extractPart: (bytes: Buffer) => string | undefined): string =>
    encodeOutcome(bytes, (fileBytes: Buffer) => {
      const text = extractPart(fileBytes);
      return text === undefined ? sha256(fileBytes) : `part ${sha256(text)}`;
    }),
  digest: (content: DiskOutcome<"digest">): string => encodeOutcome(content, (file: { sha256: string }) => file.sha256),
  list: (names: DiskOutcome<"list">): string => encodeOutcome(names, digestNames),
  browse: (contents: DiskOutcome<"browse">): string =>
    encodeOutcome(contents, ({ folders, others }: FolderListing) =>
      folders.length + others.length > 0 ? digestJson([folders.toSorted(), others.toSorted()]) : "none",
    ),
  subfolders: (names: string[]): string => (names.length === 0 ? EMPTY_RESULT : digestNames(names)),
  executable: (isExecutable: boolean): string => (isExecutable ? "yes" : EMPTY_RESULT),
  /**
   * Digests the names in a folder that hash into certain buckets. `detail` is the number of buckets, followed by those
   * buckets: `8192,17,5003`. This probe replaces the probes for missing names that may be secrets (redact-probes.ts).
   */
  marked: (contents: DiskOutcome<"browse">, detail: string): string => {
    const [bucketCount = 1, ...buckets] = detail.split(",").map(Number);
    const watchedBuckets = new Set(buckets);
    const isInWatchedBucket = (name: string): boolean => watchedBuckets.has(hashToBucket(name, bucketCount));
    return encodeOutcome(contents, ({ folders, others }: FolderListing) =>
      digestNames([...folders.filter(isInWatchedBucket), ...others.filter(isInWatchedBucket)].sort()),
    );
  },
  variable: (value: string | undefined): string => (value === undefined ? EMPTY_RESULT : digestJson(value)),
};

export function isPathProbe(kind: ProbeKind): boolean {
  return kind !== "variable";
}

export function isListingProbe(kind: ProbeKind): boolean {
  return kind === "list" || kind === "browse" || kind === "subfolders" || kind === "marked";
}
