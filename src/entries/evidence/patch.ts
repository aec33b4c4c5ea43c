// A script's change as a unified diff, redacted and bounded.
import { languageByExtension } from "../../analysis/languages.ts";
import { decodings } from "../../formats/decode.ts";
import { type Edit, editsBetween } from "../../formats/edits.ts";
import type { Patch } from "../../model/evidence.ts";
import type { Safe } from "../../model/safe.ts";
import { abridged, landmarksIn, landmarksText } from "../hidden-part.ts";
import type { Holds } from "../redaction/layout.ts";
import { excerpt, joined, LINE_LENGTH, safe, safeLines } from "../safe.ts";
import { type Extent, type Row, selectChanged, selectNew } from "./selection.ts";
import { editsInLine, windowAt } from "./windows.ts";

const CONTEXT = 3;
const WIDEST = 500;
const MOST_WINDOWS = 8;
const TO_SEE_ALL = "--verbose shows what is left out, in text and JSON";

export interface Sides {
  path: string;
  /** Absent for a script that is new, or whose old text is not to be had. */
  old: Buffer | undefined;
  now: Buffer;
}

interface Line extends Row {
  /** Its number on each side, from 0. For a line that is not there, that of the next one that is. */
  oldAt: number;
  at: number;
  /** The line on the other side that it replaces, or is replaced by. */
  twin?: number;
}

/** A zero byte further on does not make a script binary: it could be there to hide the rest. */
function isBinary(path: string, bytes: Buffer): boolean {
  const [text] = decodings(bytes.subarray(0, 8000));
  const first = text.slice(0, text.search(/\n|$/));
  if (text.startsWith("#!") || !text.includes("\0")) return false;
  const isSource = languageByExtension(path) !== undefined && !/\.(?:jar|dll|scpt)$/i.test(path);
  return !isSource && (first.includes("\0") || first.includes("\ufffd"));
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

/** The two texts, without the carriage returns of one that has them throughout. */
function textsOf({ old, now }: Sides): { before: string; after: string; endings: string[] } {
  const sides = [old ?? Buffer.alloc(0), now].map((bytes) => {
    const [text] = decodings(bytes);
    const isCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
    return { text: isCrlf ? text.replaceAll("\r\n", "\n") : text, ending: isCrlf ? "CRLF" : "LF" };
  });
  return { before: sides[0]?.text ?? "", after: sides[1]?.text ?? "", endings: sides.map(({ ending }) => ending) };
}

/** The number of the first line of `now` that differs, at or after the line `from`. */
export function firstDifference(sides: Sides, from = 1): number | undefined {
  const { before, after } = textsOf(sides);
  const lines = linesOf(after);
  const edit = editsBetween(linesOf(before), lines).find(({ start, end }) => Math.max(start + 1, end) >= from);
  return edit && Math.max(from, Math.min(edit.start + 1, lines.length));
}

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
    for (let oldAt = oldStart; oldAt < oldEnd; oldAt++) {
      const [depth, twin] = [Math.min(oldAt - oldStart, oldEnd - 1 - oldAt), start + oldAt - oldStart];
      lines.push({
        sign: "-",
        text: old[oldAt] ?? "",
        size,
        depth,
        oldAt,
        at: start,
        twin: twin < end ? twin : undefined,
      });
    }
    for (let at = start; at < end; at++) {
      const [depth, twin] = [Math.min(at - start, end - 1 - at), oldStart + at - start];
      lines.push({
        sign: "+",
        text: now[at] ?? "",
        size,
        depth,
        oldAt: oldEnd,
        at,
        twin: twin < oldEnd ? twin : undefined,
      });
    }
    shown = end;
    context(end, Math.min(end + CONTEXT, edits[index + 1]?.start ?? now.length), oldEnd - end);
  }
  return lines;
}

/** For each line that starts a hunk, by its index: the hunk's `@@` line. */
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

