// The two sides of `diff`, scanned so that they can be compared.
import { withoutUnchangedFiles } from "../machine/git/unchanged-files.ts";
import { halfReadSubmodules, type OpenRevision, type RevisionScanOptions } from "./revision.ts";
import type { Scan } from "./scan.ts";

export interface ScannedPair {
  old: Scan;
  now: Scan;
  /** Unchanged settings files that the clone lacks, and that may name others. */
  unreadNamers: string[];
}

export async function scanPair(
  [base, tip]: [OpenRevision, OpenRevision],
  options: RevisionScanOptions,
): Promise<ScannedPair> {
  // An unchanged hook may reach a changed script, so a deep scan needs every file.
  const unchanged = options.deep ? undefined : withoutUnchangedFiles(base.machine, tip.machine);
  const old = await base.scan(options, unchanged?.machines[0]);
  const now = await tip.scan({ ...options, keeps: () => true }, unchanged?.machines[1]);
  const closed = halfReadSubmodules(old, now);
  if (closed.size > 0) return scanPair([base.without(closed), tip.without(closed)], options);
  unchanged?.verify();
  return { old, now, unreadNamers: unchanged?.unreadNamers() ?? [] };
}
