// Hides the secrets that can be recognised. Only token characters are eaten, so that the shape of a command
// always shows. Every pattern here is linear: none can start again inside text that it has just failed on.
import { isBlank, skipWhile } from "../formats/characters.ts";

export const REDACTED = "[redacted]";

// `x{6}x*` is `x{6,}` spelled so that the engine needs no stack for it, which megabytes of x would overflow.
const KNOWN_TOKENS = new RegExp(
  [
    "(?:github_pat_|gh[pousr]_|gl(?:pat|dt|rt|ptt|cbt|oas)-|xox[a-z]-|xapp-\\d-|sk-(?:ant|proj)-(?=[\\w-]{16}))[\\w-]+",
    "(?<![A-Za-z0-9])(?:sk-ant-[\\w-]+|sk-[\\w-]{6}[\\w-]*|[sr]k_(?:live|test)_\\w+|xox[a-z]?[\\w.-]{6}[\\w.-]*|pypi-AgE[\\w-]+)",
    "(?:AKIA|ASIA)[A-Z0-9]{8}[A-Z0-9]*|AIza[\\w-]{20}[\\w-]*|ya29\\.[\\w-]{20}[\\w-]*|(?:npm|hf|whsec)_[A-Za-z0-9]{24}[A-Za-z0-9]*",
    "(?<![\\w-])eyJ[\\w-]{8}[\\w-]*\\.[\\w-]{8}[\\w-]*\\.[\\w-]*",
    "-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[A-Za-z0-9+/=\\r\\n]|\\\\n){0,20000}",
  ].join("|"),
  "g",
);
const WEBHOOKS =
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]+/g;
const SCHEMES = /(\bbearer(?:[ \t]+|%20)["']?|authorization["']?[:=] ?["']?(?:basic|token|bot|apikey) +)[\w.~+/=-]+/gi;
const USER_PASSWORDS = /((?:^|\s)(?:-u ?|--(?:proxy-)?user[ =])["']?[\w.@+-]*:)[^\s"'`$;|&<>()]+/g;
const AUTHORITIES = /:\/\/[^\s/"'`]+/g;
const NAMES = /[\w.-]+/g;
const TOKEN_RUNS = /[^\s"'`;|&<>()]+/g;

const SECRET_WORD =
  /^(?:\w*(?:token|secret|passw(?:or)?d|apikey)s?|\w*(?:access|private|secret|auth|license)key|key|pass|passphrase|pwd|pat|auth|authorization|credentials?|cookie|sig|signature)$/;
const HARMLESS_LAST_WORD = /^(?:file|path|dir|url|name|type|mode|stdin|env|helper|command|cmd|limit|count)$/;
const MAY_HOLD_NAME = /token|secret|pass|key|pwd|pat|auth|credential|cookie|sig/i;

/** Most text has nothing that any pattern starts from, and one quick look spares it all of them. */
const MAY_HOLD_SECRET = new RegExp(
  `${MAY_HOLD_NAME.source}|gh[pousr]_|gl\\w{2,3}-|xox|xapp|[sr]k[-_]|pypi-|a[ks]ia|aiza|ya29|npm_|hf_|whsec|eyj|bearer|-u|user[ =]|://|slack|discord|telegram`,
  "i",
);

export function redact(text: string): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  const plain = text
    .replace(KNOWN_TOKENS, REDACTED)
    .replace(WEBHOOKS, `$1${REDACTED}`)
    .replace(SCHEMES, `$1${REDACTED}`)
    .replace(USER_PASSWORDS, `$1${REDACTED}`)
    .replace(AUTHORITIES, hidePassword);
  return MAY_HOLD_NAME.test(plain) ? hideNamedValues(plain) : plain;
}

/** Whether a path holds a secret, and not merely a name in plain words that starts like one, as `sk-learn-demo` does. */
export function holdsSecret(path: string): boolean {
  const isPlain = (name: string): boolean =>
    name.split(/[_.-]/).every((word) => /^[A-Za-z]?[a-z]{0,18}\d{0,4}$/.test(word));
  const rest = path.replace(NAMES, (name) => (isPlain(name) && redact(name) !== name ? "name" : name));
  return redact(rest) !== rest;
}

/** How much of a value is literal. From an expansion on it is code, which stays readable. */
function literalLength(value: string, expands: boolean): number {
  const code = value.search(expands ? /^\$[A-Za-z_@*]|^%\w+%|\$[({]|`/ : /\$[({]|`/);
  return code === -1 ? value.length : code;
}

/** Shell operators stay, so that it shows when there is more to a value than a token. */
function hide(literal: string): string {
  return literal.replace(TOKEN_RUNS, REDACTED).replaceAll(` ${REDACTED}`, "");
}

function hidePassword(authority: string): string {
  const end = authority.lastIndexOf("@");
  if (end === -1) return authority;
  const colon = authority.indexOf(":", 3);
  // With no password, a long user name is a token.
  const start = colon !== -1 && colon < end ? colon + 1 : end >= 23 ? 3 : end;
  const stop = start + literalLength(authority.slice(start, end), true);
  return authority.slice(0, start) + hide(authority.slice(start, stop)) + authority.slice(stop);
}

function isSecretName(name: string): boolean {
  if (name.length > 100 || !MAY_HOLD_NAME.test(name) || name === "PWD") return false;
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[ _.-]+/)
    .filter(Boolean);
  const isCount = words.includes("tokens") && words.includes("max");
  if (words[0] === "no" || isCount || HARMLESS_LAST_WORD.test(words.at(-1) ?? "")) return false;
  return words.some((word) => SECRET_WORD.test(word.replace(/\d+$/, "")));
}

/** Where the value starts in `--token x`, `TOKEN=x`, `X-Api-Key: x` and `"password": "x"`. */
function valueStart(text: string, name: string, from: number): number | undefined {
  const afterQuote = skipWhile(text.slice(from, from + 2), 0, (char) => "\\\"'".includes(char)) + from;
  const sign = skipWhile(text, afterQuote, isBlank);
  if (text[sign] === "=" && text[sign + 1] !== "=") return sign > from ? skipWhile(text, sign + 1, isBlank) : sign + 1;
  // A colon inside a word, as in `npm run auth:login`, assigns nothing.
  const isHeader = afterQuote > from || isBlank(text.charAt(sign + 1)) || /^x-|-key$|^authorization$/i.test(name);
  if (text[sign] === ":" && isHeader) return skipWhile(text, sign + 1, isBlank);
  if (!name.startsWith("-")) return undefined;
  const next = text[sign] === "," && afterQuote > from ? skipWhile(text, sign + 1, isBlank) : sign;
  return next > afterQuote && text[next] !== "-" ? next : undefined;
}

function hideNamedValues(text: string): string {
  let result = "";
  let done = 0;
  for (const { 0: name, index } of text.matchAll(NAMES)) {
    const start = index >= done && isSecretName(name) ? valueStart(text, name, index + name.length) : undefined;
    if (start === undefined) continue;
    const opening = /^\\?["']/.exec(text.slice(start, start + 2))?.[0] ?? "";
    const from = start + opening.length;
    if (/^(?:bearer|basic|token|bot) /i.test(text.slice(from, from + 8))) continue;
    const close = opening ? text.indexOf(opening, from) : -1;
    const quoted = close === -1 ? "" : text.slice(from, close);
    // What looks like an opening quote may be a closing one. Text with both spaces and operators is a command.
    const isWhole = quoted !== "" && !(/\s/.test(quoted) && /[;|&<>`\n]|\$\(/.test(quoted));
    if (!isWhole && literalLength(text.slice(from, from + 40), opening !== "'") === 0) continue;
    const end = isWhole ? close : skipWhile(text, from, (char) => !" \t\r\n\"'`;|&<>(){".includes(char));
    const stop = Math.min(end, from + literalLength(text.slice(from, end + 1), opening !== "'"));
    result += text.slice(done, from) + hide(text.slice(from, stop));
    done = stop;
  }
  return result + text.slice(done);
}
