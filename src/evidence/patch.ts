// Builds the unified diff of a script's change, redacted and limited in size.

import type { Patch } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { diffLists, type Edit } from "../parsers/list-diff.ts";
import { NOT_SHOWN } from "../readers/shared/values/render.ts";
import { abridge, findCommandTargets, formatCommandTargets } from "../redact/abridge.ts";
import { excerptSafe, MAX_LINE_LENGTH, prefixSafe, toSafeText } from "../redact/safe.ts";
import type { TextSyntax } from "../redact/text/layout.ts";
import { buildWindow, findLineEdits } from "./long-lines.ts";
import { type PatchExtent, type PatchRow, selectRows } from "./patch-selection.ts";
import {
  createLineRedactor,
  decodeToLines,
  detectSyntax,
  diffByLineDigests,
  formatUnknownRemoval,
  isBinary,
  type ScriptVersions,
} from "./script-text.ts";

const CONTEXT_LINES = 3;
const MAX_LINE_WIDTH = 500;
const MAX_WINDOWS = 20;
const MAX_BINARY_TEXT_LINES = 10;
const VERBOSE_HINT = "--verbose shows what is left out, in text and JSON";
const FOUND_BY_DIGESTS = "the old text was not found, so the edit was located by the stored digests of its lines";
const VALUES_HIDDEN = "values that may be secrets are hidden; they can affect what runs, so check the file itself";

type Range = [from: number, to: number];

interface DiffLine extends PatchRow {
  /** The line's index in the old and in the new text. On a side that lacks the line, this is the next line's index. */
  oldIndex: number;
  newIndex: number;
  /** The index of the line on the other side that this line replaces or is replaced by. */
  counterpart?: number;
  /** The number of lines that this line's edit removes. Zero for a context line. */
  removedCount: number;
}

/** Lists every line of the full diff: the removed and added lines of each edit, with their context. */
function buildDiffLines(old: string[], now: string[], edits: Edit[]): DiffLine[] {
  const lines: DiffLine[] = [];
  let nextIndex = 0;
  const addContext = (from: number, to: number, shift: number): void => {
    for (let newIndex = Math.max(from, nextIndex); newIndex < to; newIndex++)
      lines.push({
        sign: " ",
        text: now[newIndex] ?? "",
        editSize: 0,
        removedCount: 0,
        depthInEdit: 0,
        oldIndex: newIndex + shift,
        newIndex,
      });
    nextIndex = Math.max(nextIndex, to);
  };
  for (const [index, { oldStart, oldEnd, start, end }] of edits.entries()) {
    const editSize = oldEnd - oldStart + end - start;
    addContext(start - CONTEXT_LINES, start, oldStart - start);
    // Adds the edit's removed or added lines. The second range is the edit's range on the other side.
    const addChangedLines = (
      sign: "-" | "+",
      texts: string[],
      [from, to]: Range,
      [otherFrom, otherTo]: Range,
    ): void => {
      for (let lineIndex = from; lineIndex < to; lineIndex++) {
        const [depthInEdit, counterpart] = [
          Math.min(lineIndex - from, to - 1 - lineIndex),
          otherFrom + lineIndex - from,
        ];
        const [oldIndex, newIndex] = sign === "-" ? [lineIndex, start] : [oldEnd, lineIndex];
        lines.push({
          sign,
          text: texts[lineIndex] ?? "",
          editSize,
          removedCount: oldEnd - oldStart,
          depthInEdit,
          oldIndex,
          newIndex,
          counterpart: counterpart < otherTo ? counterpart : undefined,
        });
      }
    };
    addChangedLines("-", old, [oldStart, oldEnd], [start, end]);
    addChangedLines("+", now, [start, end], [oldStart, oldEnd]);
    nextIndex = end;
    addContext(end, Math.min(end + CONTEXT_LINES, edits[index + 1]?.start ?? now.length), oldEnd - end);
  }
  return lines;
}

