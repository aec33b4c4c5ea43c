// The output of `explain` is built as a list of blocks. This file renders those blocks as text or as Markdown.

import { toCodeSpan } from "../markdown.ts";
import { type Quote, quoteAsIs } from "../phrases.ts";
import { formatMarkdownTable, formatTextTable } from "../tables.ts";
import { joinLines } from "../text.ts";

export type Block =
  | { kind: "section"; title: string }
  | { kind: "facts"; title: string; facts: [label: string, text: string][] }
  | { kind: "tree"; rows: [depth: number, text: string][] }
  | { kind: "table"; head: string[]; rows: string[][] };

/** An output format: how to quote text from a file inside a block, and how to render the blocks. */
export interface ExplainFormat {
  quote: Quote;
  render(blocks: Block[]): string;
}

/** Deeper levels are drawn at this depth. Otherwise a long chain of imports would be mostly indentation. */
const MAX_INDENT = 20;

function renderTree(rows: [number, string][]): string[] {
  // Rows are drawn from the bottom up, so each row knows at which depths a later sibling needs a connecting line.
  const hasLaterSibling: boolean[] = [];
  const reversedLines = rows.toReversed().map(([fullDepth, text]) => {
    const depth = Math.min(fullDepth, MAX_INDENT);
    const indent = Array.from({ length: Math.max(0, depth - 1) }, (_unused, level) =>
      hasLaterSibling[level + 1] ? "│  " : "   ",
    );
    const line = depth === 0 ? text : `${indent.join("")}${hasLaterSibling[depth] ? "├─" : "└─"} ${text}`;
    hasLaterSibling.length = depth;
    hasLaterSibling[depth] = true;
    return line;
  });
  return reversedLines.reverse();
}

function renderBlockAsText(block: Block): string[] {
  if (block.kind === "section") return [block.title];
  if (block.kind === "facts")
    return [block.title, ...block.facts.map(([label, text]) => `  ${label.padEnd(9)} ${text}`)];
  return (block.kind === "tree" ? renderTree(block.rows) : formatTextTable([block.head, ...block.rows])).map(
    (line) => `  ${line}`,
  );
}

function renderBlockAsMarkdown(block: Block): string[] {
  if (block.kind === "section") return [`## ${block.title}`];
  if (block.kind === "facts")
    return [`### ${block.title}`, "", ...block.facts.map(([label, text]) => `- ${label}: ${text}`)];
  if (block.kind === "table") return formatMarkdownTable(block.head, block.rows);
  return block.rows.map(([depth, text]) => `${"  ".repeat(Math.min(depth, MAX_INDENT))}- ${text}`);
}

export const EXPLAIN_AS_TEXT: ExplainFormat = {
  quote: quoteAsIs,
  render: (blocks) => blocks.map((block) => joinLines(renderBlockAsText(block))).join("\n"),
};
export const EXPLAIN_AS_MARKDOWN: ExplainFormat = {
  quote: toCodeSpan,
  render: (blocks) => blocks.map((block) => joinLines(renderBlockAsMarkdown(block))).join("\n"),
};
