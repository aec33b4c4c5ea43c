// A deep scan reads many files, such as package.json and Makefile, for a part that most of them do not have. Where a partial
// clone lacks one version of such a file and the other has no such part, a comparison may do without.
import { isFailure, type Machine, type Part } from "../machine.ts";
import { MissingObject } from "./objects.ts";

export interface MissingParts {
  machines: [Machine, Machine];
  /** After both are scanned: the paths of the new side's files that were left out. */
  leftOut: Set<string>;
}

/** An empty file is not valid JSON. */
const NOTHING = Buffer.from("{}");

/**
 * An old version is taken to be like the new one, which can hide only that something no longer runs. A new version is
 * needed unless its part is optional.
 */
export function withoutMissingParts(before: Machine, after: Machine): MissingParts {
  const leftOut = new Set<string>();

  function readOther(other: Machine, path: string, limit: number, part: Part) {
    try {
      return other.files.read(path, limit, part);
    } catch (error) {
      if (error instanceof MissingObject && part.isOptional) return undefined;
      throw error;
    }
  }

  function sideOf(machine: Machine, other: Machine): Machine {
    const read: Machine["files"]["read"] = (path, limit, part) => {
      try {
        return machine.files.read(path, limit, part);
      } catch (error) {
        if (!(error instanceof MissingObject) || !part || (machine === after && !part.isOptional)) throw error;
        const bytes = readOther(other, path, limit, part);
        if (bytes && (isFailure(bytes) || part.textOf(bytes) !== part.textOf(NOTHING))) throw error;
        if (machine === after) leftOut.add(error.path);
        return bytes;
      }
    };
    return { ...machine, files: { ...machine.files, read } };
  }

  return { machines: [sideOf(before, after), sideOf(after, before)], leftOut };
}
