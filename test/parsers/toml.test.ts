// Tests the TOML parser on valid input, on invalid input, and on recovery from errors.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseToml } from "../../src/parsers/toml/parser.ts";
import { toPlainJson } from "../support/plain-json.ts";

const VALID = [
  ["a.b = 1\n'a'.\"c\" = 0x1_0", { a: { b: 1, c: 16 } }],
  ["t = {\n  a = 1, # why\n  b = [2,],\n}", { t: { a: 1, b: [2] } }],
  ['s = "\\e\\x41\\u00e9\\U0001F600"', { s: "\x1bAé😀" }],
  ['s = """\r\na\\\r\n   b\r\nc"""""', { s: 'ab\nc""' }],
  ["s = '''a\\n''''", { s: "a\\n'" }],
  ["t = 07:32", { t: { kind: "time-local", text: "07:32:00" } }],
  ["d = 2024-02-29 07:32z", { d: { kind: "datetime", text: "2024-02-29T07:32:00Z" } }],
  ["[[a.b]]\nx = 1\n[[a.b]]\n[a.b.c]\ny = -1e2\n[a]\nz = true", { a: { b: [{ x: 1 }, { c: { y: -100 } }], z: true } }],
];
for (const [text, expected] of VALID) {
  test(`parses ${JSON.stringify(text)} without an error`, () => {
    const { value, problems } = parseToml(text);
    assert.deepEqual([toPlainJson(value), problems], [expected, []]);
  });
}

const INVALID = [
  ["a = 1\na = 2", "key defined twice"],
  ["[a]\n[a]", "table defined twice"],
  ["a = {}\n[a.b]", "key defined twice"],
  ["a = []\n[[a]]", "key defined twice"],
  ["a = 01", "invalid value"],
  ["a = 2023-02-29", "invalid value"],
  ['a = "\\ud800"', "invalid escape in a string"],
  ['a = "x', "unclosed string"],
  ["a = 1 b = 2", "unexpected text at the end of a line"],
  [`a = ${"[".repeat(300)}`, "nested more than 200 deep"],
  [`${"a.".repeat(300)}a = 1`, "nested more than 200 deep"],
];
for (const [text, cause] of INVALID) {
  test(`reports "${cause}" for ${JSON.stringify(text.slice(0, 30))}`, () =>
    assert.equal(parseToml(text).problems[0]?.cause, cause));
}

test("continues after an invalid line, and does not add the keys under an invalid header to the previous table", () => {
  assert.deepEqual(toPlainJson(parseToml("[a]\nx = ?\ny = 1\n[b\nz = 2\n[c]\nw = 3").value), {
    a: { y: 1 },
    c: { w: 3 },
  });
});
