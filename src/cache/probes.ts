// The kinds of probe, and how their results are encoded. A probe is one read from the machine, written as the text
// `<kind> <detail> <subject>`: `read 1024 /repo/a.json` reads at most 1,024 bytes of that file. A result is a short
// text, usually a digest. Results depend on a file's contents, never on its timestamps or size.

import { type Disk, type Failure, type Inside, isFailure } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { bucketOf } from "./marks.ts";

export type Kind = keyof typeof ANSWERS;
export type Answered = [question: string, answer: string];

/** The result for a missing path or an unset variable. It also stands for "no subfolders" and "not executable". */
export const NOTHING = "";

/** The result of a `real` probe when the path is already its own real path. */
export const ITSELF = "itself";

/** `subject` is a path or a variable's name. `detail` holds the probe's options, and must not contain a space. */
export function questionOf(kind: Kind, subject: string, detail: string | number = ""): string {
  return `${kind} ${detail} ${subject}`;
}

export function partsOf(question: string): [kind: Kind, subject: string, detail: string] {
  const first = question.indexOf(" ");
  const second = question.indexOf(" ", first + 1);
  return [question.slice(0, first) as Kind, question.slice(second + 1), question.slice(first + 1, second)];
}

/** Hashes a value as JSON. JSON escapes lone surrogates, so file names that are not valid UTF-8 stay distinct. */
export function digestOf(value: unknown): string {
  return sha256(JSON.stringify(value));
}

function digestOfNames(names: readonly string[]): string {
  return names.length > 0 ? digestOf(names) : "none";
}

export function isFailed(answer: string): boolean {
  return answer.startsWith("failed ");
}

function unlessFailed<T extends object>(result: T | Failure | undefined, digest: (result: T) => string): string {
  return result === undefined ? NOTHING : isFailure(result) ? `failed ${digestOf(result)}` : digest(result);
}

type Result<K extends keyof Disk> = ReturnType<Disk[K]>;

/**
 * For each kind of probe, the function that encodes what the machine returned as a result. Recording and revalidation
 * share these functions, so their results are comparable. The keys appear in the stored probes.
 */
export const ANSWERS = {
  kind: (kind: Result<"kind">): string => kind ?? NOTHING,
  real: (real: Result<"real">, path: string): string =>
    real === undefined ? NOTHING : real === path ? ITSELF : digestOf(real),
  read: (bytes: Result<"read">): string => unlessFailed(bytes, sha256),
  /** A read that uses only part of a file, such as some JSON keys. If it does not parse, the whole file counts. */
  part: (bytes: Result<"read">, textOf: (bytes: Buffer) => string | undefined): string =>
    unlessFailed(bytes, (all: Buffer) => {
      const text = textOf(all);
      return text === undefined ? sha256(all) : `part ${sha256(text)}`;
    }),
  digest: (content: Result<"digest">): string => unlessFailed(content, (one: { sha256: string }) => one.sha256),
  list: (names: Result<"list">): string => unlessFailed(names, digestOfNames),
  browse: (inside: Result<"browse">): string =>
    unlessFailed(inside, ({ folders, others }: Inside) =>
      folders.length + others.length > 0 ? digestOf([folders.toSorted(), others.toSorted()]) : "none",
    ),
  subfolders: (names: string[]): string => (names.length === 0 ? NOTHING : digestOfNames(names)),
  executable: (is: boolean): string => (is ? "yes" : NOTHING),
  /**
   * Digests the names in a folder that hash into certain buckets. `detail` is the number of buckets, followed by those
   * buckets: `8192,17,5003`. This probe replaces the probes for missing names that may be secrets (redact-probes.ts).
   */
  marked: (inside: Result<"browse">, detail: string): string => {
    const [range = 1, ...marks] = detail.split(",").map(Number);
    const wanted = new Set(marks);
    const isMarked = (name: string): boolean => wanted.has(bucketOf(name, range));
    return unlessFailed(inside, ({ folders, others }: Inside) =>
      digestOfNames([...folders.filter(isMarked), ...others.filter(isMarked)].sort()),
    );
  },
  variable: (value: string | undefined): string => (value === undefined ? NOTHING : digestOf(value)),
};

export function isAboutPath(kind: Kind): boolean {
  return kind !== "variable";
}

export function isListing(kind: Kind): boolean {
  return kind === "list" || kind === "browse" || kind === "subfolders" || kind === "marked";
}
