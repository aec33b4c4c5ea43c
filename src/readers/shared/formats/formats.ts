// How each kind of settings file is read. Being lenient must never hide what a tool would run, so wherever a tool
// may read the same bytes differently, that reading is given as well.
import { decodings } from "../../../parsers/decode.ts";
import { readJson, readPart } from "../../../parsers/jsonc/readings.ts";
import { parseToml } from "../../../parsers/toml/parser.ts";
import { Table } from "../../../parsers/value.ts";
import type { Format } from "../../api/tool.ts";

export const JSON_FILE: Format = { read: (bytes) => decodings(bytes).flatMap((text) => readJson(text)) };

/** A JSON file of which nothing is ever built but what is under these dotted keys. */
export function partOfJson(...keys: string[]): Format {
  return { keys, read: (bytes) => readPart(bytes, keys) };
}

export const TOML_FILE: Format = {
  read: (bytes) =>
    decodings(bytes).map((raw) => {
      const text = raw.includes("\n") ? raw : raw.replaceAll("\r", "\n");
      return { text, ...parseToml(text) };
    }),
};

/** A JSON file that may be a list, which is read as if it stood under this key. */
export function listUnder(key: string): Format {
  return {
    read: (bytes) =>
      JSON_FILE.read(bytes).map((reading) =>
        Array.isArray(reading.value) ? { ...reading, value: Table.of({ [key]: reading.value }) } : reading,
      ),
  };
}

/** A file that is not parsed. Its one key is `text`. */
export const TEXT_FILE: Format = {
  read: (bytes) => decodings(bytes).map((text) => ({ text, value: Table.of({ text }), problems: [] })),
};
