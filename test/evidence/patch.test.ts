// Tests the patches that `--patch` shows, above all that padding or an odd encoding cannot hide an added line.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildPatch } from "../../src/evidence/patch.ts";
import { diffLists } from "../../src/parsers/list-diff.ts";
import { createRandom } from "../support/random.ts";
import { STRESS_TEST } from "../support/strength.ts";

const patch = (old, now, path = "a.sh", extent = "long") =>
  buildPatch({ path, old: old === undefined ? old : Buffer.from(old), now: Buffer.from(now) }, extent);
const numberedLines = (count, line = (index) => `line ${index}`) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const PAYLOAD = "touch /tmp/ran";

test("a patch is a unified diff with three lines of context", () => {
  const old = numberedLines(20);
  assert.deepEqual(patch(old, old.replace("line 4\n", "four\n").replace("line 19\n", "")), {
    lines: [
      ...["@@ -2,7 +2,7 @@", " line 1", " line 2", " line 3", "-line 4", "+four", " line 5", " line 6", " line 7"],
      ...["@@ -17,4 +17,3 @@", " line 16", " line 17", " line 18", "-line 19"],
    ],
    notes: [],
  });
});

/** Returns the length of the longest common subsequence of two lists. */
function countCommonItems(a, b) {
  let row = Array(b.length + 1).fill(0);
  for (const item of a)
    row = b.reduce(
      (next, other, index) => next.concat(item === other ? row[index] + 1 : Math.max(next[index], row[index + 1])),
      [0],
    );
  return row.at(-1);
}

test("diffLists returns edits that turn the old list into the new one, and the fewest possible for short lists", () => {
  const rng = createRandom(3);
  for (let round = 0; round < 600; round++) {
    const [size, kinds] = round % 100 === 0 ? [4000, 3000] : [14, 3];
    const [old, now] = [0, 1].map(() => Array.from({ length: rng.below(size) }, () => `${rng.below(kinds)}`));
    const edits = diffLists(old, now);
    const patched = edits.reduceRight(
      (list, { oldStart, oldEnd, start, end }) => list.toSpliced(oldStart, oldEnd - oldStart, ...now.slice(start, end)),
      old,
    );
    assert.deepEqual(patched, now);
    if (size < 100)
      assert.equal(
        old.length - edits.reduce((sum, { oldStart, oldEnd }) => sum + oldEnd - oldStart, 0),
        countCommonItems(old, now),
      );
  }
});

const rng = createRandom(4);
const word = () => Array.from({ length: 8 }, () => rng.pick("abcdefghijklmnop")).join("");
const PADDINGS = {
  "blank lines": "\n".repeat(20_000),
  comments: numberedLines(20_000, () => `# ${word()} ${word()}`),
  "numbered lines": numberedLines(20_000, (index) => `echo ${index}`),
  "lines that all differ": numberedLines(20_000, () => `${word()}=${word()}`),
  "lines that look alarming": numberedLines(20_000, () => `: curl https://${word()}.example.invalid`),
};
for (const [name, padding] of Object.entries(PADDINGS)) {
  test(
    `a shortened patch still shows an added line that is padded with ${name}`,
    name.includes("alarming") ? STRESS_TEST : {},
    () => {
      for (const [old, extent] of [
        ["start\n", "long"],
        ["start\n", "brief"],
        [undefined, "long"],
      ]) {
        const { lines } = patch(old, `start\n${padding}${PAYLOAD}\n${padding}`, "a.sh", extent);
        assert.ok(lines.includes(`+${PAYLOAD}`) && lines.length < 400, `${extent}: ${lines.length}`);
        assert.match(lines.join("\n"), /^~ \d+ added (blank )?lines left out/m);
      }
    },
  );
}

test("blanks, invisible characters and a long string cannot push code off a line", () => {
  for (const padding of [" ".repeat(5000), "\u200b".repeat(5000), `: '${"ab ".repeat(5000)}'`]) {
    const { lines } = patch("a\n", `a\ntrue ${padding}; ${PAYLOAD}; ${padding}\n`);
    assert.ok(/touch/.test(lines.at(-1)) && lines.at(-1).length < 800, lines.at(-1));
  }
});

