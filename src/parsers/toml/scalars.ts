// Parses TOML booleans, numbers, dates and times. The patterns only ever run on one word of limited length.
import { isDigit, isWordCharacter, skipWhile } from "../common/characters.ts";
import { type Cursor, fail } from "../common/cursor.ts";
import type { TomlDateTime, Value } from "../common/value.ts";

const MAX_WORD_LENGTH = 1000;
const INTEGER = /^(?:[+-]?(?:0|[1-9](?:_?\d)*)|0x[\da-fA-F](?:_?[\da-fA-F])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*)$/;
const FLOAT = /^[+-]?(?:0|[1-9](?:_?\d)*)(?:\.\d(?:_?\d)*)?(?:[eE][+-]?\d(?:_?\d)*)?$/;
const NOT_FINITE = /^([+-]?)(inf|nan)$/;
const DATE = /^(\d{4})-(\d\d)-(\d\d)(?:[Tt ](.+))?$/;
const TIME = /^((?:[01]\d|2[0-3]):[0-5]\d)(:(?:[0-5]\d|60)(?:\.\d+)?)?([Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)?$/;

function isScalarCharacter(char: string): boolean {
  return isWordCharacter(char) || "+-.:".includes(char);
}

export function readScalar(cursor: Cursor): Value {
  const { text, at: start } = cursor;
  let end = skipWhile(text, start, isScalarCharacter);
  const timeFollowsDate = end - start === 10 && text[start + 4] === "-" && text[end] === " ";
  if (timeFollowsDate && isDigit(text.charAt(end + 1))) end = skipWhile(text, end + 1, isScalarCharacter);
  cursor.at = end;
  const value = end - start > MAX_WORD_LENGTH ? undefined : parseScalar(text.slice(start, end));
  return value ?? fail(cursor, end === start ? "missing value" : "invalid value", start);
}

/** Integers become bigints, which keeps all 64 bits and distinguishes `1` from `1.0`. */
function parseScalar(word: string): Value | undefined {
  if (word === "true" || word === "false") return word === "true";
  if (INTEGER.test(word)) {
    const integer = BigInt(word.replaceAll("_", ""));
    return BigInt.asIntN(64, integer) === integer ? integer : undefined;
  }
  if (FLOAT.test(word)) return Number(word.replaceAll("_", ""));
  const [, sign, name] = NOT_FINITE.exec(word) ?? [];
  if (name) return name === "nan" ? Number.NaN : Number(`${sign}Infinity`);
  return parseDateTime(word);
}

function parseDateTime(word: string): TomlDateTime | undefined {
  const [, year, month, day, rest] = DATE.exec(word) ?? [];
  const [, minutes, seconds = ":00", zone] = TIME.exec(year ? (rest ?? "") : word) ?? [];
  if (!year) return minutes && !zone ? { kind: "time-local", text: minutes + seconds } : undefined;
  if (Number(day) < 1 || Number(day) > countDaysInMonth(Number(year), Number(month))) return undefined;
  const date = `${year}-${month}-${day}`;
  if (rest === undefined) return { kind: "date-local", text: date };
  if (!minutes) return undefined;
  return {
    kind: zone ? "datetime" : "datetime-local",
    text: `${date}T${minutes}${seconds}${zone?.toUpperCase() ?? ""}`,
  };
}

function countDaysInMonth(year: number, month: number): number {
  const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return [31, isLeapYear ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
}
