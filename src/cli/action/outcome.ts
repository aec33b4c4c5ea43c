// Decides whether a run of the Action passes, and says why.

import { abbreviateCommit } from "../../machine/git/commit-ids.ts";
import { formatCount, type Quote } from "../../output/phrases.ts";
import { isHighRisk } from "../../output/signals.ts";
import { toSafeText } from "../../redact/safe.ts";
import type { WorkflowEvent } from "../../workflows/action/event.ts";
import type { DiffResult } from "../../workflows/revisions/diff.ts";
import type { FailOn } from "../../workflows/revisions/fail-on.ts";
import type { Inputs } from "./inputs.ts";

export interface Outcome {
  fails: boolean;
  /** Returns a few sentences. `quote` wraps the names of labels and users. */
  explain(quote: Quote): string;
}

/** A merge queue has no labels, so by default it does not fail a pull request that a label has already passed. */
export function chooseFailOn({ failOn }: Inputs, event: WorkflowEvent): FailOn {
  return failOn ?? (event.name === "merge_group" ? "never" : "any");
}

/** GitHub ignores letter case in the names of labels. */
function isSameLabel(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

function describeChanges({ report: { changes, approved }, scan, unreadSubmodules }: DiffResult): string {
  const highCount = changes.filter(isHighRisk).length;
  const count = changes.length > 0 ? formatCount(changes.length, "change") : "No change";
  const skips = scan.scopes.flatMap(({ coverage }) => coverage.appliedSkips ?? []);
  const skippedCount = skips.reduce((sum, skip) => sum + skip.skippedCount, 0);
  const exceptions = [
    ...(approved ? [formatCount(approved, "approved change")] : []),
    ...(skippedCount > 0 ? [`${formatCount(skippedCount, "script")} that skip leaves out`] : []),
    ...(unreadSubmodules.length > 0
      ? [`${formatCount(unreadSubmodules.length, "submodule")} that could not be read`]
      : []),
  ];
  const note = exceptions.length > 0 ? `, apart from ${exceptions.join(" and ")}` : "";
  return `${count} to what runs by itself${highCount > 0 ? ` (${highCount} of high risk)` : ""}${note}.`;
}

function explainWhyChangesPass({ failOn }: Inputs): string {
  if (failOn === undefined) return "The check passes, because a merge queue does not fail unless fail-on is set.";
  return `The check passes, because fail-on is ${failOn}${failOn === "high" ? " and no change is of high risk" : ""}.`;
}

export function decideOutcome(inputs: Inputs, event: WorkflowEvent, result: DiffResult): Outcome {
  const { label } = inputs;
  const conclude = (fails: boolean, explain: Outcome["explain"]): Outcome => ({
    fails,
    explain: (quote) => `${describeChanges(result)} ${explain(quote)}`,
  });
  // A pull request can keep a submodule out of the checkout through .gitmodules, so it counts as a change of high risk.
  const hasUnread = result.unreadSubmodules.length > 0;
  if (result.report.changes.length === 0 && !hasUnread) return conclude(false, () => "The check passes.");
  const fails = result.verdict.fails || (hasUnread && chooseFailOn(inputs, event) !== "never");
  if (!fails) return conclude(false, () => explainWhyChangesPass(inputs));
  if (event.name !== "pull_request" || label === undefined) return conclude(true, () => "The check fails.");

  // A label stays on a pull request after a push. Only the act of adding it says that these commits were reviewed.
  const { added, head, labels } = event;
  const name = toSafeText(label);
  if (added && isSameLabel(added.label, label))
    return conclude(
      false,
      (quote) =>
        `The check passes, because ${quote(toSafeText(added.user))} added the label ${quote(name)} ` +
        `at commit ${abbreviateCommit(head)}.`,
    );
  const hasLabel = labels.some((present) => isSameLabel(present, label));
  return conclude(true, (quote) =>
    hasLabel
      ? `The check fails. The label ${quote(name)} counts only at the moment when it is added, ` +
        "so review the changes, remove the label and add it again."
      : `The check fails. To pass it, review the changes and add the label ${quote(name)}.`,
  );
}
