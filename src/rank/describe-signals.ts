// Turns the signals of one script or command into safe text, each with the line that shows it.
import { findPrivateValues, toFileFinding } from "../evidence/private-values.ts";
import { createLineRedactor, detectSyntax } from "../evidence/script-text.ts";
import type { Signal } from "../model/risk.ts";
import type { Safe } from "../model/safe.ts";
import { createLineCounter, findLineEnd } from "../parsers/common/position.ts";
import type { Finding } from "../readers/api/finding.ts";
import { excerptSafe, toSafePath, toSafeText, trimSafe } from "../redact/safe.ts";
import { type FoundSignal, getRisk } from "../risk/risk.ts";
import { decodeCode } from "./entry-signals.ts";

const MAX_SENTENCE_LENGTH = 240;
const MAX_EVIDENCE_LENGTH = 200;
/** This much text on each side is redacted with the evidence, so that a secret is seen with the name that it has. */
const CONTEXT_LENGTH = 1000;
/** Only this many of a file's signals quote their lines, since each line is redacted by itself. */
const MAX_QUOTED_SIGNALS = 30;
/** In a long line, the evidence starts this many characters before the signal. */
const LEAD_LENGTH = 40;

/** Returns a function that gives the redacted line at an offset, or the part of a long line that starts there. */
function createEvidenceFinder(finding: Finding, text: string): (offset: number) => Safe {
  const [syntax, privateValues] = [detectSyntax(finding.file.path, text), findPrivateValues(finding)];
  return (offset) => {
    const nearby = Math.max(0, offset - CONTEXT_LENGTH);
    // Private values are found by parsing from the start. Other text starts with a whole line, if one is near.
    const start = privateValues || nearby === 0 ? 0 : nearby + text.slice(nearby, offset).indexOf("\n") + 1;
    const before = text.slice(start, offset);
    const index = before.split("\n").length - 1;
    const end = Math.min(findLineEnd(text, offset + CONTEXT_LENGTH), offset + 2 * CONTEXT_LENGTH);
    const line = trimSafe(createLineRedactor(text.slice(start, end), syntax, privateValues)(index));
    if (line.length <= MAX_EVIDENCE_LENGTH) return line;
    // Redaction changes lengths, so the position in the redacted line is found by redacting what comes before it.
    const position = trimSafe(createLineRedactor(before, syntax, privateValues)(index)).length;
    const first = Math.max(0, Math.min(position - LEAD_LENGTH, line.length - MAX_EVIDENCE_LENGTH));
    return excerptSafe(line, first, first + MAX_EVIDENCE_LENGTH);
  };
}

/** Whether the finding came with a project, and not from the user's own settings or from a plugin. */
function isFromProject({ file: { context } }: Finding): boolean {
  return context.scope.kind === "folder";
}

export function toSafeSignal({ kind, sentence, host, path }: FoundSignal, finding?: Finding): Signal {
  return {
    kind,
    risk: getRisk(kind, finding !== undefined && isFromProject(finding)),
    sentence: toSafeText(sentence, MAX_SENTENCE_LENGTH, "path"),
    host: host === undefined ? undefined : toSafePath(host),
    path: path === undefined ? undefined : toSafePath(path),
  };
}

/** `name` is the file's path in a watched folder, or "" for a script by itself. */
export function describeScriptSignals(signals: readonly FoundSignal[], finding: Finding, name: string): Signal[] {
  const code = signals.length > 0 ? finding.code?.get(name) : undefined;
  if (!code) return [];
  const text = decodeCode(code);
  const findEvidence = createEvidenceFinder(name ? toFileFinding(finding, name) : finding, text);
  const getLineNumber = createLineCounter(text);
  const isHigh = ({ kind }: FoundSignal): number => Number(getRisk(kind, true) === "high");
  return signals
    .toSorted((a, b) => isHigh(b) - isHigh(a))
    .map(({ offset, ...signal }, index) => ({
      ...toSafeSignal(signal, finding),
      file: name ? toSafePath(name) : undefined,
      line: offset === undefined || index >= MAX_QUOTED_SIGNALS ? undefined : findEvidence(offset),
      // An npm script is one value in its file, and its entry has the line.
      lineNumber: offset === undefined || finding.name ? undefined : getLineNumber(offset),
    }));
}
