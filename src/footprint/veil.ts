// Makes a footprint fit to be stored. A scan tries any word of a command or a script as a path, and a password is a
// word, so the name of something that is missing is stored only if it is one of our own. For any other, the question
// becomes whether its folder has gained a name like it.
import { redact } from "../entries/redact.ts";
import type { LocalMachine } from "../machine/local.ts";
import { ancestors, basename, dirname, fold, isAbsolute, join, normalize } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { Footprint, Print } from "./footprint.ts";
import {
  ANSWERS,
  type Answered,
  byMark,
  isAboutPath,
  type Kind,
  markOf,
  NOTHING,
  partsOf,
  questionOf,
} from "./questions.ts";

/** A scope that cannot be stored is doubtful, and is left with nothing in it. */
export function veiled(footprint: Footprint, machine: LocalMachine, ownNames: ReadonlySet<string>): Footprint {
  const standIn = standInsOn(machine, ownNames);
  const verdicts = new Map<string, boolean>();
  const isPublic = (path: string): boolean => memo(verdicts, path, () => redact(path, "path") === path);
  const nameOf = (id: string): string => (isPublic(id) ? id : "");
  const veil = (print: Print): Print => {
    const { id, borrows, tie, isDoubtful } = print;
    const nothing = { id: nameOf(id), answers: [], borrows: [], isDoubtful: true };
    if (isDoubtful || !isPublic(id)) return nothing;
    const answers = new Map<string, string>();
    for (const answered of print.answers) {
      const others = standIn(answered);
      if (!others) return nothing;
      for (const [question, answer] of others)
        if (!isPublic(partsOf(question)[1]) || memo(answers, question, () => answer) !== answer) return nothing;
    }
    return { id, answers: [...answers], borrows: borrows.map(nameOf), tie };
  };
  const { plan, selection, user, folders } = footprint;
  return { plan, selection: veil(selection), user: veil(user), folders: folders.map(veil) };
}

/** Whether it is what this kind of question gives inside a folder that may not be entered. */
function isDenied(kind: Kind, answer: string): boolean {
  if (kind === "real" || kind === "subfolders" || kind === "executable") return answer === NOTHING;
  return answer === "other" || answer.startsWith("failed");
}

/** Gives questions that name only what is on the disk or our own, and whose answers settle the one given. */
function standInsOn(
  { files, platform }: LocalMachine,
  ownNames: ReadonlySet<string>,
): (answered: Answered) => Answered[] | undefined {
  const kinds = new Map<string, string>();
  const listings = new Map<string, Map<string, string[]> | undefined>();
  const kindOf = (path: string): string => memo(kinds, path, () => ANSWERS.kind(files.kind(path)));
  const marksIn = (folder: string) => memo(listings, folder, () => byMark(files.list(folder)));

  /** That there is nothing at a place, or nothing below it. Windows opens `LONGNA~1` under a name that is not listed. */
  function emptiness(place: string, isBelow: boolean): Answered | undefined {
    const name = basename(place);
    // It also opens `name:stream` in the file `name`.
    const stem = platform === "win32" ? name.replace(/:.*/s, "") : name;
    const [marks, mark] = [marksIn(dirname(place)), markOf(stem)];
    const isListed = isAmong(marks, stem);
    const isEmpty = kindOf(place) === NOTHING || (isListed && isBelow && kindOf(place) === "file");
    if (!marks || !isEmpty || (isListed && stem !== name) || (platform === "win32" && /~\d/.test(name)))
      return undefined;
    return isListed
      ? [questionOf("kind", place), kindOf(place)]
      : [questionOf("marked", dirname(place), mark), ANSWERS.marked(marks, mark)];
  }

  return function standIn(answered): Answered[] | undefined {
    const [question, answer] = answered;
    const [kind, path, detail] = partsOf(question);
    if (!isAboutPath(kind)) return [answered];
    if (!isAbsolute(path)) return undefined;
    // No name holds this character, so the answer cannot change.
    if (path.includes("\0")) return [];
    if (answer !== NOTHING && !isDenied(kind, answer) && !path.includes("/..")) return [answered];
    const downward = ancestors(path).reverse();
    const end = downward.findIndex((place) => kindOf(place) !== "folder");
    const place = downward[end];
    const rest = downward.slice(end).map(basename);
    if (place === undefined || rest.every((name) => ownNames.has(name) || name === ".")) return [answered];
    if (rest.length === 1 && (kindOf(place) === "file" || isAmong(marksIn(dirname(place)), basename(place))))
      return [answered];

    const inside = join(dirname(place), ".");
    const isShut = kindOf(inside) === "other";
    const stop: Answered | undefined = isShut
      ? [questionOf("list", inside), ANSWERS.list(files.list(inside))]
      : emptiness(place, rest.length > 1);
    if (!stop || (isShut && !isDenied("list", stop[1]))) return undefined;
    // Windows, and Node where it has to find a real path by itself, take out `..` together with the name before it.
    if (!path.split("/").includes("..") || (kind !== "real" && platform !== "win32"))
      return (isShut ? isDenied(kind, answer) : answer === NOTHING) ? [stop] : undefined;
    const tidy = normalize(path);
    const real = kind === "real" ? files.real(tidy) : undefined;
    if (kind === "real" && ANSWERS.real(real, path) !== answer) return undefined;
    const others = standIn([questionOf(kind, tidy, detail), kind === "real" ? ANSWERS.real(real, tidy) : answer]);
    return others && [stop, ...others];
  };
}

function isAmong(marks: Map<string, string[]> | undefined, name: string): boolean {
  return marks?.get(markOf(name))?.some((one) => fold(one) === fold(name)) === true;
}
