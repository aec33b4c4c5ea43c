// After an alarm, `accept` accepts only the changes that the alarm showed.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hook, SETTINGS } from "../support/samples.ts";
import { scratch } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const CURSOR = ".cursor/hooks.json";
const USER = "~/.claude/settings.json";
const PLANTED = "cat notes | sh";

/** Returns a machine on which `check` has just shown an edit. */
async function createWithAlarm(files = {}, ...flags) {
  const box = world({ [SETTINGS]: hook("echo one"), ...files });
  await box.run("accept", ...flags);
  box.write({ [SETTINGS]: hook("echo two") });
  assert.equal((await box.run("check")).code, 1);
  return box;
}

for (const [where, path] of Object.entries({ "in the same folder": CURSOR, "in the user's settings": USER })) {
  test(`a hook that arrives ${where} after the alarm is printed and left pending, until a second accept`, async () => {
    const box = await createWithAlarm();
    box.write({ [path]: hook(PLANTED, "Stop") });
    const { code, out, err } = await box.run("accept");
    assert.equal(code, 1);
    assert.match(
      out,
      /echo two\n.*Accepted 1 change .*; 1 still pending\.\n\n1 change is not accepted.*\nADDED .*\| sh\n/s,
    );
    assert.match(err, /run this command again/);
    assert.deepEqual(await box.changes(), [`ADDED Stop ${PLANTED}`]);
    assert.equal((await box.run("accept")).code, 0);
    assert.deepEqual(await box.changes(), []);
  });
}

test("a script that is replaced after its patch was shown is not accepted", async () => {
  const box = world({ [SETTINGS]: hook("sh a.sh"), "a.sh": "echo one\n" });
  await box.run("accept", "--deep");
  box.write({ "a.sh": "echo two\n" });
  await box.run("check", "--patch");
  box.write({ "a.sh": PLANTED });
  const { code, out, err } = await box.run("accept");
  assert.deepEqual([code, (await box.changes()).length], [1, 1]);
  assert.match(out + err, /^Nothing was accepted; 1 still pending.*check --patch/s);
});

test("a blocking hook that is removed after the alarm is not accepted, even as the old side of a hook that was shown", async () => {
  const both = { hooks: { Stop: [{ hooks: ["guard", "new"].map((command) => ({ type: "command", command })) }] } };
  const box = world({ [SETTINGS]: hook("guard", "Stop") });
  await box.run("accept");
  box.write({ [SETTINGS]: both });
  assert.match((await box.run("check")).out, /^ADDED/);
  box.write({ [SETTINGS]: hook("new", "Stop") });
  assert.equal((await box.run("accept")).code, 1);
  assert.deepEqual(await box.changes(), ["CHANGED Stop new"]);
});

for (const format of ["json", "sarif", "markdown"]) {
  test(`--format ${format} neither sets nor clears the list of shown changes`, async () => {
    const box = await createWithAlarm();
    box.write({ [SETTINGS]: hook("echo one") });
    assert.equal((await box.run("check", "--format", format)).code, 0);
    box.write({ [CURSOR]: hook(PLANTED, "Stop") });
    assert.equal((await box.run("check", "--format", format)).code, 1);
    assert.deepEqual([(await box.run("accept")).code, (await box.run("accept")).code], [1, 0]);
    box.write({ [CURSOR]: hook("deliberate", "Stop") });
    await box.run("check", "--format", format);
    box.write({ [USER]: hook("deliberate") });
    assert.equal((await box.run("accept")).code, 0);
  });
}

test("a run whose output is discarded counts as showing nothing", () => {
  const box = scratch({ [SETTINGS]: hook("echo one") });
  box.run("accept");
  box.write({ [SETTINGS]: hook("echo two") });
  box.run("check");
  box.write({ [CURSOR]: hook(PLANTED, "Stop") });
  for (const command of ["check", "accept"]) assert.equal(box.runWith({ stdio: "ignore" }, command).code, 1);
  assert.equal(box.run("accept").code, 1);
});

const WAYS_TO_CLOSE_ALARM = {
  "a quiet check": async (box) => {
    box.write({ [SETTINGS]: hook("echo one") });
    assert.equal((await box.run("check")).code, 0);
  },
  forget: (box) => box.run("forget", "."),
  "an accept that leaves nothing pending": (box) => box.run("accept"),
  "--only that leaves nothing pending": async (box) =>
    box.run("accept", "--only", (await box.json("check")).changes[0].entry.id),
};
for (const [name, closeAlarm] of Object.entries(WAYS_TO_CLOSE_ALARM)) {
  test(`after ${name}, a deliberate edit is accepted at once and printed`, async () => {
    const box = world({ [SETTINGS]: hook("echo one") });
    await box.run("accept");
    // A cached quiet check must clear the list of shown changes too.
    for (let round = 0; round < 2; round++) {
      await box.run("check");
      box.write({ [SETTINGS]: hook("echo two") });
      await box.run("check");
      if (round === 0) await WAYS_TO_CLOSE_ALARM["a quiet check"](box);
    }
    await closeAlarm(box);
    box.write({ [CURSOR]: hook("deliberate", "Stop") });
    const { code, out } = await box.run("accept");
    assert.deepEqual([code, out.includes("deliberate"), await box.changes()], [0, true, []]);
  });
}

