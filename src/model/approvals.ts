// A team's approved entries, which `export` writes to a file and `--approved` reads. Except for `hasLinesOnly`, the
// field names in this file are written to JSON, so they cannot be renamed.
import type { StoredEntry } from "./entry.ts";
import type { Safe } from "./safe.ts";

/** The text that an alarm would show for an entry, so that a reviewer can read it. `line` is never truncated. */
export interface Wording extends Pick<StoredEntry, "event" | "matcher" | "name" | "type" | "line"> {
  /** The hook's `if` condition. */
  if?: Safe;
  /** The names of the environment variables and HTTP headers that the entry sets. */
  sets?: Safe[];
  /** The hashed fields that `line` does not show, each as `name: value`. */
  fields?: Safe[];
  /** Sentences about anything else that decides what runs. */
  facts?: Safe[];
  /** For a watched folder: the paths of its files. */
  files?: Safe[];
}

/** One approved entry. Its `source` is relative to the project's root. */
export interface Approval extends Wording, Pick<StoredEntry, "source" | "tool" | "when" | "accepted"> {
  /** The approved entry's `key`, which is the same in every clone. */
  key: string;
}

/** The contents of an approvals file. */
export interface Approvals {
  /** The approvals were exported from a scan with `--deep`. */
  deep: boolean;
  /** The file is in format 1, which describes an entry only by its line, and that line may be truncated. */
  hasLinesOnly?: boolean;
  /** A hook that appears twice in the settings is listed twice. */
  entries: Approval[];
}

/** The version of an approvals file that `accept --approved` last read. A later edit to the file is reported. */
export interface AcceptedApprovals {
  /** The file's path as the user named it, and with symlinks resolved. */
  paths: string[];
  /** The SHA-256 of the file's text with LF line endings. */
  sha256: string;
  /** The size of that text in bytes. */
  size: number;
  /** The file's `Approvals.deep`. */
  deep: boolean;
  /** A digest of each approval in the file, used to report which ones an edit adds. */
  approvals: string[];
}
