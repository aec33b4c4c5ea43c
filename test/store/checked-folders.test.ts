// Tests folders.json, the list of folders that were checked but are not in the baseline. `--all` scans them too.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hook, SECRETS, SETTINGS } from "../support/samples.ts";
import { readAllFiles } from "../support/scratch.ts";
import { world } from "../support/world.ts";

/** Creates a baseline, then checks folders that have no settings, and asserts that the baseline did not change. */
async function checkEmptyFolders(...folders) {
  const box = world(Object.fromEntries(folders.map((folder) => [`${folder}/README`, ""])));
  await box.run("check");
  const baseline = () => readFileSync(join(box.data, "baseline.json"), "utf8");
  const before = baseline();
  await box.run("check", ...folders);
  assert.equal(baseline(), before);
  return { ...box, baseline, list: join(box.data, "folders.json") };
}

test("check --all reports a hook planted in a previously checked empty folder, and accept --all accepts it", async () => {
  const box = await checkEmptyFolders("~/one", "~/two", "~/gone");
  box.write({ [`~/one/${SETTINGS}`]: hook("planted"), "~/gone": null });
  assert.deepEqual(await box.changes("--all"), ["ADDED SessionStart planted"]);
  await box.run("accept", "--all");
  assert.deepEqual(await box.run("check", "--all"), { code: 0, out: "", err: "" });
  assert.deepEqual([box.baseline().includes("/one"), box.baseline().includes("/two")], [true, false]);
});

test("forget removes a checked folder from the list", async () => {
  const box = await checkEmptyFolders("~/one");
  assert.equal((await box.run("forget", "~/one")).code, 0);
  box.write({ [`~/one/${SETTINGS}`]: hook("planted") });
  assert.deepEqual(await box.changes("--all"), []);
});

test("the list keeps only the 1,000 most recently checked folders, and contains no secret", async () => {
  const box = await checkEmptyFolders("~/one", "~/two", `~/${SECRETS[5].text}`);
  assert.ok(!readAllFiles(box.data).includes(SECRETS[5].secret));
  writeFileSync(
    box.list,
    JSON.stringify({ folders: ["/home/dev/one", ...Array.from({ length: 999 }, (_, index) => `/old/${index}`)] }),
  );
  await box.run("check", "~/one", "~/two");
  const { folders } = JSON.parse(readFileSync(box.list, "utf8"));
  assert.deepEqual(
    [folders.length, folders[0], ...folders.slice(-2)],
    [1000, "/old/1", "/home/dev/one", "/home/dev/two"],
  );
});

test("a damaged list produces a warning, and check still succeeds", async () => {
  const box = await checkEmptyFolders("~/one");
  writeFileSync(box.list, "{");
  const { code, err } = await box.run("check", "--all");
  assert.deepEqual([code, /folders\.json is corrupt/.test(err)], [0, true]);
  assert.match((await box.run("doctor")).out, /^Problems\n.*folders\.json is corrupt/);
});
