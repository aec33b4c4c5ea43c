// Finds words that mix Latin letters with letters that can pass for them, such as `cdn` spelled with a Cyrillic "es".
// Such a word looks like a familiar host or file, but names another.
import type { Span } from "./text/layout.ts";

/**
 * The letters that can pass for ASCII: Greek, Cyrillic, Armenian, Cherokee and Lisu ones, two phonetic ones, Roman
 * numerals, and the full-width and mathematical alphabets. Chinese, Japanese and Korean text is often joined to a Latin
 * word and resembles none, so it is not listed.
 */
const FOREIGN_LETTERS = String.raw`\u0251\u0261\u0386-\u0556\u0561-\u0587\u13a0-\u13f5\u2160-\u217f\ua4d0-\ua4f7\uff21-\uff3a\uff41-\uff5a\u{1d400}-\u{1d7cb}`;
export const FOREIGN_LETTER = new RegExp(`[${FOREIGN_LETTERS}]`, "u");
const WORDS = new RegExp(String.raw`[A-Za-z\d\u00c0-\u024f\u0300-\u036f${FOREIGN_LETTERS}]{1,1000}`, "gu");
/** The Greek letters that stand for units and quantities, as in `μs` and `Δt`. None resembles a Latin letter. */
const GREEK_SYMBOLS = /[ΔΣΦΩδθλμπφ]/g;
/** Latin letters that are syntax, and so may touch any word: `\n`, a colour code, `%s`, and the range `a-z`. */
const SYNTAX_LETTERS = /\\[nrt]|\[[\d;]{1,20}m|%[sd]|a-z|A-Z/g;
/** Matches a word made only of the Cyrillic letters that are drawn exactly like Latin ones. */
const LATIN_TWINS = /^[\d\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04bb\u04cf\u0501\u051b\u051d]+$/;

/** Whether a word is part of a URL's host that ends in a Latin label. The host as a whole then mixes scripts. */
function isInLatinHost(text: string, { start, end }: Span): boolean {
  return (
    /:\/\/[^\s/]*$/.test(text.slice(Math.max(0, start - 100), start)) &&
    /^[^\s/]*\.[a-z]{2}/.test(text.slice(end, end + 100))
  );
}

/** Returns the words of a raw text that mix scripts, in order. Text in any one script has none. */
export function findMixedScriptWords(text: string): Span[] {
  if (!FOREIGN_LETTER.test(text)) return [];
  const spans: Span[] = [];
  const withoutSyntax = text.replace(SYNTAX_LETTERS, (syntax) => " ".repeat(syntax.length));
  for (const { 0: word, index: start } of withoutSyntax.matchAll(WORDS)) {
    if (!FOREIGN_LETTER.test(word.replace(GREEK_SYMBOLS, ""))) continue;
    const span = { start, end: start + word.length };
    if (/[A-Za-z]/.test(word) || (LATIN_TWINS.test(word) && isInLatinHost(text, span))) spans.push(span);
  }
  return spans;
}
