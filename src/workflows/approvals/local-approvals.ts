// `--approved FILE` for `check` and `accept`. A pull can change the file, so `check` trusts only the version that was accepted.
import { digestOf, editOf, versionOf, whatEditDoes } from "../../approvals/edits.ts";
import type { Context } from "../../cli/invocation/command.ts";
import { dirname, expandHome, join, relativeIfInside, resolve } from "../../machine/paths.ts";
import { workTreesOn } from "../../machine/work-tree.ts";
import type { AcceptedApprovals, Approvals } from "../../model/approvals.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Change } from "../../model/change.ts";
import { safe } from "../../redact/safe.ts";
import { realPathOf } from "../user-paths.ts";
import { type Approver, approverOf, readApprovals } from "./approver.ts";

interface OpenFile {
  approvals: Approvals;
  /** What is stored if this version is accepted. */
  record: AcceptedApprovals;
  /** Whether a stored record is of this file. */
  isOwn(stored: AcceptedApprovals): boolean;
  /** The record of this file or else, for a linked worktree, of the same file in another checkout. */
  recordIn(baseline: Baseline | undefined): AcceptedApprovals | undefined;
  editSince(old: AcceptedApprovals | undefined, ...notes: string[]): Change | undefined;
}

function openFile(context: Context, written: string): OpenFile {
  const { machine } = context;
  const { approvals, bytes } = readApprovals(context, written);
  // The path as it is named counts too, so that a file cannot shed its record by becoming a link.
  const named = resolve(machine.platform, machine.cwd(), expandHome(written, machine.home));
  const paths = [...new Set([named, realPathOf(machine, written)])];
  const record = { paths, ...versionOf(bytes), deep: approvals.deep, approvals: approvals.entries.map(digestOf) };
  const workTreeOf = workTreesOn(machine);
  const inMainCheckout = (path: string): string => {
    const { root, main } = workTreeOf(dirname(path)) ?? {};
    return root && main ? join(main, relativeIfInside(root, path) ?? "") : path;
  };
  const isOwn = (stored: AcceptedApprovals): boolean => stored.paths.some((path) => paths.includes(path));
  const isInRepository = (stored: AcceptedApprovals): boolean =>
    stored.paths.some((path) => paths.map(inMainCheckout).includes(inMainCheckout(path)));
  return {
    approvals,
    record,
    isOwn,
    recordIn: (baseline) => baseline?.approvals?.find(isOwn) ?? baseline?.approvals?.findLast(isInRepository),
    editSince(old, ...notes) {
      if (!old) return undefined;
      const facts = [...notes.map((note) => safe(note)), ...whatEditDoes(old.approvals, approvals)];
      return editOf(machine, named, [old, record], facts);
    },
  };
}

export function approverForCheck(context: Context, written: string, baseline: Baseline | undefined): Approver {
  const { approvals, record, recordIn, editSince } = openFile(context, written);
  const accepted = recordIn(baseline);
  if (!accepted || accepted.sha256 === record.sha256) return approverOf(context, approvals);
  const left = new Map<string, number>();
  for (const digest of accepted.approvals) left.set(digest, (left.get(digest) ?? 0) + 1);
  const entries = approvals.entries.filter((approval) => {
    const digest = digestOf(approval);
    const count = left.get(digest) ?? 0;
    left.set(digest, count - 1);
    return count > 0;
  });
  const edit = editSince(accepted, "this is not the version that you accepted, so its new approvals were not used");
  return { ...approverOf(context, { ...approvals, deep: approvals.deep || accepted.deep, entries }), edit };
}

export interface AcceptingApprover extends Approver {
  /** The baseline with this version of the file as the accepted one, and how it differs from the one before. */
  rememberIn(baseline: Baseline): { baseline: Baseline; edit?: Change };
}

export function approverForAccept(context: Context, written: string): AcceptingApprover {
  const { approvals, record, isOwn, recordIn, editSince } = openFile(context, written);
  return {
    ...approverOf(context, approvals),
    rememberIn(baseline) {
      const others = baseline.approvals?.filter((stored) => !isOwn(stored)) ?? [];
      return { baseline: { ...baseline, approvals: [...others, record] }, edit: editSince(recordIn(baseline)) };
    },
  };
}
