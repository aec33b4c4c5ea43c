// Applies a team's approvals (`--approved FILE`) to the changes of a scan.

import { createApprovalMatcher } from "../../approvals/approvals.ts";
import { createUnreadableApprovalsError, parseApprovals } from "../../approvals/file-format.ts";
import { listChanges } from "../../compare/compare.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { isFailure, MIB } from "../../machine/machine.ts";
import type { Approval, Approvals } from "../../model/approvals.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { Scan } from "../../scan/scan.ts";
import { resolveUserPath } from "../user-paths.ts";

export const MAX_APPROVALS_BYTES = 64 * MIB;

export interface TrustedApprovals {
  approvals: Approvals;
  /** The change to the approvals file itself, if it differs from the trusted version. */
  fileChange?: Change;
}

export interface ApprovalsSummary {
  /** How many changes the approvals removed from the result. */
  approvedCount: number;
  /** The approvals that match no scanned entry. */
  unmatched: Approval[];
}

export function readApprovalsFile(machine: LocalMachine, userPath: string): { approvals: Approvals; bytes: Buffer } {
  const bytes = machine.files.read(resolveUserPath(machine, userPath), MAX_APPROVALS_BYTES);
  if (!bytes || isFailure(bytes)) throw createUnreadableApprovalsError(userPath, bytes);
  return { approvals: parseApprovals(bytes, userPath), bytes };
}

/** Approvals that were exported from a deep scan make this scan deep too, unless the user turned that off. */
export function impliesDeepScan(approvals: Approvals | undefined, requestedDepth: boolean | undefined): boolean {
  return approvals?.deep === true && requestedDepth !== false;
}

/** Returns the changes that are not approved. With no approvals, that is all of them, and there is no summary. */
export async function dropApprovedChanges(
  approvals: Approvals | undefined,
  scan: Scan,
  diffs: ScopeDiff[],
): Promise<{ unapproved: Change[]; summary?: ApprovalsSummary }> {
  if (!approvals) return { unapproved: listChanges(diffs) };
  const matcher = await createApprovalMatcher(approvals, scan);
  const approved = matcher.findApproved(diffs);
  return {
    unapproved: listChanges(diffs).filter((change) => !approved.has(change)),
    summary: { approvedCount: approved.size, unmatched: matcher.unmatched },
  };
}
