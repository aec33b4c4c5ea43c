// src/model/ has the plain types that the layers pass to each other. Start with `Entry` here. snapshot.ts groups
// entries by scope, baseline.ts holds the accepted ones, and change.ts describes how two snapshots differ.
//
// An entry is a finding that has been hashed and redacted, so it contains no raw text. These types are never serialized
// directly: the baseline and the JSON reports have codecs of their own, so renaming a field here changes no file.
import type { EntryDetail } from "./detail.ts";
import type { Assessment, ContentSummary } from "./risk.ts";
import type { Safe } from "./safe.ts";

/** When an entry runs, earliest first: when the tool starts, whenever the tool needs it, or on an event. */
export const WHENS = ["start", "auto", "event"] as const;
export type When = (typeof WHENS)[number];

/** The fields that went into an entry's hash, each with a short digest, so that a change can name those that differ. */
export interface HashedFields {
  names: readonly Safe[];
  /** The digests joined together in the order of `names`, `DIGEST_LENGTH` hex digits each. */
  digests: string;
}

// Lengths in hex digits. Stored baselines depend on them.
export const DIGEST_LENGTH = 8;
export const VALUE_DIGEST_LENGTH = 16;
export const FILE_DIGEST_LENGTH = 32;
export const ID_LENGTH = 16;
export const KEY_LENGTH = 32;

/** The change that raises no alarm: adding an entry that only restricts a tool, or removing one that only permits. */
export const QUIET_WHENS = ["added", "removed"] as const;
export type QuietWhen = (typeof QUIET_WHENS)[number];

/** The settings that decide how reliably a hook blocks an action. `async` also stands for `asyncRewake`. */
export const BLOCKING_SWITCHES = ["async", "once", "failClosed", "onFailure"] as const;
export type BlockingSwitch = (typeof BLOCKING_SWITCHES)[number];
/** Setting one of these switches makes a hook block less. Setting any of the others makes it block more. */
export const WEAKENING_SWITCHES: readonly BlockingSwitch[] = ["async", "once"];

export interface Blocking {
  /** The switches that the hook sets. */
  switches: readonly BlockingSwitch[];
  /** The key that the hook would have with no switches. It identifies the hook when only its switches change. */
  plainKey: string;
}

/** An environment variable or header that an entry sets, or a file in a watched folder. The value is never kept. */
export interface NamedDigest {
  /** `env NAME`, `header NAME`, or the file's path within the folder. */
  name: Safe;
  /** A truncated SHA-256 of the value or of the file's contents. */
  digest: string;
}

/** A file in a watched folder. */
export interface WatchedFile extends NamedDigest {
  summary?: ContentSummary;
}

/** The plugin that contains an entry's file. */
export interface PluginRef {
  /** The plugin's label, such as `claude-plugin:name@marketplace`, or else the source of its folder. */
  name: Safe;
  /** For a plugin with a label: the name of the folder that holds the installed version. */
  version?: Safe;
}

