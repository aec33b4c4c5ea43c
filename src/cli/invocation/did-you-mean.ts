// Suggests the intended command or flag after a typo.

/** Counts the edits that turn `a` into `b`. Swapping two adjacent letters is one edit. */
function computeEditDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_unused, column) => column)];
  const cell = (row: number, column: number): number => rows[row]?.[column] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cell(i - 2, j - 2) + 1 : Number.POSITIVE_INFINITY;
      const replace = cell(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      row.push(Math.min(cell(i - 1, j) + 1, cell(i, j - 1) + 1, replace, swap));
    }
  }
  return cell(a.length, b.length);
}

/** Returns "; did you mean X?" to append to an error message, or "" if no candidate is close. */
export function suggestClosest(word: string, candidates: readonly string[]): string {
  const typed = word.toLowerCase().slice(0, 40);
  const getCost = (name: string): number =>
    typed.length > 2 && name.startsWith(typed) ? 1 : computeEditDistance(typed, name);
  const [best] = candidates.toSorted((a, b) => getCost(a) - getCost(b));
  const isClose = best && getCost(best) <= 2 && getCost(best) < typed.replaceAll("-", "").length;
  return isClose ? `; did you mean ${best}?` : "";
}
