import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hook, SECRETS, SETTINGS } from "../support/samples.ts";
import { everythingIn } from "../support/scratch.ts";
import { world } from "../support/world.ts";

async function checked(...folders) {
  const box = world(Object.fromEntries(folders.map((folder) => [`${folder}/README`, ""])));
  await box.run("check");
  const baseline = () => readFileSync(join(box.data, "baseline.json"), "utf8");
  const before = baseline();
  await box.run("check", ...folders);
  assert.equal(baseline(), before);
  return { ...box, baseline, list: join(box.data, "folders.json") };
}

test("a hook planted in a folder that was checked and empty is swept, and accept --all takes it in", async () => {
  const box = await checked("~/one", "~/two", "~/gone");
  box.write({ [`~/one/${SETTINGS}`]: hook("planted"), "~/gone": null });
  assert.deepEqual(await box.changes("--all"), ["ADDED SessionStart planted"]);
  await box.run("accept", "--all");
  assert.deepEqual(await box.run("check", "--all"), { code: 0, out: "", err: "" });
  assert.deepEqual([box.baseline().includes("/one"), box.baseline().includes("/two")], [true, false]);
});

test("forget drops such a folder", async () => {
  const box = await checked("~/one");
  assert.equal((await box.run("forget", "~/one")).code, 0);
  box.write({ [`~/one/${SETTINGS}`]: hook("planted") });
  assert.deepEqual(await box.changes("--all"), []);
});

test("the list is bounded, keeps what was checked last, and holds no secret", async () => {
  const box = await checked("~/one", "~/two", `~/${SECRETS[5].text}`);
  assert.ok(!everythingIn(box.data).includes(SECRETS[5].secret));
  writeFileSync(
    box.list,
    JSON.stringify({ folders: ["/home/dev/one", ...Array.from({ length: 999 }, (_, at) => `/old/${at}`)] }),
  );
  await box.run("check", "~/one", "~/two");
  const { folders } = JSON.parse(readFileSync(box.list, "utf8"));
  assert.deepEqual(
    [folders.length, folders[0], ...folders.slice(-2)],
    [1000, "/old/1", "/home/dev/one", "/home/dev/two"],
  );
});

test("a damaged list is named, and is no reason to give no answer", async () => {
  const box = await checked("~/one");
  writeFileSync(box.list, "{");
  const { code, err } = await box.run("check", "--all");
  assert.deepEqual([code, /folders\.json is damaged/.test(err)], [0, true]);
  assert.match((await box.run("doctor")).out, /^Problems\n.*folders\.json is damaged/);
});
