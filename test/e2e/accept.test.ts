// Tests `accept --only`, `--note` and `--all`, and `forget`.
import assert from "node:assert/strict";
import { userInfo } from "node:os";
import { test } from "node:test";
import { hook, SECRETS, SETTINGS } from "../support/samples.ts";
import { readAllFiles, scratch } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const hookSettings = (commands) => ({
  [SETTINGS]: { hooks: Object.fromEntries(Object.entries(commands).map(([event, command]) => [event, [{ command }]])) },
});
const getPendingIds = (box) =>
  Object.fromEntries(box.json("check").changes.map(({ entry }) => [entry.event, entry.id]));

test("accept --only accepts just the named changes, whether added, changed or removed", () => {
  const box = scratch(hookSettings({ Changed: "1", Removed: "1", Left: "1", LeftRemoved: "1" }));
  box.run("check");
  box.write(hookSettings({ Changed: "2", Added: "1", Left: "2", LeftAdded: "1" }));
  const ids = getPendingIds(box);
  const { out } = box.run("check", "--verbose");
  assert.ok(out.includes(`ADDED   event Added  home/app/.claude/settings.json:9  id ${ids.Added}\n`));
  assert.ok(out.endsWith("1 file read, 4 entries.\n"));
  assert.match(
    box.run("accept", "--only", ids.Added, `${ids.Changed}`, ".", "--only", ids.Removed).out,
    /Accepted 3 changes .*; 3 still pending/,
  );
  assert.deepEqual(Object.keys(getPendingIds(box)), ["Left", "LeftAdded", "LeftRemoved"]);
});

test("accept --only accepts nothing if one of the named hooks has changed since it was shown", () => {
  const box = scratch();
  box.run("check");
  box.write(hookSettings({ A: "1", B: "1" }));
  const ids = getPendingIds(box);
  box.write(hookSettings({ A: "1", B: "swapped" }));
  const { code, err } = box.run("accept", "--only", ids.A, ids.B);
  assert.equal(code, 2);
  assert.match(err, new RegExp(`${ids.B} .*has changed since it was shown`));
  assert.deepEqual(Object.keys(getPendingIds(box)), ["A", "B"]);
});

test("accept --note stores the note, redacted, with only the entries that it accepted", () => {
  const box = scratch(hookSettings({ A: "1" }));
  box.run("accept", "--note", `first ${SECRETS[0].text}`);
  box.write(hookSettings({ A: "1", B: "1" }));
  box.run("accept", "--note", "second");
  box.write(hookSettings({ A: "1", B: "1", C: "1" }));
  const lines = box
    .run("explain")
    .out.match(/Accepted.*/g)
    .map((line) => line.replace(/\d{4}-\S+Z/, "TIME"));
  const prefix = `Accepted  by ${userInfo().username} at TIME, because:`;
  assert.deepEqual(lines, [`${prefix} first [redacted]`, `${prefix} second`, "Accepted  not yet"]);
  assert.ok(!readAllFiles(box.data).includes(SECRETS[0].secret));
});

test("an alarm mentions an identical entry that was accepted in another folder, but not a merely similar one", () => {
  const box = scratch({
    [SETTINGS]: hook("x"),
    "~/twin/.claude/settings.json": hook("x"),
    "~/near/.claude/settings.json": hook("x", "SessionStart", {}, "m"),
  });
  box.run("check");
  assert.equal(
    box.run("check", "~/twin").out.split("\n")[2],
    `       - identical to an entry accepted in ${box.project}`,
  );
  assert.doesNotMatch(box.run("check", "~/near").out, /identical/);
});

test("check --all scans every folder in the baseline, and warns about a deleted one until it is forgotten", () => {
  const box = scratch({
    "~/a/x": "",
    "~/b/.claude/settings.json": hook("b"),
    [`~/c/${SETTINGS}`]: hook("not remembered"),
  });
  box.run("accept", "~/a", "~/b");
  box.write({ "~/a/.claude/settings.json": hook("a"), "~/b": null });
  const { code, out, err } = box.run("check", "--all");
  assert.deepEqual([code, out], [1, "ADDED   start SessionStart  home/a/.claude/settings.json\n         a\n"]);
  assert.ok(err.includes(`forget ${box.home}/b\n`) && err.endsWith("accept --all\n"));
  box.run("accept", "--all");
  assert.deepEqual(box.json("check", "--all").gone, [`${box.home}/b`]);
  assert.equal(box.run("forget", "../b/").out, `Forgot ${box.home}/b and its 1 entry.\n`);
  assert.deepEqual(box.run("check", "--all"), { code: 0, signal: null, out: "", err: "" });
  assert.equal(box.run("forget", "../b").code, 2);
});

test("accept ends with the number of hooks that are only partly followed, if there are any", async () => {
  const box = world({ [SETTINGS]: hook("sh a.sh"), "a.sh": "echo a\n" });
  assert.doesNotMatch((await box.run("accept", "--deep")).out, /partly followed/);
  box.write({ "a.sh": '. "$(pick)"\n' });
  await box.run("accept");
  assert.match(
    (await box.run("accept")).out,
    /Nothing new to accept\.\n1 hook is only partly followed, .*list says why, for the same folders\.\n$/,
  );
});
