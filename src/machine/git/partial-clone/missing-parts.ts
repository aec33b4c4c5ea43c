// Lets a deep comparison go on when a partial clone lacks a file that is read only for one part. Files such as
// package.json and Makefile are read for a part that most of them do not have. If one version of such a file is missing
// and the other version has no such part, the other version is used for both sides.
import { type FilePart, isFailure, type Machine } from "../../machine.ts";
import { MissingObject } from "../objects/object-store.ts";

export interface MissingParts {
  machines: [Machine, Machine];
  /** The files of the new revision that were missing and skipped. It is complete once both sides are scanned. */
  leftOut: Set<string>;
}

/** Stands for a file that lacks the part. It is `{}` because an empty file is not valid JSON. */
const EMPTY_FILE = Buffer.from("{}");

/**
 * Wraps both revisions. A missing old version is assumed to equal the new one, which can only hide that something no
 * longer runs. A missing new version is still an error, unless its part is optional.
 */
export function tolerateMissingParts(before: Machine, after: Machine): MissingParts {
  const leftOut = new Set<string>();

  function readOther(other: Machine, path: string, limit: number, part: FilePart) {
    try {
      return other.files.read(path, limit, part);
    } catch (error) {
      if (error instanceof MissingObject && part.isOptional) return undefined;
      throw error;
    }
  }

  function wrapSide(machine: Machine, other: Machine): Machine {
    const read: Machine["files"]["read"] = (path, limit, part) => {
      try {
        return machine.files.read(path, limit, part);
      } catch (error) {
        if (!(error instanceof MissingObject) || !part || (machine === after && !part.isOptional)) throw error;
        const bytes = readOther(other, path, limit, part);
        if (bytes && (isFailure(bytes) || part.extractText(bytes) !== part.extractText(EMPTY_FILE))) throw error;
        if (machine === after) leftOut.add(error.path);
        return bytes;
      }
    };
    return { ...machine, files: { ...machine.files, read } };
  }

  return { machines: [wrapSide(before, after), wrapSide(after, before)], leftOut };
}
