// Tests the lenient YAML parser for selected keys of front matter, and the strict one for whole settings files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseYamlDocuments } from "../../src/parsers/yaml/documents.ts";
import { parseYaml } from "../../src/parsers/yaml/parser.ts";
import { toPlainJson } from "../support/plain-json.ts";

const CASES = [
  [
    "nested blocks",
    "hooks:\n  Stop:\n  - matcher: x # why\n    hooks:\n      - type: command\n        once: true",
    { Stop: [{ matcher: "x", hooks: [{ type: "command", once: true }] }] },
  ],
  ["flow collections", 'hooks: {a: [1, "b", {c: d}],\n  e: f}', { a: [1, "b", { c: "d" }], e: "f" }],
  ["quoted scalars", "hooks: ['it''s', \"a\\tb\\x41\n  c\"]", ["it's", "a\tbA c"]],
  ["a folded scalar", "hooks: >-\n  a\n  b\n\n  c\nx: 1", "a b\nc"],
  ["a literal scalar", "hooks: |\n  a\n    b # kept\n\nx: 1", "a\n  b # kept\n"],
  ["a plain scalar over two lines", "hooks: a\n  b", "a b"],
  ["a colon in a plain value", "hooks:\n  command: echo a: b", { command: "echo a: b" }],
  ["an escaped key", '"\\x68ooks": 1', 1],
  ["an indented document", "  name: x\n  hooks: 1", 1],
  ["a document in flow style", "{name: x, hooks: 1}", 1],
  ["an alias", "x: &a\n  b: 1\nhooks: *a", { b: 1 }],
  ["a merge at the top", "x: &a {hooks: 1}\n<<: *a", 1],
  ["a tag", "hooks: !!map\n  a: !!str b", { a: "b" }],
  ["a key after a description that is not valid YAML", 'description: "Use" when: [x\n  more: text\nhooks: 1', 1],
  ["a key after an unclosed quote", 'description: "never closed\nhooks: 1', 1],
  ["a key after an unclosed bracket", "argument-hint: [a] [b\nhooks: 1", 1],
];
for (const [name, text, expected] of CASES) {
  test(`parses ${name} without an error`, () => {
    const { value, problems } = parseYaml(text, ["hooks"]);
    assert.deepEqual([toPlainJson(value).hooks, problems], [expected, []]);
  });
}

/** Each alias doubles the previous one, so expanding them all would produce 2^30 values. */
const aliasBomb = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join("\n");
for (const text of [
  "hooks:\n  a: [",
  "? hooks\n: 1",
  "hooks:\n    a: 1\n  b: 2",
  "&k hooks: 1",
  "k: &k hooks\n*k : 1",
  `a0: &a0 x\n${aliasBomb}`,
]) {
  test(`reports an error for syntax that may hide a requested key: ${JSON.stringify(text.slice(0, 24))}`, () => {
    assert.equal(parseYaml(text, ["hooks"]).problems.length, 1);
  });
}

for (const [text, expected] of [
  ["%YAML 1.2\n---\na: 1\n...\n---\n# none\n--- \nb: 2\n", [{ a: 1 }, { b: 2 }]],
  ["a: |\r\n  ---\r\n  b\r\n", [{ a: "---\nb\n" }]],
  ["a: &x {b: 1, c: 2}\nd:\n  <<: *x\n  c: 3\n", [{ a: { b: 1, c: 2 }, d: { b: 1, c: 3 } }]],
  ["a: &x 1\nb: &x [&x 2]\nc: *x\n", [{ a: 1, b: [2], c: 2 }]],
  ['"<<": {a: 1}', [{ "<<": { a: 1 } }]],
  ["a: [tRue, True, !!str 1]", [{ a: ["tRue", true, "1"] }]],
  ['a: "b\\\n\n  c\\N"\nd: e\xa0\n', [{ a: "b\nc\x85", d: "e\xa0" }]],
]) {
  test(`parses a settings file as the YAML specification requires: ${JSON.stringify(text)}`, () => {
    const { documents, problems } = parseYamlDocuments(text);
    assert.deepEqual([documents.map(toPlainJson), problems], [expected, []]);
  });
}

for (const text of [
  "a: 1\na: 2\n",
  "a: b: c\n",
  "a: !!binary eA==\n",
  "a: !own b\n",
  "a: 1 # c\u2028b: 2\n",
  "a: 1 # c\rb: 2\n",
  "%TAG ! x\n---\na: 1\n",
  "a: &x 1\n---\nb: *x\n",
  "a: 1\n---\n".repeat(200),
]) {
  test(`reports an error for text that YAML libraries reject or disagree on: ${JSON.stringify(text.slice(0, 24))}`, () => {
    assert.notEqual(parseYamlDocuments(text).problems.length, 0);
  });
}