test("the patch of a minified file shows only the part around the change", () => {
  const old = numberedLines(20_000, (index) => `f(${index});`).replaceAll("\n", "");
  const { lines, notes } = patch(old, old.replace("f(9000);", "eval(x);"), "a.js");
  assert.match(lines.join("\n"), /^@@.*\n-….*f\(9000\).*…\n\+….*eval\(x\).*…$/);
  assert.ok(lines.join().length < 400 && notes[0].includes("minified"));
});

test("a binary file gets a summary instead of a patch, but zero bytes do not make a script binary", () => {
  assert.deepEqual(patch("\x7fELF\0\0\0\0a", "\x7fELF\0\0\0\0bc", "tool"), {
    lines: [],
    notes: ["a binary file of 10 bytes (was 9; first difference at byte 8). Its contents are left out"],
  });
  assert.equal(patch("a\n", "a\n// \0\0\0\0\nrun()\n", "a.js").lines.at(-1), "+run()");
});

test("a patch is redacted across lines and escaped, with a note when redaction hides the difference", () => {
  const script = (secret) => `run --token \\\n  ${secret}\n\techo '\x1b[2K\u202e'\r; x\n`;
  assert.deepEqual(patch(script("abc123"), script("def456")), {
    lines: [
      "@@ -1,3 +1,3 @@",
      " run --token \\",
      "-  [redacted]",
      "+  [redacted]",
      "     echo '\\u{1B}[2K\\u{202E}'\\r; x",
    ],
    notes: ["lines that look alike differ in spacing or in a redacted value"],
  });
});

test("a change of line endings or encoding gets a note instead of changed lines", () => {
  assert.deepEqual(patch("a\nb\n", "a\r\nb\r\n"), { lines: [], notes: ["the line endings were LF and are now CRLF"] });
  assert.match(patch("a\n", Buffer.from("\ufeffa\n", "utf16le")).notes[0], /encoding/);
});

test("the patch of a new script leaves out no line of an ordinary file", () => {
  const text = numberedLines(200, (index) => `f${index}() {\n   {\n  {\n {\n run ${index}\n   }\n  }\n }\n}`);
  const { lines, isCut } = patch(undefined, text);
  assert.deepEqual(
    [
      `${lines
        .slice(1)
        .map((line) => line.slice(1))
        .join("\n")}\n`,
      isCut,
    ],
    [text, undefined],
  );
});

test("a patch that leaves out changed text is marked as cut, unless the whole patch is requested", () => {
  const texts = {
    "many lines": numberedLines(4000, () => `${word()} ${word()}`),
    "a long line": `: ${"ab ".repeat(500)}\n`,
    "text in a binary": `\0\0\n${numberedLines(20)}`,
  };
  for (const [name, text] of Object.entries(texts))
    assert.deepEqual(
      ["long", "whole"].map((extent) => patch(undefined, text, "run", extent).isCut),
      [true, undefined],
      name,
    );
  assert.equal(patch(undefined, `a\n${"\n".repeat(500)}b\n`).isCut, undefined);
});

test("a patch shows a line that differs from hundreds of similar lines in only one number", () => {
  const padding = (from) => numberedLines(400, (index) => `chmod 600 f${from + index}`);
  assert.ok(patch("a\n", `a\n${padding(0)}chmod 777 f0\n${padding(400)}`).lines.includes("+chmod 777 f0"));
});

test("a patch shows an edit in the middle of a minified file that was also edited at both ends", () => {
  const old = numberedLines(40_000, (index) => `f(${index});`).replaceAll("\n", "");
  const now = `g();${old.replace("f(20000);", "steal(process.env);")}h();`;
  assert.match(patch(old, now, "a.js").lines.join("\n"), /^\+.*steal\(process\.env\)/m);
});

test("a script cannot empty its patch by posing as a binary or UTF-16 file", () => {
  for (const start of ["# caf\xe9\n", "\xff\xfe 2>/dev/null\n", "\x7fELF\0\0\0\0\n"])
    assert.ok(
      patch("a\n", Buffer.from(`${start}${PAYLOAD}\nexit\n\0`, "latin1"), "run").lines.includes(`+${PAYLOAD}`),
      start,
    );
});
