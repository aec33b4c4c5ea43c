// The rule for secrets that are recognised by the name of their option, variable, field or header: `--password x`,
// `API_KEY=x`, `"token": "x"`. secret-names.ts decides which names count.

import { memo } from "../../memo.ts";
import { markCredential, markHeader, schemeAt } from "./credentials.ts";
import { isPlain } from "./looks.ts";
import { hideDefault, hideLiteral, hideValue, lengthAt, type Marking, regionOf } from "./marking.ts";
import { MAY_HOLD_NAME, type Strength, strengthOf } from "./names.ts";

/** Matches the text between a name and its value: a closing quote, blanks, an operator such as `=`, and more blanks. */
const LINK =
  /(\\{0,3}["'`]\]?|\})?((?:[ \t]|\\\r?\n){0,200})(=>|:=|=(?![=~])|:(?!:|\/\/)|,|\|\||\?\?|)((?:[ \t]|\\\r?\n){0,200})/y;

export function markNamedValues(marking: Marking): void {
  const { text } = marking;
  const strengths = new Map<string, Strength | null>();
  let done = 0;
  for (const { 0: name, index } of text.matchAll(/[\w.-]+/g)) {
    if (index < done || !MAY_HOLD_NAME.test(name)) continue;
    const end = index + name.length;
    const scheme = /^bearer$/i.test(name) ? schemeAt(text, index) : 0;
    const sql = /^identified$/i.test(name) ? lengthAt(/ by (?=["'\\])/iy, text, end) : 0;
    const strength = memo(strengths, name, () => strengthOf(name) ?? null);
    // The token may be concatenated to its scheme, as in `"Bearer " + "…"`.
    const joins = /^bearer$/i.test(name) ? lengthAt(/ \\?["'] ?\+ ?(?=\\?["'])/y, text, end) : 0;
    if (joins || sql) done = hideValue(marking, end + joins + sql);
    else if (scheme) done = isSlight(marking, index + scheme, "weak") ? 0 : hideValue(marking, index + scheme);
    else if (strength) done = markValueOf(marking, name, index, strength);
  }
}

/** Marks the value that follows the name at `index`. Returns the end of the value, or 0 if nothing was marked. */
function markValueOf(marking: Marking, name: string, index: number, strength: Strength): number {
  const { text } = marking;
  const isStrong = strength !== "weak";
  const before = text.slice(Math.max(0, index - 80), index);
  if (before.endsWith("${")) {
    if (!/^(?:OLD)?PWD/.test(name)) hideDefault(marking, index - 2);
    return 0;
  }
  LINK.lastIndex = index + name.length;
  const [link = "", quote, lead = "", sign = "", trail = ""] = LINK.exec(text) ?? [];
  // In a shell, `NAME= program` assigns nothing. In code, a type (`key: str = "x"`) or a line break may come first.
  const isSpaced = sign === ":" || (lead !== "" && sign === "=");
  const wraps = isSpaced ? lengthAt(/(?:[\w |]{1,30} = ?)?(?:\r?\n\s{0,80})?(?=["'`])/y, text, LINK.lastIndex) : 0;
  const opening = index + name.length + link.length + wraps;
  const start = opening + (marking.byLine ? lengthAt(/[fbru]{1,2}(?=["'])/y, text, opening) : 0);
  const value = text.slice(start, start + 100);
  const isQuoted = /^\\{0,3}["'`]/.test(value);
  const isOption = name.startsWith("-") && !/\w$/.test(before);
  if (before.endsWith("$") && (sign === ":" || sign === "" || quote)) return 0;
  if (name === "PWD" && !before.endsWith(";")) return 0;
  if (isSlight(marking, start, strength)) return 0;
  switch (sign) {
    case "":
      if (lead === "" || /^(?:--|-\w{1,2}(?!\S)|\d>)/.test(value)) return 0;
      // With no operator, only `--option value`, `set NAME value`, SQL's `PASSWORD 'x'` and netrc's `password x` count.
      if (isOption || /\b(?:set|setx|setenv|config)(?: -\S+)? +\S*$/.test(before)) break;
      if (!/^password$/i.test(name) || !(isQuoted || /\blogin \S+ $/.test(before))) return 0;
      if (isQuoted && regionOf(marking, start).end === start) return 0;
      break;
    case ",":
      // A comma counts in a list of arguments (`"--token", "x"`) and in a call such as `getenv("API_KEY", "default")`.
      if (!quote || !isQuoted || !(isOption || (isStrong && /\(\s*\\?["']$/.test(before))) || /^.-/.test(value))
        return 0;
      break;
    case "||":
    case "??":
      if (!isQuoted || !isStrong) return 0;
      break;
    case ":":
      return markAfterColon(marking, name, index, start, strength, quote !== undefined);
    default:
      if (lead === "" && trail !== "" && !quote && regionOf(marking, index).holds !== "code") return 0;
      if (!isOption && isCode(marking, start, isStrong, lead !== "")) return 0;
      if (/^(?:password|pwd)$/i.test(name) && /=[^;=]*; ?$/.test(before) && !isQuoted) return markField(marking, start);
  }
  return markCredential(marking, start);
}

/**
 * Whether the value at `start` is too ordinary to be a token: a short number, a phrase in plain words (which may be a
 * command), or, in a file, even a single plain word. A password can be any of these, so this is false for passwords.
 */
function isSlight({ text, byLine }: Marking, start: number, strength: Strength): boolean {
  const [, quoted, bare = ""] =
    /^(?:\\?["']([^"'\n]*)["']|([^\s"'`;|&<>()]*))/.exec(text.slice(start, start + 300)) ?? [];
  const value = quoted ?? bare;
  if (strength === "password" || schemeAt(value, 0) > 0) return false;
  if (/^\d{1,3}$/.test(value)) return true;
  return (
    (byLine || /\s/.test(value)) &&
    /[a-z]/.test(value) &&
    !/\d/.test(value) &&
    value.split(/[\s|;&<>()$]+/).every(isPlain)
  );
}

/** Whether an unquoted value is code and not a secret: an expression such as `getKey()`, or a constant like `true`. */
function isCode(marking: Marking, start: number, isStrong: boolean, isSpaced: boolean): boolean {
  const value = marking.text.slice(start, start + 100);
  if (/^(?:true|false|null|none|nil|undefined|[01])(?![^\s"';,)}\\])/i.test(value)) return true;
  const [, chain = "", next = ""] = /^([A-Za-z_$]\w*(?:\??\.[\w$]+)*)?(.?)/s.exec(value) ?? [];
  const isName = isPlain(chain.replace(/[$?]/g, ""));
  if (/["'`\\]/.test(value.charAt(0))) return false;
  const { holds } = regionOf(marking, start);
  if (holds === "code")
    return chain === ""
      ? !/^\d{4}/.test(value)
      : isName && !/["']/.test(next) && (/[(.[]/.test(chain + next) || !/\d/.test(chain));
  if (chain !== "" && isName && (next === "(" || next === "[") && holds !== "words") return true;
  if (/^(?:process\.env|os\.environ|this|self)\./.test(chain)) return true;
  return !isStrong && isSpaced && isName && !/\d/.test(chain) && chain !== "";
}

/** Marks a value in a quoted connection string (`"User=a;Password=b c;"`), which runs to the next semicolon. */
function markField(marking: Marking, start: number): number {
  const region = regionOf(marking, start);
  if (region.holds !== "text" || !region.mark) return hideValue(marking, start);
  const end = Math.min(region.end, start + lengthAt(/\{[^}\n]{0,200}\}|[^;\n]{0,200}/y, marking.text, start));
  return hideLiteral(marking, { start, end });
}

/** Marks the value in `name: value`, a header or a field. `isField` is true if the name is quoted, as in JSON. */
function markAfterColon(
  marking: Marking,
  name: string,
  index: number,
  start: number,
  strength: Strength,
  isField: boolean,
): number {
  const { text } = marking;
  const region = regionOf(marking, index);
  const isHeader = /^x-|\w-(?:key|token)$|authorization$|^cookie$/i.test(name);
  const isTight = text[start - 1] === ":";
  const word = text.slice(start, start + lengthAt(/[^\s"'`;|&<>()]{0,300}/y, text, start));
  // A colon inside a word, as in `npm run auth:login`, does not assign a value.
  if (isTight && !isField && !isHeader && isPlain(word.replaceAll(":", "."))) return 0;
  // A colon in prose, as in `PASS: it works`, does not assign a value.
  if (
    !isField &&
    !isHeader &&
    strength !== "password" &&
    /^[A-Z]?[a-z]+ [a-z]/.test(text.slice(start, start + 30)) &&
    !schemeAt(text, start, name)
  )
    return 0;
  if (!isHeader && isCode(marking, start, strength !== "weak", !isTight)) return 0;
  const fillsQuotes = !isField && region.holds === "text" && region.mark !== "" && region.start === index;
  return fillsQuotes ? markHeader(marking, name, { start, end: region.end }) : markCredential(marking, start, name);
}
