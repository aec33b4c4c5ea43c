// Heuristics that tell text which a person wrote from randomly generated text, such as a token.

/** Splits `getHTTPUrl2` into `get`, `HTTP`, `Url` and `2`. */
const WORD_PIECES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const HEX = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,}/i;
const SHORT_WORDS = /^(?:a[nst]|b[ey]|do|go|i[dfnst]|js|my|no|o[fknr]|to|ui|up|db|io|os|v)$/i;

/** Matches the technical terms that have a number in them, such as `Uint8`, `SHA-256`, `V2` and `i18n`. */
const NUMBERED_TERMS =
  /(?:int|float|utf|base|sha|md|crc|aes|rsa|hs|rs|es|ed|win|windows|arm|amd|aarch|ipv|http|html|oauth|tls|ssl|iso|rfc|pkcs|gpt|python|sqlite|mp|ec|fp|latin|system|curve)[_-]?\d+(?![a-z\d])|(?<![a-z])(?:[vx]\d+|s3|[23]d|2fa|e2e|p2p|w3c|i18n|l10n|a11y|k8s|b64)(?![a-z\d])/g;

export const MIN_RANDOM_LENGTH = 20;
export const MIN_PASSWORD_LENGTH = 8;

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

/** Whether a run is made of capitalised words. Random text changes case far more often, and is short of vowels. */
function isCamelCase(run: string, pieces: readonly string[]): boolean {
  const words = pieces.filter((piece) => /^[A-Za-z][a-z]{2,17}$/.test(piece) && /[aeiouy]/i.test(piece));
  if (words.some((word) => /q[^ul]|j[^aeious]|[^aeiouy][xz]|[vz][^aeiouyz]/i.test(word))) return false;
  const letters = words.join("");
  return (
    words.length > 1 &&
    letters.length >= Math.max(run.length * 0.7, words.length * 4.5) &&
    letters.replace(/[^aeiouy]/gi, "").length >= letters.length * 0.25
  );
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
  if (isMixedCase && isCamelCase(run, pieces)) return 0;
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

/** Whether a name has a digit that is not part of a technical term: `hunter2` has, and `Uint8Array` has not. */
export function hasOwnNumber(name: string): boolean {
  const words = name.replace(/([a-z\d])([A-Z][a-z]|V\d)/g, "$1 $2").replace(/(\d)([A-Z]{2})/g, "$1 $2");
  return /\d/.test(words.toLowerCase().replace(NUMBERED_TERMS, ""));
}

/** Whether a text could be a name in a program, such as `form.tokenIn` or `sha256Hex`. */
export function isIdentifier(text: string): boolean {
  const isName = (run: string): boolean => {
    const pieces = run.match(WORD_PIECES) ?? [];
    if (run.length < 6 || isCamelCase(run, pieces)) return true;
    // One abbreviation is allowed, as in `timeoutMs`.
    const oddPieces = pieces.filter((piece) => !/\d/.test(piece) && !isPronounceable(piece));
    return run.length >= pieces.length * 3 && oddPieces.length < 2 && oddPieces.join("").length < 4;
  };
  return /^[A-Za-z_][\w.-]{0,200}$/.test(text) && !hasOwnNumber(text) && text.split(/[._-]/).every(isName);
}

/** The forms that give a word another reading than a password. */
const OTHER_READINGS = new RegExp(
  [
    /^[-$@.~+^*%]|^#[a-z]|[^!-~]/, // An option, a variable, a selector, or text that is not ASCII.
    /[/\\]|\.[a-z][a-z\d]*$/, // A path, a file or a host.
    /\d\.\d|@(?:v?\d\d?|[a-z]+)$/, // A version, a package or an address.
    /\d-\d\dT\d|^\d{4}-\w+-\d|\d{8}T\d|^(?:#|0x)?(?:[\dA-F-]+|[\da-f-]+)$/, // A time or hex.
    /a-[zf]|A-[ZF]|0-9|\.\*|\*\.|%[\dA-F]{2}|%.*%/, // A pattern or a format.
    /^(?:[Cc]trl|[Aa]lt|[Ss]hift|[Cc]md)\+|\?\?|![01]\b/, // A key, or minified code.
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** Matches capitalised words with a number, as in `Summer2024`, but not a numbered name such as `ChatTurn2`. */
const WORDS_AND_NUMBER = /^(?!(?:[A-Z][a-z]+){2,}\d$)(?:[A-Z][a-z]+[-_@+\d]*)+(?:(?<![a-z])[a-z]+\d*)?$/;

/**
 * Whether a word looks like a password. It has a digit, has no other reading, and mixes its classes of characters in a
 * way that names do not: with a symbol, with digits inside its words, at random, or as words and a number.
 */
export function looksLikePassword(word: string): boolean {
  if (word.length < MIN_PASSWORD_LENGTH || word.length > 64 || !/\d/.test(word) || !/[A-Za-z]/.test(word)) return false;
  const isMixedCase = /[a-z]/.test(word) && /[A-Z]/.test(word);
  const hasSymbol = isMixedCase ? /[!#$%^*?]/.test(word) : /\d[!#$]+$/.test(word);
  const isScattered = /^[A-Za-z\d]+$/.test(word) && /[a-z]\d+[a-z]+\d+[a-z]/i.test(word);
  if ((!isMixedCase && !hasSymbol && !isScattered) || OTHER_READINGS.test(word)) return false;
  if (hasSymbol) return true;
  if (!hasOwnNumber(word)) return false;
  if (WORDS_AND_NUMBER.test(word) || /[A-Za-z][a-z][-_.]?\d{2,4}$/.test(word)) return true;
  const hasInnerDigit = isScattered || /(?:[a-z]|\b[A-Z])\d+[a-z]/.test(word);
  return word.replace(/[^A-Za-z]/g, "").length > 3 && (hasInnerDigit || looksRandom(word, MIN_PASSWORD_LENGTH));
}
