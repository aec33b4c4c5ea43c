// fixtures/baseline-v1 holds a baseline as format 1 wrote it, and the files it was made from. Neither may be edited
// to make this pass: a failure here means that an upgrade would raise false alarms or lose what was accepted.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FIXTURES } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const FOLDER = join(FIXTURES, "baseline-v1");
const readJson = (folder, name) => JSON.parse(readFileSync(join(folder, name), "utf8"));

function upgraded() {
  const box = world(readJson(FOLDER, "files.json"));
  cpSync(join(FOLDER, "baseline.json"), join(box.data, "baseline.json"));
  return box;
}

test("a format 1 baseline still matches the files it was made from, deep and not", async () => {
  const box = upgraded();
  const { status, scopes, entries } = await box.json("check", "--all");
  assert.deepEqual([status, scopes], ["match", ["user", "CODEX_HOME=/opt/codex", "/home/dev/app", "/srv/shallow"]]);
  assert.equal(entries.length, readJson(FOLDER, "baseline.json").scopes.flatMap((scope) => scope.entries).length);
});

test("it still names the field that changes", async () => {
  const box = upgraded();
  box.write({ "/srv/shallow/.cursor/hooks.json": { hooks: { stop: [{ command: "./done.sh", env: { A: "2" } }] } } });
  assert.deepEqual(
    (await box.json("check", "--all")).changes.map(({ differs }) => differs),
    [["env"]],
  );
});

test("writing it again loses nothing", async () => {
  const box = upgraded();
  await box.run("accept", "--all");
  assert.deepEqual(readJson(box.data, "baseline.json"), readJson(FOLDER, "baseline.json"));
});
