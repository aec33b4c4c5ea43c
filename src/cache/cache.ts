// The scan cache, which lets `check` answer "nothing changed" without loading the scanner.
//
// A scan's result depends only on what it reads from the machine. Each read is recorded as a probe with its result:
//
//   ["kind  /repo/.codex", ""]                            the path does not exist
//   ["read 16777216 /repo/.claude/settings.json", "9f…"]  the file has this SHA-256
//   ["variable  CODEX_HOME", ""]                          the variable is not set
//
// A `check` that finds no change saves its probes. The next one runs them again, and if every result is the same, a
// scan would find no change either. `watch` uses probes in the same way, but keeps them in memory.
//
//   probes.ts         the kinds of probe, and how each result is encoded
//   recorder.ts       records the probes of a scan
//   redact-probes.ts  removes names that may be secrets before the probes are saved, using name-hashes.ts
//   packing.ts        groups probes by folder, so that most of them need not be run
//   cache-file.ts     saves and loads the `footprint.*` files in the data directory
//   revalidate.ts     runs one probe again

import type { LocalMachine } from "../machine/local-machine.ts";
import { type FolderListing, isFailure, MIB } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import type { RecordedProbe } from "./probes.ts";
import { digestJson } from "./probes.ts";
import { createProbeChecker } from "./revalidate.ts";

/** The probes of one scan. The field names here and in `PackedProbes` are keys in the cache file. */
export interface ProbeSet {
  /** Each probe with its recorded result. */
  results: RecordedProbe[];
  /** Texts that probes refer to by index: patterns for names, and descriptions of the part of a file that was read. */
  details: string[];
}

/** Probes grouped by folder, as they are saved (see packing.ts). `results` keeps only those that fit no group. */
export interface PackedProbes extends ProbeSet {
  folders: {
    path: string;
    /** A digest of the names in the folder and of their types. */
    listing: string;
    /** The files that were read in the folder, as a flat list: name, SHA-256, name, SHA-256 and so on. */
    files: string[];
    /** Returns the probes that need not be run as long as `listing` and the hashes in `files` still match. */
    getImpliedProbes(): RecordedProbe[];
  }[];
}

export function digestListing({ folders, others, irregular }: FolderListing): string {
  return digestJson([folders, others, irregular]);
}

/** Runs the probes again, and returns whether all have their recorded results. Stops at the first difference. */
export function areProbesUnchanged(machine: LocalMachine, probes: ProbeSet & Partial<PackedProbes>): boolean {
  const { results, details, folders = [] } = probes;
  const { files } = machine;
  const hasSameResult = createProbeChecker(machine, details);
  const scratch = Buffer.allocUnsafe(folders.length > 0 ? 4 * MIB : 0);
  const isFolderUnchanged = ({ path, listing, files: hashes }: PackedProbes["folders"][number]): boolean => {
    const contents = files.browse(path);
    if (!contents || isFailure(contents) || digestListing(contents) !== listing) return false;
    for (let index = 0; index < hashes.length; index += 2)
      if (files.quickHash(join(path, hashes[index] ?? ""), scratch) !== hashes[index + 1]) return false;
    return true;
  };
  return (
    results.every(hasSameResult) &&
    folders.every((folder) => isFolderUnchanged(folder) || folder.getImpliedProbes().every(hasSameResult))
  );
}
