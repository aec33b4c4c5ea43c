// Counts the lines that an edit adds and removes, and redacts them if they are few enough to show without a patch.
import type { Evidence } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { diffLists } from "../parsers/list-diff.ts";
import { MAX_LINE_LENGTH, prefixSafe } from "../redact/safe.ts";
import type { PrivateValues } from "./private-values.ts";
import {
  createLineRedactor,
  decodeToLines,
  detectSyntax,
  diffByLineDigests,
  formatUnknownRemoval,
  isBinary,
  type ScriptVersions,
} from "./script-text.ts";

const MAX_SMALL_EDIT_LINES = 6;
/** A secret can span lines, so showing one line means redacting its whole file. That is too slow for a larger one. */
const MAX_REDACTED_BYTES = 128 * 1024;

/**
 * `old` must be empty for a new script: if it is undefined, the edit is measured by the line digests or not at all.
 * Without `getPrivateValues`, which may start git, the lines are only counted.
 */
export function measureEdit(
  versions: ScriptVersions,
  getPrivateValues: (() => PrivateValues | undefined) | undefined,
): Pick<Evidence, "lineCounts" | "smallEdit"> {
  const { path, old, now } = versions;
  if (isBinary(path, now) || (old && isBinary(path, old))) return {};
  const [before, after] = [decodeToLines(path, old), decodeToLines(path, now)];
  const edits = old ? diffLists(before.lines, after.lines) : diffByLineDigests(versions);
  if (!edits) return {};
  const added = edits.reduce((sum, { start, end }) => sum + end - start, 0);
  const removed = edits.reduce((sum, { oldStart, oldEnd }) => sum + oldEnd - oldStart, 0);
  const lineCounts = { added, removed };
  const isSmall = edits.length > 0 && added + removed <= MAX_SMALL_EDIT_LINES;
  const isQuick = Math.max(now.length, old?.length ?? 0) <= MAX_REDACTED_BYTES;
  if (!getPrivateValues || !isSmall || !isQuick || (old?.length && before.ending !== after.ending))
    return { lineCounts };

  const [syntax, privateValues] = [detectSyntax(path, after.text), getPrivateValues()];
  if (privateValues?.hidesText) return { lineCounts };
  const redactOldLine = createLineRedactor(removed > 0 ? before.text : "", syntax, privateValues);
  const redactNewLine = createLineRedactor(added > 0 ? after.text : "", syntax, privateValues);
  const lines: Safe[] = [];
  for (const { oldStart, oldEnd, start, end } of edits) {
    if (!old && oldEnd > oldStart) lines.push(formatUnknownRemoval(oldEnd - oldStart));
    for (let index = oldStart; old && index < oldEnd; index++) lines.push(prefixSafe("-", redactOldLine(index)));
    for (let index = start; index < end; index++) lines.push(prefixSafe("+", redactNewLine(index)));
  }
  return { lineCounts, smallEdit: lines.every((line) => line.length <= MAX_LINE_LENGTH) ? lines : undefined };
}
