// Finds where two long lines differ, and cuts out a window for each difference: an excerpt with some text around it.

import { DIGEST_LENGTH, type Entry, type ScannedEntry } from "../model/entry.ts";
import type { Evidence, Window } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { diffLists, type Edit, trimCommonEnds } from "../parsers/list-diff.ts";
import { abridge } from "../redact/abridge.ts";
import { MAX_LINE_LENGTH } from "../redact/safe.ts";
import type { Span, TextSyntax } from "../redact/text/layout.ts";
import { findChunkEnds } from "../scan/entries/chunk-digests.ts";

const MARGIN = 30;
const MAX_WINDOW_WIDTH = 400;
const MAX_WINDOWS = 4;
/** If the differing part is longer than this, it is compared statement by statement instead of word by word. */
const MAX_WORD_DIFF_LENGTH = 200_000;

/** Returns the edits between two lines as character ranges. Edits that are close together are merged. */
export function findLineEdits(old: string, now: string): Edit[] {
  const differing = trimCommonEnds(old, now, { oldStart: 0, oldEnd: old.length, start: 0, end: now.length });
  const tokenPattern =
    differing.oldEnd - differing.oldStart + differing.end - differing.start > MAX_WORD_DIFF_LENGTH
      ? /[^;{}]+[;{}]?|./gs
      : /\w+|./gs;
  const tokenize = (text: string, from: number, to: number) => {
    const tokens = text.slice(from, to).match(tokenPattern) ?? [];
    const starts = new Int32Array(tokens.length + 1).fill(from);
    for (const [index, { length }] of tokens.entries()) starts[index + 1] = (starts[index] ?? 0) + length;
    return { tokens, getOffset: (index: number) => starts[index] ?? to };
  };
  const [before, after] = [
    tokenize(old, differing.oldStart, differing.oldEnd),
    tokenize(now, differing.start, differing.end),
  ];
  const edits: Edit[] = [];
  for (const { oldStart, oldEnd, start, end } of diffLists(before.tokens, after.tokens)) {
    const edit = trimCommonEnds(old, now, {
      oldStart: before.getOffset(oldStart),
      oldEnd: before.getOffset(oldEnd),
      start: after.getOffset(start),
      end: after.getOffset(end),
    });
    const last = edits.at(-1);
    if (last && edit.start - last.end <= 2 * MARGIN) Object.assign(last, { oldEnd: edit.oldEnd, end: edit.end });
    else edits.push(edit);
  }
  return edits;
}

/** Adds a margin to both ends of a range, and up to another margin to avoid splitting a word or a path. */
function addMargin(text: Safe, from: number, to: number): Span {
  const [start, end] = [Math.max(0, from - MARGIN), Math.min(text.length, to + MARGIN)];
  const wordStartLength = /[\w./-]*$/.exec(text.slice(Math.max(0, start - MARGIN), start))?.[0].length ?? 0;
  return { start: start - wordStartLength, end: end + text.slice(end, end + MARGIN).search(/[^\w./-]|$/) };
}

export function buildWindow(old: Safe | undefined, now: Safe, edit: Edit, syntax?: TextSyntax): Window {
  return {
    now: abridge(now, MAX_WINDOW_WIDTH, syntax, addMargin(now, edit.start, edit.end)),
    was: old && abridge(old, MAX_WINDOW_WIDTH, syntax, addMargin(old, edit.oldStart, edit.oldEnd)),
  };
}

/**
 * Locates the edits in a long command when the old text is not available. The baseline stores only the command's start,
 * and a digest of each later chunk. If the old entry has no such digests, everything after the start counts as edited.
 */
function findEditsByChunkDigests(
  { chunkDigests: before = "" }: Entry,
  { chunkDigests: after = "", fullLine }: ScannedEntry,
): Edit[] {
  const splitDigests = (joinedDigests: string): string[] =>
    joinedDigests.match(new RegExp(`.{${DIGEST_LENGTH}}`, "g")) ?? [];
  const chunkEnds = fullLine ? findChunkEnds(fullLine) : [];
  return diffLists(splitDigests(before), splitDigests(after)).map(({ start, end }) => {
    return {
      oldStart: 0,
      oldEnd: 0,
      start: Math.max(chunkEnds[start - 1] ?? 0, MAX_LINE_LENGTH - 1),
      end: chunkEnds[end - 1] ?? 0,
    };
  });
}

/** Returns windows on the differences in a command's truncated part. `oldText` is the full old command, if known. */
export function buildTruncatedWindows(
  old: Entry,
  now: ScannedEntry,
  oldText: Safe | undefined,
): Pick<Evidence, "windows" | "isComplete"> {
  const text = now.fullLine ?? now.line;
  const edits = oldText === undefined ? findEditsByChunkDigests(old, now) : findLineEdits(oldText, text);
  const truncatedEdits = edits.filter(({ oldEnd, end }) => Math.max(oldEnd, end) >= MAX_LINE_LENGTH - 1);
  // The last edit is always shown, because the end of a line is the easiest place to add a command.
  const shown =
    truncatedEdits.length > MAX_WINDOWS
      ? [...truncatedEdits.slice(0, MAX_WINDOWS - 1), ...truncatedEdits.slice(-1)]
      : truncatedEdits;
  const fitsInWindow = ({ start, end }: Edit): boolean => end - start <= MAX_WINDOW_WIDTH - 4 * MARGIN;
  return {
    windows: shown.map((edit) => buildWindow(oldText, text, edit)),
    isComplete: shown.length === truncatedEdits.length && truncatedEdits.every(fitsInWindow),
  };
}
