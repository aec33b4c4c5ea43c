// Recovers a symbolic link's target when a partial clone lacks its blob. The blob contains only the target, so a
// target inside the tree can be found exactly by hashing each of the tree's paths and comparing with the blob's id.
import { posix } from "node:path";
import { isBlob } from "./blob-ids.ts";
import { type Listing, pathIn, splitPath } from "./listing.ts";

/** The limit on candidate paths, shared by all the links of a tree. */
const MOST_TRIED = 500_000;

/** Returns a function that finds a link's target, provided that it is the shortest relative path to a tracked path. */
export function targetFinder(listing: Listing): (link: string, id: string) => string | undefined {
  let left = MOST_TRIED;
  return (link, id) => {
    const [from] = splitPath(link);
    const paths = [""];
    for (const path of paths) {
      if (left-- <= 0) break;
      const plain = posix.relative(`/${from}`, `/${path}`);
      const target = [plain, `./${plain}`, `${plain}/`].find((text) => isBlob(Buffer.from(text), id));
      if (target) return target;
      for (const name of listing.modeOf(path) === "folder" ? listing.names(path) : []) paths.push(pathIn(path, name));
    }
    return undefined;
  };
}
