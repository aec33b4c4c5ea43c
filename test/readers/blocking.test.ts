// Tests hooks that can block an action: weakening one (with `async`, say) raises an alarm, and tightening it does not.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { watching } from "../support/watching.ts";
import { world } from "../support/world.ts";

const GUARD = { type: "command", command: "./guard.sh" };
const nested =
  (path) =>
  (fields, event = "PreToolUse") => ({ [path]: { hooks: { [event]: [{ hooks: [{ ...GUARD, ...fields }] }] } } });
const claude = nested(".claude/settings.json");
const cursor = (fields, event = "beforeShellExecution") => ({
  ".cursor/hooks.json": { version: 1, hooks: { [event]: [{ ...GUARD, ...fields }] } },
});
const skill = (fields) => ({
  ".claude/skills/s/SKILL.md": `---\nhooks: ${JSON.stringify({ PreToolUse: [{ hooks: [{ ...GUARD, ...fields }] }] })}\n---\n`,
});
const [ASYNC, CLOSED] = [{ async: true }, { failClosed: true }];
const summary = ({ changes }) =>
  changes.map(({ change, differs = [], newlyWatched }) =>
    [change, ...differs, ...(newlyWatched ? ["marked"] : [])].join(" "),
  );

/** Each row: a label, the blocking hook, the weakened hook, the field that check names, and any flags for accept. */
const WEAKENINGS = [
  ["Claude Code's async", claude({}), claude(ASYNC), "async"],
  ["Claude Code's asyncRewake", claude({ async: false }, "Stop"), claude({ asyncRewake: true }, "Stop"), "async"],
  ["Claude Code's onFailure", claude({ onFailure: "block" }), claude({}), "onFailure"],
  ["async on an unknown event", claude({}, "PreNews"), claude(ASYNC, "PreNews"), "async"],
  ["Codex's async", nested(".codex/hooks.json")({}), nested(".codex/hooks.json")(ASYNC), "async"],
  ["Cursor's failClosed set to false", cursor(CLOSED), cursor({ failClosed: false }), "failClosed"],
  ["Cursor's failClosed removed", cursor(CLOSED, "subagentStart"), cursor({}, "subagentStart"), "failClosed"],
  ["a skill's once", skill({}), skill({ once: true }), "once", "--deep"],
  ["Qwen Code's async", nested(".qwen/settings.json")({}), nested(".qwen/settings.json")(ASYNC), "async", "--deep"],
];
for (const [what, strong, weak, field, ...flags] of WEAKENINGS) {
  test(`${what}: reports weakening as one change, and raises no alarm for tightening`, async () => {
    const box = world(strong);
    await box.run("accept", ...flags);
    box.write(weak);
    assert.deepEqual(summary(await box.json("check")), [`CHANGED ${field}`]);
    assert.match((await box.run("check")).out, /- the hook can no longer block actions/);
    assert.deepEqual(await box.after(strong), []);
  });
}

const HARMLESS = [
  ["shortening a timeout", claude({ timeout: 60 }), claude({ timeout: 1 })],
  ["adding async on an event that cannot block", claude({}, "PostToolUse"), claude(ASYNC, "PostToolUse")],
  ["removing failClosed on an event that cannot block", cursor(CLOSED, "afterFileEdit"), cursor({}, "afterFileEdit")],
  ["adding asyncRewake to a hook that is already async", claude(ASYNC), claude({ ...ASYNC, asyncRewake: true })],
  ["adding once in a settings file, where the tool ignores it,", claude({}), claude({ once: true })],
];
for (const [what, before, after] of HARMLESS)
  test(`${what} raises no alarm`, async () => assert.deepEqual(await world(before).after(after), []));

test("reports a weakening or an edited command even if the hook is also tightened", async () => {
  assert.equal((await world(cursor(CLOSED)).after(cursor({ onFailure: "block" }))).length, 1);
  assert.deepEqual(await world(claude(ASYNC)).after(claude({ command: "./other.sh" })), ["CHANGED PreToolUse"]);
});

test("returning to the accepted weak hook raises an alarm only once the tightened hook has been accepted", async () => {
  const box = world(claude(ASYNC));
  assert.deepEqual(await box.after(claude({})), []);
  box.write(claude(ASYNC));
  assert.deepEqual(await box.changes(), []);
  box.write(claude({}));
  assert.deepEqual(await box.after(claude(ASYNC)), ["CHANGED PreToolUse"]);
});

test("the alarm for a new async hook explains that it cannot block actions", async () => {
  const box = world();
  await box.after(claude(ASYNC));
  assert.match((await box.run("check")).out, /- the hook cannot block actions: it runs in the background/);
});

