// Recovers a symbolic link's target when a partial clone lacks its blob. The blob contains only the target, so a
// target inside the tree can be found exactly by hashing each of the tree's paths and comparing with the blob's id.
import { posix } from "node:path";
import { matchesBlobId } from "../objects/blob-ids.ts";
import { joinRelative, type RevisionListing, splitPath } from "../objects/revision-listing.ts";

/** The limit on candidate paths, shared by all the links of a tree. */
const MAX_CANDIDATES = 500_000;

/** Returns a function that finds a link's target, provided that it is the shortest relative path to a tracked path. */
export function createLinkTargetFinder(listing: RevisionListing): (link: string, id: string) => string | undefined {
  let remaining = MAX_CANDIDATES;
  return (link, id) => {
    const [linkFolder] = splitPath(link);
    const paths = [""];
    for (const path of paths) {
      if (remaining-- <= 0) break;
      const relative = posix.relative(`/${linkFolder}`, `/${path}`);
      const target = [relative, `./${relative}`, `${relative}/`].find((text) => matchesBlobId(Buffer.from(text), id));
      if (target) return target;
      for (const name of listing.getMode(path) === "folder" ? listing.listNames(path) : [])
        paths.push(joinRelative(path, name));
    }
    return undefined;
  };
}
