// Tests the git config parser, mainly by comparing it with the installed git on randomly generated files.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseGitConfig } from "../../src/parsers/git-config.ts";
import { countRounds, createRandom } from "../support/random.ts";
import { temporaryFolder } from "../support/scratch.ts";

const FILE_COUNT = countRounds({ quick: 12, full: 60 }) * 5;
const folder = temporaryFolder();

/** Returns each key with its values as `git config --list` reports them, or null if git rejects the file. */
function parseWithGit(text: string): Map<string, unknown[]> | null {
  const path = join(folder, "config");
  writeFileSync(path, text);
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
  const { status, stdout } = spawnSync("git", ["config", "--list", "-z", "--file", path], { cwd: folder, env });
  if (status !== 0) return null;
  const keys = new Map<string, unknown[]>();
  for (const row of stdout.toString().split("\0").slice(0, -1)) {
    const [, key, value = true] = /^([^\n]*)(?:\n(.*))?$/s.exec(row);
    keys.set(key, [...(keys.get(key) ?? []), value]);
  }
  return keys;
}

const HEADERS = ["[core]", "[Core]", "[a.Sub]", '[a "Sub.x"]', '[a \t"q\\"\\\\\\z]#"]', '[a ""]', '[ "b"]', '[a\r"é"]'];
const KEYS = ["k", "Key", "a-1", "fsMonitor"];
const WORDS = [
  "a",
  "é b",
  " ",
  "\t",
  "\r",
  '" ;#\t"',
  '""',
  "\\n",
  "\\t",
  "\\b",
  '\\"',
  "\\\\",
  "\\\n",
  "\\\r\n",
  "=",
  "[x]",
];
const LINE_ENDS = ["\n", "\n", "\r\n", " \n", " # c \\\n", "; c\rk = v\n", "\n\n", "\n# c\n"];
const NOISE = [...'[]"\\#;= \t\r\n\v\f\0._1x\ufeff\u2028', "\\x", "\r\r\n"];

/** Generates a valid config, and then sometimes corrupts or truncates it. */
function generateConfig({ below, pick }: ReturnType<typeof createRandom>): string {
  const repeatUpTo = (maxCount: number, make: () => string): string =>
    Array.from({ length: below(maxCount + 1) }, make).join("");
  const value = (): string => pick(["=", " = ", "\t="]) + repeatUpTo(5, () => pick(WORDS));
  const line = (): string => pick(["", "\t"]) + pick(KEYS) + (below(8) === 0 ? "\n" : value() + pick(LINE_ENDS));
  let text =
    pick(["", "", "\ufeff"]) + repeatUpTo(4, () => pick(HEADERS) + pick(["\n", "\r\n", " ", ""]) + repeatUpTo(3, line));
  for (let edits = pick([0, 0, 1, 3]); edits > 0; edits--) {
    const index = below(text.length + 1);
    text = text.slice(0, index) + pick(NOISE) + text.slice(index + below(2));
  }
  return below(5) === 0 ? text.slice(0, below(text.length + 1)) : text;
}

test("parses generated files as git does, and rejects the same ones", (t) => {
  const blanksAsSpaces = parseWithGit("[a]\nb = c\td\n")?.get("a.b")?.[0] === "c d";
  const rng = createRandom(30);
  let rejectedCount = 0;
  for (let round = 0; round < FILE_COUNT; round++) {
    const text = generateConfig(rng);
    const { value, problems } = parseGitConfig(text, blanksAsSpaces);
    const expected = parseWithGit(text);
    assert.deepEqual(problems.some(({ fatal }) => fatal) ? null : new Map(value), expected, JSON.stringify(text));
    if (!expected) rejectedCount++;
  }
  t.diagnostic(`${FILE_COUNT} files, ${rejectedCount} refused`);
  assert.ok(rejectedCount > FILE_COUNT / 10 && rejectedCount < FILE_COUNT / 2, `${rejectedCount} refused`);
});

test("keeps white space inside a value, or optionally converts it to spaces as older versions of git do", () => {
  const text = "[a]\nb = \t c\t\rd \t\n";
  assert.deepEqual(parseGitConfig(text).value.get("a.b"), ["c\t\rd"]);
  assert.deepEqual(parseGitConfig(text, true).value.get("a.b"), ["c  d"]);
});
