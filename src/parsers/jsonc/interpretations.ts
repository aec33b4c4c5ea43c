// Produces every interpretation of a JSON file, or of selected keys in it. A file can have several, because tools
// differ in how they decode its bytes and in where they end a `//` comment.
import { memo } from "../../memo.ts";
import { quoteJson, toCanonicalText } from "../common/canonical.ts";
import { decodeAllWays } from "../common/decode.ts";
import { type Parsed, Table, type Value } from "../common/value.ts";
import { parseJsonc, type Selection } from "./parser.ts";

type Interpretation = Parsed & { text: string };

export function interpretJson(text: string, select?: Selection): Interpretation[] {
  const first = { text, ...parseJsonc(text, { select }) };
  return first.sawOddBreak ? [first, { text, ...parseJsonc(text, { select, onlyLf: true }) }] : [first];
}

function buildSelection(paths: string[][]): Selection {
  if (paths.some((path) => path.length === 0)) return "all";
  const byKey = new Map<string, string[][]>();
  for (const [key = "", ...rest] of paths) memo(byKey, key, () => []).push(rest);
  return new Map([...byKey].map(([key, subpaths]) => [key, buildSelection(subpaths)]));
}

/** Parses only the values under these dotted keys, in which `*` stands for any key. */
export function interpretJsonKeys(bytes: Buffer, keys: readonly string[]): Interpretation[] {
  const select = buildSelection(keys.map((key) => key.split(".")));
  return decodeAllWays(bytes).flatMap((text) => interpretJson(text, select));
}

function serializeInOrder(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(serializeInOrder)}]`;
  return value instanceof Table
    ? `{${[...value].map(([key, child]) => `${quoteJson(key)}:${serializeInOrder(child)}`)}}`
    : toCanonicalText(value);
}

/** Serializes the parsed table in key order. Returns undefined if there is a problem or a second interpretation. */
export function serializeJsonPart([first, ...others]: readonly Parsed[]): string | undefined {
  return first?.value instanceof Table && first.problems.length + others.length === 0
    ? serializeInOrder(first.value)
    : undefined;
}

/** Returns the `FilePart` for the values under these keys. Pass `read` to reuse existing interpretations. */
export function createJsonPart(
  keys: readonly string[],
  read = (bytes: Buffer): readonly Parsed[] => interpretJsonKeys(bytes, keys),
) {
  return { name: `json:${keys}`, extractText: (bytes: Buffer): string | undefined => serializeJsonPart(read(bytes)) };
}
