// The rule for passwords that no name or option announces, as in `login("dev", "Tr1cky-Horse7")`. Such a password is
// recognised by its mix of letters, digits and symbols.

import { findSpanAt, type Span } from "../text/layout.ts";
import { getRegion, type Marking, Strength } from "../text/marking.ts";
import { looksLikePassword, MIN_PASSWORD_LENGTH } from "../text/randomness.ts";

/** Matches a word between quotes, operators, brackets or separators. An escape such as `\n` also ends a word. */
const WORDS = /\\[nrt"']|(?:[^\s"'`=:,;|&<>()[\]{}\\]|\\(?![nrt"'])){1,1000}/g;

/** Whether a word is the name of a variable, an option or a function, or of a file that is redirected. */
function isUsedAsName(marking: Marking, { start, end }: Span): boolean {
  const { text } = marking;
  const [before, after] = [text.slice(Math.max(0, start - 4), start), text.slice(end, end + 2)];
  if (/^(?:\(|=[^=\s"'])/.test(after) || /\$\{$|env:$/i.test(before)) return true;
  const { syntax, quote } = getRegion(marking, start);
  if (syntax === "code" || (syntax === "shell" && /(?<!<)[<>] ?$/.test(before))) return true;
  return syntax !== "words" && quote !== "'" && /(?<!\$)\$[A-Za-z_({]/.test(text.slice(start, end + 1));
}

/** Marks the arguments, strings and words of comments that look like passwords. It skips URLs, which urls.ts handles. */
export function markPasswordWords(marking: Marking): void {
  for (const { 0: word, index } of marking.text.matchAll(WORDS)) {
    if (word.length < MIN_PASSWORD_LENGTH || !/\d/.test(word)) continue;
    // The password may be attached to a short option, or end a sentence.
    const start = index + (/^-[A-Za-z]/.test(word) ? 2 : 0);
    const end = index + word.length - Number(word.endsWith("."));
    if (!looksLikePassword(marking.text.slice(start, end))) continue;
    if (!findSpanAt(marking.urls, start) && !isUsedAsName(marking, { start, end }))
      marking.mark(start, end, Strength.guessed);
  }
}