/** Returns the `@@` header of each hunk, keyed by the index of the hunk's first line. */
function buildHunkHeaders(lines: DiffLine[]): Map<number, Safe> {
  const headers = new Map<number, Safe>();
  let [hunkStart, oldCount, newCount] = [0, 0, 0];
  for (const [index, { sign, newIndex }] of lines.entries()) {
    oldCount += Number(sign !== "+");
    newCount += Number(sign !== "-");
    if (lines[index + 1]?.newIndex === newIndex + Number(sign !== "-")) continue;
    const formatRange = (start = 0, count: number): string => `${start + Number(count > 0)},${count}`;
    headers.set(
      hunkStart,
      toSafeText(
        `@@ -${formatRange(lines[hunkStart]?.oldIndex, oldCount)} +${formatRange(lines[hunkStart]?.newIndex, newCount)} @@`,
      ),
    );
    [hunkStart, oldCount, newCount] = [index + 1, 0, 0];
  }
  return headers;
}

/**
 * Builds a script's patch. If the old text is binary, or is missing and its line digests do not locate the edit, the
 * script is shown as new.
 */
export function buildPatch(versions: ScriptVersions, extent: PatchExtent): Patch {
  const { path, old, now, privateValues } = versions;
  const isWhole = extent === "whole";
  if (isBinary(path, now)) return buildBinaryPatch(versions, isWhole);
  const wasText = old !== undefined && !isBinary(path, old);
  const [before, after] = [decodeToLines(path, wasText ? old : undefined), decodeToLines(path, now)];
  const digestEdits = diffByLineDigests(versions);
  const diffLines = buildDiffLines(before.lines, after.lines, digestEdits ?? diffLists(before.lines, after.lines));
  const isUnknown = ({ sign }: DiffLine): boolean => sign === "-" && digestEdits !== undefined;
  const syntax = detectSyntax(path, after.text);
  const [redactOldLine, redactNewLine] = [
    createLineRedactor(before.text, syntax, privateValues),
    createLineRedactor(after.text, syntax, privateValues),
  ];
  const redactLine = ({ sign, oldIndex, newIndex }: DiffLine): Safe =>
    sign === "-" ? redactOldLine(oldIndex) : redactNewLine(newIndex);
  const redactCounterpart = ({ sign, counterpart }: DiffLine): Safe | undefined =>
    counterpart === undefined || digestEdits
      ? undefined
      : sign === "-"
        ? redactNewLine(counterpart)
        : redactOldLine(counterpart);
  const selected = isWhole ? new Set(diffLines.keys()) : selectRows(diffLines, extent);
  const headers = buildHunkHeaders(diffLines);
  const notes = new Set<string>();
  if (digestEdits) notes.add(FOUND_BY_DIGESTS);
  if (old && !wasText) notes.add("the old version was a binary file");
  if (wasText && before.ending !== after.ending)
    notes.add(`the line endings were ${before.ending} and are now ${after.ending}`);
  else if (wasText && diffLines.length === 0)
    notes.add("no line differs: only the encoding or the final line break has changed");

  const lines: Safe[] = [];
  let skipped: DiffLine[] = [];
  const flushSkipped = (): void => {
    if (skipped.some(({ sign }) => sign !== " ")) lines.push(formatOmittedLines(skipped, redactLine, syntax));
    skipped = [];
  };
  let header: Safe | undefined;
  for (const [index, line] of diffLines.entries()) {
    header = headers.get(index) ?? header;
    // Removed lines whose text is unknown have one line for them all, in the place of the first.
    if (isUnknown(line) && diffLines[index - 1]?.sign === "-") continue;
    if (!selected.has(index) && !isUnknown(line)) {
      skipped.push(line);
      if (line.sign !== " " && line.text.trim() !== "") notes.add(VERBOSE_HINT);
      continue;
    }
    flushSkipped();
    if (header) lines.push(header);
    header = undefined;
    if (isUnknown(line)) {
      lines.push(formatUnknownRemoval(line.removedCount));
      continue;
    }
    const [text, counterpart] = [redactLine(line), redactCounterpart(line)];
    if (text === counterpart) notes.add("lines that look alike differ in spacing or in a redacted value");
    const isLong = text.length > MAX_LINE_WIDTH && !isWhole;
    if (isLong && line.sign !== " ") notes.add("a very long or minified line is shown in part").add(VERBOSE_HINT);
    for (const part of isLong ? shortenLongLine(line, text, counterpart, syntax) : [text])
      lines.push(prefixSafe(line.sign, part));
  }
  flushSkipped();
  if (privateValues && lines.some((line) => line.includes(NOT_SHOWN))) {
    notes.add(VALUES_HIDDEN);
    if (privateValues.hiddenRunVariables.length > 0)
      notes.add(`hidden values decide what runs: ${privateValues.hiddenRunVariables.join(", ")}`);
  }
  return { lines, notes: [...notes].map((note) => toSafeText(note)), ...(notes.has(VERBOSE_HINT) && { isCut: true }) };
}

