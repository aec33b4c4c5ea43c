// Makes a footprint fit to be stored. A scan tries any word of a command or a script as a path, and a password is a
// word. So the name of something that is missing is stored only if it is part of a tool's location. For the others, one
// question asks whether their folder has gained a name like any of them. A name that is there, and that would be redacted,
// is stored as a digest.

import type { LocalMachine } from "../machine/local.ts";
import { type Inside, isFailure } from "../machine/machine.ts";
import { ancestors, basename, dirname, foldCase, isAbsolute, join, normalize } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { redact } from "../redact/redact.ts";
import type { Footprint, Packed } from "./cache.ts";
import { bucketOf, HIDDEN, hiddenName, ONE_IN } from "./marks.ts";
import { type Listing, pack } from "./packing.ts";
import { ANSWERS, type Answered, isAboutPath, isFailed, type Kind, NOTHING, partsOf, questionOf } from "./probes.ts";

/** Gives null for a folder that cannot be listed. */
type Lister = (folder: string) => Listing | null;

function listerOn({ files }: LocalMachine): Lister {
  const listings = new Map<string, ReturnType<Lister>>();
  return (folder) =>
    memo(listings, folder, () => {
      const inside = files.browse(folder);
      return inside && !isFailure(inside)
        ? { inside, folded: new Set([...inside.folders, ...inside.others].map(foldCase)) }
        : null;
    });
}

/** Undefined if some question has no stand-in, or if something has changed since it was asked. */
export function storable(
  { answers, details }: Footprint,
  machine: LocalMachine,
  ownNames: ReadonlySet<string>,
): Packed | undefined {
  if (details.some((detail) => redact(detail, "path") !== detail)) return undefined;
  const missing = new Map<string, { inside: Inside; names: Set<string> }>();
  const listingOf = listerOn(machine);
  const standIn = standInsOn(machine, ownNames, listingOf, (folder, inside, name) => {
    memo(missing, folder, () => ({ inside, names: new Set<string>() })).names.add(name);
  });
  const kept = new Map<string, string>();
  for (const answered of answers) {
    const others = standIn(answered);
    if (!others || others.some(([question, answer]) => memo(kept, question, () => answer) !== answer)) return undefined;
  }
  for (const [folder, { inside, names }] of missing) {
    const range = ONE_IN * names.size;
    const marks = new Set([...names].map((name) => bucketOf(name, range)));
    const detail = [range, ...[...marks].sort((a, b) => a - b)].join();
    kept.set(questionOf("marked", folder, detail), ANSWERS.marked(inside, detail));
  }
  const hide = secretHider();
  const hidden = [...kept].map(([question, answer]): Answered => {
    const [kind, subject, detail] = partsOf(question);
    return [isAboutPath(kind) ? questionOf(kind, hide(subject), detail) : question, answer];
  });
  return pack({ answers: hidden, details }, listingOf);
}

/** Gives a function that replaces each name in a path that holds a secret with its digest. */
function secretHider(): (path: string) => string {
  const known = new Map<string, string>();
  const hide = (path: string): string =>
    memo(known, path, () => {
      const cut = path.lastIndexOf("/");
      if (cut <= 0 || redact(path, "path") === path) return path;
      const [folder, name] = [hide(path.slice(0, cut)), path.slice(cut + 1)];
      const isPlain =
        /^\.{0,2}$/.test(name) ||
        (folder.includes(HIDDEN) && redact(`${folder}/${name}`, "path") === `${folder}/${name}`);
      return `${folder}/${isPlain ? name : hiddenName(name)}`;
    });
  return hide;
}

/** Whether it is what this kind of question gives inside a folder that may not be entered. */
function isDenied(kind: Kind, answer: string): boolean {
  if (kind === "real" || kind === "subfolders" || kind === "executable") return answer === NOTHING;
  return answer === "other" || isFailed(answer);
}

/** Gives questions that name only what is on the disk or our own, and whose answers settle the one given. */
function standInsOn(
  { files, platform }: LocalMachine,
  ownNames: ReadonlySet<string>,
  listingOf: Lister,
  noteMissing: (folder: string, inside: Inside, name: string) => void,
): (answered: Answered) => Answered[] | undefined {
  const kinds = new Map<string, string>();
  const kindOf = (path: string): string => memo(kinds, path, () => ANSWERS.kind(files.kind(path)));
  /** That there is nothing at a place, or nothing below it. Windows opens `LONGNA~1` under a name that is not listed. */
  function absenceChecks(place: string, isBelow: boolean): Answered[] | undefined {
    const name = basename(place);
    // It also opens `name:stream` in the file `name`.
    const stem = platform === "win32" ? name.replace(/:.*/s, "") : name;
    const listing = listingOf(dirname(place));
    const isListed = listing?.folded.has(foldCase(stem));
    const isEmpty = kindOf(place) === NOTHING || (isListed && isBelow);
    if (!listing || !isEmpty || (isListed && stem !== name) || (platform === "win32" && /~\d/.test(name)))
      return undefined;
    if (isListed) return [[questionOf("kind", place), kindOf(place)]];
    noteMissing(dirname(place), listing.inside, stem);
    return [];
  }

  return function standIn(answered): Answered[] | undefined {
    const [question, answer] = answered;
    const [kind, path, detail] = partsOf(question);
    if (!isAboutPath(kind)) return [answered];
    if (!isAbsolute(path)) return undefined;
    if (answer !== NOTHING && !isDenied(kind, answer) && !path.includes("/..")) return [answered];
    const downward = ancestors(path).reverse();
    const end = downward.findIndex((place) => kindOf(place) !== "folder");
    const place = downward[end];
    const rest = downward.slice(end).map(basename);
    // Resolving a missing path costs two exceptions, and it is missing for as long as nothing is there.
    if (kind === "real" && answer === NOTHING && !path.includes("/..") && kindOf(path) === NOTHING)
      return standIn([questionOf("kind", path), NOTHING]);
    if (place === undefined || rest.every((name) => ownNames.has(name) || name === ".")) return [answered];
    if (
      rest.length === 1 &&
      (kindOf(place) === "file" || listingOf(dirname(place))?.folded.has(foldCase(basename(place))))
    )
      return [answered];

    const inside = join(dirname(place), ".");
    const isAccessDenied = kindOf(inside) === "other";
    const stop: Answered[] | undefined = isAccessDenied
      ? [[questionOf("list", inside), ANSWERS.list(files.list(inside))]]
      : absenceChecks(place, rest.length > 1);
    if (!stop || (isAccessDenied && !isDenied("list", stop[0]?.[1] ?? ""))) return undefined;
    // Windows, and Node where it has to find a real path by itself, take out `..` together with the name before it.
    if (!path.split("/").includes("..") || (kind !== "real" && platform !== "win32"))
      return (isAccessDenied ? isDenied(kind, answer) : answer === NOTHING) ? stop : undefined;
    const tidy = normalize(path);
    const real = kind === "real" ? files.real(tidy) : undefined;
    if (kind === "real" && ANSWERS.real(real, path) !== answer) return undefined;
    const others = standIn([questionOf(kind, tidy, detail), kind === "real" ? ANSWERS.real(real, tidy) : answer]);
    return others && [...stop, ...others];
  };
}
