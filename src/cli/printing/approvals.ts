// Prints what `--verbose` adds about a team's approvals.

import type { Approval } from "../../model/approvals.ts";
import { formatCount } from "../../output/phrases.ts";
import { joinLines } from "../../output/text.ts";
import type { ApprovalsSummary } from "../../workflows/approvals/apply-approvals.ts";
import type { Context } from "../invocation/command.ts";
import { printVerbose } from "./warnings.ts";

export function printUnmatchedApprovals(context: Context, unmatched: readonly Approval[]): void {
  if (unmatched.length === 0) return;
  const heading = `${formatCount(unmatched.length, "approval matches", "approvals match")} nothing:`;
  const rows = unmatched.flatMap(({ when, event, source, line }) => [
    `${when} ${event}  ${source}`,
    `         ${line}`,
  ]);
  printVerbose(context, joinLines([heading, ...rows]));
}

export function printApprovalsSummary(context: Context, { unmatched, approvedCount }: ApprovalsSummary): void {
  printUnmatchedApprovals(context, unmatched);
  printVerbose(context, `The approvals silenced ${formatCount(approvedCount, "change")}.\n`);
}
