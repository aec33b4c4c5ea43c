// The output of `explain` is built as a list of blocks. This file renders those blocks as text or as Markdown.

import { code } from "../markdown.ts";
import { asIs, type Quote } from "../phrases.ts";
import { tableMarkdown, tableText } from "../tables.ts";
import { lines } from "../text.ts";

export type Block =
  | { kind: "section"; title: string }
  | { kind: "facts"; title: string; facts: [label: string, text: string][] }
  | { kind: "tree"; rows: [depth: number, text: string][] }
  | { kind: "table"; head: string[]; rows: string[][] };

/** An output format: how to quote text from a file inside a block, and how to render the blocks. */
export interface Layout {
  quote: Quote;
  render(blocks: Block[]): string;
}

/** Deeper levels are drawn at this depth. Otherwise a long chain of imports would be mostly indentation. */
const MAX_INDENT = 20;

function treeText(rows: [number, string][]): string[] {
  // Rows are drawn from the bottom up, so each row knows at which depths a later sibling needs a connecting line.
  const hasMore: boolean[] = [];
  const drawn = rows.toReversed().map(([fullDepth, text]) => {
    const depth = Math.min(fullDepth, MAX_INDENT);
    const stem = Array.from({ length: Math.max(0, depth - 1) }, (_unused, level) =>
      hasMore[level + 1] ? "│  " : "   ",
    );
    const line = depth === 0 ? text : `${stem.join("")}${hasMore[depth] ? "├─" : "└─"} ${text}`;
    hasMore.length = depth;
    hasMore[depth] = true;
    return line;
  });
  return drawn.reverse();
}

function blockText(block: Block): string[] {
  if (block.kind === "section") return [block.title];
  if (block.kind === "facts")
    return [block.title, ...block.facts.map(([label, text]) => `  ${label.padEnd(9)} ${text}`)];
  return (block.kind === "tree" ? treeText(block.rows) : tableText([block.head, ...block.rows])).map(
    (line) => `  ${line}`,
  );
}

function blockMarkdown(block: Block): string[] {
  if (block.kind === "section") return [`## ${block.title}`];
  if (block.kind === "facts")
    return [`### ${block.title}`, "", ...block.facts.map(([label, text]) => `- ${label}: ${text}`)];
  if (block.kind === "table") return tableMarkdown(block.head, block.rows);
  return block.rows.map(([depth, text]) => `${"  ".repeat(Math.min(depth, MAX_INDENT))}- ${text}`);
}

export const TEXT: Layout = {
  quote: asIs,
  render: (blocks) => blocks.map((block) => lines(blockText(block))).join("\n"),
};
export const MARKDOWN: Layout = {
  quote: code,
  render: (blocks) => blocks.map((block) => lines(blockMarkdown(block))).join("\n"),
};
