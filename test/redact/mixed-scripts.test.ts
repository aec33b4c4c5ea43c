// Tests that a word with look-alike letters is found and escaped, and that ordinary text in any script is not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findMixedScriptWords } from "../../src/redact/mixed-scripts.ts";
import { createSafeLineGetter, storedToSafeText, toSafePath, toSafeText } from "../../src/redact/safe.ts";

const DISGUISES = [
  ["sh t\u043eols/run.sh", "sh t\\u{43E}ols/run.sh"],
  ["npx l\u03b9nter", "npx l\\u{3B9}nter"],
  ["run h\u0585st k8\u0455", "run h\\u{585}st k8\\u{455}"],
  ["\uff53etup \u{1d5cc}etup", "\\u{FF53}etup \\u{1D5CC}etup"],
  ["curl https://\u0430\u0440\u0440.example.invalid/", "curl https://\\u{430}\\u{440}\\u{440}.example.invalid/"],
  ["echo привет s\u0435tup", "echo привет s\\u{435}tup"],
];
for (const [text, expected] of DISGUISES)
  test(`escapes the look-alike letters in ${expected}`, () => {
    assert.equal(toSafeText(text), expected);
    assert.equal(toSafePath(text), expected);
    assert.equal(createSafeLineGetter(text, "shell file")(0), expected);
    // An earlier release stored the letters themselves. Its text must read back as today's does.
    assert.deepEqual([storedToSafeText(text), storedToSafeText(expected)], [expected, expected]);
  });

const ORDINARY = [
  "café naïve Straße çalışma Việt",
  "APIキーを設定 JSON을 读取config文件",
  "~/проекты/app/сор.txt git-хуки файл_v2 https://пример.испытание/",
  "Καλημέρα 10μs Δt 5kΩ",
  String.raw`printf '\nОшибка \033[0;31mсбой %sфайл'; grep '[a-zа-яA-ZА-Я]'`,
];
for (const text of ORDINARY) test(`leaves ${text} readable`, () => assert.equal(toSafeText(text), text));

test("the span of a mixed word is its place in the raw text", () => {
  assert.deepEqual(findMixedScriptWords("a\n  s\u0435tup.js да"), [{ start: 4, end: 9 }]);
});
