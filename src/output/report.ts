// What a run has to say, for any format to print.

import type { Change } from "../model/change.ts";
import type { ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { Hit, LoggedCommit } from "../model/search.ts";
import type { ScannedSnapshot } from "../model/snapshot.ts";
import { safePath } from "../redact/safe.ts";
import { entriesOf } from "../scan/entries/order.ts";

/** What made a report. */
export interface Maker {
  version: string;
  hostname: Safe;
  platform: string;
}

export interface Report {
  status: "recorded" | "match" | "changed" | "listed" | "error";
  at: Date;
  deep: boolean;
  scopes: Safe[];
  entries: ScannedEntry[];
  changes: Change[];
  /** The changes are between git revisions. */
  isRevision?: boolean;
  /** With `--all`: the remembered folders that are no longer there. */
  gone?: Safe[];
  /** For `check`: the scopes that it did not read, and whose last answer was an alarm. */
  pending?: Safe[];
  /** With a search: the folders, repositories and files that it could not look into. */
  unsearched?: Safe[];
  /** For `find` with no hit: the hooks that it did not follow in full. */
  partlyFollowed?: Safe[];
  /** With `--approved`: how many changes it silenced. */
  approved?: number;
  /** For `find`: more of each entry. */
  hits?: Map<ScannedEntry, Hit>;
  /** For `log`. */
  commits?: LoggedCommit[];
  /** For `log`: the commits at which a shallow clone's history ends. */
  shallow?: string[];
  /** For `log`: the commits that could not be compared. */
  unread?: string[];
  /** With status `error`: why there is no answer. */
  error?: Safe;
  /** Where the status does not tell: whether a baseline has been in this data directory. */
  hadBaseline?: boolean;
}

export function reportOf(status: Report["status"], snapshot: ScannedSnapshot, changes: Change[] = []): Report {
  const { scopes } = snapshot;
  return {
    status,
    at: new Date(),
    deep: scopes.some(({ coverage }) => coverage.deep),
    scopes: scopes.map(({ scope }) => safePath(scope.id)),
    entries: entriesOf(snapshot),
    changes,
  };
}

export function errorReport(error: Safe, hadBaseline?: boolean): Report {
  return { ...reportOf("error", { scopes: [] }), error, hadBaseline };
}
