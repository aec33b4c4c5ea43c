// What was there at one time: in a scan, in the baseline or in a git revision.
import type { Entry, ScannedEntry, StoredEntry } from "./entry.ts";
import type { Safe } from "./safe.ts";

/** `id` is `user`, a folder's real path, or `VARIABLE=path` for a settings folder that a variable moved. */
export type Scope =
  | { kind: "user"; id: "user" }
  | { kind: "moved"; id: string; variable: string; folder: string }
  | { kind: "folder"; id: string; folders: string[] };

export interface Snapshot<E extends Entry = Entry> {
  scopes: ScopeSnapshot<E>[];
}

export interface ScopeSnapshot<E extends Entry = Entry> {
  scope: Scope;
  entries: E[];
  coverage: Coverage;
}

export type ScannedSnapshot = Snapshot<ScannedEntry>;
export type ScannedScope = ScopeSnapshot<ScannedEntry>;
export type StoredSnapshot = Snapshot<StoredEntry>;
export type StoredScope = ScopeSnapshot<StoredEntry>;

/** What was read. An entry that is absent is gone only if this says that it would have been seen. */
export interface Coverage {
  deep: boolean;
  /** The version of the scanner that decided what to look at. */
  scanner: number;
  gaps?: Gap[];
  /** The patterns that leave scripts out. */
  skip?: readonly string[];
  /** In a scan: the same, as they were applied. */
  applied?: Skip[];
  /** It was accepted in a remembered repository, whose states hold in place of all but its local entries. */
  isInStates?: boolean;
  /** For a folder, whose entries can be found through the user's files: the ids of the gaps in those. */
  usersGaps?: string[];
  /** The parent folders and subfolders whose entries another scope owns, named as in `Entry.nearbyFolder`. */
  foldersOwnedElsewhere?: Safe[];
  /** The sources of the scripts that this scope reaches and another scope owns. */
  scriptsOwnedElsewhere?: Safe[];
}

/** Something that could not be read, by the id of the entry that says so, and what that hides. */
export type Gap =
  /** What is in a file or folder, or is found through it, apart from the events that it `spares`. */
  | { id: string; hides: "file"; source: Safe; spares?: readonly string[] }
  /** The scripts that these hooks lead to. */
  | { id: string; hides: "reach"; hooks: string[] }
  | { id: string; hides: "nothing" };

export interface Skip {
  pattern: string;
  /** What it matches: a whole source or, with `under`, the rest of one after that. */
  glob: string;
  under?: Safe;
  /** How many it left out. */
  files: number;
}
