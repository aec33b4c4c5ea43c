import { lineEnd } from "../position.ts";

/**
 * The texts left by comment stripping that takes no notice of strings, as Cursor is said to do. The order in which
 * it strips the two kinds is not known, so both orders are given.
 */
export function blindlyStripped(text: string): string[] {
  const results = new Set([stripBlocks(stripLines(text)), stripLines(stripBlocks(text))]);
  results.delete(text);
  return [...results];
}

function stripLines(text: string): string {
  let kept = "";
  let from = 0;
  for (let at = text.indexOf("//"); at !== -1; at = text.indexOf("//", from)) {
    kept += text.slice(from, at);
    from = lineEnd(text, at);
  }
  return kept + text.slice(from);
}

function stripBlocks(text: string): string {
  let kept = "";
  let from = 0;
  for (let at = text.indexOf("/*"); at !== -1; at = text.indexOf("/*", from)) {
    const close = text.indexOf("*/", at + 2);
    if (close === -1) break;
    kept += text.slice(from, at);
    from = close + 2;
  }
  return kept + text.slice(from);
}
