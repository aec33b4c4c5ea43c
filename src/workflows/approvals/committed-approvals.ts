// `diff --approved FILE`. Whoever can commit a hook can commit its approval, so a tracked file is taken from the base.

import { digestOf, editOf, versionOf, whatEditDoes } from "../../approvals/edits.ts";
import { approvalsIn } from "../../approvals/file-format.ts";
import type { Context } from "../../cli/invocation/command.ts";
import { safeMessage } from "../../cli/printing/warnings.ts";
import { UserError } from "../../machine/errors.ts";
import { type Failure, isFailure, type Machine } from "../../machine/machine.ts";
import { ancestors, join, relativeIfInside, resolveOn } from "../../machine/paths.ts";
import type { Approvals } from "../../model/approvals.ts";
import { safe } from "../../redact/safe.ts";
import { realPathOf } from "../user-paths.ts";
import { type Approver, approverOf, LARGEST_APPROVALS, readApprovals } from "./approver.ts";

/** The links inside the repository are not followed here, since the range may have changed them. */
function pathInRepository({ machine }: Context, top: string, written: string): string | undefined {
  const path = resolveOn(machine, machine.cwd(), written);
  const realTop = realPathOf(machine, top);
  for (const place of ancestors(path).reverse()) {
    const inside = relativeIfInside(realTop, realPathOf(machine, place));
    if (inside !== undefined) return (inside + path.slice(place.length)).replace(/^\//, "");
  }
  return undefined;
}

/** What the far side proposes is only told of, so a fault in it stops nothing. */
function proposedIn(version: Buffer | Failure | undefined, path: string): Approvals & { fault?: string } {
  try {
    return version ? approvalsIn(version, path) : { deep: false, entries: [] };
  } catch (error) {
    if (error instanceof UserError) return { deep: false, entries: [], fault: error.message };
    throw error;
  }
}

export function approverInRange(context: Context, written: string, top: string, sides: [Machine, Machine]): Approver {
  const path = pathInRepository(context, top, written);
  const [before, after] = sides.map(({ files, root = "" }) =>
    path ? files.read(join(root, path), LARGEST_APPROVALS) : undefined,
  );
  if (!path || !(before ?? after)) return approverOf(context, readApprovals(context, written).approvals);
  const proposed = proposedIn(after, path);
  // A new file approves nothing yet. Looking as deeply as it asks can only show more.
  const base = before ? approvalsIn(before, `the base's ${path}`) : { deep: proposed.deep, entries: [] };
  const facts = [
    safe("approvals are not trusted in the range that changes them, so the base's were used"),
    ...(proposed.fault ? [safeMessage(proposed.fault)] : whatEditDoes(base.entries.map(digestOf), proposed)),
  ];
  const [old, now] = [before, after].map((bytes) => (!bytes || isFailure(bytes) ? bytes : versionOf(bytes)));
  return { ...approverOf(context, base), edit: editOf(sides[1], join(sides[1].root ?? "", path), [old, now], facts) };
}
