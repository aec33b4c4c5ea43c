// What a scan can ask the machine, each question as a text, and a digest of its answer. Contents are compared, never
// times or sizes.
import { builtText, readPart } from "../formats/jsonc/readings.ts";
import type { LocalMachine } from "../machine/local.ts";
import { type Disk, type Failure, isFailure } from "../machine/machine.ts";
import { fold } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";

export type Kind = keyof typeof ANSWERS;
export type Answered = [question: string, answer: string];

/** The answer for a path that is missing. */
export const NOTHING = "";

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
  list: (names: Result<"list">): string => unlessFailed(names, digestOf),
  browse: (inside: Result<"browse">): string =>
    unlessFailed(inside, ({ folders, others }: { folders: string[]; others: string[] }) =>
      digestOf([folders.toSorted(), others.toSorted()]),
    ),
  subfolders: (names: string[]): string => (names.length === 0 ? NOTHING : digestOf(names)),
  executable: (is: boolean): string => (is ? "yes" : NOTHING),
  /** The names in a folder that have one mark. It stands in for a question about a name that may not be stored. */
  marked: (marks: Map<string, string[]> | undefined, mark: string): string =>
    marks ? digestOf(marks.get(mark) ?? []) : "unlisted",
  variable: (value: string | undefined): string => (value === undefined ? NOTHING : digestOf(value)),
  cwd: digestOf,
};

/** Too short to tell a name by, and alike for all the spellings that a file system may take for one name. */
export function markOf(name: string): string {
  return sha256(fold(name).replace(/[^a-z\d]/g, "")).slice(0, 3);
}

export function byMark(names: Result<"list">): Map<string, string[]> | undefined {
  if (!Array.isArray(names)) return undefined;
  const marks = new Map<string, string[]>();
  for (const name of names) memo(marks, markOf(name), () => []).push(name);
  return marks;
}

/** Gives the function that asks a question again. Make one for each look at the machine. */
export function askerOn(machine: LocalMachine): (question: string) => string {
  const { files } = machine;
  const listings = new Map<string, Map<string, string[]> | undefined>();
  return (question) => {
    const [kind, subject, detail] = partsOf(question);
    switch (kind) {
      case "kind":
        return ANSWERS.kind(files.kind(subject));
      case "real":
        return ANSWERS.real(files.real(subject), subject);
      case "read":
        return ANSWERS.read(files.read(subject, Number(detail)));
      case "part": {
        const [limit, ...keys] = detail.split(",");
        return ANSWERS.part(files.read(subject, Number(limit)), (bytes) => builtText(readPart(bytes, keys)));
      }
      case "digest":
        return ANSWERS.digest(files.digest(subject));
      case "list":
        return ANSWERS.list(files.list(subject));
      case "browse":
        return ANSWERS.browse(files.browse(subject));
      case "subfolders":
        return ANSWERS.subfolders(files.subfolders(subject));
      case "executable":
        return ANSWERS.executable(files.isExecutable(subject));
      case "marked":
        return ANSWERS.marked(
          memo(listings, subject, () => byMark(files.list(subject))),
          detail,
        );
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
