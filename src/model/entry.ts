// What the layers above `entries/` know of a hook. No raw text is in it.
// Neither the baseline nor a report is made by printing this type: each has a codec of its own.
import type { Detail } from "./detail.ts";
import type { Safe } from "./safe.ts";

/** Earliest first. */
export const WHENS = ["start", "auto", "event"] as const;
export type When = (typeof WHENS)[number];

/** The hashed fields, so that a change can name the one that differs. */
export interface Fields {
  names: readonly Safe[];
  /** For each name in turn, `DIGEST_LENGTH` hex digits. */
  digests: string;
}

// In hex digits.
export const DIGEST_LENGTH = 8;
export const MEMBER_DIGEST_LENGTH = 16;
export const FILE_DIGEST_LENGTH = 32;
export const ID_LENGTH = 16;
export const KEY_LENGTH = 32;

/** For what only restricts, or only permits: the change to it that is no cause for an alarm. */
export const QUIET_WHENS = ["added", "removed"] as const;
export type QuietWhen = (typeof QUIET_WHENS)[number];

/** The fields that decide how well a hook blocks. `async` stands for `asyncRewake` too. */
export const BLOCKING_SWITCHES = ["async", "once", "failClosed", "onFailure"] as const;
export type BlockingSwitch = (typeof BLOCKING_SWITCHES)[number];
/** A hook blocks less with one of these, and more with one of the others. */
export const WEAKENING_SWITCHES: readonly BlockingSwitch[] = ["async", "once"];

export interface Blocking {
  switches: readonly BlockingSwitch[];
  /** The key that the hook would have without them. */
  plainKey: string;
}

/** A variable or a header that an entry sets, or a file that it holds. Its value is known only by a digest. */
export interface Member {
  /** `env NAME`, `header NAME`, or a path. */
  name: Safe;
  digest: string;
}

export interface InPlugin {
  /** Its label or, where it has none, its folder's source. */
  name: Safe;
  /** The name of the folder that this version is in. */
  version?: Safe;
}

/** What scanned and stored entries have in common, and all that comparing them needs. */
export interface Entry {
  id: string;
  hash: string;
  fields: Fields;
  /** Like `id`, and the same in every clone and on every machine. Format 1 did not store it. */
  key?: string;
  scope: Safe;
  tool: Safe;
  source: Safe;
  when: When;
  event: Safe;
  matcher: Safe | null;
  name: Safe | null;
  /** What its tool calls the thing that `name` names. */
  noun?: Safe;
  type: Safe;
  line: Safe;
  /** The command is too long for `line`, which has only its start. */
  isLineTruncated?: boolean;
  /** For a line that is cut: a digest of each stretch of the whole, by which a change past the cut is found. */
  outline?: string;
  /** A hook's `if`. */
  condition?: Safe;
  members?: Member[];
  /** For a neighbourhood: its files, by their paths in it. */
  files?: Member[];
  plugin?: InPlugin;
  quietWhen?: QuietWhen;
  /** For a hook of an event that can block, if it sets any switch. */
  blocking?: Blocking;
  /** Its hash covers a value that is redacted or never shown. */
  hasHiddenValue?: boolean;
  /** Only `--deep` finds it. */
  deep: boolean;
  /** The sources that led to it: a plugin's manifest, say, or the scripts that load a script. */
  via: readonly Safe[];
  /** The parent folder or subfolder of the project that the hook was found in, if any. */
  nearbyFolder?: Safe;
  /** For a script or a limit on following: the hooks that reach it. Many entries share one list. */
  reachedBy?: readonly HookRef[];
  /** For a script, its holes. For a hook, why it is only partly followed. */
  notes?: Safe[];
  /** For a hook: some of the code that it runs could not be followed. `notes` says why. */
  isPartlyFollowed?: boolean;
  /** For a hook: the budget ran out while it was followed. */
  isCut?: boolean;
  /** The version of the scanner that hashed it. */
  scanner: number;
}

/** An entry that a scan has just made, from the disk or from a git revision. These further fields are never stored. */
export interface ScannedEntry extends Entry {
  /** The file's path, encoded for a URI. Undefined if the entry was rebuilt from stored data in order to be shown. */
  uri: Safe | undefined;
  lineNumber?: number;
  /** The full command, if `line` is truncated. */
  whole?: Safe;
  /** Sentences about anything else that decides what runs. */
  facts?: Safe[];
  /** For a script: it is reached only through a symlink into a package store, so its path changes with each version. */
  isInStore?: boolean;
  /** Values from other files were substituted into the command. */
  isFilledIn?: boolean;
  detail?: Detail;
}

/** An entry in the baseline. */
export interface StoredEntry extends Entry {
  accepted?: Acceptance;
  /** A gap hid the entry when the baseline was last written, so it was kept and not reported as removed. */
  held?: boolean;
  /** In a repository that was accepted with `--repo`: git ignores the entry's file. */
  ignored?: boolean;
}

/** How each note starts that says why a hook is not followed in full. */
export const PARTLY_FOLLOWED = "partly followed: ";

export interface HookRef {
  id: string;
  event: Safe;
  source: Safe;
}

export interface Acceptance {
  at: Safe;
  by: Safe;
  note?: Safe;
}
