// Decides whether the changes in a range fail a gate, for `diff --fail-on`.

import { UserError } from "../../machine/errors.ts";
import type { Change } from "../../model/change.ts";
import { isHighRisk } from "../../output/signals.ts";
import { toSafeText } from "../../redact/safe.ts";
import type { Scan } from "../../scan/scan.ts";
import { listUnreadFiles, type Unread } from "../../scan/unread.ts";

const FAIL_ON_LEVELS = ["any", "high", "never"] as const;
export type FailOn = (typeof FAIL_ON_LEVELS)[number];

/** `name` is the flag or the input that has the value, for the error message. */
export function parseFailOn(value: string, name: string): FailOn {
  const level = FAIL_ON_LEVELS.find((known) => known === value);
  if (!level) throw new UserError(`${name} takes one of ${FAIL_ON_LEVELS.join(", ")}, not ${value}`);
  return level;
}

export interface Verdict {
  fails: boolean;
  /** The files that fail `high` although no change in them ranks high. */
  unranked: Unread[];
}

/** Lists the files of a change whose risk cannot be told from their signals. */
function listUnrankedFiles({ entry: { type, source }, now, old, files, assessment }: Change, scan: Scan): Unread[] {
  if (type === "approvals") return [{ source, cause: toSafeText("it decides what later runs leave out") }];
  if (!now) return [];
  if (now.isOverBudget && !old?.isOverBudget)
    return [{ source, cause: toSafeText("a hook in it is too long or too complex to follow in full") }];
  return listUnreadFiles(now, assessment, scan, files && new Set([...files.added, ...files.changed]));
}

/**
 * `changes` must be ranked, and `scan` is their newer side. `high` also fails a change that cannot be ranked. Otherwise
 * a pull request could pass by making a file unreadable, or by approving a hook that a later one adds.
 */
export function decideVerdict(failOn: FailOn, changes: readonly Change[], scan: Scan): Verdict {
  if (failOn !== "high") return { fails: failOn === "any" && changes.length > 0, unranked: [] };
  const unranked = changes.flatMap((change) => (isHighRisk(change) ? [] : listUnrankedFiles(change, scan)));
  return { fails: unranked.length > 0 || changes.some(isHighRisk), unranked };
}
