// Lays out tables as plain text or as Markdown.

/** Returns one line for each row, with the columns aligned. */
export function formatTextTable(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_cell, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** Returns the lines of a Markdown table. Every `|` is escaped, because it ends a cell even inside a code span. */
export function formatMarkdownTable(header: string[], rows: string[][]): string[] {
  return [header, header.map(() => "---"), ...rows].map(
    (row) => `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`,
  );
}
