// The object that redaction rules work on, and helpers that mark one value while respecting quotes and expansions.
import { isScriptName, type Url } from "./landmarks.ts";
import { type Holds, type Layout, type Region, regionAt, type Span } from "./layout.ts";
import { isPlain, isRandom } from "./looks.ts";

/** A text that is being redacted. A rule searches `text`, and calls `mark` or a helper below for each secret. */
export interface Marking {
  text: string;
  /** True if the text is a whole file. A quoted string then ends at the end of its line at the latest. */
  byLine: boolean;
  urls: readonly Url[];
  /** Returns the text's quotes and commands, which are parsed on first use. */
  layout(): Layout;
  /** Marks a span as secret. With `isCertain`, it stays hidden even where a program's name is expected. */
  hide(start: number, end: number, isCertain?: boolean): void;
}

const LONGEST_QUOTED = 8192;
const EXPANSION = /\$[({]|`/;
/** For files: also matches a format string's placeholder, such as `{name}`. */
const EXPANSION_OR_FIELD = /\$[({]|`|\{[A-Za-z_][A-Za-z_.]{0,60}[}([:]/;
const PIECES = /[^\s"'`;|&<>()]+/g;

export function regionOf(marking: Marking, offset: number): Region {
  return regionAt(marking.layout().root, offset);
}

/** Returns the length of a sticky pattern's match at `offset`, or 0 if it does not match. */
export function lengthAt(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0].length ?? 0;
}

/** Whether a word is a path or a URL. Such a value stays visible: it only locates the secret, or is what runs. */
function isLocation(piece: string): boolean {
  const isPath = /^(?:\.\.?|~|\/[a-z]+)\//.test(piece) || isScriptName(piece);
  return /^[a-z+]{2,20}:\/\//i.test(piece) || (isPath && isPlain(piece));
}

/** Whether a word could be part of a command: a plain word, an option, or a host with a port or a path. */
function isCommandWord(piece: string): boolean {
  return isPlain(piece) || /^(?:-|[\w-]{1,63}(?:\.[\w-]{1,63}){1,9}[:/])/.test(piece);
}

/**
 * Whether the value at `start` is a reference to a variable. `$name` counts only where a shell would expand it. `$NAME`
 * counts anywhere, since many tools expand it themselves. A random-looking name is taken for a password.
 */
function startsWithVariable(marking: Marking, start: number): boolean {
  const [all, name] =
    /^(?:%\w+%|\$(?:env:|[@*\d](?!\w)|([A-Za-z_]\w*)))/i.exec(marking.text.slice(start, start + 80)) ?? [];
  if (!name) return all !== undefined;
  if (isRandom(name, 12)) return false;
  const { holds, mark } = regionOf(marking, start);
  return name === name.toUpperCase() || !(holds === "words" || (holds === "text" && mark === "'"));
}

/**
 * Marks the literal part of a value, and returns the offset at which that part ends. Marking stops at the first
 * expansion (`$(`, `${` or a backtick), since that is code, although the default in `${NAME:-default}` is marked too.
 * Shell operators stay visible. So do the plain words after one, if the value has spaces or `mayBeCommand` is set: in
 * `"abc; curl x"`, only `abc` is marked.
 */
export function hideLiteral(marking: Marking, { start, end }: Span, mayBeCommand = false): number {
  const { text } = marking;
  if (startsWithVariable(marking, start)) return start;
  const code = text.slice(start, end + 2).search(marking.byLine ? EXPANSION_OR_FIELD : EXPANSION);
  const literal = text.slice(start, code === -1 ? end : Math.min(end, start + code));
  const operator = mayBeCommand || /\s/.test(literal) ? literal.search(/[;|&<>()\n]/) : -1;
  for (const { 0: piece, index } of literal.matchAll(PIECES)) {
    const isShown = isLocation(piece) || (operator !== -1 && index > operator && isCommandWord(piece));
    // A trailing backslash escapes the quote after it, and is not part of the value.
    const escapes = /["']/.test(text.charAt(start + index + piece.length)) && piece.endsWith("\\");
    if (!isShown) marking.hide(start + index, start + index + piece.length - Number(escapes));
  }
  if (code !== -1) hideDefault(marking, start + code);
  return start + literal.length;
}

/** Marks `default` if `${NAME:-default}` starts at this offset. */
export function hideDefault(marking: Marking, offset: number): void {
  const [all, fallback] =
    /^\$\{\w+:?[-=]["']?([^}$`"'\n]+)(?=["']?\})/.exec(marking.text.slice(offset, offset + 1024)) ?? [];
  if (all && fallback) hideLiteral(marking, { start: offset + all.length - fallback.length, end: offset + all.length });
}

/**
 * Returns the length of the unquoted word at `start`, up to any expansion. In arguments and plain text, the word also
 * ends before the next field, such as `&name=` or `;name=`.
 */
function bareLength(text: string, start: number, holds: Holds): number {
  if (holds === "code") return lengthAt(/[^\s"'`;,)\]}]*/y, text, start);
  if (holds === "shell") return lengthAt(/.*?(?=(?<!\\)[ ;|&<>()]|[\t\r\n"'`]|\$[({]|$)/sy, text, start);
  return lengthAt(/.*?(?=[\s"'`]|\$[({]|[&;,][\w-]{1,40}=[^=\s]|$)/sy, text, start);
}

/** Marks the word or quoted string at `start`. Returns the offset from which the caller should continue searching. */
export function hideValue(marking: Marking, start: number): number {
  const { text } = marking;
  for (let at = start; ; ) {
    const region = regionOf(marking, at);
    const mark = text.slice(at, at + lengthAt(region.holds === "code" ? /\\{0,3}["'`]/y : /\\{0,3}["']/y, text, at));
    const from = at + mark.length;
    const opens = mark !== "" && region.end !== at;
    const window = opens ? text.slice(from, Math.min(from + LONGEST_QUOTED, region.end)) : "";
    const quoted = opens ? window.indexOf(mark) : -1;
    // In a shell, an escaped quote (`\"`) does not open a string, so a space or an operator still ends the value.
    const ends =
      region.holds === "shell" && mark.length > 1 && region.mark !== '"'
        ? /[\s;|&<>()]/
        : marking.byLine
          ? /\n/
          : undefined;
    const isQuoted = quoted !== -1 && !ends?.test(window.slice(0, quoted));
    const { holds } = regionOf(marking, from);
    const end = from + (isQuoted ? quoted : bareLength(text, from, holds));
    if (hideLiteral(marking, { start: from, end }, !isQuoted && holds === "text") < end || end === at) return from;
    at = isQuoted ? end + mark.length : end;
    // In a shell, adjacent quoted and unquoted parts form one word, as in `abc"def"`.
    if (region.holds !== "shell" || at >= region.end || !/[\w"'\\]/.test(text.charAt(at))) return at;
  }
}
