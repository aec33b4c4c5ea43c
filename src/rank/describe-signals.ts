// Turns the signals of one script or command into safe text, each with the line that shows it.
import { findPrivateValues, type PrivateValues, toFileFinding } from "../evidence/private-values.ts";
import { createLineRedactor, detectSyntax } from "../evidence/script-text.ts";
import type { Signal } from "../model/risk.ts";
import type { Safe } from "../model/safe.ts";
import { createLineCounter, findLineEnd } from "../parsers/common/position.ts";
import type { Finding } from "../readers/api/finding.ts";
import { abridge } from "../redact/abridge.ts";
import { excerptSafe, prefixSafe, toSafePath, toSafeText, trimSafe } from "../redact/safe.ts";
import type { TextSyntax } from "../redact/text/layout.ts";
import { type FoundSignal, getRisk } from "../risk/risk.ts";
import { continuesOnNextLine, MAX_JOINED_LINES } from "../risk/signals/signal.ts";
import { decodeCode } from "./entry-signals.ts";

const MAX_SENTENCE_LENGTH = 240;
const MAX_EVIDENCE_LENGTH = 200;
/** This much text on each side is redacted with the evidence, so that a secret is seen with the name that it has. */
const CONTEXT_LENGTH = 1000;
/** Only this many of a file's signals quote their lines, since each line is redacted by itself. */
const MAX_QUOTED_SIGNALS = 30;
/** In a long line, the evidence starts this many characters before the signal. */
const LEAD_LENGTH = 40;

/** Returns the redacted line at an offset with the lines that continue it, or the part of a long line that is there. */
function quoteLine(text: string, offset: number, syntax: TextSyntax, privateValues?: PrivateValues): Safe {
  const nearby = Math.max(0, offset - CONTEXT_LENGTH);
  // Private values are found by parsing from the start. Other text starts with a whole line, if one is near.
  const start = privateValues || nearby === 0 ? 0 : nearby + text.slice(nearby, offset).indexOf("\n") + 1;
  const end = Math.min(findLineEnd(text, offset + CONTEXT_LENGTH), offset + 2 * CONTEXT_LENGTH);
  const before = text.slice(start, offset);
  const index = before.split("\n").length - 1;
  const getLine = createLineRedactor(text.slice(start, end), syntax, privateValues);
  let line = trimSafe(getLine(index));
  for (let next = 1; next < MAX_JOINED_LINES && continuesOnNextLine(line); next++)
    line = trimSafe(prefixSafe(`${line.replace(/ ?\\$/, "")} `, trimSafe(getLine(index + next))));
  if (line.length <= MAX_EVIDENCE_LENGTH) return line;
  // Redaction changes lengths, so the position in the redacted line is found by redacting what comes before it.
  const position = trimSafe(createLineRedactor(before, syntax, privateValues)(index)).length;
  const first = Math.max(0, Math.min(position - LEAD_LENGTH, line.length - MAX_EVIDENCE_LENGTH));
  return excerptSafe(line, first, first + MAX_EVIDENCE_LENGTH);
}

/** A variable's value is not shown, and so neither is a part of a path that is such a value. */
function hideValuesInPath(signal: FoundSignal, values: ReadonlySet<string>): FoundSignal {
  const { sentence, path: shown } = signal;
  if (shown === undefined || values.size === 0) return signal;
  const path = shown.replace(/[^/]+/g, (name) => (values.has(name) ? "…" : name));
  return { ...signal, path, sentence: sentence.replace(shown, () => path) };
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

/** Describes the signals of anything that is not a script. Their evidence is the entry's own line, or one of its flagged lines. */
export function describeEntrySignals(signals: readonly FoundSignal[], finding: Finding): Signal[] {
  if (signals.length === 0) return [];
  const values = new Set(finding.runs?.().flatMap(({ env = [] }) => env.map(([, value]) => value)));
  const quote = (line: string): Safe => abridge(toSafeText(line, Number.POSITIVE_INFINITY), MAX_EVIDENCE_LENGTH);
  return signals.map(({ line, ...signal }, index) => ({
    ...toSafeSignal(hideValuesInPath(signal, values), finding),
    line: line && line.text !== finding.text && index < MAX_QUOTED_SIGNALS ? quote(line.text) : undefined,
    lineNumber: line?.number,
  }));
}

/** `name` is the file's path in a watched folder, or "" for a script by itself. */
export function describeScriptSignals(signals: readonly FoundSignal[], finding: Finding, name: string): Signal[] {
  const code = signals.length > 0 ? finding.code?.get(name) : undefined;
  if (!code) return [];
  const text = signals.some(({ offset }) => offset !== undefined) ? decodeCode(code.path, code.read()) : "";
  const syntax = detectSyntax(code.path, text);
  const privateValues = findPrivateValues(name ? toFileFinding(finding, name) : finding);
  const values = new Set(privateValues && text.match(/(?<=\w=["']?)[^\s"';]+/g));
  const getLineNumber = createLineCounter(text);
  const isHigh = ({ kind }: FoundSignal): number => Number(getRisk(kind, true) === "high");
  return signals
    .toSorted((a, b) => isHigh(b) - isHigh(a))
    .map(({ offset, ...signal }, index) => ({
      ...toSafeSignal(hideValuesInPath(signal, values), finding),
      file: name ? toSafePath(name) : undefined,
      line:
        offset === undefined || index >= MAX_QUOTED_SIGNALS
          ? undefined
          : quoteLine(text, offset, syntax, privateValues),
      // An npm script is one value in its file, and its entry has the line.
      lineNumber: offset === undefined || finding.name ? undefined : getLineNumber(offset),
    }));
}
