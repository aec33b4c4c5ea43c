// Secrets that are known by the name they are given to: an option's, a variable's, a field's or a header's.
import type { Span } from "./layout.ts";
import { isPlain } from "./looks.ts";
import { hideDefault, hideLiteral, hideValue, lengthAt, type Marking, regionOf } from "./marking.ts";

export const MAY_HOLD_NAME = /token|secret|pass|key|pwd|pw\b|pat|auth|cred|cookie|sig|bearer|identified/i;

/** A strong word is a secret's name wherever it stands. The others are everyday names in code and prose too. */
const STRONG_WORD = /^(?:\w*(?:secret|passw(?:or)?d|passphrase|apikey)s?|(?!by|com|sur|tres)\w+pass|pwd|pw)$/;
const SECRET_WORD =
  /^(?:\w*tokens?|\w*(?:access|private|secret|auth|license)key|key|pass|passcode|pat|auth|authorization|bearer|cred(?:ential)?s?|cookie|sig|signature)$/;
const HARMLESS_LAST_WORD =
  /^(?:file|path|dir|url|name|type|mode|stdin|env|helper|command|cmd|limit|count|length|size|usage|used)$/;
const SCHEME = /(?:bearer|basic|token|bot|api-?key|key|digest|oauth|negotiate|ntlm)(?:[ \t]+|%20)(?=\S)/iy;

function strengthOf(name: string): "strong" | "weak" | undefined {
  if (name.length > 100 || !MAY_HOLD_NAME.test(name)) return undefined;
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[ _.-]+/)
    .map((word) => word.replace(/\d+$/, ""))
    .filter(Boolean);
  const isCount = words.includes("tokens") && words.some((word) => /^(?:max|total|input|output|num)$/.test(word));
  if (words[0] === "no" || isCount || HARMLESS_LAST_WORD.test(words.at(-1) ?? "")) return undefined;
  if (words.some((word) => STRONG_WORD.test(word))) return "strong";
  const named = words.some((word) => SECRET_WORD.test(word));
  return named ? (words.length > 1 || name === name.toUpperCase() ? "strong" : "weak") : undefined;
}

