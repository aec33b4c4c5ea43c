// Puts signals into words: the lines under a change, and the "Look first" block of everything that ranks high.
import type { Entry } from "../model/entry.ts";
import { type Assessment, RISKS, type Signal } from "../model/risk.ts";

/** A change or an entry, with its risk. */
export interface Assessed {
  entry: Entry;
  assessment?: Assessment;
}

export function isHighRisk({ assessment }: Pick<Assessed, "assessment">): boolean {
  return assessment?.risk === "high";
}

/** Returns a copy with the highest risk first. Items of equal risk keep their order. */
export function sortByRisk<Item extends Pick<Assessed, "assessment">>(items: readonly Item[]): Item[] {
  const getRank = ({ assessment }: Item): number => RISKS.indexOf(assessment?.risk ?? "low");
  return items.toSorted((a, b) => getRank(a) - getRank(b));
}

/** Returns where a signal is, such as `steps/one.js, line 3`, or "" if the entry's own line is the evidence. */
export function formatSignalPlace({ file, lineNumber }: Signal): string {
  return [file, lineNumber && `line ${lineNumber}`].filter(Boolean).join(", ");
}

/** Returns the lines that list items of high risk, each with its high signals and their evidence. */
export function formatHighRiskItems(items: readonly Assessed[]): string[] {
  return items.filter(isHighRisk).flatMap(({ entry, assessment }) => [
    `  ${entry.when} ${entry.event}  ${entry.source}`,
    ...(assessment?.signals ?? [])
      .filter(({ risk }) => risk === "high")
      .flatMap((signal) => {
        const place = formatSignalPlace(signal);
        return [`    ${signal.sentence}`, `      ${place && `${place}: `}${signal.line ?? entry.line}`];
      }),
  ]);
}
