// Tests the first run, and that a lost baseline is not mistaken for a first run.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hook, SETTINGS } from "../support/samples.ts";
import { ROOT, scratch } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const FILES = { [SETTINGS]: hook("sh a.sh"), "a.sh": "echo one\n" };
const NO_DATA_VARIABLE = { GLEDACH_SNARE_DATA: undefined };

test("the first run prints every command that it trusts, and ends with what is not watched without --deep", async () => {
  const files = {
    [SETTINGS]: {
      ...hook("on-prompt", "UserPromptSubmit"),
      apiKeyHelper: "key-helper",
      statusLine: { command: "status" },
    },
    "~/.codex/config.toml": 'notify = ["notifier"]\n',
  };
  for (const flags of [[], ["--deep"], ["--format", "markdown"], ["--format", "sarif"]]) {
    const { code, out, err } = await world(files).run("check", ...flags);
    const missing = ["on-prompt", "key-helper", "status", "notifier"].filter((text) => !(out + err).includes(text));
    assert.deepEqual([code, missing], [0, []]);
    assert.equal(/Not watched: scripts, .* accept --deep`?\.\n$/.test(out + err), !flags.includes("--deep"));
  }
});

test("on a terminal, the first run summarises a long list of scripts but still prints every command", async () => {
  const names = Array.from({ length: 12 }, (_unused, index) => `s${index}.sh`);
  const handlers = names.map((name) => ({ type: "command", command: `sh ${name}` }));
  const files = {
    [SETTINGS]: { hooks: { Stop: [{ hooks: handlers }] } },
    ...Object.fromEntries(names.map((name) => [name, name])),
  };
  const text = await world(files).onTerminal("check", "--deep");
  assert.deepEqual(
    [text.match(/ sh s\d+\.sh\n/g).length, text.includes("event scripts  home/app/  12 files\n")],
    [12, true],
  );
  assert.equal((await world(files).run("check", "--deep")).out.match(/sha256/g).length, 12);
});

/**
 * Asserts that `check` and `watch` fail with `message` while `directory` has no baseline, and that `accept` then
 * starts a new deep one. `run` runs a command in the environment that has lost its baseline.
 */
function assertBaselineLost(box, run, message, directory) {
  box.write({ [SETTINGS]: hook("sh a.sh; planted") });
  for (const args of [["check"], ["check", "--json"], ["check", "--all"], ["watch"], ["check"]]) {
    const { code, err } = run(...args);
    assert.deepEqual([code, existsSync(join(directory, "baseline.json"))], [2, false], err);
    assert.match(err, message);
  }
  assert.match(run("doctor").out, message);
  const { code, out, err } = run("accept");
  assert.deepEqual([code, out.includes("planted"), err.includes("deep as before")], [0, true, true]);
  assert.equal(run("check").code, 0);
  box.write({ "a.sh": "echo two\n" });
  assert.equal(run("check").code, 1);
}

test("after the baseline is deleted, every check fails until accept creates a new one with the same depth", () => {
  const box = scratch(FILES);
  box.run("accept", "--deep");
  rmSync(join(box.data, "baseline.json"));
  box.write({ "ok.json": { format: "gledach-snare-approvals", version: 1, rules: 2, deep: false, entries: [] } });
  assert.equal(box.run("check", "--approved", "ok.json").code, 2);
  assertBaselineLost(box, box.run, /baseline\.json is gone\. Restore it/, box.data);
  assert.deepEqual(readdirSync(box.home), ["app"], "nothing should be written outside an explicit data directory");
});

test("when running from a clone, a data folder removed by git clean counts as a lost baseline", () => {
  const box = scratch(FILES);
  const launcher = box.install();
  // A package that has a src folder is treated as a clone, and keeps its data in its own `data` folder.
  for (const name of ["src", "dist"]) cpSync(join(ROOT, name), join(box.root, "package", name), { recursive: true });
  const run = (...args) => box.runWith({ launcher, env: NO_DATA_VARIABLE }, ...args);
  const data = join(box.root, "package/data");
  run("accept", "--deep");
  rmSync(data, { recursive: true });
  assertBaselineLost(box, run, /package\/data\/baseline\.json is gone/, data);
});

for (const [name, [first, second]] of Object.entries({ set: [undefined, "~/state"], unset: ["~/state", undefined] })) {
  test(`a later shell where XDG_STATE_HOME is ${name} reports the baseline elsewhere instead of starting a new one`, () => {
    const box = scratch(FILES);
    const launcher = box.install();
    const runWithStateHome =
      (stateHome) =>
      (...args) =>
        box.runWith(
          { launcher, env: { ...NO_DATA_VARIABLE, XDG_STATE_HOME: stateHome && box.path(stateHome) } },
          ...args,
        );
    runWithStateHome(first)("accept", "--deep");
    // Imitate an earlier release, which kept no list of data directories in ~/.config.
    if (second) rmSync(box.path("~/.config"), { recursive: true });
    assertBaselineLost(
      box,
      runWithStateHome(second),
      /but there is one in /,
      box.path(`${second ?? "~/.local/state"}/gledach-snare`),
    );
  });
}

test("an explicit new data directory is a first run, even if the default one has a baseline", () => {
  const box = scratch(FILES);
  const launcher = box.install();
  box.runWith({ launcher, env: NO_DATA_VARIABLE }, "accept");
  assert.match(box.runWith({ launcher }, "check").out, /^First run/);
});

test("after a deep baseline is lost, errors suggest list --deep, and a partial accept keeps the user scope deep", () => {
  const box = scratch(FILES);
  box.run("accept", "--deep");
  rmSync(join(box.data, "baseline.json"));
  for (const args of [["check"], ["export"], ["forget", "."]])
    assert.match(box.run(...args).err, /what list --deep shows/);
  box.run("accept", "--under", ".");
  box.write({ "~/.claude.json": { mcpServers: { s: { command: "planted" } } } });
  assert.match(box.run("check").out, /planted/);
});
