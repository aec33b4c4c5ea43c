// Opens and parses a settings file. Anything in it that cannot be read becomes a gap.

import { isFailure, MAX_FILE_BYTES, MIB } from "../../machine/machine.ts";
import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import { jsonPart } from "../../parsers/jsonc/readings.ts";
import { lineCounter, positionOf } from "../../parsers/position.ts";
import { type Problem, Table } from "../../parsers/value.ts";
import { type Finding, gap } from "../../readers/api/finding.ts";
import { type ReadContext, type SettingsFile, sourceOf } from "../../readers/api/read-context.ts";
import type { Format, Reading } from "../../readers/api/tool.ts";
import { addGap, guarded, type Walk } from "./walk.ts";

/**
 * Returns a `SettingsFile` for each interpretation (a way to decode and parse the bytes) whose top level is an object.
 * The result is empty for a missing or empty file.
 */
export function open(walk: Walk, context: ReadContext, path: string, format: Format): SettingsFile[] {
  return guarded(walk, context, path, () => readFile(walk, context, path, format)) ?? [];
}

function readFile(walk: Walk, context: ReadContext, path: string, format: Format): SettingsFile[] {
  if (format.opens?.(path, context.machine) === false) return [];
  let parsed = walk.parsed.get(path);
  if (parsed?.format !== format) {
    const known = new Map<Buffer, Reading[]>();
    const readingsOf = (bytes: Buffer): Reading[] =>
      memo(known, bytes, () =>
        bytes.length < MIB
          ? walk.readings.get(format, { sha256: sha256(bytes), size: 8 * bytes.length }, () => format.read(bytes))
          : format.read(bytes),
      );
    const part = format.keys && jsonPart(format.keys, readingsOf);
    const bytes = context.machine.files.read(path, format.maxBytes ?? MAX_FILE_BYTES, part);
    if (bytes === undefined) return [];
    if (!walk.opened.has(path)) walk.opened.set(path, context.tool.name);
    if (isFailure(bytes)) {
      addGap(walk, context, path, bytes);
      return [];
    }
    parsed = { format, bytes, readings: readingsOf(bytes) };
    // Small files are cached, because the deep readers open the same files again.
    if (bytes.length < MIB && walk.parsed.size < 200) walk.parsed.set(path, parsed);
  }
  const { bytes, readings } = parsed;
  const problem = gapIn(context, path, format, bytes, readings);
  if (problem) walk.findings.push(problem);
  const opened = { bytes };
  const source = sourceOf(context.machine, path, context.plugin);
  return readings.flatMap(({ value: root, text }, reading) =>
    root instanceof Table
      ? [{ context, path, source, lineAt: lineCounter(text), pass: walk.nextPass(), root, reading, opened }]
      : [],
  );
}

/** Returns a gap for the file's first parse problem, or for a fatal one if there is any. */
function gapIn(
  context: ReadContext,
  path: string,
  format: Format,
  bytes: Buffer,
  readings: Reading[],
): Finding | undefined {
  // Errors in the other interpretations are mostly noise, but one that hit a limit may have left hooks unread.
  const reading = readings.find(({ problems }) => problems.some(({ fatal }) => fatal)) ?? readings[0];
  if (!reading) return undefined;
  const { problems, value, text, damaged } = reading;
  const isWrongShape = value !== undefined && !(value instanceof Table);
  const shape: Problem | undefined = isWrongShape ? { cause: "the top level is not an object", offset: 0 } : undefined;
  const problem = problems.find(({ fatal }) => fatal) ?? problems[0] ?? shape;
  if (!problem) return undefined;
  const { line, column } = positionOf(text, problem.offset);
  const said = `${problem.cause} at line ${line}, column ${column}`;
  const syntax = (fingerprint: string): Finding => gap(context, path, { cause: "syntax", fingerprint }, line);
  if (!format.recovers || problem.fatal || !(value instanceof Table))
    return { ...syntax(sha256(damaged?.text ?? bytes)), text: said, spares: damaged?.spares };
  const kinds = problems.map(({ cause }) => cause).sort();
  return { ...syntax(kinds.join()), text: `${said}; the editor runs what it can recover`, hides: "nothing" };
}
