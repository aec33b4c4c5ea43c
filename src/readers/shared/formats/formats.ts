// The most common settings file formats. Lenient parsing must never hide what a tool would run, so wherever a tool
// could interpret the same bytes differently, a format returns that interpretation too.
import { decodeAllWays } from "../../../parsers/common/decode.ts";
import { Table } from "../../../parsers/common/value.ts";
import { interpretJson, interpretJsonKeys } from "../../../parsers/jsonc/interpretations.ts";
import { parseToml } from "../../../parsers/toml/parser.ts";
import type { Format } from "../../api/tool.ts";

export const JSON_FILE: Format = { read: (bytes) => decodeAllWays(bytes).flatMap((text) => interpretJson(text)) };

/** A JSON file of which only these dotted keys are parsed into values. The rest, secrets included, is skipped. */
export function partialJsonFormat(...keys: string[]): Format {
  return { keys, read: (bytes) => interpretJsonKeys(bytes, keys) };
}

export const TOML_FILE: Format = {
  read: (bytes) =>
    decodeAllWays(bytes).map((raw) => {
      const text = raw.includes("\n") ? raw : raw.replaceAll("\r", "\n");
      return { text, ...parseToml(text) };
    }),
};

/** A JSON file whose top level may be a list. `[...]` is read as `{ "<key>": [...] }`. */
export function jsonListFormat(key: string): Format {
  return {
    read: (bytes) =>
      JSON_FILE.read(bytes).map((interpretation) =>
        Array.isArray(interpretation.value)
          ? { ...interpretation, value: Table.of({ [key]: interpretation.value }) }
          : interpretation,
      ),
  };
}

/** A file that is not parsed. Its content is available under the single key `text`. */
export const TEXT_FILE: Format = {
  read: (bytes) => decodeAllWays(bytes).map((text) => ({ text, value: Table.of({ text }), problems: [] })),
};
