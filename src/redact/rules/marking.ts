// A text whose secrets are being marked, and the marking of one value.
import { isScriptName, type Url } from "./landmarks.ts";
import { type Holds, type Layout, type Region, regionAt, type Span } from "./layout.ts";
import { isPlain, isRandom } from "./looks.ts";

export interface Marking {
  text: string;
  /** The text is a file's, in which a quote ends with its line. */
  byLine: boolean;
  urls: readonly Url[];
  /** Worked out when it is first needed. */
  layout(): Layout;
  /** `isCertain` is for what can be nothing but a secret, even where it stands in a program's place. */
  hide(start: number, end: number, isCertain?: boolean): void;
}

const LONGEST_QUOTED = 8192;
const EXPANSION = /\$[({]|`/;
/** In a script, also the `{name}` of a string that is formatted. */
const EXPANSION_OR_FIELD = /\$[({]|`|\{[A-Za-z_][A-Za-z_.]{0,60}[}([:]/;
const PIECES = /[^\s"'`;|&<>()]+/g;

export function regionOf(marking: Marking, offset: number): Region {
  return regionAt(marking.layout().root, offset);
}

/** The length of what a sticky pattern matches at an offset. */
export function lengthAt(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0].length ?? 0;
}

/** A path or an address in a secret's place says where the secret is, or is what runs. */
function isLocation(piece: string): boolean {
  const isPath = /^(?:\.\.?|~|\/[a-z]+)\//.test(piece) || isScriptName(piece);
  return /^[a-z+]{2,20}:\/\//i.test(piece) || (isPath && isPlain(piece));
}

function isCommandWord(piece: string): boolean {
  return isPlain(piece) || /^(?:-|[\w-]{1,63}(?:\.[\w-]{1,63}){1,9}[:/])/.test(piece);
}

/** `$NAME` is a variable where a shell expands it, and in capitals anywhere, as many tools expand it themselves. */
function startsWithVariable(marking: Marking, start: number): boolean {
  const [all, name] =
    /^(?:%\w+%|\$(?:env:|[@*\d](?!\w)|([A-Za-z_]\w*)))/i.exec(marking.text.slice(start, start + 80)) ?? [];
  if (!name) return all !== undefined;
  if (isRandom(name, 12)) return false;
  const { holds, mark } = regionOf(marking, start);
  return name === name.toUpperCase() || !(holds === "words" || (holds === "text" && mark === "'"));
}

/**
 * Hides a value as far as it is literal, and gives that offset: from an expansion on it is code, apart from a variable's
 * default. Operators stay, and where the value may go on as a command, so do the plain words after one.
 */
export function hideLiteral(marking: Marking, { start, end }: Span, mayBeCommand = false): number {
  const { text } = marking;
  if (startsWithVariable(marking, start)) return start;
  const code = text.slice(start, end + 2).search(marking.byLine ? EXPANSION_OR_FIELD : EXPANSION);
  const literal = text.slice(start, code === -1 ? end : Math.min(end, start + code));
  const operator = mayBeCommand || /\s/.test(literal) ? literal.search(/[;|&<>()\n]/) : -1;
  for (const { 0: piece, index } of literal.matchAll(PIECES)) {
    const isShown = isLocation(piece) || (operator !== -1 && index > operator && isCommandWord(piece));
    // A backslash at the end escapes the quote that follows.
    const escapes = /["']/.test(text.charAt(start + index + piece.length)) && piece.endsWith("\\");
    if (!isShown) marking.hide(start + index, start + index + piece.length - Number(escapes));
  }
  if (code !== -1) hideDefault(marking, start + code);
  return start + literal.length;
}

/** For the `${NAME:-default}` at this offset. */
export function hideDefault(marking: Marking, offset: number): void {
  const [all, fallback] =
    /^\$\{\w+:?[-=]["']?([^}$`"'\n]+)(?=["']?\})/.exec(marking.text.slice(offset, offset + 1024)) ?? [];
  if (all && fallback) hideLiteral(marking, { start: offset + all.length - fallback.length, end: offset + all.length });
}

/** A word without quotes, up to any expansion. Where no shell reads it, it ends before the next `name=`. */
function bareLength(text: string, start: number, holds: Holds): number {
  if (holds === "code") return lengthAt(/[^\s"'`;,)\]}]*/y, text, start);
  if (holds === "shell") return lengthAt(/.*?(?=(?<!\\)[ ;|&<>()]|[\t\r\n"'`]|\$[({]|$)/sy, text, start);
  return lengthAt(/.*?(?=[\s"'`]|\$[({]|[&;,][\w-]{1,40}=[^=\s]|$)/sy, text, start);
}

/** Hides the word or the quoted text that starts here, and gives the offset up to which it is dealt with. */
export function hideValue(marking: Marking, start: number): number {
  const { text } = marking;
  for (let at = start; ; ) {
    const region = regionOf(marking, at);
    const mark = text.slice(at, at + lengthAt(region.holds === "code" ? /\\{0,3}["'`]/y : /\\{0,3}["']/y, text, at));
    const from = at + mark.length;
    const opens = mark !== "" && region.end !== at;
    const window = opens ? text.slice(from, Math.min(from + LONGEST_QUOTED, region.end)) : "";
    const quoted = opens ? window.indexOf(mark) : -1;
    // To a shell, an escaped quote opens nothing.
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
    // In a shell, quoted and bare parts that touch are one word.
    if (region.holds !== "shell" || at >= region.end || !/[\w"'\\]/.test(text.charAt(at))) return at;
  }
}
