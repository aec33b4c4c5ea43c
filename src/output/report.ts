// src/output/ turns results into text. Start with `Report` here, the result of a run, which each format can print:
// text.ts (alarms and lists), json.ts, markdown.ts and sarif.ts. remarks.ts has the explanatory lines under an entry or
// a change. signals.ts has those about risk, and risk-remarks.ts adapts them for Markdown and SARIF. overview/ shortens
// an alarm for a terminal. audit.ts and explain/ serve those commands, and workflow-commands.ts the GitHub Action.

import type { Change } from "../model/change.ts";
import type { ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { LoggedCommit, SearchHit } from "../model/search.ts";
import type { ScannedSnapshot } from "../model/snapshot.ts";
import { toSafePath } from "../redact/safe.ts";
import { listEntries } from "../scan/entries/order.ts";

/** The release and the machine that produced a report. */
export interface ReportProducer {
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
  /** The changes are between two git revisions, not between the baseline and the disk. */
  isRevision?: boolean;
  /** With `--all`: the accepted folders that no longer exist. */
  gone?: Safe[];
  /** For `check`: the scopes that this run did not scan, and whose last check raised an alarm. */
  pending?: Safe[];
  /** For `-r`, `audit` and `find`: the folders, repositories and files that could not be searched. */
  unsearched?: Safe[];
  /** For `audit`, and `find` with no hit: the hooks that could only be partly followed. */
  partlyFollowed?: Safe[];
  /** With `--approved`: the number of changes that were approved and so not reported. */
  approved?: number;
  /** For `find`: where the text was found in each of `entries`. */
  hits?: Map<ScannedEntry, SearchHit>;
  /** For `log`: the commits that changed something. */
  commits?: LoggedCommit[];
  /** For `log`: the commits at which a shallow clone's history ends. */
  shallow?: string[];
  /** For `log`: the commits that could not be compared. */
  unread?: string[];
  /** With status `error`: why the run failed. */
  error?: Safe;
  /**
   * Whether the data directory has ever had a baseline, which tells a lost baseline from a first run. Set after a
   * failed `check`, and for `--approved` without a baseline.
   */
  hadBaseline?: boolean;
}

export function createReport(status: Report["status"], snapshot: ScannedSnapshot, changes: Change[] = []): Report {
  const { scopes } = snapshot;
  return {
    status,
    at: new Date(),
    deep: scopes.some(({ coverage }) => coverage.deep),
    scopes: scopes.map(({ scope }) => toSafePath(scope.id)),
    entries: listEntries(snapshot),
    changes,
  };
}

export function createErrorReport(error: Safe, hadBaseline?: boolean): Report {
  return { ...createReport("error", { scopes: [] }), error, hadBaseline };
}
