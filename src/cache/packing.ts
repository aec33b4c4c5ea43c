// Groups probes by folder, which makes a cached `check` about twice as fast.
//
// Suppose that a scan listed /repo, found /repo/.codex and /repo/.cursor missing, and read /repo/hook.sh. The listing
// already shows which names are missing, so the four probes are packed as one group: a digest of the listing, and the
// SHA-256 of hook.sh. While both match, the probes are "implied" and are not run. If either differs, perhaps only
// because an unrelated file was added, the group's probes are run one by one.
import { filterListing, getListedNames, getSubfolderNames } from "../machine/folder-listing.ts";
import type { FolderListing } from "../machine/machine.ts";
import { basename, dirname, foldCase } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { digestListing, type PackedProbes, type ProbeSet } from "./cache.ts";
import { HASHED_NAME_PREFIX } from "./name-hashes.ts";
import {
  EMPTY_RESULT,
  formatProbe,
  isListingProbe,
  isPathProbe,
  type ProbeKind,
  parseProbe,
  RESULT_ENCODERS,
  type RecordedProbe,
  SAME_PATH,
} from "./probes.ts";
import { getListingPattern } from "./revalidate.ts";

export interface PackedListing {
  contents: FolderListing;
  /** All names in the folder, case-folded. */
  foldedNames: Set<string>;
}

/**
 * Names that are certainly missing if a listing lacks them in any letter case. Other names can be aliases of a listed
 * file, such as `LONGNA~1` or `name.` on Windows.
 */
const PLAIN_NAME = /^\.?\w[\w.-]*\w$/;

interface FolderGroup {
  listing: PackedListing;
  /** The type of each name. Links and other irregular files are left out, since a listing says little about them. */
  kinds: Map<string, "file" | "folder">;
  /** The SHA-256 of each file that was read, by name. */
  hashes: Map<string, string>;
  impliedProbes: RecordedProbe[];
}

function createGroup(listing: PackedListing): FolderGroup {
  const { folders, others, irregular } = listing.contents;
  const kinds: FolderGroup["kinds"] = new Map();
  for (const name of folders) kinds.set(name, "folder");
  for (const name of others) kinds.set(name, "file");
  for (const name of irregular) kinds.delete(name);
  return { listing, kinds, hashes: new Map(), impliedProbes: [] };
}

/** Computes the result that a listing probe would have, from the folder's full contents. */
function deriveListingResult(
  contents: FolderListing,
  kind: ProbeKind,
  detail: string,
  details: readonly string[],
): string {
  if (kind === "marked") return RESULT_ENCODERS.marked(contents, detail);
  if (kind === "subfolders") return RESULT_ENCODERS.subfolders(getSubfolderNames(contents, detail !== ""));
  const pattern = getListingPattern(details, detail);
  return kind === "list"
    ? RESULT_ENCODERS.list(getListedNames(contents, pattern))
    : RESULT_ENCODERS.browse(filterListing(contents, pattern));
}

/** Makes a group for each folder that the scan listed, and moves into it the probes that the group implies. */
export function packByFolder(
  { results, details }: ProbeSet,
  listFolder: (folder: string) => PackedListing | null,
): PackedProbes {
  const groups = new Map<string, FolderGroup>();
  for (const [probe] of results) {
    const [kind, path] = parseProbe(probe);
    const listing = isListingProbe(kind) && !path.includes(HASHED_NAME_PREFIX) ? listFolder(path) : null;
    if (listing) memo(groups, path, () => createGroup(listing));
  }
  const realPathResults = new Map(results.filter(([probe]) => probe.startsWith("real ")));
  const queue = [...results];

  /** Adds a probe to its folder's group if the group implies its result. Returns whether it was added. */
  function addToGroup(recorded: RecordedProbe): boolean {
    const [probe, result] = recorded;
    const [kind, path, detail] = parseProbe(probe);
    if (!isPathProbe(kind)) return false;
    const [folder, name] = isListingProbe(kind) ? [path, ""] : [dirname(path), basename(path)];
    const group = groups.get(folder);
    if (!group) return false;
    const listedKind = group.kinds.get(name);
    let isImplied =
      result === EMPTY_RESULT &&
      PLAIN_NAME.test(name) &&
      !group.listing.foldedNames.has(foldCase(name)) &&
      !path.includes("/..");
    if (isListingProbe(kind)) isImplied = deriveListingResult(group.listing.contents, kind, detail, details) === result;
    else if (kind === "kind") isImplied ||= listedKind === result;
    else if ((kind === "read" || kind === "digest") && listedKind === "file" && /^[\da-f]{64}$/.test(result))
      isImplied = memo(group.hashes, name, () => result) === result;
    else if (kind === "real" && listedKind && result === SAME_PATH) {
      // A listed file or folder is not a link, so it is its own real path if its parent is. Probe the parent instead.
      const parentProbe = formatProbe("real", folder);
      if (!realPathResults.has(parentProbe))
        queue.push([parentProbe, memo(realPathResults, parentProbe, () => SAME_PATH)]);
      isImplied = realPathResults.get(parentProbe) === SAME_PATH;
    }
    if (isImplied) group.impliedProbes.push(recorded);
    return isImplied;
  }

  const ungrouped: RecordedProbe[] = [];
  for (const recorded of queue) if (!addToGroup(recorded)) ungrouped.push(recorded);
  const folders = [...groups].map(([path, { listing, hashes, impliedProbes }]) => ({
    path,
    listing: digestListing(listing.contents),
    files: [...hashes].flat(),
    getImpliedProbes: () => impliedProbes,
  }));
  return { results: ungrouped, details, folders };
}
