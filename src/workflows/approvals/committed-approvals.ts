// Reads `--approved FILE` for `diff`. Anyone who can commit a hook can also commit its approval, so a tracked approvals
// file is read from the base revision.

import {
  describeApprovalsEdit,
  digestApproval,
  hashApprovalsFile,
  toApprovalsFileChange,
} from "../../approvals/file-edits.ts";
import { parseApprovals } from "../../approvals/file-format.ts";
import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { type Failure, isFailure, type Machine } from "../../machine/machine.ts";
import { ancestors, join, relativeIfInside, resolveWithHome } from "../../machine/paths.ts";
import type { Approvals } from "../../model/approvals.ts";
import { toSafeText } from "../../redact/safe.ts";
import { redactMessage } from "../reports/messages.ts";
import { resolveUserPath } from "../user-paths.ts";
import { MAX_APPROVALS_BYTES, readApprovalsFile, type TrustedApprovals } from "./apply-approvals.ts";

/** Makes a path relative to the repository. Links inside it are not resolved, since the range may have changed them. */
function toRepositoryPath(machine: LocalMachine, root: string, userPath: string): string | undefined {
  const path = resolveWithHome(machine, machine.cwd(), userPath);
  const realRoot = resolveUserPath(machine, root);
  for (const prefix of ancestors(path).reverse()) {
    const inside = relativeIfInside(realRoot, resolveUserPath(machine, prefix));
    if (inside !== undefined) return (inside + path.slice(prefix.length)).replace(/^\//, "");
  }
  return undefined;
}

/** A file that is missing or damaged approves nothing. */
function tryParseApprovals(bytes: Buffer | Failure | undefined, path: string): Approvals & { error?: string } {
  try {
    return bytes ? parseApprovals(bytes, path) : { deep: false, entries: [] };
  } catch (error) {
    if (error instanceof UserError) return { deep: false, entries: [], error: error.message };
    throw error;
  }
}

/** Reads the approvals from the base revision. A file that neither revision has is read from the disk. */
export function loadCommittedApprovals(
  machine: LocalMachine,
  userPath: string,
  root: string,
  [base, tip]: [Machine, Machine],
): TrustedApprovals {
  const path = toRepositoryPath(machine, root, userPath);
  const [before, after] = [base, tip].map((revision) =>
    path ? revision.files.read(join(revision.root ?? "", path), MAX_APPROVALS_BYTES) : undefined,
  );
  if (!path || !(before ?? after)) return { approvals: readApprovalsFile(machine, userPath).approvals };
  const proposed = tryParseApprovals(after, path);
  const inBase = before && tryParseApprovals(before, `the base's ${path}`);
  const isProposedValid = after !== undefined && !proposed.error;
  if (inBase?.error && !isProposedValid) throw new UserError(inBase.error);
  // A new or repaired file approves nothing yet. Its depth is safe to use, because a deeper scan can only show more.
  const approvals = inBase && !inBase.error ? inBase : { deep: proposed.deep, entries: [] };
  const facts = [
    toSafeText("these commits edit the approvals file, so its older version was used"),
    ...(proposed.error
      ? [redactMessage(proposed.error)]
      : describeApprovalsEdit(approvals.entries.map(digestApproval), proposed)),
  ];
  const [old, now] = [before, after].map((bytes) => (!bytes || isFailure(bytes) ? bytes : hashApprovalsFile(bytes)));
  return { approvals, fileChange: toApprovalsFileChange(tip, join(tip.root ?? "", path), [old, now], facts) };
}