function holdsOf(path: string, text: string): Holds {
  const language = languageByExtension(path);
  if (/^#!.{0,100}\b(?:node|bun|deno|tsx|python|uv|ruby|perl|php)/.test(text)) return "code";
  return language === undefined || language === "posix" || language === "windows" ? "shell" : "code";
}

export function patchOf(sides: Sides, extent: Extent): Patch {
  const { path, old, now } = sides;
  const isWhole = extent === "whole";
  if (isBinary(path, now)) return { lines: [], notes: [binaryNote(sides)] };
  const wasText = old !== undefined && !isBinary(path, old);
  const { before, after, endings } = textsOf(wasText ? sides : { ...sides, old: undefined });
  const [oldLines, nowLines] = [linesOf(before), linesOf(after)];
  const all = linesFor(oldLines, nowLines, editsBetween(oldLines, nowLines));
  const holds = holdsOf(path, after);
  const kind = holds === "code" ? "code file" : "shell file";
  const [oldLine, nowLine] = [safeLines(before, kind), safeLines(after, kind)];
  const textOf = ({ sign, oldAt, at }: Line): Safe => (sign === "-" ? oldLine(oldAt) : nowLine(at));
  const twinOf = ({ sign, twin }: Line): Safe | undefined =>
    twin === undefined ? twin : sign === "-" ? nowLine(twin) : oldLine(twin);
  const chosen = isWhole ? new Set(all.keys()) : wasText ? selectChanged(all, extent) : selectNew(all);
  const headers = headersOf(all);
  const notes = new Set<string>();
  if (old && !wasText) notes.add("it was a binary file");
  if (wasText && endings[0] !== endings[1]) notes.add(`its line endings were ${endings[0]} and are now ${endings[1]}`);
  else if (wasText && all.length === 0) notes.add("no line differs: only its encoding, or the line break at its end");

  const lines: Safe[] = [];
  let skipped: Line[] = [];
  const endSkip = (): void => {
    if (skipped.some(({ sign }) => sign !== " ")) lines.push(leftOut(skipped, textOf, holds));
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
    const [text, twin] = [textOf(line), twinOf(line)];
    if (text === twin) notes.add("lines that look alike differ in spacing or in a redacted value");
    const isLong = text.length > WIDEST && !isWhole;
    if (isLong && line.sign !== " ") notes.add("a very long or minified line is shown in part").add(TO_SEE_ALL);
    for (const part of isLong ? partsOf(line, text, twin, holds) : [text]) lines.push(joined(line.sign, part));
  }
  endSkip();
  return { lines, notes: [...notes].map((note) => safe(note)) };
}

/** A long line: where it differs from its twin, or else its two ends. */
function partsOf({ sign }: Line, text: Safe, twin: Safe | undefined, holds: Holds): Safe[] {
  if (sign === " ") return [excerpt(text, 0, LINE_LENGTH)];
  const edits = twin === undefined ? [] : editsInLine(twin, text);
  const [first, last] = [edits[MOST_WINDOWS - 1], edits.at(-1)];
  if (!last) return [abridged(text, WIDEST, holds)];
  // Those past the most are made one, which is then shown by its ends.
  const shown = first ? [...edits.slice(0, MOST_WINDOWS - 1), { ...first, end: last.end }] : edits;
  return shown.map((edit) => windowAt(undefined, text, edit, holds).now);
}

function leftOut(skipped: Line[], textOf: (line: Line) => Safe, holds: Holds): Safe {
  const added = skipped.filter(({ sign }) => sign === "+");
  const removed = skipped.filter(({ sign }) => sign === "-");
  const counts = [
    ...(added.length > 0 ? [`${added.length} added`] : []),
    ...(removed.length > 0 ? [`${removed.length} removed`] : []),
  ];
  const isBlank = skipped.every(({ sign, text }) => sign === " " || text.trim() === "");
  const landmarks = landmarksIn(added.map(textOf), holds);
  const names = landmarksText(landmarks, (name) => name);
  const what = `${counts.join(" and ")} ${isBlank ? "blank " : ""}line${added.length + removed.length === 1 ? "" : "s"}`;
  return safe(`~ ${what} left out${names && `, with ${names}`}`, Number.POSITIVE_INFINITY, "path");
}

function binaryNote({ old, now }: Sides): Safe {
  const first = old ? now.findIndex((byte, at) => byte !== old[at]) : -1;
  const change = old ? `, which had ${old.length}; they differ from byte ${first === -1 ? now.length : first} on` : "";
  return safe(`a binary file of ${now.length} bytes${change}. Its contents are left out`);
}
