// Runs the TOML parser over toml-test's 1.1 list: npm run conformance -- <folder holding toml-1.1.jsonl>
// Each line of that file has `name`, `base64` and, for a valid document, `expected` in the suite's tagged JSON.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { decodeAllWays } from "../../src/parsers/common/decode.ts";
import { Table } from "../../src/parsers/common/value.ts";
import { parseToml } from "../../src/parsers/toml/parser.ts";

const listPath = join(process.argv[2] ?? ".", "toml-1.1.jsonl");
if (!existsSync(listPath)) {
  console.error(`${listPath} is not there. Usage: npm run conformance -- <folder holding toml-1.1.jsonl>`);
  process.exit(2);
}

/** Makes a date or time comparable by dropping trailing zeros from its fraction of a second. */
const normaliseDateTime = (kind, text) => [kind, text.replace(/(\.\d*?)0+(?!\d)/, "$1").replace(/\.(?!\d)/, "")];

function normaliseParsed(value) {
  if (value instanceof Table) return new Map([...value].map(([key, inner]) => [key, normaliseParsed(inner)]));
  if (Array.isArray(value)) return value.map(normaliseParsed);
  return typeof value === "object" ? normaliseDateTime(value.kind, value.text) : value;
}

function decodeTagged(tagged) {
  if (Array.isArray(tagged)) return tagged.map(decodeTagged);
  const { type, value } = tagged;
  if (typeof type !== "string")
    return new Map(Object.entries(tagged).map(([key, inner]) => [key, decodeTagged(inner)]));
  if (type === "string") return value;
  if (type === "integer") return BigInt(value);
  if (type === "float") return Number(value.replace("inf", "Infinity"));
  return type === "bool" ? value === "true" : normaliseDateTime(type, value);
}

/** `valid` and `invalid` are `[passed, total]`. `encoding` counts the documents refused only for not being UTF-8. */
const tally = { valid: [0, 0], invalid: [0, 0], encoding: 0 };
for (const line of readFileSync(listPath, "utf8").trim().split("\n")) {
  const test = JSON.parse(line);
  const bytes = Buffer.from(test.base64, "base64");
  // TOML must be UTF-8 with at most one BOM. The readers are deliberately more lenient, so this script enforces it.
  const text = bytes.toString().replace(/^\uFEFF/, "");
  const { value, problems } = parseToml(text);
  if (!isUtf8(bytes) && problems.length === 0) tally.encoding++;
  const refused = !isUtf8(bytes) || problems.length > 0;
  const valid = "expected" in test;
  const passed = valid
    ? !refused &&
      decodeAllWays(bytes)[0] === text &&
      isDeepStrictEqual(normaliseParsed(value), decodeTagged(test.expected))
    : refused;
  const counts = tally[valid ? "valid" : "invalid"];
  counts[1]++;
  if (passed) counts[0]++;
  else console.log(`wrong: ${test.name} ${problems[0]?.cause ?? ""}`);
}
console.log(`valid: ${tally.valid.join(" of ")} read to the right values`);
console.log(`invalid: ${tally.invalid.join(" of ")} refused (${tally.encoding} only for not being UTF-8)`);
process.exitCode = tally.valid[0] === tally.valid[1] && tally.invalid[0] === tally.invalid[1] ? 0 : 1;
