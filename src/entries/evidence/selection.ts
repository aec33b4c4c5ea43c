// Which lines of a patch to show when not all of them can be. Whoever wrote the file chose its bulk, so a line is never
// dropped for coming late: lines that are like many others go first.

export interface Row {
  sign: " " | "-" | "+";
  text: string;
  /** How many lines its edit has, and how far it is from that edit's nearer end. */
  size: number;
  depth: number;
}

const MOST_WHOLE = 600;
const MOST_CHARACTERS = 60_000;
const MOST_SELECTED = 160;
const START_OF_NEW = 30;
const WIDEST_COUNTED = 500;
const MOST_ALIKE = 3;

const NOTABLE =
  /:\/\/|\b(?:curl|wget|nc|ssh|sudo|eval|exec\w*|spawn\w*|fetch|system|popen|subprocess|child_process|base64|atob|chmod|rm|source|import|require)\b|\|\s*\w*sh\b/i;

/** The first word and the punctuation. All comments that can run nothing have one shape. */
function shapeOf(text: string): string {
  const line = text.trim().slice(0, WIDEST_COUNTED);
  if (/^(?:#(?!!)|\/\/)/.test(line) && !/\$\(|`|\r.|[\u2028\u2029]|\*\//.test(text)) return "#";
  const [, first = "", rest = ""] = /^([A-Za-z]*(?=\s))?(.*)$/s.exec(line) ?? [];
  return first + rest.replace(/[\w\s]+/g, "a");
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
function ranked(rows: readonly Row[], indexes: readonly number[]): number[] {
  const [byShape, byText] = [counter(), counter()];
  const ranks = new Map<number, number>();
  for (const index of indexes) {
    const row = rows[index];
    if (!row || row.sign === " " || row.text.trim() === "") continue;
    const { sign, text, size, depth } = row;
    const shape = shapeOf(text);
    const [shaped, worded] = [byShape(sign + shape), byText(sign + text.replace(/\d+/g, "").slice(0, WIDEST_COUNTED))];
    if (worded >= MOST_ALIKE && depth > 0) continue;
    const stands = Number(shape !== "#" && NOTABLE.test(text)) * 2 + Number(size <= 10 || depth < 2);
    ranks.set(
      index,
      (shaped === 0 ? 0 : 4 + Math.min(shaped, 3)) + worded - stands + (sign === "-" ? 6 : 0) + (shape === "#" ? 3 : 0),
    );
  }
  // Among equals, from both ends inward.
  const inward = (index: number): number => Math.min(index, rows.length - index);
  return [...ranks].sort(([a, rank], [b, other]) => rank - other || inward(a) - inward(b)).map(([index]) => index);
}

/** The indexes of the rows to show of a script that has changed. */
export function selectChanged(rows: readonly Row[]): Set<number> {
  const all = withoutRepeats(rows);
  const characters = all.reduce((sum, index) => sum + Math.min(rows[index]?.text.length ?? 0, WIDEST_COUNTED), 0);
  if (all.length <= MOST_WHOLE && characters <= MOST_CHARACTERS) return new Set(all);
  const chosen = ranked(rows, all).slice(0, MOST_SELECTED);
  const context = chosen.flatMap((index) => [index - 1, index + 1].filter((near) => rows[near]?.sign === " "));
  return new Set([...chosen, ...context.slice(0, MOST_SELECTED / 4)]);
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
  const standsOut = (index: number): boolean => {
    const text = rows[index]?.text ?? "";
    return !start.has(index) && NOTABLE.test(text) && shapeOf(text) !== "#";
  };
  return new Set([...start, ...ranked(rows, all.filter(standsOut)).slice(0, 8)]);
}
