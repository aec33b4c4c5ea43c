// Finds where two long lines differ, and cuts out a window for each difference: an excerpt with some text around it.

import { DIGEST_LENGTH, type Entry, type ScannedEntry } from "../model/entry.ts";
import type { Evidence, Window } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { type Edit, editsBetween, trimmed } from "../parsers/edits.ts";
import { abridged } from "../redact/hidden-part.ts";
import type { Holds, Span } from "../redact/rules/layout.ts";
import { LINE_LENGTH } from "../redact/safe.ts";
import { stretchesOf } from "../scan/entries/chunk-digests.ts";

const MARGIN = 30;
const WIDEST = 400;
const MOST_WINDOWS = 4;
/** If the differing part is longer than this, it is compared statement by statement instead of word by word. */
const LONGEST_BY_WORD = 200_000;

/** Returns the edits between two lines as character ranges. Edits that are close together are merged. */
export function editsInLine(old: string, now: string): Edit[] {
  const all = trimmed(old, now, { oldStart: 0, oldEnd: old.length, start: 0, end: now.length });
  const piece = all.oldEnd - all.oldStart + all.end - all.start > LONGEST_BY_WORD ? /[^;{}]+[;{}]?|./gs : /\w+|./gs;
  const piecesOf = (text: string, from: number, to: number) => {
    const pieces = text.slice(from, to).match(piece) ?? [];
    const starts = new Int32Array(pieces.length + 1).fill(from);
    for (const [index, { length }] of pieces.entries()) starts[index + 1] = (starts[index] ?? 0) + length;
    return { pieces, at: (index: number) => starts[index] ?? to };
  };
  const [before, after] = [piecesOf(old, all.oldStart, all.oldEnd), piecesOf(now, all.start, all.end)];
  const edits: Edit[] = [];
  for (const { oldStart, oldEnd, start, end } of editsBetween(before.pieces, after.pieces)) {
    const edit = trimmed(old, now, {
      oldStart: before.at(oldStart),
      oldEnd: before.at(oldEnd),
      start: after.at(start),
      end: after.at(end),
    });
    const last = edits.at(-1);
    if (last && edit.start - last.end <= 2 * MARGIN) Object.assign(last, { oldEnd: edit.oldEnd, end: edit.end });
    else edits.push(edit);
  }
  return edits;
}

/** Adds a margin to both ends of a range, and up to another margin to avoid splitting a word or a path. */
function around(text: Safe, from: number, to: number): Span {
  const [start, end] = [Math.max(0, from - MARGIN), Math.min(text.length, to + MARGIN)];
  const lead = /[\w./-]*$/.exec(text.slice(Math.max(0, start - MARGIN), start))?.[0].length ?? 0;
  return { start: start - lead, end: end + text.slice(end, end + MARGIN).search(/[^\w./-]|$/) };
}

export function windowAt(old: Safe | undefined, now: Safe, edit: Edit, holds?: Holds): Window {
  return {
    now: abridged(now, WIDEST, holds, around(now, edit.start, edit.end)),
    was: old && abridged(old, WIDEST, holds, around(old, edit.oldStart, edit.oldEnd)),
  };
}

/**
 * Locates edits without the old text, by finding the chunks whose digests the old entry does not have. If the old entry
 * has no chunk digests, the whole truncated part counts as edited.
 */
function editsByOutline({ outline: before = "" }: Entry, { outline: after = "", whole }: ScannedEntry): Edit[] {
  const digests = (outline: string): string[] => outline.match(new RegExp(`.{${DIGEST_LENGTH}}`, "g")) ?? [];
  const ends = whole ? stretchesOf(whole) : [];
  return editsBetween(digests(before), digests(after)).map(({ start, end }) => {
    return { oldStart: 0, oldEnd: 0, start: Math.max(ends[start - 1] ?? 0, LINE_LENGTH - 1), end: ends[end - 1] ?? 0 };
  });
}

/** Returns windows on the differences in a command's truncated part. `oldText` is the full old command, if known. */
export function windowsOf(
  old: Entry,
  now: ScannedEntry,
  oldText: Safe | undefined,
): Pick<Evidence, "windows" | "isComplete"> {
  const text = now.whole ?? now.line;
  const all = oldText === undefined ? editsByOutline(old, now) : editsInLine(oldText, text);
  const past = all.filter(({ oldEnd, end }) => Math.max(oldEnd, end) >= LINE_LENGTH - 1);
  // The last edit is always shown, because the end of a line is the easiest place to add a command.
  const shown = past.length > MOST_WINDOWS ? [...past.slice(0, MOST_WINDOWS - 1), ...past.slice(-1)] : past;
  const isNarrow = ({ start, end }: Edit): boolean => end - start <= WIDEST - 4 * MARGIN;
  return {
    windows: shown.map((edit) => windowAt(oldText, text, edit)),
    isComplete: shown.length === past.length && past.every(isNarrow),
  };
}