test("with --deep, disabling a Codex hook that can block raises an alarm, and enabling it again does not", async () => {
  const state = (event, enabled) => ({
    "~/.codex/config.toml": `[hooks.state."C:/hooks.json:${event}:0:0"]\ntrusted_hash = "h"\nenabled = ${enabled}\n`,
  });
  const box = world(state("pre_tool_use", true));
  assert.deepEqual(await box.after(state("session_start", false), "--deep"), []);
  assert.deepEqual(await box.after(state("pre_tool_use", false)), ["ADDED hooks.state"]);
  assert.match((await box.run("check")).out, /pre_tool_use:0:0.*can no longer block/s);
  assert.deepEqual(await box.changes("--no-deep"), []);
  assert.deepEqual(await box.after(state("pre_tool_use", true)), []);
});

test("diff and log report the commit that weakens a hook, and not the one that tightens it", () => {
  const repo = repository(claude({}));
  repo.commit(claude(ASYNC));
  assert.match(repo.run("diff", "HEAD~1", "HEAD").out, /CHANGED.*can no longer block/s);
  repo.commit(claude({}));
  assert.equal(repo.run("diff", "HEAD~1", "HEAD").code, 0);
  assert.deepEqual(repo.json("log").commits.flatMap(summary).sort(), ["ADDED", "CHANGED async"]);
});

test("watch reports a weakening when it appears and when it is undone", async (t) => {
  const repo = repository(cursor(CLOSED));
  repo.run("accept");
  const watch = await watching(t, repo.start("watch", "--json"));
  repo.write(cursor({}));
  await watch.next("appeared CHANGED ./guard.sh");
  repo.write(cursor(CLOSED));
  await watch.next("gone CHANGED ./guard.sh");
});

for (const [what, strong, weak] of [
  ["async", claude({}), claude(ASYNC)],
  ["failClosed", cursor(CLOSED), cursor({})],
]) {
  test(`${what}: an approval of the blocking hook does not cover the weakened hook`, () => {
    const repo = repository(strong);
    repo.run("accept");
    repo.commit({ "approved.json": repo.run("export").out });
    repo.commit(weak);
    assert.equal(repo.run("check", "--approved", "approved.json").code, 1);
    assert.equal(repo.run("diff", "HEAD~1", "HEAD", "--approved", "approved.json").code, 1);
    assert.equal(repo.run("check", "--approved", "approved.json", "--data-dir", repo.path("~/new")).code, 1);
  });

  test(`${what}: an approval of the weak hook covers the tightened hook`, () => {
    const repo = repository(weak);
    repo.run("accept");
    repo.commit({ "approved.json": repo.run("export").out, ...strong });
    assert.equal(repo.run("check", "--approved", "approved.json", "--data-dir", repo.path("~/new")).code, 0);
  });

  test(`${what}: an approval from an earlier release covers both forms in check, but diff still reports the weakening`, () => {
    const repo = repository(what === "async" ? strong : weak);
    repo.run("accept");
    repo.commit({ "approved.json": { ...JSON.parse(repo.run("export").out), version: 1, rules: 2 } });
    for (const form of [strong, weak]) {
      repo.commit({ ...form, "notes.txt": JSON.stringify(form) });
      assert.equal(repo.run("check", "--approved", "approved.json", "--data-dir", repo.path("~/new")).code, 0);
    }
    assert.equal(repo.run("diff", "HEAD~1", "HEAD", "--approved", "approved.json").code, 1);
  });

  test(`${what}: in another worktree of a repository accepted with --repo, only weakening raises an alarm`, () => {
    for (const [accepted, edited, expected] of [
      [strong, weak, [`CHANGED ${what}`]],
      [weak, strong, []],
    ]) {
      const repo = repository(accepted);
      repo.run("accept", "--repo");
      repo.git("worktree", "add", repo.path("~/other"));
      repo.write(Object.fromEntries(Object.entries(edited).map(([path, it]) => [`~/other/${path}`, it])));
      assert.deepEqual(summary(repo.json("check", repo.path("~/other"))), expected);
    }
  });
}

/** Simulates a baseline from scanner version 2, which stored a hook identically with and without its switches. */
async function acceptedEarlier(write, switches) {
  const box = world(write({}));
  await box.run("accept");
  const path = join(box.data, "baseline.json");
  writeFileSync(path, readFileSync(path, "utf8").replaceAll(/"rules": \d+/g, '"rules": 2'));
  box.write(write(switches));
  return box;
}

test("after an upgrade, an existing async switch is marked as newly watched, and one added later is not", async () => {
  assert.deepEqual(summary(await (await acceptedEarlier(claude, ASYNC)).json("check")), ["CHANGED async marked"]);
  const box = await acceptedEarlier(claude, {});
  assert.deepEqual(await box.changes(), []);
  box.write(claude(ASYNC));
  assert.deepEqual(summary(await box.json("check")), ["CHANGED async"]);
});

test("after an upgrade, a failClosed hook raises no alarm, but weakening it does, even before the first accept", async () => {
  const box = await acceptedEarlier(cursor, CLOSED);
  assert.deepEqual(await box.changes(), []);
  assert.deepEqual(await box.changes("--fresh"), []);
  box.write(cursor({}));
  assert.deepEqual(summary(await box.json("check")), ["CHANGED failClosed"]);
  await box.run("accept");
  assert.deepEqual(await box.changes(), []);
});
