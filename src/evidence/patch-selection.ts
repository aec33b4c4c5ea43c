// Chooses which lines of a patch to show when it is too long. An attacker can pad a file, so a line is never dropped
// just for coming late. Instead, lines that resemble many others are dropped first. Blank lines, comments
// and repetition therefore cannot hide a line, although thousands of different lines that resemble it can. The limit is
// about 2,500 lines, or 400 in Markdown.

import { memo } from "../memo.ts";

export interface PatchRow {
  sign: " " | "-" | "+";
  text: string;
  /** The number of removed and added lines in this line's edit. Zero for a context line. */
  editSize: number;
  /** The distance from the nearer end of the edit's removed or added lines. Zero for a context line. */
  depthInEdit: number;
}

/** How much of a patch to show: all of it, as much as a person can read, or what fits in a pull-request comment. */
export type PatchExtent = "whole" | "long" | "brief";

/** The size limit of a patch. A line counts as `MIN_COUNTED_WIDTH` to `MAX_COUNTED_WIDTH` characters. */
const MAX_PATCH_SIZE = { long: 160_000, brief: 24_000 };
const MIN_COUNTED_WIDTH = 60;
const MAX_SELECTED_ROWS = 120;
const MAX_COUNTED_WIDTH = 500;
const MAX_SIMILAR_ROWS = 3;
/** Ordinary code has runs of lines that differ only in indentation, such as closing brackets, but none this long. */
const MAX_RUN_ROWS = 20;