/** Shortens a long line to the parts that differ from its counterpart, or to its two ends if it has none. */
function shortenLongLine({ sign }: DiffLine, text: Safe, counterpart: Safe | undefined, syntax: TextSyntax): Safe[] {
  if (sign === " ") return [excerptSafe(text, 0, MAX_LINE_LENGTH)];
  const edits = counterpart === undefined ? [] : findLineEdits(counterpart, text);
  const [firstMerged, last] = [edits[MAX_WINDOWS - 1], edits.at(-1)];
  if (!last) return [abridge(text, MAX_LINE_WIDTH, syntax)];
  // Edits beyond the limit are merged into one last window, which shows only its two ends.
  const shown = firstMerged ? [...edits.slice(0, MAX_WINDOWS - 1), { ...firstMerged, end: last.end }] : edits;
  return shown.map((edit) => buildWindow(undefined, text, edit, syntax).now);
}

/** Formats the `~` line that replaces omitted lines. It names the programs, scripts and hosts in the added ones. */
function formatOmittedLines(skipped: DiffLine[], redactLine: (line: DiffLine) => Safe, syntax: TextSyntax): Safe {
  const added = skipped.filter(({ sign }) => sign === "+");
  const removed = skipped.filter(({ sign }) => sign === "-");
  const counts = [
    ...(added.length > 0 ? [`${added.length} added`] : []),
    ...(removed.length > 0 ? [`${removed.length} removed`] : []),
  ];
  const isBlank = skipped.every(({ sign, text }) => sign === " " || text.trim() === "");
  const targets = findCommandTargets(added.map(redactLine), syntax);
  const names = formatCommandTargets(targets, (name) => name);
  const summary = `${counts.join(" and ")} ${isBlank ? "blank " : ""}line${added.length + removed.length === 1 ? "" : "s"}`;
  return toSafeText(`~ ${summary} left out${names && `, with ${names}`}`, Number.POSITIVE_INFINITY, "path");
}

/** Describes a binary file and shows its new lines of text, because some shells run such lines even in a binary. */
function buildBinaryPatch({ old, now }: ScriptVersions, isWhole: boolean): Patch {
  const findTextLines = (bytes: Buffer | undefined): string[] =>
    (bytes?.toString("latin1").split("\n") ?? []).filter(
      (line) => /^[\t -~]*$/.test(line) && /[a-z]{2}.*[ /]/.test(line.slice(0, 200)),
    );
  const oldLines = new Set(findTextLines(old));
  const added = findTextLines(now).filter((line) => !oldLines.has(line));
  const shown = isWhole ? added : added.slice(0, MAX_BINARY_TEXT_LINES);
  const firstDifference = old ? now.findIndex((byte, offset) => byte !== old[offset]) : -1;
  const changeNote = old
    ? ` (was ${old.length}; first difference at byte ${firstDifference === -1 ? now.length : firstDifference})`
    : "";
  const textNote = added.length > 0 ? `, apart from ${shown.length} of its ${added.length} new lines of text` : "";
  const texts = shown.map((line) => toSafeText(line, Number.POSITIVE_INFINITY));
  const isCut = !isWhole && (shown.length < added.length || texts.some(({ length }) => length > MAX_LINE_WIDTH));
  return {
    lines: texts.map((text) => prefixSafe("+", isWhole ? text : abridge(text, MAX_LINE_WIDTH))),
    notes: [toSafeText(`a binary file of ${now.length} bytes${changeNote}. Its contents are left out${textNote}`, 300)],
    ...(isCut && { isCut: true }),
  };
}
