// Makes a footprint fit to be stored. A scan tries any word of a command or a script as a path, and a password is a
// word, so the name of something that is missing is stored only if it is one of our own. For any other, the question
// becomes whether its folder has gained a name like it.
import { redact } from "../entries/redact.ts";
import type { LocalMachine } from "../machine/local.ts";
import { ancestors, basename, dirname, fold } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { Footprint, Print } from "./footprint.ts";
import { ANSWERS, type Answered, byMark, isAboutPath, markOf, NOTHING, partsOf, questionOf } from "./questions.ts";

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
      const [question, answer] = standIn(answered) ?? [];
      if (question === undefined || answer === undefined || !isPublic(partsOf(question)[1])) return nothing;
      if (memo(answers, question, () => answer) !== answer) return nothing;
    }
    return { id, answers: [...answers], borrows: borrows.map(nameOf), tie };
  };
  const { plan, selection, user, folders } = footprint;
  return { plan, selection: veil(selection), user: veil(user), folders: folders.map(veil) };
}

/** Gives a question that names only what is on the disk or our own, and whose answer settles the one given. */
function standInsOn(
  { files, platform }: LocalMachine,
  ownNames: ReadonlySet<string>,
): (answered: Answered) => Answered | undefined {
  const kinds = new Map<string, string>();
  const listings = new Map<string, Map<string, string[]> | undefined>();
  const kindOf = (path: string): string => memo(kinds, path, () => ANSWERS.kind(files.kind(path)));
  const marksIn = (folder: string) => memo(listings, folder, () => byMark(files.list(folder)));

  return (answered) => {
    const [question, answer] = answered;
    const [kind, path] = partsOf(question);
    const isFound = answer !== NOTHING && answer !== "other" && !answer.startsWith("failed");
    // `..` can be taken out together with the name before it, which then need not be there.
    if (!isAboutPath(kind) || (isFound && !path.includes("/.."))) return answered;
    const downward = ancestors(path).reverse();
    const end = downward.findIndex((place) => kindOf(place) !== "folder");
    const rest = downward.slice(end).map(basename);
    const [place, name] = [downward[end], rest[0]];
    if (place === undefined || name === undefined || rest.every((one) => ownNames.has(one))) return answered;
    if (rest.length === 1 && kindOf(place) === "file") return answered;

    // Windows opens `name:stream` in the file `name`, and `LONGNA~1` under a name that is not listed.
    const stem = platform === "win32" ? name.replace(/:.*/s, "") : name;
    const [marks, mark] = [marksIn(dirname(place)), markOf(stem)];
    const isListed = marks?.get(mark)?.some((one) => fold(one) === fold(stem)) === true;
    if (!marks || (isListed && stem !== name) || (platform === "win32" && /~\d/.test(name))) return undefined;
    if (isListed && rest.length === 1) return answered;
    if (answer !== NOTHING || rest.includes("..") || (rest.length > 1 && kindOf(place) === "other")) return undefined;
    if (isListed) return [questionOf("kind", place), kindOf(place)];
    return kindOf(place) === NOTHING
      ? [questionOf("marked", dirname(place), mark), ANSWERS.marked(marks, mark)]
      : undefined;
  };
}
