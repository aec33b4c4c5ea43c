// Tests that a file's encoding, its formatting and the path that leads to it do not affect its entries.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hook, SETTINGS } from "../support/samples.ts";
import { FIXTURES, link } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const encodeUtf32 = (text) => Buffer.from(Uint32Array.from([...text], (char) => char.codePointAt(0)).buffer);
const SAVE_VARIANTS = {
  "with a BOM": (text) => `\ufeff${text}`,
  "with CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "with CR alone": (text) => text.replaceAll("\n", "\r"),
  "as UTF-16 from PowerShell": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "as big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "as UTF-16 without a BOM": (text) => Buffer.from(text, "utf16le"),
  "as UTF-32": (text) => encodeUtf32(`\ufeff${text}`),
  "with no final line break": (text) => text.trimEnd(),
  "with tabs and trailing blanks": (text) => text.replace(/^ +/gm, "\t").replaceAll("\n", "  \n"),
  "with comments": (text, isToml) => text.replaceAll("\n", isToml ? " # é\n" : " /* a */ // é\n"),
  "with a Windows-1252 comment": (text, isToml) =>
    Buffer.concat([Buffer.from(isToml ? "# é\n" : "// é\n", "latin1"), Buffer.from(text)]),
  "with trailing commas": (text) => text.replace(/ ?\}\]/g, ",},]"),
};
const SAMPLES = [
  "home/.claude/settings.json",
  "home/.codex/config.toml",
  "home/.cursor/hooks.json",
  "project/.vscode/tasks.json",
];

for (const sample of SAMPLES) {
  const path = sample.replace("home", "~").replace("project/", "");
  const text = readFileSync(join(FIXTURES, sample), "utf8");
  for (const [label, save] of Object.entries(SAVE_VARIANTS)) {
    test(`${sample} saved ${label} produces the same entries as the original`, async () => {
      const originalEntries = await world({ [path]: text }).entries();
      assert.ok(originalEntries.length > 0);
      assert.deepEqual(await world({ [path]: save(text, path.endsWith("toml")) }).entries(), originalEntries);
    });
  }
  test(`an empty ${sample} produces no entry`, async () => {
    for (const empty of ["", " \r\n", "\ufeff", Buffer.from([0xff, 0xfe])])
      assert.deepEqual(await world({ [path]: empty }).entries(), []);
  });
}

test("a symlinked file or folder is reported under the link's path, and a dangling link counts as a missing file", async () => {
  const box = world({
    "~/dot/claude/settings.json": hook("x"),
    "~/.claude": link("dot/claude"),
    [SETTINGS]: link("../../dot/claude/settings.json"),
    ".cursor/hooks.json": link("gone"),
  });
  assert.deepEqual(
    (await box.entries()).map(({ source }) => source),
    ["home/.claude/settings.json", "home/app/.claude/settings.json"],
  );
});

test("different paths to the same folder resolve to one scope", async () => {
  const box = world({ "~/my café/.claude/settings.json": hook("x"), "~/alias": link("my café") });
  await box.run("accept", "/home/dev/my café");
  for (const name of ["/home/dev/my café/", "../my café", "~/my café", "~/alias/", "~/alias/.claude/.."]) {
    const { status, scopes } = await box.json("check", name);
    assert.deepEqual([status, scopes], ["match", ["user", "/home/dev/my café"]], name);
  }
});
