// How each kind of settings file is read. Being lenient must never hide what a tool would run, so wherever a tool
// may read the same bytes differently, that reading is given as well.
import { decodings } from "../../formats/decode.ts";
import { parseJsonc, type Selection } from "../../formats/jsonc/parser.ts";
import { parseToml } from "../../formats/toml/parser.ts";
import type { Format, Reading } from "./tool.ts";

export function readJson(text: string, select?: Selection): Reading[] {
  const first = { text, ...parseJsonc(text, { select }) };
  return first.sawOddBreak ? [first, { text, ...parseJsonc(text, { select, onlyLf: true }) }] : [first];
}

export const JSON_FILE: Format = { read: (bytes) => decodings(bytes).flatMap((text) => readJson(text)) };

export const TOML_FILE: Format = {
  read: (bytes) =>
    decodings(bytes).map((raw) => {
      const text = raw.includes("\n") ? raw : raw.replaceAll("\r", "\n");
      return { text, ...parseToml(text) };
    }),
};
