// Weakening a hook that can block speaks, and tightening one is quiet.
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

const WEAKENINGS = [
  ["Claude Code's async", claude({}), claude(ASYNC), "async"],
  ["Claude Code's asyncRewake", claude({ async: false }, "Stop"), claude({ asyncRewake: true }, "Stop"), "async"],
  ["Claude Code's onFailure", claude({ onFailure: "block" }), claude({}), "onFailure"],
  ["async on an unknown event", claude({}, "PreNews"), claude(ASYNC, "PreNews"), "async"],
  ["Codex's async", nested(".codex/hooks.json")({}), nested(".codex/hooks.json")(ASYNC), "async"],
  ["Cursor's failClosed set to false", cursor(CLOSED), cursor({ failClosed: false }), "failClosed"],
  ["Cursor's failClosed taken out", cursor(CLOSED, "subagentStart"), cursor({}, "subagentStart"), "failClosed"],
  ["a skill's once", skill({}), skill({ once: true }), "once", "--deep"],
  ["Qwen Code's async", nested(".qwen/settings.json")({}), nested(".qwen/settings.json")(ASYNC), "async", "--deep"],
];
for (const [what, strong, weak, field, ...flags] of WEAKENINGS) {
  test(`${what}: weakening is one change, and tightening is quiet`, async () => {
    const box = world(strong);
    await box.run("accept", ...flags);
    box.write(weak);
    assert.deepEqual(summary(await box.json("check")), [`CHANGED ${field}`]);
    assert.match((await box.run("check")).out, /- the hook can no longer block actions/);
    assert.deepEqual(await box.after(strong), []);
  });
}

const HARMLESS = [
  ["a timeout", claude({ timeout: 60 }), claude({ timeout: 1 })],
  ["async on an event that cannot block", claude({}, "PostToolUse"), claude(ASYNC, "PostToolUse")],
  ["failClosed on an event that cannot block", cursor(CLOSED, "afterFileEdit"), cursor({}, "afterFileEdit")],
  ["asyncRewake beside async", claude(ASYNC), claude({ ...ASYNC, asyncRewake: true })],
  ["once in a settings file, where it is ignored", claude({}), claude({ once: true })],
];
for (const [what, before, after] of HARMLESS)
  test(`${what} is quiet`, async () => assert.deepEqual(await world(before).after(after), []));

test("tightening hides neither a weakening nor an edit that comes with it", async () => {
  assert.equal((await world(cursor(CLOSED)).after(cursor({ onFailure: "block" }))).length, 1);
  assert.deepEqual(await world(claude(ASYNC)).after(claude({ command: "./other.sh" })), ["CHANGED PreToolUse"]);
});

test("a hook may go back to the weak form that was accepted, until its tightened form is accepted", async () => {
  const box = world(claude(ASYNC));
  assert.deepEqual(await box.after(claude({})), []);
  box.write(claude(ASYNC));
  assert.deepEqual(await box.changes(), []);
  box.write(claude({}));
  assert.deepEqual(await box.after(claude(ASYNC)), ["CHANGED PreToolUse"]);
});

test("a new hook that cannot block says so", async () => {
  const box = world();
  await box.after(claude(ASYNC));
  assert.match((await box.run("check")).out, /- the hook cannot block actions: it runs in the background/);
});

test("with --deep, turning off a Codex hook that can block speaks, and turning it on again is quiet", async () => {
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

test("watch sees a weakening come and go", async (t) => {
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
  test(`${what}: an approval of the blocking form does not answer for the weakened one`, () => {
    const repo = repository(strong);
    repo.run("accept");
    repo.commit({ "approved.json": repo.run("export").out });
    repo.commit(weak);
    assert.equal(repo.run("check", "--approved", "approved.json").code, 1);
    assert.equal(repo.run("diff", "HEAD~1", "HEAD", "--approved", "approved.json").code, 1);
    assert.equal(repo.run("check", "--approved", "approved.json", "--data-dir", repo.path("~/new")).code, 1);
  });

  test(`${what}: an approval of the weak form answers for the tightened one`, () => {
    const repo = repository(weak);
    repo.run("accept");
    repo.commit({ "approved.json": repo.run("export").out, ...strong });
    assert.equal(repo.run("check", "--approved", "approved.json", "--data-dir", repo.path("~/new")).code, 0);
  });

  test(`${what}: an earlier release's approval answers for an unchanged hook, and not for a weakening`, () => {
    const repo = repository(what === "async" ? strong : weak);
    repo.run("accept");
    repo.commit({ "approved.json": { ...JSON.parse(repo.run("export").out), version: 1, rules: 2 } });
    for (const form of [strong, weak]) {
      repo.commit({ ...form, "notes.txt": JSON.stringify(form) });
      assert.equal(repo.run("check", "--approved", "approved.json", "--data-dir", repo.path("~/new")).code, 0);
    }
    assert.equal(repo.run("diff", "HEAD~1", "HEAD", "--approved", "approved.json").code, 1);
  });

  test(`${what}: in another worktree of a remembered repository, only weakening speaks`, () => {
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

/** An earlier scanner stored a hook alike with and without its switches. */
async function acceptedEarlier(write, switches) {
  const box = world(write({}));
  await box.run("accept");
  const path = join(box.data, "baseline.json");
  writeFileSync(path, readFileSync(path, "utf8").replaceAll(/"rules": \d+/g, '"rules": 2'));
  box.write(write(switches));
  return box;
}

test("after an upgrade, an async hook that could block is newly watched, and a later weakening is a plain change", async () => {
  assert.deepEqual(summary(await (await acceptedEarlier(claude, ASYNC)).json("check")), ["CHANGED async marked"]);
  const box = await acceptedEarlier(claude, {});
  assert.deepEqual(await box.changes(), []);
  box.write(claude(ASYNC));
  assert.deepEqual(summary(await box.json("check")), ["CHANGED async"]);
});

test("after an upgrade, a failClosed hook is quiet, and weakening it speaks though nothing was accepted since", async () => {
  const box = await acceptedEarlier(cursor, CLOSED);
  assert.deepEqual(await box.changes(), []);
  assert.deepEqual(await box.changes("--fresh"), []);
  box.write(cursor({}));
  assert.deepEqual(summary(await box.json("check")), ["CHANGED failClosed"]);
  await box.run("accept");
  assert.deepEqual(await box.changes(), []);
});
