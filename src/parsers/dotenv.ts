// Parses `.env` files.
import { isBlank, isWordCharacter, skipWhile } from "./common/characters.ts";
import { findLineEnd } from "./common/position.ts";
import { MAX_TABLES, type Parsed, Table, TOO_MANY_VALUES } from "./common/value.ts";

/** Returns a text for each way to treat a lone CR: keep it, end the line there (dotenv, Bun), or drop it (Node). */
export function listDotenvVariants(text: string): string[] {
  return /\r(?!\n)/.test(text) ? [text, text.replace(/\r\n?/g, "\n"), text.replaceAll("\r", "")] : [text];
}

/** Parses `NAME=value` lines. Loaders differ on which of two assignments wins, so each name maps to all its values. */
export function parseDotenv(text: string): Parsed {
  const table = new Table();
  let count = 0;
  for (let at = 0; at < text.length; at = findLineEnd(text, at) + 1) {
    at = skipWhile(text, at, isBlank);
    if (text.startsWith("export ", at)) at = skipWhile(text, at + 7, isBlank);
    const nameEnd = skipWhile(text, at, isWordCharacter);
    const sign = skipWhile(text, nameEnd, isBlank);
    if (nameEnd === at || (text[sign] !== "=" && text[sign] !== ":")) continue;
    if (++count > MAX_TABLES) return { value: table, problems: [{ cause: TOO_MANY_VALUES, offset: at, fatal: true }] };
    const name = text.slice(at, nameEnd);
    const start = skipWhile(text, sign + 1, isBlank);
    const close = text[start] === '"' || text[start] === "'" ? findClosingQuote(text, start) : undefined;
    const line = text.slice(start, findLineEnd(text, start));
    const endsAtQuote = close !== undefined && ["", " ", "\r", "\n"].includes(text.charAt(close + 1));
    const value = endsAtQuote ? text.slice(start + 1, close) : (line.split(" #", 1)[0] ?? "").trim();
    table.append(name, value, at);
  }
  return { value: table, problems: [] };
}

function findClosingQuote(text: string, open: number): number | undefined {
  let close = text.indexOf(text.charAt(open), open + 1);
  while (close !== -1 && text[close - 1] === "\\") close = text.indexOf(text.charAt(open), close + 1);
  return close === -1 ? undefined : close;
}

const MAX_ASSIGNMENTS_FILE_BYTES = 16 * 1024;
const ASSIGNMENT = String.raw`[ \t]*(?:export +)?[A-Za-z_]\w*=`;
const SOME_ASSIGNMENT = new RegExp(`^${ASSIGNMENT}`, "m");
const OTHER_LINE = new RegExp(String.raw`^(?![ \t]*(?:#|set [-+]a$|$)|${ASSIGNMENT})`, "m");

/** Whether a file is small and contains only variable assignments, comments and `set -a` or `set +a`. */
export function onlySetsVariables(bytes: Buffer): boolean {
  const text = bytes.length <= MAX_ASSIGNMENTS_FILE_BYTES ? bytes.toString().replace(/^\ufeff/, "") : "";
  return !OTHER_LINE.test(text) && SOME_ASSIGNMENT.test(text);
}
