// How each kind of settings file is read. Being lenient must never hide what a tool would run, so wherever a tool
// may read the same bytes differently, that reading is given as well.
import { decodings } from "../formats/decode.ts";
import { parseJsonc, type Selection } from "../formats/jsonc/parser.ts";
import { blindlyStripped } from "../formats/jsonc/strip.ts";
import { parseToml } from "../formats/toml/parser.ts";
import type { Format, Reading } from "./reader.ts";

export function readJson(text: string, select?: Selection): Reading[] {
  const first = { text, ...parseJsonc(text, { select }) };
  return first.sawOddBreak ? [first, { text, ...parseJsonc(text, { select, onlyLf: true }) }] : [first];
}

export const JSON_FILE: Format = { read: (bytes) => decodings(bytes).flatMap((text) => readJson(text)) };

export const CURSOR_FILE: Format = {
  read: (bytes) =>
    decodings(bytes).flatMap((text) => {
      const stripped = blindlyStripped(text).map((rest) => ({ text: rest, ...parseJsonc(rest) }));
      // Cursor drops a file that is not valid once stripped.
      return [...readJson(text), ...stripped.filter(({ problems }) => problems[0]?.fatal ?? problems.length === 0)];
    }),
};

export const TOML_FILE: Format = {
  read: (bytes) =>
    decodings(bytes).map((raw) => {
      const text = raw.includes("\n") ? raw : raw.replaceAll("\r", "\n");
      return { text, ...parseToml(text) };
    }),
};
