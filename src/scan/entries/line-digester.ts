// Chooses the scripts whose line digests are stored. Digests of every watched file would more than double the baseline,
// which each check reads, so a file gets none if its text can be expected to be found elsewhere.
import { isFailure, type Machine, MIB } from "../../machine/machine.ts";
import { dirname, join, relativeIfInside } from "../../machine/paths.ts";
import { createWorkTreeFinder, locateGitFolder } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import { parseGitIndex } from "../../parsers/git-index.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { computeLineDigests } from "./line-digests.ts";
import { mayHoldPrivateValues } from "./value-files.ts";

const MAX_INDEX_BYTES = 64 * MIB;

/** Returns the size of each file in a work tree's index, by its path decoded as Latin-1. */
function readIndexedSizes(machine: Machine, root: string): Map<string, number> {
  const sizes = new Map<string, number>();
  const gitFolder = locateGitFolder(machine, root);
  const bytes = gitFolder === undefined ? undefined : machine.files.read(join(gitFolder, "index"), MAX_INDEX_BYTES);
  if (bytes && !isFailure(bytes)) parseGitIndex(bytes, (path, size) => sizes.set(path, size));
  return sizes;
}

/** Returns a function that gives the line digests to store for the file `name` of a finding's `code`, if any. */
export function createLineDigester(machine: Machine): (finding: Finding, name: string) => string | undefined {
  const findWorkTree = createWorkTreeFinder(machine);
  const sizesByRoot = new Map<string, Map<string, number>>();

  /** A size is compared, since a hash would be slow. After a wrong answer, an edit is shown as a whole new script. */
  function isInGit(path: string, size: number): boolean {
    const root = findWorkTree(dirname(path))?.root;
    if (root === undefined) return false;
    const indexPath = Buffer.from(relativeIfInside(root, path) ?? "").toString("latin1");
    return memo(sizesByRoot, root, () => readIndexedSizes(machine, root)).get(indexPath) === size;
  }

  return ({ code, file, name: npmName, fileDigests, sourced, sourcedFiles, mayBeSecret }, name) => {
    const script = npmName || mayBeSecret ? undefined : code?.get(name);
    if (!script) return undefined;
    // An installed plugin keeps its old version's folder for some days, but an edit in place leaves no old text. So the
    // scripts that it is seen to run get digests, and the far more numerous files of its watched folders do not.
    const isInPlugin = file.context.plugin?.label !== undefined;
    if (isInPlugin && fileDigests) return undefined;
    if (mayHoldPrivateValues(script.path, Boolean(sourced ?? sourcedFiles?.get(name)))) return undefined;
    const bytes = script.read();
    return bytes && !isInGit(script.path, bytes.length) ? computeLineDigests(bytes) : undefined;
  };
}
