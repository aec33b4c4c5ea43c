// Removes possible secrets from probes before they are saved.
//
// A scan tries every word of a command as a path, so `login hunter2` causes a probe for /repo/hunter2. No rule can tell
// that word from a file name. The name of a missing file is therefore stored only if it is part of a tool's location,
// such as `.claude`. All other missing names in a folder are replaced with one `marked` probe, which stores a short
// hash (a bucket) for each, and whose result changes when the folder gains a name in one of those buckets.
//
// The name of an existing file is stored as it is, unless the redaction rules match it. Then it is stored as a hash,
// and revalidation finds the file again by listing its folder.

import type { LocalMachine } from "../machine/local.ts";
import { type Inside, isFailure } from "../machine/machine.ts";
import { ancestors, basename, dirname, foldCase, isAbsolute, join, normalize } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { redact } from "../redact/redact.ts";
import type { Footprint, Packed } from "./cache.ts";
import { bucketOf, HIDDEN, hiddenName, ONE_IN } from "./marks.ts";
import { type Listing, pack } from "./packing.ts";
import { ANSWERS, type Answered, isAboutPath, isFailed, type Kind, NOTHING, partsOf, questionOf } from "./probes.ts";

/** Lists a folder. Returns null if the folder cannot be listed. */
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

/**
 * Returns the probes redacted and packed, ready to be saved. `locationNames` are the names in the tools' locations,
 * which are never secrets. Returns undefined, so that nothing is cached, if a probe has no safe replacement or if a
 * result has changed since it was recorded.
 */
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

/** Returns a function that hashes each segment of a path that the redaction rules would hide. */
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

/** Whether `result` is what this kind of probe returns for a path in a folder that the user may not enter. */
function isDenied(kind: Kind, answer: string): boolean {
  if (kind === "real" || kind === "subfolders" || kind === "executable") return answer === NOTHING;
  return answer === "other" || isFailed(answer);
}

/**
 * Returns a function that replaces a probe with probes that are safe to store, because they name only existing files
 * and tools' locations. While the replacements keep their results, so does the original. A missing name that must not
 * be stored goes to `noteMissing` instead. The function returns undefined if there is no safe replacement.
 */
function standInsOn(
  { files, platform }: LocalMachine,
  ownNames: ReadonlySet<string>,
  listingOf: Lister,
  noteMissing: (folder: string, inside: Inside, name: string) => void,
): (answered: Answered) => Answered[] | undefined {
  const kinds = new Map<string, string>();
  const kindOf = (path: string): string => memo(kinds, path, () => ANSWERS.kind(files.kind(path)));
  /**
   * Returns the probes that show that `path` is still missing or, with `isBelow`, that nothing can be below it (as when
   * it is a file). Returns undefined if a listing cannot show that: Windows opens `LONGNA~1` without listing that name.
   */
  function absenceChecks(place: string, isBelow: boolean): Answered[] | undefined {
    const name = basename(place);
    // Windows also treats `name:stream` as part of the file `name`.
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
    // A path that exists has no unknown word in it, unless `..` skips one.
    if (answer !== NOTHING && !isDenied(kind, answer) && !path.includes("/..")) return [answered];
    // The lookup ends at the first segment that is not a folder. Only the names from there on can be unknown words.
    const downward = ancestors(path).reverse();
    const end = downward.findIndex((place) => kindOf(place) !== "folder");
    const place = downward[end];
    const rest = downward.slice(end).map(basename);
    // Resolving a missing path throws twice, which is slow. A `kind` probe shows just as well that it is missing.
    if (kind === "real" && answer === NOTHING && !path.includes("/..") && kindOf(path) === NOTHING)
      return standIn([questionOf("kind", path), NOTHING]);
    if (place === undefined || rest.every((name) => ownNames.has(name) || name === ".")) return [answered];
    // The last name is in its folder's listing, so it is a real file name.
    if (
      rest.length === 1 &&
      (kindOf(place) === "file" || listingOf(dirname(place))?.folded.has(foldCase(basename(place))))
    )
      return [answered];

    // Probe the reason why the lookup ended: either the folder cannot be entered, or the name is not in it.
    const inside = join(dirname(place), ".");
    const isAccessDenied = kindOf(inside) === "other";
    const stop: Answered[] | undefined = isAccessDenied
      ? [[questionOf("list", inside), ANSWERS.list(files.list(inside))]]
      : absenceChecks(place, rest.length > 1);
    if (!stop || (isAccessDenied && !isDenied("list", stop[0]?.[1] ?? ""))) return undefined;
    // Windows, and Node's own fallback for real paths, reduce `missing/../a` to `a` without looking at the disk. In
    // those cases the normalised path needs probes too.
    if (!path.split("/").includes("..") || (kind !== "real" && platform !== "win32"))
      return (isAccessDenied ? isDenied(kind, answer) : answer === NOTHING) ? stop : undefined;
    const tidy = normalize(path);
    const real = kind === "real" ? files.real(tidy) : undefined;
    if (kind === "real" && ANSWERS.real(real, path) !== answer) return undefined;
    const others = standIn([questionOf(kind, tidy, detail), kind === "real" ? ANSWERS.real(real, tidy) : answer]);
    return others && [...stop, ...others];
  };
}
