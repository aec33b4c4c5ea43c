// Opens and parses a settings file. Anything in it that cannot be read becomes a gap.

import { isFailure, MAX_FILE_BYTES, MIB } from "../../machine/machine.ts";
import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import { createLineCounter, offsetToPosition } from "../../parsers/common/position.ts";
import { type Problem, Table } from "../../parsers/common/value.ts";
import { createJsonPart } from "../../parsers/jsonc/interpretations.ts";
import { createGapFinding, type Finding } from "../../readers/api/finding.ts";
import { type ReadContext, type SettingsFile, toSourceName } from "../../readers/api/read-context.ts";
import type { Format, Interpretation } from "../../readers/api/tool.ts";
import { addGap, catchAsGap, type Walk } from "./walk.ts";

/**
 * Returns a `SettingsFile` for each interpretation (a way to decode and parse the bytes) whose top level is an object.
 * The result is empty for a missing or empty file.
 */
export function openSettingsFile(walk: Walk, context: ReadContext, path: string, format: Format): SettingsFile[] {
  return catchAsGap(walk, context, path, () => readFile(walk, context, path, format)) ?? [];
}

function readFile(walk: Walk, context: ReadContext, path: string, format: Format): SettingsFile[] {
  if (format.shouldOpen?.(path, context.machine) === false) return [];
  let parsed = walk.parsedFiles.get(path);
  if (parsed?.format !== format) {
    const byBytes = new Map<Buffer, Interpretation[]>();
    const interpret = (bytes: Buffer): Interpretation[] =>
      memo(byBytes, bytes, () =>
        bytes.length < MIB
          ? walk.parseCache.get(format, { sha256: sha256(bytes), size: 8 * bytes.length }, () => format.read(bytes))
          : format.read(bytes),
      );
    const part = format.keys && createJsonPart(format.keys, interpret);
    const bytes = context.machine.files.read(path, format.maxBytes ?? MAX_FILE_BYTES, part);
    if (bytes === undefined) return [];
    if (!walk.opened.has(path)) walk.opened.set(path, context.tool.name);
    if (isFailure(bytes)) {
      addGap(walk, context, path, bytes);
      return [];
    }
    parsed = { format, bytes, interpretations: interpret(bytes) };
    // Small files are cached, because the deep readers open the same files again.
    if (bytes.length < MIB && walk.parsedFiles.size < 200) walk.parsedFiles.set(path, parsed);
  }
  const { bytes, interpretations } = parsed;
  const parseGap = findParseGap(context, path, format, bytes, interpretations);
  if (parseGap) walk.findings.push(parseGap);
  const content = { bytes };
  const source = toSourceName(context.machine, path, context.plugin);
  return interpretations.flatMap(({ value: root, text }, index) =>
    root instanceof Table
      ? [
          {
            context,
            path,
            source,
            lineAt: createLineCounter(text),
            pass: walk.nextPass(),
            root,
            interpretationIndex: index,
            content,
          },
        ]
      : [],
  );
}

/** Returns a gap for the file's first parse problem, or for a fatal one if there is any. */
function findParseGap(
  context: ReadContext,
  path: string,
  format: Format,
  bytes: Buffer,
  interpretations: Interpretation[],
): Finding | undefined {
  // Errors in the other interpretations are mostly noise, but one that hit a limit may have left hooks unread.
  const interpretation =
    interpretations.find(({ problems }) => problems.some(({ fatal }) => fatal)) ?? interpretations[0];
  if (!interpretation) return undefined;
  const { problems, value, text, partialDamage } = interpretation;
  const isWrongShape = value !== undefined && !(value instanceof Table);
  const shapeProblem: Problem | undefined = isWrongShape
    ? { cause: "the top level is not an object", offset: 0 }
    : undefined;
  const problem = problems.find(({ fatal }) => fatal) ?? problems[0] ?? shapeProblem;
  if (!problem) return undefined;
  const { line, column } = offsetToPosition(text, problem.offset);
  const message = `${problem.cause} at line ${line}, column ${column}`;
  const toSyntaxGap = (fingerprint: string): Finding =>
    createGapFinding(context, path, { cause: "syntax", fingerprint }, line);
  if (!format.recoversFromErrors || problem.fatal || !(value instanceof Table))
    return {
      ...toSyntaxGap(sha256(partialDamage?.text ?? bytes)),
      text: message,
      unaffectedEvents: partialDamage?.unaffectedEvents,
    };
  const causes = problems.map(({ cause }) => cause).sort();
  return { ...toSyntaxGap(causes.join()), text: `${message}; the editor runs what it can recover`, hides: "nothing" };
}
