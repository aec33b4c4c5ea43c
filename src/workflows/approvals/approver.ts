// `--approved FILE`: the changes that the file answers for, and what `--verbose` says of it.

import { type Approving, approving } from "../../approvals/approving.ts";
import { approvalsIn, unreadableApprovals } from "../../approvals/file-format.ts";
import type { Context } from "../../cli/invocation/command.ts";
import { printAside } from "../../cli/printing/reports.ts";
import { changesOf } from "../../compare/compare.ts";
import { isFailure, MIB } from "../../machine/machine.ts";
import type { Approval, Approvals } from "../../model/approvals.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import { counted } from "../../output/phrases.ts";
import { lines } from "../../output/text.ts";
import type { Scan } from "../../scan/scan.ts";
import { realPathOf } from "../user-paths.ts";

export const LARGEST_APPROVALS = 64 * MIB;

export interface Approver {
  /** The approvals were made deeply, and no flag says otherwise. */
  isDeep: boolean;
  /** The change to the file itself, since the version that is trusted. */
  edit?: Change;
  /** Gives the function that picks a scan's approved changes. */
  pickerFor(scan: Scan): Promise<Approving["among"]>;
  /** The changes that are left, and how many are not. */
  silence(scan: Scan, diffs: ScopeDiff[]): Promise<{ changes: Change[]; approved: number }>;
}

function unmatchedText(approvals: readonly Approval[]): string {
  const rows = approvals.flatMap(({ when, event, source, line }) => [
    `${when} ${event}  ${source}`,
    `         ${line}`,
  ]);
  return rows.length > 0
    ? lines([`${counted(approvals.length, "approval matches", "approvals match")} nothing:`, ...rows])
    : "";
}

export function approverOf(context: Context, approvals: Approvals): Approver {
  const pickerFor: Approver["pickerFor"] = async (scan) => {
    const { among, unmatched } = await approving(approvals, scan);
    printAside(context, unmatchedText(unmatched));
    return among;
  };
  return {
    isDeep: approvals.deep && !context.args.flags.has("--no-deep"),
    pickerFor,
    async silence(scan, diffs) {
      const approved = (await pickerFor(scan))(diffs);
      printAside(context, `The approvals silenced ${counted(approved.size, "change")}.\n`);
      return { changes: changesOf(diffs).filter((change) => !approved.has(change)), approved: approved.size };
    },
  };
}

/** The file as it is on disk. */
export function readApprovals({ machine }: Context, written: string): { approvals: Approvals; bytes: Buffer } {
  const bytes = machine.files.read(realPathOf(machine, written), LARGEST_APPROVALS);
  if (!bytes || isFailure(bytes)) throw unreadableApprovals(written, bytes);
  return { approvals: approvalsIn(bytes, written), bytes };
}