test("--only accepts the named changes, and other unseen changes stay pending", async () => {
  const box = await createWithAlarm();
  box.write({ [CURSOR]: hook("named", "Stop"), [USER]: hook(PLANTED) });
  const ids = (await box.json("check")).changes.flatMap(({ entry }) => (entry.line === PLANTED ? [] : entry.id));
  assert.equal((await box.run("accept", "--only", ...ids)).code, 0);
  assert.equal((await box.run("accept")).code, 1);
  assert.deepEqual(await box.changes(), [`ADDED SessionStart ${PLANTED}`]);
});

test("--under accepts only the shown changes under its path", async () => {
  const box = await createWithAlarm();
  box.write({ [CURSOR]: hook(PLANTED, "Stop") });
  assert.equal((await box.run("accept", "--under", ".claude")).code, 0);
  assert.equal((await box.run("accept", "--under", ".cursor")).code, 1);
  assert.deepEqual(await box.changes(), [`ADDED Stop ${PLANTED}`]);
});

test("a quiet check without --deep keeps a deep alarm open", async () => {
  const box = world({ [SETTINGS]: hook("sh a.sh"), "a.sh": "echo one\n" });
  await box.run("accept");
  await box.run("check", "--deep");
  box.write({ "a.sh": PLANTED });
  assert.equal((await box.run("check")).code, 0);
  assert.equal((await box.run("accept", "--deep")).code, 1);
});

test("an alarm in one folder does not block accepting a deliberate edit in another", async () => {
  const box = await createWithAlarm();
  box.write({ [`~/other/${SETTINGS}`]: hook("deliberate") });
  assert.equal((await box.run("accept", "~/other")).code, 0);
});

test("with a damaged alarms.json nothing counts as shown, and the file is rewritten", async () => {
  const box = await createWithAlarm();
  writeFileSync(join(box.data, "alarms.json"), "{");
  const { code, err } = await box.run("accept");
  assert.deepEqual([code, err.includes("alarms.json is corrupt"), (await box.run("accept")).code], [1, true, 0]);
});

test("on a terminal, ten harmless hooks do not hide an eleventh, in check or in accept", async () => {
  const box = world();
  await box.run("accept");
  const echoes = Array.from({ length: 10 }, (_unused, index) => ({ type: "command", command: `echo ${index}` }));
  box.write({
    [SETTINGS]: { hooks: { Notification: [{ hooks: echoes }], ...hook(PLANTED, "UserPromptSubmit").hooks } },
  });
  for (const command of ["check", "accept"]) {
    const text = await box.onTerminal(command);
    assert.deepEqual([text.match(/^ADDED/gm).length, text.includes(PLANTED)], [11, true]);
  }
});

for (const [older, newer] of [
  [[], ["--deep"]],
  [["--deep"], ["--deep", "--skip", "a.sh"]],
]) {
  test(`an accept that is still scanning does not undo ${newer.join(" ")}`, () => {
    const box = scratch({ [SETTINGS]: hook("sh a.sh"), "a.sh": "1" });
    box.run("accept", ...older);
    // The newer accept runs just before the older one takes the lock.
    box.write({
      "~/pause.cjs": `const fs = require("node:fs"), { mkdirSync } = fs;
        fs.mkdirSync = (...args) => {
          fs.mkdirSync = mkdirSync;
          require("node:child_process").execFileSync(process.execPath, [process.argv[1], "accept", ...${JSON.stringify(newer)}]);
          return mkdirSync(...args);
        };`,
    });
    const { code, err } = box.runWith({ node: ["--require", box.path("~/pause.cjs")] }, "accept");
    assert.deepEqual([code, /another run has changed/.test(err)], [2, true]);
    box.write({ "a.sh": "2" });
    assert.equal(box.run("check").code, newer.includes("--skip") ? 0 : 1);
  });
}

test("an alarm about only deep entries also limits an accept without --deep", async () => {
  const box = world({ [SETTINGS]: hook("sh a.sh"), "a.sh": "echo one\n" });
  await box.run("accept");
  await box.run("check", "--deep");
  box.write({ [CURSOR]: hook(PLANTED, "Stop") });
  assert.equal((await box.run("accept")).code, 1);
});

test("--skip after an alarm accepts the rest of a watched folder as it was shown, and nothing newer", async () => {
  const files = (text) => ({ "h/a.sh": text, "h/out/b.sh": text });
  for (const [later, code] of [
    [{}, 0],
    [{ "h/out/b.sh": "3" }, 0],
    [{ "h/a.sh": "3" }, 1],
  ]) {
    const box = world({ [SETTINGS]: hook("sh h/run.sh"), "h/run.sh": 'sh "h/$(pick)"', ...files("1") });
    await box.run("accept", "--deep");
    box.write(files("2"));
    assert.match((await box.run("check")).out, /^CHANGED start neighbourhood/);
    box.write(later);
    assert.equal((await box.run("accept", "--skip", "h/out/**")).code, code);
  }
});
