// What `explain` is told of an entry, beyond what is stored.
import type { Safe } from "./safe.ts";

export interface Detail {
  fullLine: Safe;
  /** When its event fires, in our own words, if that is known. */
  moment?: string;
  /** Why the tool does not act on it there, in our own words. */
  caveat?: string;
  reach?: Reach;
  mod?: Ability & { plugin: Safe; within: Safe[] };
}

export type Observed = "missing" | "download" | "decode" | "not-a-script" | "computed" | "hidden-terminal" | "padded";

/** What a hook executes, and what there is to say about it. */
export interface Reach {
  scripts: ReachedScript[];
  observations: { kind: Observed; source: Safe | undefined }[];
}

export interface ReachedScript {
  label: Safe;
  isFolder: boolean;
  /** What could not be followed from it, or why it could not be read. */
  notes: Safe[];
  parent: ReachedScript | undefined;
}

/** What one part of a mod can do, in our own words. */
export interface Ability {
  part: "module" | "handler" | "call" | "doubt";
  reads: string;
  /** Whether data can leave the machine by this part alone, and how. */
  leaves: "yes" | "no" | "unknown";
  how?: string;
}
