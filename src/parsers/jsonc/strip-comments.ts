// Imitates a naive JSON comment stripper, which also removes `//` and `/* */` inside strings.
import { findLineEnd } from "../common/position.ts";

/**
 * Returns the texts that remain after stripping comments without regard to strings, as Cursor is reported to do. It is
 * not known which kind of comment Cursor strips first, so both orders are tried. Unchanged text is not returned.
 */
export function stripCommentsNaively(text: string): string[] {
  const results = new Set([stripBlockComments(stripLineComments(text)), stripLineComments(stripBlockComments(text))]);
  results.delete(text);
  return [...results];
}

function stripLineComments(text: string): string {
  let kept = "";
  let from = 0;
  for (let at = text.indexOf("//"); at !== -1; at = text.indexOf("//", from)) {
    kept += text.slice(from, at);
    from = findLineEnd(text, at);
  }
  return kept + text.slice(from);
}

function stripBlockComments(text: string): string {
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
