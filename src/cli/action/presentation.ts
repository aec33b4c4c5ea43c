// Turns one comparison into what the Action shows: annotations, the log and the job summary.

import { abbreviateCommit } from "../../machine/git/commit-ids.ts";
import type { Safe } from "../../model/safe.ts";
import { formatMarkdownReport, toCodeSpan } from "../../output/markdown.ts";
import { formatCount, quoteAsIs } from "../../output/phrases.ts";
import type { Report } from "../../output/report.ts";
import { formatLookFirst, sortByRisk } from "../../output/signals.ts";
import { formatChanges, joinLines } from "../../output/text.ts";
import { type Annotation, annotateChanges, fenceLogText, formatAnnotation } from "../../output/workflow-commands.ts";
import type { Range } from "../../workflows/action/range.ts";
import type { Outcome } from "./outcome.ts";

export interface Comparison {
  range: Range;
  report: Report;
  outcome: Outcome;
  /** What could hide a change, and the changes that could not be ranked. */
  warnings: Safe[];
}

/** GitHub drops a summary of more than 1 MiB. The rest of that is left for the outcome and the warnings. */
const MAX_SUMMARY_REPORT_BYTES = 750_000;
const MAX_SUMMARY_WARNINGS = 10;
const LOCAL_HINT =
  "To see anything that is left out here, run `gledach-snare diff --deep --patch --verbose` in a clone.";

function describeRange({ base, tip, baseName }: Range): string {
  return `Compared ${abbreviateCommit(tip)} with ${abbreviateCommit(base)}, ${baseName}.`;
}

/** The warnings share one annotation, so that they leave room for the changes. */
function listAnnotations({ report: { changes }, outcome, warnings }: Comparison): Annotation[] {
  const warning: Annotation[] = warnings.length > 0 ? [{ level: "warning", message: warnings.join(".\n") }] : [];
  if (changes.length === 0 && !outcome.fails) return warning;
  const level = outcome.fails ? "error" : "notice";
  const located = annotateChanges(changes, [level, ...warning.map((annotation) => annotation.level)]);
  const omittedCount = changes.length - located.length;
  const omittedNote =
    omittedCount > 0
      ? ` GitHub's limit leaves ${formatCount(omittedCount, "change")} without an annotation; see the job summary.`
      : "";
  return [{ level, message: outcome.explain(quoteAsIs) + omittedNote }, ...located, ...warning];
}

function formatLog({ range, report: { changes }, outcome, warnings }: Comparison): string {
  const style = { colour: false, verbose: false, showsAll: true, isRevision: true };
  return (
    joinLines([describeRange(range)]) +
    formatChanges(sortByRisk(changes), style) +
    joinLines([
      ...formatLookFirst(changes, style),
      "",
      ...warnings.map((warning) => `gledach-snare: ${warning}`),
      outcome.explain(quoteAsIs),
    ])
  );
}

/**
 * Formats all that the step prints. The annotations come first: a problem matcher that an earlier step registered can
 * make annotations from log text, even inside the fence, and those would use up the step's allowance.
 */
export function formatStepOutput(comparison: Comparison): string {
  return listAnnotations(comparison).map(formatAnnotation).join("") + fenceLogText(formatLog(comparison));
}

/** The outcome and the warnings come before the report, which may be long. */
export function formatSummary({ range, report, outcome, warnings }: Comparison): string {
  const omittedCount = warnings.length - MAX_SUMMARY_WARNINGS;
  const paragraphs = [
    `${outcome.explain(toCodeSpan)} ${describeRange(range)}`,
    ...warnings.slice(0, MAX_SUMMARY_WARNINGS).map((warning) => `**Warning:** ${toCodeSpan(warning)}`),
    ...(omittedCount > 0 ? [`The log has ${formatCount(omittedCount, "more warning")}.`] : []),
    ...(report.changes.length > 0 ? [formatMarkdownReport(report, MAX_SUMMARY_REPORT_BYTES), LOCAL_HINT] : []),
  ];
  return joinLines([paragraphs.join("\n\n")]);
}
