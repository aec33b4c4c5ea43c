// Reads `--approved FILE` for `check` and `accept`. A pull can change the file, so `accept` stores its version in the
// baseline, and `check` trusts only the approvals of that version.

import {
  describeApprovalsEdit,
  digestApproval,
  hashApprovalsFile,
  toApprovalsFileChange,
} from "../../approvals/file-edits.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { dirname, join, relativeIfInside, resolveWithHome } from "../../machine/paths.ts";
import { createWorkTreeFinder } from "../../machine/work-tree.ts";
import type { AcceptedApprovals, Approvals } from "../../model/approvals.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Change } from "../../model/change.ts";
import { toSafeText } from "../../redact/safe.ts";
import { resolveUserPath } from "../user-paths.ts";
import { readApprovalsFile, type TrustedApprovals } from "./apply-approvals.ts";

export interface ApprovalsFile {
  /** The absolute path, with links not resolved. */
  path: string;
  approvals: Approvals;
  /** The record that the baseline stores when this version of the file is accepted. */
  version: AcceptedApprovals;
}

export function openApprovalsFile(machine: LocalMachine, userPath: string): ApprovalsFile {
  const { approvals, bytes } = readApprovalsFile(machine, userPath);
  // The unresolved path is stored too, so that a file cannot escape its record by becoming a link.
  const path = resolveWithHome(machine, machine.cwd(), userPath);
  const paths = [...new Set([path, resolveUserPath(machine, userPath)])];
  const version = {
    paths,
    ...hashApprovalsFile(bytes),
    deep: approvals.deep,
    approvals: approvals.entries.map(digestApproval),
  };
  return { path, approvals, version };
}

function isSameFile({ version }: ApprovalsFile, stored: AcceptedApprovals): boolean {
  return stored.paths.some((path) => version.paths.includes(path));
}

/** Finds the accepted version of this file or, failing that, of the same file in another worktree of the repository. */
function findAcceptedVersion(
  machine: LocalMachine,
  file: ApprovalsFile,
  baseline: Baseline | undefined,
): AcceptedApprovals | undefined {
  const findWorkTree = createWorkTreeFinder(machine);
  const toMainCheckout = (path: string): string => {
    const { root, main } = findWorkTree(dirname(path)) ?? {};
    return root && main ? join(main, relativeIfInside(root, path) ?? "") : path;
  };
  const isSameInRepository = (stored: AcceptedApprovals): boolean =>
    stored.paths.some((path) => file.version.paths.map(toMainCheckout).includes(toMainCheckout(path)));
  const versions = baseline?.approvals ?? [];
  return versions.find((stored) => isSameFile(file, stored)) ?? versions.findLast(isSameInRepository);
}

function describeFileChange(
  machine: LocalMachine,
  { path, approvals, version }: ApprovalsFile,
  accepted: AcceptedApprovals,
  notes: string[] = [],
): Change | undefined {
  const facts = [...notes.map((note) => toSafeText(note)), ...describeApprovalsEdit(accepted.approvals, approvals)];
  return toApprovalsFileChange(machine, path, [accepted, version], facts);
}

/** Reads the file for `check`. If another version of it was accepted, only the approvals in both versions count. */
export function loadTrustedApprovals(
  machine: LocalMachine,
  userPath: string,
  baseline: Baseline | undefined,
): TrustedApprovals {
  const file = openApprovalsFile(machine, userPath);
  const { approvals } = file;
  const accepted = findAcceptedVersion(machine, file, baseline);
  if (!accepted || accepted.sha256 === file.version.sha256) return { approvals };
  const copiesLeft = new Map<string, number>();
  for (const digest of accepted.approvals) copiesLeft.set(digest, (copiesLeft.get(digest) ?? 0) + 1);
  const entries = approvals.entries.filter((approval) => {
    const digest = digestApproval(approval);
    const count = copiesLeft.get(digest) ?? 0;
    copiesLeft.set(digest, count - 1);
    return count > 0;
  });
  const note = "this is not the version that you accepted, so its new approvals were not used";
  return {
    approvals: { ...approvals, deep: approvals.deep || accepted.deep, entries },
    fileChange: describeFileChange(machine, file, accepted, [note]),
  };
}

/** Returns the baseline with this version of the file accepted, and the change from the previously accepted version. */
export function acceptApprovalsFile(
  machine: LocalMachine,
  file: ApprovalsFile,
  baseline: Baseline,
): { baseline: Baseline; fileChange?: Change } {
  const otherFiles = baseline.approvals?.filter((stored) => !isSameFile(file, stored)) ?? [];
  const previous = findAcceptedVersion(machine, file, baseline);
  return {
    baseline: { ...baseline, approvals: [...otherFiles, file.version] },
    fileChange: previous && describeFileChange(machine, file, previous),
  };
}
