// A link's blob is only its target, and a blob's id is a hash of it. So where a partial clone lacks the blob, a target
// inside the tree can still be found exactly, by trying the tree's paths.
import { posix } from "node:path";
import { isBlob } from "./blob-ids.ts";
import { type Listing, pathIn, splitPath } from "./listing.ts";

/** The most paths that are tried for all the links of a tree. */
const MOST_TRIED = 500_000;

/** Gives a function that finds the target of a link, if it is the shortest way to write a tracked path. */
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
