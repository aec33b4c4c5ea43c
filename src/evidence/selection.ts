// Which lines of a patch to show when not all of them can be. Whoever wrote the file chose its bulk, so a line is never
// dropped for coming late: lines that are like many others go first.

import { memo } from "../memo.ts";

export interface Row {
  sign: " " | "-" | "+";
  text: string;
  /** How many lines its edit has, and how far it is from that edit's nearer end. */
  size: number;
  depth: number;
}

/** How much of a patch is shown: all, as much as can be read, or as much as fits beside others in a comment. */
export type Extent = "whole" | "long" | "brief";

/** In characters, where a line counts at least `LEAST_COUNTED`. */
const ROOM = { long: 160_000, brief: 24_000 };
const LEAST_COUNTED = 60;
const FEW_ROWS = 300;
const MOST_SELECTED = 120;
const START_OF_NEW = 30;
const WIDEST_COUNTED = 500;
const MOST_ALIKE = 3;

const NOTABLE =
  /:\/\/|\b(?:curl|wget|nc|ssh|sudo|eval|base64|chmod|rm) |child_process|\b(?:eval|exec\w{0,9}|spawn\w{0,4}|fetch|system|[Pp]open|urlopen|subprocess\.\w{1,20}|atob|b64decode|import|require)\(|\| ?\w{0,4}sh\b/;

/** The first word and the punctuation. All comments that can run nothing have one shape. */
function shapeOf(text: string): string {
  const line = text.trim().slice(0, WIDEST_COUNTED);
  if (/^(?:#(?!!)|\/\/)/.test(line) && !/\$\(|`|\r.|[\u2028\u2029]|\*\//.test(text)) return "#";
  const [, first = "", rest = ""] = /^([A-Za-z]*(?=\s))?(.*)$/s.exec(line) ?? [];
  return first + rest.replace(/[\w\s]+/g, "a");
}

/** For each row, a text that it shares with those that differ only in a counter. A number that most have alike is no counter. */
function wordingsOf(rows: readonly Row[]): string[] {
  const parsed = rows.map(({ sign, text }) => ({
    words: sign + text.replace(/\d+/g, "0").trim(),
    numbers: text.match(/\d+/g)?.slice(0, 8) ?? [],
  }));
  // By Boyer and Moore's vote, the lead that one value has over all others in each place.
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

/** Gives a function that says how often it has been given a key before. */
function counter(): (key: string) => number {
  const counts = new Map<string, number>();
  return (key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count;
  };
}

/** The indexes of the rows that are not deep inside a run of equal or blank lines. */
function withoutRepeats(rows: readonly Row[]): number[] {
  let run = 0;
  return [...rows.keys()].filter((index) => {
    const [before, row] = [rows[index - 1], rows[index]];
    run = before?.sign === row?.sign && before?.text.trim() === row?.text.trim() ? run + 1 : 0;
    return run < MOST_ALIKE;
  });
}

/** The rows that say most, the best first. */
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
  // Among equals, from both ends inward.
  const inward = (index: number): number => Math.min(index, rows.length - index);
  return [...ranks].sort(([a, rank], [b, other]) => rank - other || inward(a) - inward(b)).map(([index]) => index);
}

/** With the short stretches between them, which take hardly more room than saying that they are left out. */
function bridged(indexes: readonly number[]): Set<number> {
  const all = new Set(indexes);
  for (const index of indexes) {
    const gap = [1, 2, 3].findIndex((step) => all.has(index + step));
    for (let step = 1; step <= gap; step++) all.add(index + step);
  }
  return all;
}

/** The indexes of the rows to show of a script that has changed. */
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

/** The same of a new one: its start, where a run of lines that are alike counts for little, and the few that stand out after it. */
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
