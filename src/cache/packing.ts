// Groups probes by folder, which makes a cached `check` about twice as fast.
//
// Suppose that a scan listed /repo, found /repo/.codex and /repo/.cursor missing, and read /repo/hook.sh. The listing
// already shows which names are missing, so the four probes are packed as one group: a digest of the listing, and the
// SHA-256 of hook.sh. While both match, the probes are "implied" and are not run. If either differs, perhaps only
// because an unrelated file was added, the group's probes are run one by one.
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
  /** All names in the folder, case-folded. */
  folded: Set<string>;
}

/**
 * Names that are certainly missing if a listing lacks them in any letter case. Other names can be aliases of a listed
 * file, such as `LONGNA~1` or `name.` on Windows.
 */
const PLAIN_NAME = /^\.?\w[\w.-]*\w$/;

interface Group {
  listing: Listing;
  /** The type of each name. Links and other irregular files are left out, since a listing says too little about them. */
  kinds: Map<string, "file" | "folder">;
  /** The SHA-256 of each file that was read, by name. */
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

/** Computes the result that a listing probe would have, from the folder's full contents. */
function answerFrom(inside: Inside, kind: Kind, detail: string, details: readonly string[]): string {
  if (kind === "marked") return ANSWERS.marked(inside, detail);
  if (kind === "subfolders") return ANSWERS.subfolders(subfoldersIn(inside, detail !== ""));
  const wanted = patternAt(details, detail);
  return kind === "list" ? ANSWERS.list(namesInside(inside, wanted)) : ANSWERS.browse(narrowedInside(inside, wanted));
}

/** Makes a group for each folder that the scan listed, and moves into it the probes that the group implies. */
export function pack({ answers, details }: Footprint, listingOf: (folder: string) => Listing | null): Packed {
  const groups = new Map<string, Group>();
  for (const [question] of answers) {
    const [kind, path] = partsOf(question);
    const listing = isListing(kind) && !path.includes(HIDDEN) ? listingOf(path) : null;
    if (listing) memo(groups, path, () => newGroup(listing));
  }
  const reals = new Map(answers.filter(([question]) => question.startsWith("real ")));
  const queue = [...answers];

  /** Adds a probe to its folder's group if the group implies its result. Returns whether it was added. */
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
      // A listed file or folder is not a link, so it is its own real path if its parent is. Probe the parent instead.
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
