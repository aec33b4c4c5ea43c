// The cache of a quiet check: every question that a scan asked the machine, with a digest of its answer. While all the
// answers are the same, so is the scan's result.

import type { LocalMachine } from "../machine/local.ts";
import { type Inside, isFailure, MIB } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import type { Answered } from "./probes.ts";
import { digestOf } from "./probes.ts";
import { askerOn } from "./revalidate.ts";

export interface Footprint {
  answers: Answered[];
  /** What the questions share: name patterns, and the names of files' parts. A question refers to one by its place. */
  details: string[];
}

/** As it is stored. packing.ts makes one. */
export interface Packed extends Footprint {
  folders: {
    path: string;
    /** A digest of all its names and what they are. */
    listing: string;
    /** The names of the files in it that were read, each followed by its SHA-256. */
    files: string[];
    /** These are not asked again while the listing and the files' hashes match. */
    impliedAnswers(): Answered[];
  }[];
}

export function digestOfListing({ folders, others, irregular }: Inside): string {
  return digestOf([folders, others, irregular]);
}

/** Asks the questions again, until one has another answer. */
export function isUnchanged(machine: LocalMachine, footprint: Footprint & Partial<Packed>): boolean {
  const { answers, details, folders = [] } = footprint;
  const { files } = machine;
  const holds = askerOn(machine, details);
  const scratch = Buffer.allocUnsafe(folders.length > 0 ? 4 * MIB : 0);
  const isSame = ({ path, listing, files: hashes }: Packed["folders"][number]): boolean => {
    const inside = files.browse(path);
    if (!inside || isFailure(inside) || digestOfListing(inside) !== listing) return false;
    for (let at = 0; at < hashes.length; at += 2)
      if (files.quickHash(join(path, hashes[at] ?? ""), scratch) !== hashes[at + 1]) return false;
    return true;
  };
  return answers.every(holds) && folders.every((folder) => isSame(folder) || folder.impliedAnswers().every(holds));
}
