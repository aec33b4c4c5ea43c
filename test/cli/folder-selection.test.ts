// Tests which folders `check` and `find` scan. No flag or operand may hide a change that the plain command reports.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MAX_CHECKED_FOLDERS, updateCheckedFolders } from "../../src/store/checked-folders.ts";
import { hook, SECRETS, SETTINGS } from "../support/samples.ts";
import { readAllFiles } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const readLatest = (box) => JSON.parse(readFileSync(join(box.data, "latest.json"), "utf8"));

async function createWithBaseline(files = {}, options = {}) {
  const box = world({ "readme.md": "", ...files }, options);
  await box.run("accept");
  return box;
}

test("a named folder is scanned with its parents in the work tree, and accepted with them", async () => {
  const box = await createWithBaseline({ "~/clone/.git/HEAD": "ref: refs/heads/main\n", "~/clone/a/b/x": "" });
  box.write({ "~/clone/.codex/hooks.json": hook("root"), [`~/clone/a/${SETTINGS}`]: hook("middle") });
  const lines = ["ADDED SessionStart root", "ADDED SessionStart middle"];
  assert.deepEqual(await box.changes("~/clone/a/b"), lines);
  assert.equal((await box.entries("~/clone/a/b")).length, 2);
  await box.run("accept", "~/clone/a/b");
  assert.deepEqual(await box.changes("~/clone/a"), []);
});

test("--all scans the current folder, even after a quiet run in another folder", async () => {
  const box = await createWithBaseline({ [`~/clone/${SETTINGS}`]: hook("planted") });
  for (let round = 0; round < 3; round++) assert.deepEqual(await box.changes("--all"), []);
  box.machine.cwd = () => "/home/dev/clone";
  assert.deepEqual(await box.changes("--all"), ["ADDED SessionStart planted"]);
});

for (const folder of ["~/clone", `~/${SECRETS[5].text}/clone`]) {
  test(`${folder.length > 9 ? "with a secret in its path, " : ""}a folder that raised an alarm is pending until it is forgotten`, async () => {
    const box = await createWithBaseline({ [`${folder}/${SETTINGS}`]: hook("planted") });
    for (let round = 0; round < 2; round++) await box.run("check");
    await box.run("check", folder, "--json");
    const others = Array.from({ length: MAX_CHECKED_FOLDERS }, (_unused, index) => `/elsewhere/${index}`);
    updateCheckedFolders(box.data, others);
    for (let round = 0; round < 3; round++) {
      assert.deepEqual(
        [(await box.run("check")).code, readLatest(box).status, readLatest(box).pending.length],
        [0, "changed", 1],
      );
      assert.equal((await box.json("check")).status, "match");
    }
    assert.deepEqual(await box.changes("--all"), ["ADDED SessionStart planted"]);
    assert.ok(!readAllFiles(box.data).includes(SECRETS[5].secret));
    await box.run("forget", folder);
    assert.deepEqual([await box.changes("--all"), readLatest(box).status], [[], "match"]);
  });
}

test("an alarm is closed by accept, by a quiet check and by deleting the folder", async () => {
  const waysToClose = [
    (box) => box.run("accept", "~/clone"),
    (box) => box.write({ "~/clone/.claude": null }) ?? box.run("check", "--all"),
    (box) => box.write({ "~/clone": null }),
  ];
  for (const closeAlarm of waysToClose) {
    const box = await createWithBaseline({ [`~/clone/${SETTINGS}`]: hook("planted") });
    await box.run("check", "~/clone");
    for (let round = 0; round < 2; round++) await box.run("check");
    await closeAlarm(box);
    await box.run("check");
    assert.deepEqual([readLatest(box).status, readLatest(box).pending], ["match", undefined]);
  }
});

test("--all scans a CODEX_HOME that raised an alarm, even from a shell without that variable", async () => {
  const box = await createWithBaseline({ "~/moved/hooks.json": hook("planted") });
  box.env.CODEX_HOME = "/home/dev/moved";
  await box.run("check");
  delete box.env.CODEX_HOME;
  assert.deepEqual(await box.changes("--all"), ["ADDED SessionStart planted"]);
});

test("find with no hit exits 2 if a file could not be read, and 1 with a hit elsewhere", async () => {
  const box = world({ [SETTINGS]: `${" ".repeat(17 << 20)}${JSON.stringify(hook("needle"))}` });
  const { code, out, err } = await box.run("find", "needle", "--json");
  assert.match(err, /settings\.json was not searched in full.*nothing was found, but 1 location could not/s);
  assert.deepEqual([code, JSON.parse(out).status, JSON.parse(out).unsearched], [2, "error", [`home/app/${SETTINGS}`]]);
  box.write({ ".cursor/hooks.json": hook("needle", "stop") });
  assert.equal((await box.run("find", "needle")).code, 1);
});

test("find with no hit names the hooks that it only partly followed", async () => {
  const box = world({ [SETTINGS]: hook('eval "$(some-tool env)"', "Stop") });
  const { code, out, err } = await box.run("find", "needle");
  assert.deepEqual([code, out], [0, ""]);
  assert.match(err, /Stop in home\/app\/\.claude\/settings\.json: partly followed/);
  assert.match((await box.json("find", "needle")).partlyFollowed[0], /^Stop in /);
});

test("check --no-deep does not close an alarm about a script", async () => {
  const box = world({ [SETTINGS]: hook("sh a.sh"), "a.sh": "1", "~/other/x": "" });
  await box.after({ "a.sh": "2" }, "--deep");
  assert.equal((await box.run("check", "--no-deep")).code, 0);
  assert.deepEqual((await box.json("check", "~/other")).pending, ["/home/dev/app"]);
});
