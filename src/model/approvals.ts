// What `export` writes and `--approved` reads.
import type { StoredEntry } from "./entry.ts";
import type { Safe } from "./safe.ts";

/** What an alarm would show of an entry. `line` is not cut. */
export interface Wording extends Pick<StoredEntry, "event" | "matcher" | "name" | "type" | "line"> {
  if?: Safe;
  /** The names of its variables and headers. */
  sets?: Safe[];
  /** The hashed fields that the line does not show, each as `name: value`. */
  fields?: Safe[];
  facts?: Safe[];
  /** For a watched folder. */
  files?: Safe[];
}

/** `source` is a path from the project's root. */
export interface Approval extends Wording, Pick<StoredEntry, "source" | "tool" | "when" | "accepted"> {
  key: string;
}

export interface Approvals {
  /** They are of a folder that was read deeply. */
  deep: boolean;
  /** The file is in format 1, whose approvals tell nothing beyond a line that may be cut. */
  hasLinesOnly?: boolean;
  /** A hook that is written twice is in here twice. */
  entries: Approval[];
}

/** The version of an approvals file that `accept --approved` last read. */
export interface AcceptedApprovals {
  /** The path as it was named, and the real one. */
  paths: string[];
  sha256: string;
  size: number;
  deep: boolean;
  /** A digest of each approval in it. */
  approvals: string[];
}
