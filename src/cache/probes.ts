// What a scan can ask the machine, each question as a text, and a digest of its answer. Contents are compared, never
// times or sizes.

import { type Disk, type Failure, type Inside, isFailure } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { bucketOf } from "./marks.ts";

export type Kind = keyof typeof ANSWERS;
export type Answered = [question: string, answer: string];

/** The answer for a path that is missing. */
export const NOTHING = "";

/** The answer for a path that is its own real path. */
export const ITSELF = "itself";

/** `detail` has no space in it. */
export function questionOf(kind: Kind, subject: string, detail: string | number = ""): string {
  return `${kind} ${detail} ${subject}`;
}

export function partsOf(question: string): [kind: Kind, subject: string, detail: string] {
  const first = question.indexOf(" ");
  const second = question.indexOf(" ", first + 1);
  return [question.slice(0, first) as Kind, question.slice(second + 1), question.slice(first + 1, second)];
}

/** JSON keeps apart the names that are not UTF-8. */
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

/** The recording and the asking again both digest an answer here. */
export const ANSWERS = {
  kind: (kind: Result<"kind">): string => kind ?? NOTHING,
  real: (real: Result<"real">, path: string): string =>
    real === undefined ? NOTHING : real === path ? ITSELF : digestOf(real),
  read: (bytes: Result<"read">): string => unlessFailed(bytes, sha256),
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
  /** The names in a folder that have one of some marks. It stands in for questions about missing names that may not be stored. */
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
