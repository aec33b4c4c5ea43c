// What a scan can ask the machine, each question as a text, and a digest of its answer. Contents are compared, never
// times or sizes.

import { matchesInIndex } from "../formats/git-index.ts";
import { builtText, readPart } from "../formats/jsonc/readings.ts";
import type { LocalMachine } from "../machine/local.ts";
import { type Disk, type Failure, isFailure } from "../machine/machine.ts";
import { narrowed } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { headOf } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import { HIDDEN, hiddenName, markOf } from "./marks.ts";

export type Kind = keyof typeof ANSWERS;
export type Answered = [question: string, answer: string];

/** The answer for a path that is missing. */
export const NOTHING = "";

/** `detail` is one or more numbers. */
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
  return names.join("") === "" ? "none" : digestOf(names);
}

type Inside = { folders: string[]; others: string[] };

function unlessFailed<T extends object>(result: T | Failure | undefined, digest: (result: T) => string): string {
  return result === undefined ? NOTHING : isFailure(result) ? `failed ${digestOf(result)}` : digest(result);
}

type Result<K extends keyof Disk> = ReturnType<Disk[K]>;

/** The recording and the asking again both digest an answer here. */
export const ANSWERS = {
  kind: (kind: Result<"kind">): string => kind ?? NOTHING,
  real: (real: Result<"real">, path: string): string =>
    real === undefined ? NOTHING : real === path ? "itself" : digestOf(real),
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
      digestOfNames([...folders.toSorted(), "", ...others.toSorted()]),
    ),
  subfolders: (names: string[]): string => (names.length === 0 ? NOTHING : digestOfNames(names)),
  executable: (is: boolean): string => (is ? "yes" : NOTHING),
  /** The names in a folder that have one of some marks. It stands in for questions about missing names that may not be stored. */
  marked: (inside: Result<"browse">, detail: string): string => {
    const [range = 1, ...marks] = detail.split(",").map(Number);
    const wanted = new Set(marks);
    const isMarked = (name: string): boolean => wanted.has(markOf(name, range));
    return unlessFailed(inside, ({ folders, others }: Inside) =>
      digestOfNames([...folders.filter(isMarked), ...others.filter(isMarked)].sort()),
    );
  },
  variable: (value: string | undefined): string => (value === undefined ? NOTHING : digestOf(value)),
  cwd: digestOf,
};

function partOf(name: string, bytes: Buffer): string | undefined {
  const [kind, rest] = [name.split(":", 1)[0], name.slice(name.indexOf(":") + 1)];
  if (kind === "json") return builtText(readPart(bytes, rest.split(",")));
  return kind === "index" ? matchesInIndex(bytes, rest) : headOf(bytes);
}

/** Gives the function that asks a question again. Make one for each look at the machine: it lists each folder once. */
export function askerOn(machine: LocalMachine, details: readonly string[]): (question: string) => string {
  const { files } = machine;
  const listings = new Map<string, Result<"browse"> | null>();
  const patterns = new Map<string, RegExp>();
  const browse = (folder: string): Result<"browse"> =>
    memo(listings, folder, () => files.browse(folder) ?? null) ?? undefined;
  const patternOf = (detail: string): RegExp | undefined =>
    detail === "" ? undefined : memo(patterns, detail, () => new RegExp(details[Number(detail)] ?? ""));
  const namesIn = (folder: string): string[] => {
    const inside = browse(folder);
    return inside && !isFailure(inside) ? [...inside.folders, ...inside.others] : [];
  };
  /** Undefined unless each hidden name stands for exactly one that is there. */
  const revealed = (path: string): string | undefined => {
    const at = path.indexOf(HIDDEN);
    if (at === -1) return path;
    const [folder, [hidden, ...rest]] = [path.slice(0, at), path.slice(at).split("/")];
    const [name, other] = namesIn(folder).filter((one) => hiddenName(one) === hidden);
    return name === undefined || other !== undefined ? undefined : revealed(folder + [name, ...rest].join("/"));
  };
  return (question) => {
    const [kind, written, detail] = partsOf(question);
    const subject = revealed(written);
    if (subject === undefined) return "gone";
    switch (kind) {
      case "kind":
        return ANSWERS.kind(files.kind(subject));
      case "real":
        return ANSWERS.real(files.real(subject), subject);
      case "read":
        return ANSWERS.read(files.read(subject, Number(detail)));
      case "part": {
        const [limit = 0, part = 0] = detail.split(",").map(Number);
        return ANSWERS.part(files.read(subject, limit), (bytes) => partOf(details[part] ?? "", bytes));
      }
      case "digest":
        return ANSWERS.digest(files.digest(subject));
      case "list":
        return ANSWERS.list(files.list(subject, patternOf(detail)));
      case "browse": {
        const inside = browse(subject);
        return ANSWERS.browse(
          inside && !isFailure(inside) ? { ...inside, others: narrowed(inside.others, patternOf(detail)) } : inside,
        );
      }
      case "subfolders": {
        const inside = detail === "" ? browse(subject) : undefined;
        return ANSWERS.subfolders(
          inside && !isFailure(inside) ? inside.folders.toSorted() : files.subfolders(subject, detail !== ""),
        );
      }
      case "executable":
        return ANSWERS.executable(files.isExecutable(subject));
      case "marked":
        return ANSWERS.marked(browse(subject), detail);
      case "variable":
        return ANSWERS.variable(machine.env(subject));
      case "cwd":
        return ANSWERS.cwd(machine.cwd());
    }
  };
}

export function isAboutPath(kind: Kind): boolean {
  return kind !== "variable" && kind !== "cwd";
}
