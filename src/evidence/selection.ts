// Chooses which lines of a patch to show when it is too long. An attacker can pad a file, so a line is never dropped
// just for coming late. Instead, lines that resemble many others are dropped first.

import { memo } from "../memo.ts";

export interface Row {
  sign: " " | "-" | "+";
  text: string;
  /** The number of removed and added lines in this line's edit. Zero for a context line. */
  size: number;
  /** The distance from the nearer end of the edit's removed or added lines. Zero for a context line. */
  depth: number;
}

/** How much of a patch to show: all of it, as much as a person can read, or what fits in a pull-request comment. */
export type Extent = "whole" | "long" | "brief";

/** The size limit of a patch. A line counts as `MIN_COUNTED_WIDTH` to `MAX_COUNTED_WIDTH` characters. */
const ROOM = { long: 160_000, brief: 24_000 };
const LEAST_COUNTED = 60;
/** A patch of up to this many rows keeps even its similar lines, as long as it fits the size limit. */
const FEW_ROWS = 300;
const MOST_SELECTED = 120;
const START_OF_NEW = 30;
const WIDEST_COUNTED = 500;
const MOST_ALIKE = 3;

/** Matches a line that has a URL, or that downloads, decodes, loads or runs something. */
const NOTABLE =
  /:\/\/|\b(?:curl|wget|nc|ssh|sudo|eval|base64|chmod|rm) |child_process|\b(?:eval|exec\w{0,9}|spawn\w{0,4}|fetch|system|[Pp]open|urlopen|subprocess\.\w{1,20}|atob|b64decode|import|require)\(|\| ?\w{0,4}sh\b/;

/**
 * Reduces a line to its first word and its punctuation, so `echo "one"` and `echo "two"` have the same shape. Every
 * comment that cannot run anything has the shape `#`.
 */
function shapeOf(text: string): string {
  const line = text.trim().slice(0, WIDEST_COUNTED);
  if (/^(?:#(?!!)|\/\/)/.test(line) && !/\$\(|`|\r.|[\u2028\u2029]|\*\//.test(text)) return "#";
  const [, first = "", rest = ""] = /^([A-Za-z]*(?=\s))?(.*)$/s.exec(line) ?? [];
  return first + rest.replace(/[\w\s]+/g, "a");
}

/**
 * Returns a key for each row, which is the same for rows that differ only in a counter (`step 1`, `step 2`). A number
 * that most such rows share is not a counter and stays in the key, so a row with another value there stands out.
 */
function wordingsOf(rows: readonly Row[]): string[] {
  const parsed = rows.map(({ sign, text }) => ({
    words: sign + text.replace(/\d+/g, "0").trim(),
    numbers: text.match(/\d+/g)?.slice(0, 8) ?? [],
  }));
  // A Boyer-Moore majority vote finds, for each position of a number, how far one value leads all the others.
  const votes = new Map<string, { count: number; places: { value: string; lead: number }[] }>();
  for (const { words, numbers } of parsed) {
    const vote = memo(votes, words, () => ({ count: 0, places: numbers.map((value) => ({ value, lead: 0 })) }));
    vote.count++;
    for (const [index, place] of vote.places.entries()) {
      if (place.lead === 0) place.value = numbers[index] ?? "";
      place.lead += place.value === numbers[index] ? 1 : -1;
    }
  }
  return parsed.map(({ words, numbers }) => {
    const { count = 0, places = [] } = votes.get(words) ?? {};
    return words + numbers.filter((_number, index) => (places[index]?.lead ?? 0) > count / 2).join();
  });
}

function isNotable(text: string): boolean {
  return shapeOf(text) !== "#" && NOTABLE.test(text);
}

/** Returns a function that counts how many times it has already been called with a key. */
function counter(): (key: string) => number {
  const counts = new Map<string, number>();
  return (key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count;
  };
}

/** Returns the indexes of all rows, except that a run of equal or blank lines keeps only its first few. */
function withoutRepeats(rows: readonly Row[]): number[] {
  let run = 0;
  return [...rows.keys()].filter((index) => {
    const [before, row] = [rows[index - 1], rows[index]];
    run = before?.sign === row?.sign && before?.text.trim() === row?.text.trim() ? run + 1 : 0;
    return run < MOST_ALIKE;
  });
}

/**
 * Sorts the indexes of changed rows with the most informative first, and drops most repeats. A row ranks higher if its
 * shape is new, if it is notable, or if it is in a small edit or near an edit's end. Removals and comments rank lower.
 */
function ranked(
  rows: readonly Row[],
  indexes: readonly number[],
  wordings: readonly string[] = wordingsOf(rows),
): number[] {
  const [byShape, byText] = [counter(), counter()];
  const ranks = new Map<number, number>();
  for (const index of indexes) {
    const row = rows[index];
    if (!row || row.sign === " " || row.text.trim() === "") continue;
    const { sign, text, size, depth } = row;
    const shape = shapeOf(text);
    const [shaped, worded] = [byShape(sign + shape), byText(wordings[index] ?? "")];
    if (worded >= MOST_ALIKE && depth > 0) continue;
    const stands = Number(isNotable(text)) * 2 + Number(size <= 10 || depth < 2);
    ranks.set(
      index,
      (shaped === 0 ? 0 : 4 + Math.min(shaped, 3)) + worded - stands + (sign === "-" ? 6 : 0) + (shape === "#" ? 3 : 0),
    );
  }
  // Among rows of equal rank, prefer those nearest to the start or the end of the patch.
  const inward = (index: number): number => Math.min(index, rows.length - index);
  return [...ranks].sort(([a, rank], [b, other]) => rank - other || inward(a) - inward(b)).map(([index]) => index);
}

/** Also selects one or two rows between selected ones, since a note that they are omitted would be no shorter. */
function bridged(indexes: readonly number[]): Set<number> {
  const all = new Set(indexes);
  for (const index of indexes) {
    const gap = [1, 2, 3].findIndex((step) => all.has(index + step));
    for (let step = 1; step <= gap; step++) all.add(index + step);
  }
  return all;
}

/** Returns the indexes of the rows to show for a changed script. */
export function selectChanged(rows: readonly Row[], extent: Exclude<Extent, "whole">): Set<number> {
  const widthOf = (index: number): number =>
    Math.min(Math.max(rows[index]?.text.length ?? 0, LEAST_COUNTED), WIDEST_COUNTED);
  const fits = (indexes: Iterable<number>): boolean =>
    [...indexes].reduce((sum, index) => sum + widthOf(index), 0) <= ROOM[extent];
  const all = withoutRepeats(rows);
  if (all.length <= FEW_ROWS && fits(all)) return new Set(all);
  const [byText, wordings] = [counter(), wordingsOf(rows)];
  const distinct = bridged(
    all.filter((index) => byText(wordings[index] ?? "") < MOST_ALIKE || rows[index]?.depth === 0),
  );
  if (fits(distinct)) return distinct;
  const chosen = ranked(rows, all, wordings).slice(0, extent === "brief" ? MOST_SELECTED / 3 : MOST_SELECTED);
  return bridged([
    ...chosen,
    ...chosen.flatMap((index) => [index - 1, index + 1].filter((near) => rows[near]?.sign === " ")),
  ]);
}

/**
 * Returns the indexes of the rows to show for a new script: its start, skipping a shape once it has appeared ten times,
 * and a few notable lines from the rest.
 */
export function selectNew(rows: readonly Row[]): Set<number> {
  const all = withoutRepeats(rows);
  if (all.length <= 2 * START_OF_NEW) return new Set(all);
  const byShape = counter();
  const start = new Set<number>();
  for (const index of all) {
    if (start.size === START_OF_NEW) break;
    if (byShape(shapeOf(rows[index]?.text ?? "")) < 10) start.add(index);
  }
  const standsOut = (index: number): boolean => !start.has(index) && isNotable(rows[index]?.text ?? "");
  return bridged([...start, ...ranked(rows, all.filter(standsOut)).slice(0, 8)]);
}
