// The place and the description of a change, for the formats that attach it to a line: SARIF and GitHub's annotations.

import type { Change } from "../model/change.ts";
import type { Safe } from "../model/safe.ts";
import { toSafeUri } from "../redact/safe.ts";
import { formatEntryLabels, type Quote } from "./phrases.ts";
import { createRemarkFormatter } from "./remarks.ts";
import { describeAssessment } from "./risk-remarks.ts";

/** Returns where a change is shown: at its first signal if that has a place, or else at what differs first. */
export function findPlace({ entry, now, files, assessment, evidence }: Change): {
  fileInFolder?: Safe;
  startLine: number;
} {
  // An npm script's lines are counted within the script, and not within its file.
  const signal = now && entry.name === null ? assessment?.signals[0] : undefined;
  if (signal?.file || signal?.lineNumber) return { fileInFolder: signal.file, startLine: signal.lineNumber ?? 1 };
  return {
    fileInFolder: files?.changed[0] ?? files?.added[0] ?? files?.removed[0] ?? entry.files?.[0]?.name,
    // A removed entry has no line number, so its result points at line 1.
    startLine: evidence?.firstLine ?? now?.lineNumber ?? 1,
  };
}

/** Returns the percent-encoded path of a change's file. Give `home` to expand a source that starts with `home/`. */
export function toPlaceUri({ entry, now }: Change, fileInFolder: Safe | undefined, home?: string): string {
  const entryUri =
    now?.uri ?? toSafeUri(home === undefined ? entry.source : entry.source.replace(/^home(?=\/)/, () => home));
  return fileInFolder === undefined ? entryUri : entryUri.replace(/([^/])$/, "$1/") + toSafeUri(fileInFolder);
}

/** Returns a function that describes a change as a list of sentences. */
export function createChangeDescriber(quote: Quote, isRevision: boolean | undefined): (change: Change) => string[] {
  const remarks = createRemarkFormatter(quote, isRevision);
  return (change) => {
    const { change: kind, entry, now, old } = change;
    const heading = [`${kind} ${entry.when} ${quote(entry.event)}`, ...formatEntryLabels(entry, quote)].join(", ");
    return [
      `${heading}: ${quote(entry.line)}`,
      ...(now && old && !change.isMoved ? [`was ${quote(old.line)}`] : []),
      ...describeAssessment(change.assessment, quote),
      ...remarks.forChange(change),
    ];
  };
}