/** Matches a line that has a URL, or that downloads, decodes, loads or runs something. */
const NOTABLE =
  /:\/\/|\b(?:curl|wget|nc|ssh|sudo|eval|base64|chmod|rm) |child_process|\b(?:eval|exec\w{0,9}|spawn\w{0,4}|fetch|system|[Pp]open|urlopen|subprocess\.\w{1,20}|atob|b64decode|import|require)\(|\| ?\w{0,4}sh\b/;

/**
 * Reduces a line to its first word and its punctuation, so `echo "one"` and `echo "two"` have the same shape. Every
 * comment that cannot run anything has the shape `#`.
 */
function computeShape(text: string): string {
  const line = text.trim().slice(0, MAX_COUNTED_WIDTH);
  if (/^(?:#(?!!)|\/\/)/.test(line) && !/\$\(|`|\r.|[\u2028\u2029]|\*\//.test(text)) return "#";
  const [, firstWord = "", rest = ""] = /^([A-Za-z]*(?=\s))?(.*)$/s.exec(line) ?? [];
  return firstWord + rest.replace(/[\w\s]+/g, "a");
}

/**
 * Returns a key for each row, which is the same for rows that differ only in a counter (`step 1`, `step 2`). A number
 * that most such rows share is not a counter and stays in the key, so a row with another value there stands out.
 */
function computeSimilarityKeys(rows: readonly PatchRow[]): string[] {
  const parsed = rows.map(({ sign, text }) => ({
    words: sign + text.replace(/\d+/g, "0").trim(),
    numbers: text.match(/\d+/g)?.slice(0, 8) ?? [],
  }));
  // A Boyer-Moore majority vote finds, for each position of a number, how far one value leads all the others.
  const votes = new Map<string, { count: number; positions: { value: string; lead: number }[] }>();
  for (const { words, numbers } of parsed) {
    const vote = memo(votes, words, () => ({ count: 0, positions: numbers.map((value) => ({ value, lead: 0 })) }));
    vote.count++;
    for (const [index, position] of vote.positions.entries()) {
      if (position.lead === 0) position.value = numbers[index] ?? "";
      position.lead += position.value === numbers[index] ? 1 : -1;
    }
  }
  return parsed.map(({ words, numbers }) => {
    const { count = 0, positions = [] } = votes.get(words) ?? {};
    return words + numbers.filter((_number, index) => (positions[index]?.lead ?? 0) > count / 2).join();
  });
}

/** Returns a function that counts how many times it has already been called with a key. */
function createCounter(): (key: string) => number {
  const counts = new Map<string, number>();
  return (key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count;
  };
}

/** Returns the indexes of all rows, except that a run of equal or blank lines is cut short. */
function dropLongRuns(rows: readonly PatchRow[]): number[] {
  let runLength = 0;
  return [...rows.keys()].filter((index) => {
    const [previous, row] = [rows[index - 1], rows[index]];
    runLength = previous?.sign === row?.sign && previous?.text.trim() === row?.text.trim() ? runLength + 1 : 0;
    return runLength < MAX_RUN_ROWS;
  });
}

/**
 * Sorts the indexes of changed rows with the most informative first, and drops most repeats. A row ranks higher if its
 * shape is new, if it is notable, or if it is in a small edit or near an edit's end. Removals and comments rank lower.
 */
function rankRows(rows: readonly PatchRow[], indexes: readonly number[], similarityKeys: readonly string[]): number[] {
  const [countShape, countSimilar] = [createCounter(), createCounter()];
  const ranks = new Map<number, number>();
  for (const index of indexes) {
    const row = rows[index];
    if (!row || row.sign === " " || row.text.trim() === "") continue;
    const { sign, text, editSize, depthInEdit } = row;
    const shape = computeShape(text);
    const [sameShapeCount, similarCount] = [countShape(sign + shape), countSimilar(similarityKeys[index] ?? "")];
    if (similarCount >= MAX_SIMILAR_ROWS && depthInEdit > 0) continue;
    const bonus = Number(shape !== "#" && NOTABLE.test(text)) * 2 + Number(editSize <= 10 || depthInEdit < 2);
    ranks.set(
      index,
      (sameShapeCount === 0 ? 0 : 4 + Math.min(sameShapeCount, 3)) +
        similarCount -
        bonus +
        (sign === "-" ? 6 : 0) +
        (shape === "#" ? 3 : 0),
    );
  }
  // Among rows of equal rank, prefer those nearest to the start or the end of the patch.
  const measureDistanceToEnd = (index: number): number => Math.min(index, rows.length - index);
  return [...ranks]
    .sort(([a, rank], [b, otherRank]) => rank - otherRank || measureDistanceToEnd(a) - measureDistanceToEnd(b))
    .map(([index]) => index);
}

/** Also selects one or two rows between selected ones, since a note that they are omitted would be no shorter. */
function fillShortBreaks(indexes: readonly number[]): Set<number> {
  const selected = new Set(indexes);
  for (const index of indexes) {
    const breakLength = [1, 2, 3].findIndex((step) => selected.has(index + step));
    for (let step = 1; step <= breakLength; step++) selected.add(index + step);
  }
  return selected;
}

/** Returns the indexes of the rows to show. */
export function selectRows(rows: readonly PatchRow[], extent: Exclude<PatchExtent, "whole">): Set<number> {
  const getCountedWidth = (index: number): number =>
    Math.min(Math.max(rows[index]?.text.length ?? 0, MIN_COUNTED_WIDTH), MAX_COUNTED_WIDTH);
  const fits = (indexes: Iterable<number>): boolean =>
    [...indexes].reduce((sum, index) => sum + getCountedWidth(index), 0) <= MAX_PATCH_SIZE[extent];
  const candidates = dropLongRuns(rows);
  if (fits(candidates)) return new Set(candidates);
  const [countSimilar, similarityKeys] = [createCounter(), computeSimilarityKeys(rows)];
  const distinct = fillShortBreaks(
    candidates.filter(
      (index) => countSimilar(similarityKeys[index] ?? "") < MAX_SIMILAR_ROWS || rows[index]?.depthInEdit === 0,
    ),
  );
  if (fits(distinct)) return distinct;
  const bestRows = rankRows(rows, candidates, similarityKeys).slice(
    0,
    extent === "brief" ? MAX_SELECTED_ROWS / 3 : MAX_SELECTED_ROWS,
  );
  return fillShortBreaks([
    ...bestRows,
    ...bestRows.flatMap((index) => [index - 1, index + 1].filter((neighbour) => rows[neighbour]?.sign === " ")),
  ]);
}
