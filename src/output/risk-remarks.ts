// The remarks that Markdown and SARIF put first under a change: its risk, and each signal with its evidence.

import type { Assessment, Signal } from "../model/risk.ts";
import { formatCount, type Quote } from "./phrases.ts";

const MAX_SIGNALS = 10;

function describeSignal({ risk, sentence, file, line, lineNumber }: Signal, quote: Quote): string {
  const place = `${file ? ` in ${quote(file)}` : ""}${lineNumber ? ` at line ${lineNumber}` : ""}`;
  // The sentence names a host or a path from the file, so it is quoted too.
  return `${risk} risk: ${quote(sentence)}${place}${line && risk === "high" ? `: ${quote(line)}` : ""}`;
}

export function describeAssessment(assessment: Assessment | undefined, quote: Quote): string[] {
  if (!assessment?.signals.length) return [];
  const { signals, mayNotBeNew } = assessment;
  const omittedCount = signals.length - MAX_SIGNALS;
  return [
    ...signals.slice(0, MAX_SIGNALS).map((signal) => describeSignal(signal, quote)),
    ...(omittedCount > 0 ? [`${formatCount(omittedCount, "more signal")} in the JSON format`] : []),
    ...(mayNotBeNew ? ["an earlier release stored nothing to compare with, so these signals may not be new"] : []),
  ];
}
