// Parses systemd's unit files and XDG desktop entries, which both have `[Section]` headers and `Key=value` lines.
import { parseHexCodePoint } from "./common/characters.ts";
import { addProblemOnce, type Parsed, type Problem, Table } from "./common/value.ts";

const MAX_SETTINGS = 10_000;

interface Line {
  text: string;
  offset: number;
}

export interface Setting {
  section: string;
  key: string;
  value: string;
  offset: number;
}

function isComment(line: string): boolean {
  return /^[ \t]*[#;]/.test(line);
}

/** Whether a line ends in a backslash that is not itself escaped. */
function isContinued(line: string): boolean {
  let start = line.length;
  while (line[start - 1] === "\\") start--;
  return (line.length - start) % 2 === 1;
}

/** systemd ends a line at CR and NUL too. It skips comments even within a continued line, and never continues one. */
function* joinUnitLines(text: string): Iterable<Line> {
  let pending: Line | undefined;
  for (const { 1: line = "", index } of text.matchAll(/([^\r\n\0]*)(?:(?:\r\n?|\n\r?)\0?|\0|$)/g)) {
    if (isComment(line)) continue;
    pending ??= { text: "", offset: index };
    pending.text += isContinued(line) ? `${line.slice(0, -1)} ` : line;
    if (isContinued(line)) continue;
    yield pending;
    pending = undefined;
  }
  if (pending) yield pending;
}

function* splitDesktopLines(text: string): Iterable<Line> {
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) if (!isComment(line)) yield { text: line, offset: index };
}

/** Keys may repeat and their order matters, so the result is a list. `listSettings` unpacks it. */
function parseLines(lines: Iterable<Line>): Parsed {
  const settings: Table[] = [];
  const problems: Problem[] = [];
  let section = "";
  for (const { text, offset } of lines) {
    const line = text.trim();
    const sign = line.indexOf("=");
    if (line === "") continue;
    if (settings.length === MAX_SETTINGS) {
      problems.push({ cause: "more than 10,000 settings", offset, fatal: true });
      break;
    }
    if (line.startsWith("[") && line.endsWith("]")) section = line.slice(1, -1);
    else if (line.startsWith("[")) addProblemOnce(problems, { cause: "a section header without its `]`", offset });
    else if (sign < 1) addProblemOnce(problems, { cause: "a line that is not `Key=value`", offset });
    else {
      const [key, value] = [line.slice(0, sign).trim(), line.slice(sign + 1).trim()];
      settings.push(Table.at(offset).set("section", section).set("key", key).set("value", value));
    }
  }
  return { value: Table.of({ settings }), problems };
}

export function parseUnitFile(text: string): Parsed {
  return parseLines(joinUnitLines(text));
}

export function parseDesktopEntry(text: string): Parsed {
  return parseLines(splitDesktopLines(text));
}

/** Returns the settings of a parsed unit file or desktop entry, in order. */
export function listSettings(root: Table): Setting[] {
  return (root.get("settings") as Table[]).map((setting) => {
    const [section = "", key = "", value = ""] = ["section", "key", "value"].map((name) => setting.string(name));
    return { section, key, value, offset: setting.offset };
  });
}

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|[abfnrstv\\"'])/g;
const ESCAPED_LETTERS = new Map(
  Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", s: " ", t: "\t", v: "\v" }),
);

/** Decodes C's backslash escapes, and `\s` for a space. An unknown escape stays as it is. */
export function decodeEscapes(text: string): string {
  return text.replace(ESCAPE, (whole, code: string) => {
    if (code.length === 1) return ESCAPED_LETTERS.get(code) ?? code;
    const point = /^\d/.test(code) ? Number.parseInt(code, 8) : parseHexCodePoint(code, 1, code.length - 1);
    return point === undefined ? whole : String.fromCodePoint(point);
  });
}

/** Splits a value into words as systemd does, with escapes in both kinds of quotes. A bare `;` becomes null. */
export function splitUnitWords(value: string): (string | null)[] {
  const words: (string | null)[] = [];
  let [word, quote, start] = ["", "", 0];
  for (let at = 0; at <= value.length; at++) {
    const char = value.charAt(at);
    if (char === "" || (quote === "" && (char === " " || char === "\t"))) {
      const written = value.slice(start, at);
      if (written !== "") words.push(written === ";" ? null : written === "\\;" ? ";" : decodeEscapes(word));
      [word, start] = ["", at + 1];
    } else if (char === "\\" && at + 1 < value.length) word += char + value.charAt(++at);
    else if (char === quote) quote = "";
    else if (quote === "" && (char === '"' || char === "'")) quote = char;
    else word += char;
  }
  return words;
}
