// Packs a footprint by folder, which makes a quiet check about twice as fast. Most answers follow from the listing of a
// folder that has to be listed anyway, and need no asking while that listing is the same.
import { namesInside, narrowedInside, subfoldersIn } from "../machine/listings.ts";
import type { Inside } from "../machine/machine.ts";
import { basename, dirname, foldCase } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { digestOfListing, type Footprint, type Packed } from "./cache.ts";
import { HIDDEN } from "./marks.ts";
import {
  ANSWERS,
  type Answered,
  ITSELF,
  isAboutPath,
  isListing,
  type Kind,
  NOTHING,
  partsOf,
  questionOf,
} from "./probes.ts";
import { patternAt } from "./revalidate.ts";

export interface Listing {
  inside: Inside;
  /** Its names in small letters. */
  folded: Set<string>;
}

/** No file system gives such a name to a file that is listed under another, apart from letter case. */
const PLAIN_NAME = /^\.?\w[\w.-]*\w$/;

interface Group {
  listing: Listing;
  /** What each name is, unless it is irregular. */
  kinds: Map<string, "file" | "folder">;
  hashes: Map<string, string>;
  impliedAnswers: Answered[];
}

function newGroup(listing: Listing): Group {
  const { folders, others, irregular } = listing.inside;
  const kinds: Group["kinds"] = new Map();
  for (const name of folders) kinds.set(name, "folder");
  for (const name of others) kinds.set(name, "file");
  for (const name of irregular) kinds.delete(name);
  return { listing, kinds, hashes: new Map(), impliedAnswers: [] };
}

function answerFrom(inside: Inside, kind: Kind, detail: string, details: readonly string[]): string {
  if (kind === "marked") return ANSWERS.marked(inside, detail);
  if (kind === "subfolders") return ANSWERS.subfolders(subfoldersIn(inside, detail !== ""));
  const wanted = patternAt(details, detail);
  return kind === "list" ? ANSWERS.list(namesInside(inside, wanted)) : ANSWERS.browse(narrowedInside(inside, wanted));
}

export function pack({ answers, details }: Footprint, listingOf: (folder: string) => Listing | null): Packed {
  const groups = new Map<string, Group>();
  for (const [question] of answers) {
    const [kind, path] = partsOf(question);
    const listing = isListing(kind) && !path.includes(HIDDEN) ? listingOf(path) : null;
    if (listing) memo(groups, path, () => newGroup(listing));
  }
  const reals = new Map(answers.filter(([question]) => question.startsWith("real ")));
  const queue = [...answers];

  /** Puts a question with the folder whose listing gives its answer, if there is one. */
  function settle(answered: Answered): boolean {
    const [question, answer] = answered;
    const [kind, path, detail] = partsOf(question);
    if (!isAboutPath(kind)) return false;
    const [folder, name] = isListing(kind) ? [path, ""] : [dirname(path), basename(path)];
    const group = groups.get(folder);
    if (!group) return false;
    const listed = group.kinds.get(name);
    let isImplied =
      answer === NOTHING && PLAIN_NAME.test(name) && !group.listing.folded.has(foldCase(name)) && !path.includes("/..");
    if (isListing(kind)) isImplied = answerFrom(group.listing.inside, kind, detail, details) === answer;
    else if (kind === "kind") isImplied ||= listed === answer;
    else if ((kind === "read" || kind === "digest") && listed === "file" && /^[\da-f]{64}$/.test(answer))
      isImplied = memo(group.hashes, name, () => answer) === answer;
    else if (kind === "real" && listed && answer === ITSELF) {
      // A plain name is its own real path as long as its folder is.
      const above = questionOf("real", folder);
      if (!reals.has(above)) queue.push([above, memo(reals, above, () => ITSELF)]);
      isImplied = reals.get(above) === ITSELF;
    }
    if (isImplied) group.impliedAnswers.push(answered);
    return isImplied;
  }

  const rest: Answered[] = [];
  for (const answered of queue) if (!settle(answered)) rest.push(answered);
  const folders = [...groups].map(([path, { listing, hashes, impliedAnswers }]) => ({
    path,
    listing: digestOfListing(listing.inside),
    files: [...hashes].flat(),
    impliedAnswers: () => impliedAnswers,
  }));
  return { answers: rest, details, folders };
}
