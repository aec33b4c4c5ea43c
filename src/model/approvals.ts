// What `export` writes and `--approved` reads.
import type { Entry } from "./entry.ts";

/** `source` is a path from the project's root, and `line` is whole where that is known. */
export interface Approval
  extends Pick<Entry, "source" | "tool" | "when" | "event" | "matcher" | "name" | "type" | "line" | "accepted"> {
  key: string;
}

export interface Approvals {
  /** They are of a folder that was read deeply. */
  deep: boolean;
  /** A hook that is written twice is in here twice. */
  entries: Approval[];
}
