// Builds the unified diff of a script's change, redacted and limited in size.

import type { Patch } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { type Edit, editsBetween } from "../parsers/edits.ts";
import { NOT_SHOWN } from "../readers/shared/values/describe.ts";
import { abridged, landmarksIn, landmarksText } from "../redact/hidden-part.ts";
import type { Holds } from "../redact/rules/layout.ts";
import { excerpt, joined, LINE_LENGTH, safe } from "../redact/safe.ts";
import { type Extent, type Row, selectChanged, selectNew } from "./selection.ts";
import { holdsOf, isBinary, shownLines, textOf, type Versions } from "./texts.ts";
import { editsInLine, windowAt } from "./windows.ts";

const CONTEXT = 3;
const WIDEST = 500;
const MOST_WINDOWS = 20;
const MOST_IN_BINARY = 10;
const TO_SEE_ALL = "--verbose shows what is left out, in text and JSON";
const VALUES_HIDDEN = "values that may be secrets are hidden; they can affect what runs, so check the file itself";

type Range = [from: number, to: number];

interface Line extends Row {
  /** The line's index in the old and in the new text. On a side that lacks the line, this is the next line's index. */
  oldAt: number;
  at: number;
  /** The index of the line on the other side that this line replaces or is replaced by. */
  twin?: number;
}

/** Lists every line of the full diff: the removed and added lines of each edit, with their context. */
function linesFor(old: string[], now: string[], edits: Edit[]): Line[] {
  const lines: Line[] = [];
  let shown = 0;
  const context = (from: number, to: number, shift: number): void => {
    for (let at = Math.max(from, shown); at < to; at++)
      lines.push({ sign: " ", text: now[at] ?? "", size: 0, depth: 0, oldAt: at + shift, at });
    shown = Math.max(shown, to);
  };
  for (const [index, { oldStart, oldEnd, start, end }] of edits.entries()) {
    const size = oldEnd - oldStart + end - start;
    context(start - CONTEXT, start, oldStart - start);
    // Adds the edit's removed or added lines. The second range is the edit's range on the other side.
    const side = (sign: "-" | "+", texts: string[], [from, to]: Range, [otherFrom, otherTo]: Range): void => {
      for (let own = from; own < to; own++) {
        const [depth, twin] = [Math.min(own - from, to - 1 - own), otherFrom + own - from];
        const [oldAt, at] = sign === "-" ? [own, start] : [oldEnd, own];
        lines.push({ sign, text: texts[own] ?? "", size, depth, oldAt, at, twin: twin < otherTo ? twin : undefined });
      }
    };
    side("-", old, [oldStart, oldEnd], [start, end]);
    side("+", now, [start, end], [oldStart, oldEnd]);
    shown = end;
    context(end, Math.min(end + CONTEXT, edits[index + 1]?.start ?? now.length), oldEnd - end);
  }
  return lines;
}

/** Returns the `@@` header of each hunk, keyed by the index of the hunk's first line. */
function headersOf(lines: Line[]): Map<number, Safe> {
  const headers = new Map<number, Safe>();
  let [first, olds, nows] = [0, 0, 0];
  for (const [index, { sign, at }] of lines.entries()) {
    olds += Number(sign !== "+");
    nows += Number(sign !== "-");
    if (lines[index + 1]?.at === at + Number(sign !== "-")) continue;
    const range = (start = 0, count: number): string => `${start + Number(count > 0)},${count}`;
    headers.set(first, safe(`@@ -${range(lines[first]?.oldAt, olds)} +${range(lines[first]?.at, nows)} @@`));
    [first, olds, nows] = [index + 1, 0, 0];
  }
  return headers;
}