/** What stands between a name and its value: the end of a quoted name, blanks, a sign, and blanks again. */
const LINK =
  /(\\{0,3}["'`]\]?|\})?((?:[ \t]|\\\r?\n){0,200})(=>|:=|=(?![=~])|:(?!:|\/\/)|,|\|\||\?\?|)((?:[ \t]|\\\r?\n){0,200})/y;

export function markNamedValues(marking: Marking): void {
  const { text } = marking;
  let done = 0;
  for (const { 0: name, index } of text.matchAll(/[\w.-]+/g)) {
    if (index < done) continue;
    const end = index + name.length;
    const scheme = /^bearer$/i.test(name) ? lengthAt(SCHEME, text, index) : 0;
    const sql = /^identified$/i.test(name) ? lengthAt(/ by (?=["'\\])/iy, text, end) : 0;
    const strength = strengthOf(name);
    if (scheme || sql) done = hideValue(marking, scheme ? index + scheme : end + sql);
    else if (strength) done = markValueOf(marking, name, index, strength === "strong");
  }
}

/** Gives the end of the value, or 0 when the name is given none. */
function markValueOf(marking: Marking, name: string, index: number, isStrong: boolean): number {
  const { text } = marking;
  const before = text.slice(Math.max(0, index - 80), index);
  if (before.endsWith("${")) {
    if (!/^(?:OLD)?PWD/.test(name)) hideDefault(marking, index - 2);
    return 0;
  }
  LINK.lastIndex = index + name.length;
  const [link = "", quote, lead = "", sign = "", trail = ""] = LINK.exec(text) ?? [];
  // In a shell, `NAME= program` assigns nothing. In code, a long value is often on the next line.
  const wraps = lead !== "" && sign === "=" ? lengthAt(/\r?\n\s{0,80}(?=["'`])/y, text, LINK.lastIndex) : 0;
  const start = index + name.length + link.length + wraps;
  const value = text.slice(start, start + 100);
  const isQuoted = /^\\{0,3}["'`]/.test(value);
  const isOption = name.startsWith("-") && !/\w$/.test(before);
  if (before.endsWith("$") && (sign === ":" || sign === "" || quote)) return 0;
  if (name === "PWD" && !before.endsWith(";")) return 0;
  switch (sign) {
    case "":
      if (lead === "" || /^(?:--|-\w{1,2}(?!\S)|\d>)/.test(value)) return 0;
      // `set NAME value`, SQL's `PASSWORD 'value'` and netrc's `password value`.
      if (isOption || /\b(?:set|setx|setenv|config)(?: -\S+)? +\S*$/.test(before)) break;
      if (!/^password$/i.test(name) || !(isQuoted || /\blogin \S+ $/.test(before))) return 0;
      if (isQuoted && regionOf(marking, start).end === start) return 0;
      break;
    case ",":
      // A list of arguments, or a call such as `getenv("API_KEY", "default")`.
      if (!quote || !isQuoted || !(isOption || (isStrong && /\(\s*\\?["']$/.test(before))) || /^.-/.test(value))
        return 0;
      break;
    case "||":
    case "??":
      if (!isQuoted || !isStrong) return 0;
      break;
    case ":":
      return markAfterColon(marking, name, index, start, isStrong, quote !== undefined);
    default:
      if (lead === "" && trail !== "" && !quote && regionOf(marking, index).holds !== "code") return 0;
      if (!isOption && isCode(marking, start, isStrong, lead !== "")) return 0;
      if (/^(?:password|pwd)$/i.test(name) && /=[^;=]*; ?$/.test(before) && !isQuoted) return markField(marking, start);
  }
  return markCredential(marking, start);
}

/** Whether an unquoted value is an expression, or too slight to be a secret. */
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
  return !isStrong && (/^\d{1,3}(?![\w.])/.test(value) || (isSpaced && isName && !/\d/.test(chain) && chain !== ""));
}

/** A field of a connection string runs to its semicolon, spaces and all. */
function markField(marking: Marking, start: number): number {
  const region = regionOf(marking, start);
  if (region.holds !== "text" || !region.mark) return hideValue(marking, start);
  const end = Math.min(region.end, start + lengthAt(/\{[^}\n]{0,200}\}|[^;\n]{0,200}/y, marking.text, start));
  return hideLiteral(marking, { start, end });
}

function markAfterColon(
  marking: Marking,
  name: string,
  index: number,
  start: number,
  isStrong: boolean,
  isField: boolean,
): number {
  const { text } = marking;
  const region = regionOf(marking, index);
  const isHeader = /^x-|\w-(?:key|token)$|authorization$|^cookie$/i.test(name);
  const isTight = text[start - 1] === ":";
  const word = text.slice(start, start + lengthAt(/[^\s"'`;|&<>()]{0,300}/y, text, start));
  // A colon inside a word, as in `npm run auth:login`, assigns nothing.
  if (isTight && !isField && !isHeader && isPlain(word.replaceAll(":", "."))) return 0;
  if (!isHeader && isCode(marking, start, isStrong, !isTight)) return 0;
  const fillsQuotes = !isField && region.holds === "text" && region.mark !== "" && region.start === index;
  return fillsQuotes ? markHeader(marking, name, { start, end: region.end }) : markCredential(marking, start, name);
}

/** The length of the scheme, such as `Basic `, that a credential starts with. `Authorization` may have any. */
function schemeAt(text: string, start: number, header: string): number {
  const any = /auth/i.test(header)
    ? lengthAt(/(?:[A-Z][A-Za-z-]{1,15}|AWS4-[A-Z\d-]{1,20})[ \t]+(?=[^\s-])/y, text, start)
    : 0;
  return lengthAt(SCHEME, text, start) || any;
}

/** The whole value of a header, apart from its scheme. */
export function markHeader(marking: Marking, name: string, { start, end }: Span): number {
  const from = Math.min(end, start + schemeAt(marking.text, start, name));
  if (!/cookie/i.test(name)) return hideLiteral(marking, { start: from, end });
  markCookies(marking, from, end);
  return end;
}

export function markCookies(marking: Marking, start: number, end: number): void {
  for (const { 0: all, 1: value = "", index } of marking.text
    .slice(start, end)
    .matchAll(/(?:[\w.-]{1,100}=)?([^;\s]+)/g))
    hideLiteral(marking, { start: start + index + all.length - value.length, end: start + index + all.length });
}

function markCredential(marking: Marking, start: number, header = ""): number {
  const { text } = marking;
  const quote = lengthAt(/\\{0,3}["']/y, text, start);
  const scheme = schemeAt(text, start + quote, header);
  return hideValue(marking, scheme ? start + quote + scheme : start);
}

/** For an option whose value is a header, whatever that is called. */
export function isSecretName(name: string): boolean {
  return strengthOf(name) !== undefined;
}
