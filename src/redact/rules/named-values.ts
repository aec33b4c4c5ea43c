// The rule for secrets that are recognised by the name of their option, variable, field or header: `--password x`,
// `API_KEY=x`, `"token": "x"`. secret-names.ts decides which names count.

import { memo } from "../../memo.ts";
import {
  getRegion,
  type Marking,
  markLiteral,
  markScriptLikePassword,
  markValue,
  markVariableDefault,
  measureMatch,
} from "../text/marking.ts";
import { hasOwnNumber, isIdentifier, isPlainWords, looksLikePassword, looksRandom } from "../text/randomness.ts";
import { markCredential, markHeader, measureScheme } from "./headers.ts";
import { isPasswordName, MAY_CONTAIN_SECRET_NAME, type NameStrength, rateSecretName } from "./secret-names.ts";

/** Matches the text between a name and its value: a closing quote, blanks, an operator such as `=`, and more blanks. */
const NAME_VALUE_SEPARATOR =
  /(\\{0,3}["'`]\]?|\})?((?:[ \t]|\\\r?\n){0,200})(=>|:=|=(?![=~])|:(?!:|\/\/)|,|\|\||\?\?|)((?:[ \t]|\\\r?\n){0,200})/y;

export function markNamedValues(marking: Marking): void {
  const { text } = marking;
  const strengths = new Map<string, NameStrength | null>();
  let resumeAt = 0;
  for (const { 0: name, index } of text.matchAll(/[\w.-]+/g)) {
    if (index < resumeAt || !MAY_CONTAIN_SECRET_NAME.test(name)) continue;
    const end = index + name.length;
    const schemeLength = /^bearer$/i.test(name) ? measureScheme(text, index) : 0;
    const sqlKeywordLength = /^identified$/i.test(name) ? measureMatch(/ by (?=["'\\])/iy, text, end) : 0;
    const strength = memo(strengths, name, () => rateSecretName(name) ?? null);
    // The token may be concatenated to its scheme, as in `"Bearer " + "…"`.
    const concatLength = /^bearer$/i.test(name) ? measureMatch(/ \\?["'] ?\+ ?(?=\\?["'])/y, text, end) : 0;
    if (concatLength || sqlKeywordLength) resumeAt = markValue(marking, end + concatLength + sqlKeywordLength);
    else if (schemeLength)
      resumeAt = isHarmlessValue(marking, index + schemeLength, "weak") ? 0 : markValue(marking, index + schemeLength);
    else if (strength) resumeAt = markValueAfterName(marking, name, index, strength);
  }
}

/** Marks the value that follows the name at `index`. Returns the end of the value, or 0 if nothing was marked. */
function markValueAfterName(marking: Marking, name: string, index: number, strength: NameStrength): number {
  const { text } = marking;
  const isStrong = strength !== "weak";
  const before = text.slice(Math.max(0, index - 80), index);
  if (before.endsWith("${")) {
    if (!/^(?:OLD)?PWD/.test(name)) markVariableDefault(marking, index - 2);
    return 0;
  }
  NAME_VALUE_SEPARATOR.lastIndex = index + name.length;
  const [separator = "", quote, blanksBefore = "", operator = "", blanksAfter = ""] =
    NAME_VALUE_SEPARATOR.exec(text) ?? [];
  // In a shell, `NAME= program` assigns nothing. In code, a type (`key: str = "x"`) or a line break may come first.
  const isSpaced = operator === ":" || (blanksBefore !== "" && operator === "=");
  const typeOrBreakLength = isSpaced
    ? measureMatch(/(?:[\w |]{1,30} = ?)?(?:\r?\n\s{0,80})?(?=["'`])/y, text, NAME_VALUE_SEPARATOR.lastIndex)
    : 0;
  const afterSeparator = index + name.length + separator.length + typeOrBreakLength;
  const start = afterSeparator + (marking.isFile ? measureMatch(/[fbru]{1,2}(?=["'])/y, text, afterSeparator) : 0);
  const value = text.slice(start, start + 100);
  const isQuoted = /^\\{0,3}["'`]/.test(value);
  const isOption = name.startsWith("-") && !/\w$/.test(before);
  if (before.endsWith("$") && (operator === ":" || operator === "" || quote)) return 0;
  if (name === "PWD" && !before.endsWith(";")) return 0;
  // In a file, a value that looks like an identifier or prose is harmless, but not after a name such as `API_KEY=`.
  const isVariable = isStrong && separator === "=" && !isQuoted && /^[A-Z\d_]+$/.test(name);
  if (isHarmlessValue(isVariable ? { ...marking, isFile: false } : marking, start, strength)) return 0;
  switch (operator) {
    case "":
      if (blanksBefore === "" || /^(?:--|-\w{1,2}(?!\S)|\d>)/.test(value)) return 0;
      // With no operator, only `--option value`, `set NAME value`, SQL's `PASSWORD 'x'` and netrc's `password x` count.
      if (isOption || /\b(?:set|setx|setenv|config)(?: -\S+)? +\S*$/.test(before)) break;
      if (!/^password$/i.test(name) || !(isQuoted || /\blogin \S+ $/.test(before))) return 0;
      if (isQuoted && getRegion(marking, start).end === start) return 0;
      break;
    case ",":
      // A comma counts in a list of arguments (`"--token", "x"`) and in a call such as `getenv("API_KEY", "default")`.
      if (!quote || !isQuoted || !(isOption || (isStrong && /\(\s*\\?["']$/.test(before))) || /^.-/.test(value))
        return 0;
      // A string whose method is called, as in `", ".join(names)`, is part of an expression.
      if (/^(["'])[^"']*\1\.(?:join|repeat)\(/.test(value)) return 0;
      break;
    case "||":
    case "??":
      if (!isQuoted || !isStrong) return 0;
      break;
    case ":":
      return markAfterColon(marking, name, index, start, strength, quote !== undefined);
    default:
      if (blanksBefore === "" && blanksAfter !== "" && !quote && getRegion(marking, index).syntax !== "code") return 0;
      if (!isOption && isExpression(marking, start, isStrong, blanksBefore !== "")) return 0;
      if (/^(?:password|pwd)$/i.test(name) && /=[^;=]*; ?$/.test(before) && !isQuoted)
        return markConnectionField(marking, start);
  }
  if (isPasswordName(name)) markScriptLikePassword(marking, start);
  return markCredential(marking, start);
}

/**
 * Whether the value at `start` is too ordinary to be a token: a short number, a phrase in plain words (which may be a
 * command), a separator or, in a file, even a single word or name. A password can be any of these, so this is false for
 * passwords.
 */
function isHarmlessValue({ text, isFile }: Marking, start: number, strength: NameStrength): boolean {
  const [, quoted, bare = ""] =
    /^(?:\\?["']([^"'\n]*)["']|([^\s"'`;|&<>()]*))/.exec(text.slice(start, start + 300)) ?? [];
  const value = quoted ?? bare;
  if (strength === "password" || measureScheme(value, 0) > 0) return false;
  if (/^(?:\d{1,3}|\.{3}\W{0,3}|[…?+{[])$/.test(value) || /^\W{1,3}$/.test(quoted ?? "")) return true;
  const isCompound = /[a-z][A-Z]|[A-Za-z][._][A-Za-z]/.test(value);
  if (isFile && isCompound && isIdentifier(value)) return true;
  // The fixed start of a computed name, as in `user:${id}`, is not a secret.
  if (isFile && measureMatch(/["'`][A-Za-z]{1,20}(?:[:._-][A-Za-z]{1,20}){0,5}[:._-]\$?\{/y, text, start)) return true;
  return (
    (isFile || /\s/.test(value)) &&
    /[a-z]/.test(value) &&
    !/\d/.test(value) &&
    value.split(/[\s|;&<>()$]+/).every(isPlainWords)
  );
}

/** Whether an unquoted value is code and not a secret: an expression such as `getKey()`, or a constant like `true`. */
function isExpression(marking: Marking, start: number, isStrong: boolean, isSpaced: boolean): boolean {
  const value = marking.text.slice(start, start + 100);
  if (/^(?:true|false|null|none|nil|undefined|[01])(?![^\s"';,)}\\])/i.test(value)) return true;
  const [, identifiers = "", nextChar = ""] = /^([A-Za-z_$]\w*(?:\??\.[\w$]+)*)?(.?)/s.exec(value) ?? [];
  const bareName = identifiers.replace(/[$?]/g, "");
  const isCalled = (nextChar === "(" || nextChar === "[") && !looksRandom(bareName, 12) && !looksLikePassword(bareName);
  const isName = isCalled || isPlainWords(bareName) || isIdentifier(bareName);
  if (/["'`\\]/.test(value.charAt(0))) return false;
  const { syntax } = getRegion(marking, start);
  if (syntax === "code")
    return identifiers === ""
      ? !/^\d{4}/.test(value)
      : isName && !/["']/.test(nextChar) && (/[(.[]/.test(identifiers + nextChar) || !hasOwnNumber(identifiers));
  if (identifiers !== "" && isName && (nextChar === "(" || nextChar === "[") && syntax !== "words") return true;
  if (/^(?:process\.env|os\.environ|this|self)\./.test(identifiers)) return true;
  return !isStrong && isSpaced && isName && !/\d/.test(identifiers) && identifiers !== "";
}

/** Marks a value in a quoted connection string (`"User=a;Password=b c;"`), which runs to the next semicolon. */
function markConnectionField(marking: Marking, start: number): number {
  const region = getRegion(marking, start);
  if (region.syntax !== "text" || !region.quote) return markValue(marking, start);
  const end = Math.min(region.end, start + measureMatch(/\{[^}\n]{0,200}\}|[^;\n]{0,200}/y, marking.text, start));
  return markLiteral(marking, { start, end });
}

/** Marks the value in `name: value`, a header or a field. `isField` is true if the name is quoted, as in JSON. */
function markAfterColon(
  marking: Marking,
  name: string,
  index: number,
  start: number,
  strength: NameStrength,
  isField: boolean,
): number {
  const { text } = marking;
  const region = getRegion(marking, index);
  const isHeader = /^x-|\w-(?:key|token)$|authorization$|^cookie$/i.test(name);
  const isUnspaced = text[start - 1] === ":";
  const word = text.slice(start, start + measureMatch(/[^\s"'`;|&<>()]{0,300}/y, text, start));
  // A colon inside a word, as in `npm run auth:login`, does not assign a value.
  if (isUnspaced && !isField && !isHeader && isPlainWords(word.replaceAll(":", "."))) return 0;
  // A colon in prose, as in `PASS: it works`, does not assign a value.
  if (
    !isField &&
    !isHeader &&
    strength !== "password" &&
    /^[A-Z]?[a-z]+ [a-z]/.test(text.slice(start, start + 30)) &&
    !measureScheme(text, start, name)
  )
    return 0;
  if (!isHeader && isExpression(marking, start, strength !== "weak", !isUnspaced)) return 0;
  if (isPasswordName(name)) markScriptLikePassword(marking, start);
  const fillsQuotes = !isField && region.syntax === "text" && region.quote !== "" && region.start === index;
  return fillsQuotes ? markHeader(marking, name, { start, end: region.end }) : markCredential(marking, start, name);
}