/** Builds a script's patch. If the old text is missing or binary, the script is shown as new. */
export function patchOf(versions: Versions, extent: Extent): Patch {
  const { path, old, now, privateValues } = versions;
  const isWhole = extent === "whole";
  if (isBinary(path, now)) return binaryPatch(versions, isWhole);
  const wasText = old !== undefined && !isBinary(path, old);
  const [before, after] = [textOf(path, wasText ? old : undefined), textOf(path, now)];
  const all = linesFor(before.lines, after.lines, editsBetween(before.lines, after.lines));
  const holds = holdsOf(path, after.text);
  const [oldLine, nowLine] = [
    shownLines(before.text, holds, privateValues),
    shownLines(after.text, holds, privateValues),
  ];
  const shownOf = ({ sign, oldAt, at }: Line): Safe => (sign === "-" ? oldLine(oldAt) : nowLine(at));
  const twinOf = ({ sign, twin }: Line): Safe | undefined =>
    twin === undefined ? twin : sign === "-" ? nowLine(twin) : oldLine(twin);
  const chosen = isWhole ? new Set(all.keys()) : wasText ? selectChanged(all, extent) : selectNew(all);
  const headers = headersOf(all);
  const notes = new Set<string>();
  if (old && !wasText) notes.add("the old version was a binary file");
  if (wasText && before.ending !== after.ending)
    notes.add(`the line endings were ${before.ending} and are now ${after.ending}`);
  else if (wasText && all.length === 0)
    notes.add("no line differs: only the encoding or the final line break has changed");

  const lines: Safe[] = [];
  let skipped: Line[] = [];
  const endSkip = (): void => {
    if (skipped.some(({ sign }) => sign !== " ")) lines.push(leftOut(skipped, shownOf, holds));
    skipped = [];
  };
  let header: Safe | undefined;
  for (const [index, line] of all.entries()) {
    header = headers.get(index) ?? header;
    if (!chosen.has(index)) {
      skipped.push(line);
      if (line.sign !== " " && line.text.trim() !== "") notes.add(TO_SEE_ALL);
      continue;
    }
    endSkip();
    if (header) lines.push(header);
    header = undefined;
    const [text, twin] = [shownOf(line), twinOf(line)];
    if (text === twin) notes.add("lines that look alike differ in spacing or in a redacted value");
    const isLong = text.length > WIDEST && !isWhole;
    if (isLong && line.sign !== " ") notes.add("a very long or minified line is shown in part").add(TO_SEE_ALL);
    for (const part of isLong ? partsOf(line, text, twin, holds) : [text]) lines.push(joined(line.sign, part));
  }
  endSkip();
  if (privateValues && lines.some((line) => line.includes(NOT_SHOWN))) {
    notes.add(VALUES_HIDDEN);
    if (privateValues.hiddenButRun.length > 0)
      notes.add(`hidden values decide what runs: ${privateValues.hiddenButRun.join(", ")}`);
  }
  return { lines, notes: [...notes].map((note) => safe(note)) };
}

/** Shortens a long line to the parts that differ from its counterpart, or to its two ends if it has none. */
function partsOf({ sign }: Line, text: Safe, twin: Safe | undefined, holds: Holds): Safe[] {
  if (sign === " ") return [excerpt(text, 0, LINE_LENGTH)];
  const edits = twin === undefined ? [] : editsInLine(twin, text);
  const [first, last] = [edits[MOST_WINDOWS - 1], edits.at(-1)];
  if (!last) return [abridged(text, WIDEST, holds)];
  // Edits beyond the limit are merged into one last window, which shows only its two ends.
  const shown = first ? [...edits.slice(0, MOST_WINDOWS - 1), { ...first, end: last.end }] : edits;
  return shown.map((edit) => windowAt(undefined, text, edit, holds).now);
}

/** Formats the `~` line that replaces omitted lines. It names the programs, scripts and hosts in the added ones. */
function leftOut(skipped: Line[], shownOf: (line: Line) => Safe, holds: Holds): Safe {
  const added = skipped.filter(({ sign }) => sign === "+");
  const removed = skipped.filter(({ sign }) => sign === "-");
  const counts = [
    ...(added.length > 0 ? [`${added.length} added`] : []),
    ...(removed.length > 0 ? [`${removed.length} removed`] : []),
  ];
  const isBlank = skipped.every(({ sign, text }) => sign === " " || text.trim() === "");
  const landmarks = landmarksIn(added.map(shownOf), holds);
  const names = landmarksText(landmarks, (name) => name);
  const what = `${counts.join(" and ")} ${isBlank ? "blank " : ""}line${added.length + removed.length === 1 ? "" : "s"}`;
  return safe(`~ ${what} left out${names && `, with ${names}`}`, Number.POSITIVE_INFINITY, "path");
}

/** Describes a binary file and shows its new lines of text, because some shells run such lines even in a binary. */
function binaryPatch({ old, now }: Versions, isWhole: boolean): Patch {
  const textIn = (bytes: Buffer | undefined): string[] =>
    (bytes?.toString("latin1").split("\n") ?? []).filter(
      (line) => /^[\t -~]*$/.test(line) && /[a-z]{2}.*[ /]/.test(line.slice(0, 200)),
    );
  const known = new Set(textIn(old));
  const added = textIn(now).filter((line) => !known.has(line));
  const shown = isWhole ? added : added.slice(0, MOST_IN_BINARY);
  const first = old ? now.findIndex((byte, at) => byte !== old[at]) : -1;
  const change = old ? ` (was ${old.length}; first difference at byte ${first === -1 ? now.length : first})` : "";
  const apart = added.length > 0 ? `, apart from ${shown.length} of its ${added.length} new lines of text` : "";
  return {
    lines: shown.map((line) => joined("+", abridged(safe(line, Number.POSITIVE_INFINITY), WIDEST))),
    notes: [safe(`a binary file of ${now.length} bytes${change}. Its contents are left out${apart}`, 300)],
  };
}
