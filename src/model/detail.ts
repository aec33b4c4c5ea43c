// The extra information about an entry that `explain` prints. None of it is stored.
import type { Safe } from "./safe.ts";

export interface EntryDetail {
  /** The entry's whole command, redacted but not truncated. */
  fullLine: Safe;
  /** When the entry's event fires, if known. The text is ours, not from a file, so it needs no redaction. */
  eventDescription?: string;
  /** Why the tool ignores this setting in this file, if it does. This text is ours too. */
  caveat?: string;
  /** For a hook: the code that it reaches. */
  reach?: Reach;
  /**
   * For a part of a mod (a Claude Code plugin's module that runs inside the agent). `plugin` is the plugin's source.
   * `within` lists the events whose handlers make a call, with "" for a call outside any handler.
   */
  mod?: ModAbility & { plugin: Safe; within: Safe[] };
}

/** The noteworthy things that `explain` points out about a hook. output/explain/ has a sentence for each. */
export type ObservationKind =
  "missing" | "download" | "decode" | "not-a-script" | "computed" | "hidden-terminal" | "padded";

/** The scripts that a hook runs or loads, and anything noteworthy about how it does so. */
export interface Reach {
  scripts: ReachedScript[];
  /** `source` is the file that an observation is about. It is undefined for the command, or if it may be a secret. */
  observations: { kind: ObservationKind; source: Safe | undefined }[];
}

/** One node in the tree of scripts that `explain` prints for a hook. */
export interface ReachedScript {
  /** The name to print, such as `home/app/package.json (npm script build)`. */
  label: Safe;
  /** This is a watched folder, not a single script. */
  isFolder: boolean;
  /** What could not be followed from the script, or why it could not be read. */
  notes: Safe[];
  /** The script that loads this one. Undefined if the hook's command runs it directly. */
  parent: ReachedScript | undefined;
}

/** What one part of a mod can do. All the texts are ours, not from a file. */
export interface ModAbility {
  /** The module itself, an event handler, an API call, or a use of the API that could not be resolved. */
  part: "module" | "handler" | "call" | "unresolved";
  /** The data that this part can read, such as "your prompt". */
  reads: string;
  /** Whether this part alone can send data off the machine. */
  sendsData: "yes" | "no" | "unknown";
  /** Explains that answer, as in "to any address". */
  how?: string;
}
