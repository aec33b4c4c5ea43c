// Heuristics that tell text which a person wrote from randomly generated text, such as a token.

/** Splits `getHTTPUrl2` into `get`, `HTTP`, `Url` and `2`. */
const WORD_PIECES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const HEX = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,}/i;
const SHORT_WORDS = /^(?:a[nst]|b[ey]|do|go|i[dfnst]|js|my|no|o[fknr]|to|ui|up|db|io|os|v)$/i;

export const MIN_RANDOM_LENGTH = 20;

function isPronounceable(letters: string): boolean {
  if (letters.length < 3) return SHORT_WORDS.test(letters);
  const hasOddConsonants = /[^aeiouy]{5}|q[^ul]|j[^aeiou]|[bfghkmpvw][fgjkqvwxz]|^[^aeiouy]{4}/i.test(letters);
  return letters.length < 16 && /[aeiouy]/i.test(letters) && !hasOddConsonants;
}

/**
 * Whether a text looks random: it has a UUID or a long hex number, or it switches between letters, digits and cases
 * more often than a name would. Only the first 200 characters are examined.
 */
export function looksRandom(text: string, minLength: number = MIN_RANDOM_LENGTH): boolean {
  if (text.length < minLength) return false;
  const token = text.slice(0, 200);
  if (new Set(token).size < 7) return false;
  const [hex = ""] = HEX.exec(token) ?? [];
  if (/\d/.test(hex) && /[a-f]/i.test(hex)) return true;
  const nonWordCount = token.split(/[^A-Za-z\d]+/).reduce((sum, run) => sum + countNonWordChars(run), 0);
  return nonWordCount >= Math.min(token.length * 0.45, 14);
}

/** Estimates how many characters in a run of letters and digits are not part of a pronounceable word. */
function countNonWordChars(run: string): number {
  const pieces = run.match(WORD_PIECES) ?? [];
  // Words are often joined without a change of case (`loadusersettings`). Only a lack of vowels then shows randomness.
  if (pieces.length === 1 && !/\d/.test(run))
    return run.length >= 18 && run.replace(/[^aeiou]/gi, "").length < run.length * (run.length < 28 ? 0.27 : 0.33)
      ? run.length
      : 0;
  const isMixedCase = /[a-z]/.test(run) && /.[A-Z]/.test(run);
  if (pieces.length < 3 ? run.length < 16 : run.length < 12 && !isMixedCase) return 0;
  const weigh = (piece: string, index: number): number => {
    if (/\d/.test(piece)) return index < pieces.length - 1 ? piece.length + 2 : 1;
    return isPronounceable(piece) ? 0 : piece.length + Number(piece.length < 3);
  };
  return pieces.reduce((sum, piece, index) => sum + weigh(piece, index), 0);
}

/** Whether a text has only words, short numbers and the punctuation of names: `python3`, `Get-Item`, `tools/x`. */
export function isPlainWords(text: string): boolean {
  const isPlainWord = (word: string): boolean =>
    /^(?:[A-Z]?[a-z]{0,15}(?:[A-Z][a-z]{2,15}){0,4}|[A-Z]{1,10})\d{0,4}$/.test(word);
  return text.length < 300 && text.split(/[_.,/\\~@*-]/).every(isPlainWord);
}
