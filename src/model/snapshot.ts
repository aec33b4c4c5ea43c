// A snapshot is the entries of some scopes at one time: from the disk, from a git revision or in the baseline.
import type { Entry, ScannedEntry, StoredEntry } from "./entry.ts";
import type { Safe } from "./safe.ts";

/**
 * A unit that is scanned and accepted by itself:
 * - `user`: the user's and the system's settings.
 * - `moved`: a settings folder that an environment variable points to. Its id is like `CODEX_HOME=/opt/codex`.
 * - `folder`: a project, whose id is its real path. `folders` has just that path, except for a git revision, where it
 *   lists every folder that contains settings.
 */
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

/** What a scan covered. A missing entry counts as removed only if its coverage shows that it would have been seen. */
export interface Coverage {
  /** The scope was scanned with `--deep`. */
  deep: boolean;
  /** The `SCANNER_VERSION` that decided what to read. */
  scannerVersion: number;
  /** Only in a scan: everything that could not be read. */
  gaps?: Gap[];
  /** The user's `--skip` patterns, which exclude scripts. */
  skip?: readonly string[];
  /** Only in a scan: the `--skip` patterns resolved for this scope, with the number of files that each excluded. */
  appliedSkips?: SkipPattern[];
  /** The folder was accepted with `--repo`. Branch baselines replace all its entries but the checkout's local ones. */
  usesBranchBaselines?: boolean;
  /**
   * For a folder scope: the ids of the gaps in the user's settings. Those can hide this folder's entries too, so they
   * are stored here, where a later comparison can tell the accepted gaps from new ones.
   */
  userGapIds?: string[];
  /** The parent folders and subfolders whose entries another scope owns, named as in `Entry.nearbyFolder`. */
  foldersOwnedElsewhere?: Safe[];
  /** The sources of the scripts that this scope reaches and another scope owns. */
  scriptsOwnedElsewhere?: Safe[];
}

/** Something that could not be read, and what it may hide. `id` is that of the `unreadable` entry which reports it. */
export type Gap =
  /** Hides the entries in the file or folder `source`, or found through it, apart from those of `exceptEvents`. */
  | { id: string; hides: "file"; source: Safe; exceptEvents?: readonly string[] }
  /** Hides the scripts that these hooks reach. `hooks` has their ids. */
  | { id: string; hides: "reach"; hooks: string[] }
  /** A syntax error that the tool recovers from, so its entries were still read. */
  | { id: string; hides: "nothing" };

/** A `--skip` pattern, resolved for one scope. */
export interface SkipPattern {
  /** The pattern as it is stored in the baseline. */
  pattern: string;
  /** The glob that is matched against an entry's source. */
  glob: string;
  /** For a relative pattern: the source of the scope's folder. `glob` is matched against the path from there. */
  relativeTo?: Safe;
  /** The number of files that the pattern excluded in this scan. */
  skippedCount: number;
}
