// Tests the parser for JSON with comments, including its recovery from syntax errors, which must match VS Code's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { offsetToPosition } from "../../src/parsers/common/position.ts";
import { parseJsonc } from "../../src/parsers/jsonc/parser.ts";
import { toPlainJson } from "../support/plain-json.ts";

const VALID = [
  ["comments and trailing commas", '/* a */ {"a": [1, -2.5e1,], // b\n "b": null,}', { a: [1, -25], b: null }],
  ["a comment marker in a string", '{"a": "// /* */"}', { a: "// /* */" }],
  ["the last of duplicate keys", '{"a": 1, "\\u0061": 2}', { a: 2 }],
  ["block comments that do not nest", '/* /* */ {"a": true}', { a: true }],
  ...[..."\v\f\u00a0\u1680\u2000\u200b\u202f\u205f\u3000\ufeff"].map((space) => [
    `U+${space.charCodeAt(0).toString(16)} as a space`,
    `{"a":${space}true${space}}`,
    { a: true },
  ]),
  ...[..."\n\r\u2028\u2029"].map((end) => [
    `U+${end.charCodeAt(0).toString(16)} as the end of a comment`,
    `{// x${end}"a": 1}`,
    { a: 1 },
  ]),
  ["U+0085 as part of a comment", '{// x\u0085"a": 1\n}', {}],
  ["a file that has only a comment", "// x", undefined],
];
for (const [name, text, expected] of VALID) {
  test(`parses ${name} without an error`, () => {
    const { value, problems } = parseJsonc(text);
    assert.deepEqual([toPlainJson(value), problems], [expected, []]);
  });
}

/** Each row: the first error that is reported, the text, and the value that is recovered. */
const RECOVERED = [
  ["missing comma", '{"a": 1 "b": [2 3]}', { a: 1, b: [2, 3] }],
  ["missing ]", '{"a": [{"b": 1}', { a: [{ b: 1 }] }],
  ["stray symbol", 'hello ! {"a": oops 1}', { a: 1 }],
  ["stray symbol", "{'a': 1, \"b\": 2}", { b: 2 }],
  ["stray symbol", '{"a":\u0085 1}', { a: 1 }],
  ["text after the end", '{"a": 1} {"b": 2}', { a: 1 }],
  ["missing key", '{1: {"x": 1, "a": 2}, "b": 3}', { a: 2 }],
  ["missing colon", '{"x" [1, "a": 2}', { a: 2 }],
  ["missing value", '{"x": :, "a": [:1, 2]}', { a: [2] }],
  ["invalid escape in a string", '{"a": "r\\qun\\u12x"}', { a: "runx" }],
  ["control character in a string", '{"a": "x\ty"}', { a: "x\ty" }],
  ["unclosed string", '{"a": "x\n"b": "y\r}', { a: "x", b: "y" }],
  ["unclosed comment", '{"a": 1 /* "b": 2}', { a: 1 }],
  ["unfinished number", '{"a": 1., "b": 2e}', { a: 0, b: 2 }],
];
for (const [cause, text, expected] of RECOVERED) {
  test(`reports "${cause}" and recovers as VS Code does from ${JSON.stringify(text)}`, () => {
    const { value, problems } = parseJsonc(text);
    assert.deepEqual([toPlainJson(value), problems[0].cause], [expected, cause]);
  });
}

test("records the position of each key", () => {
  const text = `{${"\r\n".repeat(3000)}  "a": 1,\r\n  "b": {}\r\n}`;
  assert.deepEqual(offsetToPosition(text, parseJsonc(text).value.getKeyOffset("b")), { line: 3002, column: 3 });
});

test("allows 200 levels of nesting, and reports a fatal error at 201", () => {
  const nested = (depth) => parseJsonc("[".repeat(depth) + "]".repeat(depth)).problems[0];
  assert.equal(nested(200), undefined);
  assert.deepEqual(nested(201), { cause: "nested more than 200 deep", offset: 200, fatal: true });
});

test("builds only the selected keys, and still reports that a skipped value is truncated", () => {
  const select = new Map([["p", new Map([["*", new Map([["keep", "all"]])]])]]);
  const { value, problems } = parseJsonc(
    String.raw`{"x": ["]\\", "\"]", {}], "y": [/* ] */], "p": {"a": {"keep": {"k": 1}, "drop": 2}}, "z": [`,
    { select },
  );
  assert.deepEqual([toPlainJson(value), problems[0].cause], [{ p: { a: { keep: { k: 1 } } } }, "missing ]"]);
});
