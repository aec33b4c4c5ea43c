// "Did you mean", for a mistyped command or flag.

/** Edits between two words, with a swap of neighbours counted as one. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_unused, column) => column)];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Number.POSITIVE_INFINITY;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}

export function suggestion(word: string, known: readonly string[]): string {
  const typed = word.toLowerCase().slice(0, 40);
  const cost = (name: string): number => (typed.length > 2 && name.startsWith(typed) ? 1 : distance(typed, name));
  const [best] = known.toSorted((a, b) => cost(a) - cost(b));
  return best && cost(best) <= 2 && cost(best) < typed.replaceAll("-", "").length ? `; did you mean ${best}?` : "";
}