/** The fields that scanned and stored entries share. They are all that is needed to compare two entries. */
export interface Entry {
  /** A digest of the scope, source, event, matcher, name and hash, taken before redaction. */
  id: string;
  /** The SHA-256 of everything that decides what runs, taken before redaction. */
  hash: string;
  /** The fields that `hash` covers. */
  fields: HashedFields;
  /** Like `id`, but the same in every clone and on every machine. Baseline format 1 did not store it. */
  key?: string;
  /** The id of the scope that owns the entry. */
  scope: Safe;
  /** The name of the tool that acts on the entry, such as `claude`. */
  tool: Safe;
  /** The entry's file as shown to the user, such as `home/.claude/settings.json`. */
  source: Safe;
  /** How early the entry runs. */
  when: When;
  /** The tool's event, such as `SessionStart`, or the kind of entry, such as `script` or `mcpServer`. */
  event: Safe;
  /** The filter that limits a hook to some occurrences of its event, such as `Bash`. */
  matcher: Safe | null;
  /** The name of the task, server, variable or npm script, if the entry is one. */
  name: Safe | null;
  /** The tool's own word for the thing that `name` names, such as `task`. */
  noun?: Safe;
  /** The kind of handler or entry, such as `command`, `script`, `env` or `unreadable`. */
  type: Safe;
  /** One line that shows what runs. It is usually the command, redacted and truncated. */
  line: Safe;
  /** The command is too long for `line`, which has only its start. */
  isLineTruncated?: boolean;
  /** If `line` is truncated: digests of successive chunks of the full command, to locate a change past its end. */
  chunkDigests?: string;
  /** A hook's `if` condition. */
  condition?: Safe;
  /** The environment variables and HTTP headers that the entry sets. */
  envAndHeaders?: NamedDigest[];
  /** For a watched folder: its files, named by their paths within it. */
  files?: WatchedFile[];
  /** What the entry can do. It is added when the entry is accepted, and a watched folder has one for each file. */
  summary?: ContentSummary;
  /** The entry is a hook that can block an action, so removing it takes a protection away. */
  canBlock?: boolean;
  /** The plugin that contains the entry's file, if any. */
  plugin?: PluginRef;
  /** Present if adding the entry, or removing it, can only make things safer and so raises no alarm. */
  quietWhen?: QuietWhen;
  /** Present for a hook that can block its event and sets at least one of `BLOCKING_SWITCHES`. */
  blocking?: Blocking;
  /** The hash covers a value that is redacted or never shown, so publishing it would let others test guesses. */
  hasHiddenValue?: boolean;
  /** Only a scan with `--deep` finds the entry. */
  deep: boolean;
  /** The sources through which the entry was found, such as a plugin's manifest or the scripts that load a script. */
  via: readonly Safe[];
  /** The parent folder or subfolder of the project that the hook was found in, if any. */
  nearbyFolder?: Safe;
  /** For a script, or a gap left by an analysis limit: the hooks that reach it. Entries share these arrays. */
  reachedBy?: readonly HookRef[];
  /** For a script: its dynamic loads. For a hook: why it is only partly followed. */
  notes?: Safe[];
  /** For a hook: the analysis ran out of budget while following it. */
  isOverBudget?: boolean;
  /** The `SCANNER_VERSION` that hashed the entry. */
  scannerVersion: number;
}

/** An entry that a scan has just made, from the disk or from a git revision. These further fields are never stored. */
export interface ScannedEntry extends Entry {
  isScanned: true;
  /** The file's path, encoded for a URI. Absent if the entry was rebuilt from stored data in order to be shown. */
  uri?: Safe;
  /** For a hook: some of the code that it runs could not be followed. `notes` says why. */
  isPartlyFollowed?: boolean;
  /** The line in the file, counted from 1. A watched folder has none. */
  lineNumber?: number;
  /** The full command, if `line` is truncated. */
  fullLine?: Safe;
  /** Sentences about anything else that decides what runs. */
  facts?: Safe[];
  /** For a script: it is reached only through a symlink into a package store, so its path changes with each version. */
  isInPackageStore?: boolean;
  /** Values from other files were substituted into the command. */
  hasSubstitutedValues?: boolean;
  /** Present only in a scan for `explain`. */
  detail?: EntryDetail;
  /** Present only in `audit` and in a first run. */
  assessment?: Assessment;
}

/** An entry in the baseline. */
export interface StoredEntry extends Entry {
  /** When and by whom the entry was accepted. */
  accepted?: Acceptance;
  /** A gap hid the entry when the baseline was last written, so it was kept and not reported as removed. */
  isHiddenByGap?: boolean;
  /** In a repository that was accepted with `--repo`: git ignores the entry's file. */
  isGitIgnored?: boolean;
}

/** The prefix of each note that explains why a hook could not be followed in full. */
export const PARTLY_FOLLOWED = "partly followed: ";

/** Identifies a hook that reaches a script. The fields are copied from the hook's entry. */
export interface HookRef {
  id: string;
  event: Safe;
  source: Safe;
}

export interface Acceptance {
  /** The time of acceptance, in ISO 8601 format. */
  at: Safe;
  /** The name of the OS user who accepted. */
  by: Safe;
  /** The note that the user gave, if any. */
  note?: Safe;
}
