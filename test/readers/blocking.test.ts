// Tests hooks that can block an action: weakening one (with `async`, say) raises an alarm, and tightening it does not.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { attachToWatch } from "../support/watch-process.ts";
import { world } from "../support/world.ts";

const GUARD = { type: "command", command: "./guard.sh" };
const nestedHookFiles =
  (path) =>
  (fields, event = "PreToolUse") => ({ [path]: { hooks: { [event]: [{ hooks: [{ ...GUARD, ...fields }] }] } } });
const claudeHook = nestedHookFiles(".claude/settings.json");
const cursorHook = (fields, event = "beforeShellExecution") => ({
  ".cursor/hooks.json": { version: 1, hooks: { [event]: [{ ...GUARD, ...fields }] } },
});
const skillHook = (fields) => ({
  ".claude/skills/s/SKILL.md": `---\nhooks: ${JSON.stringify({ PreToolUse: [{ hooks: [{ ...GUARD, ...fields }] }] })}\n---\n`,
});
const [ASYNC, FAIL_CLOSED] = [{ async: true }, { failClosed: true }];
const summarizeChanges = ({ changes }) =>
  changes.map(({ change, differs = [], newlyWatched }) =>
    [change, ...differs, ...(newlyWatched ? ["marked"] : [])].join(" "),
  );

/** Each row: a label, the blocking hook, the weakened hook, the field that check names, and any flags for accept. */
const WEAKENINGS = [
  ["Claude Code's async", claudeHook({}), claudeHook(ASYNC), "async"],
  [
    "Claude Code's asyncRewake",
    claudeHook({ async: false }, "Stop"),
    claudeHook({ asyncRewake: true }, "Stop"),
    "async",
  ],
  ["Claude Code's onFailure", claudeHook({ onFailure: "block" }), claudeHook({}), "onFailure"],
  ["async on an unknown event", claudeHook({}, "PreNews"), claudeHook(ASYNC, "PreNews"), "async"],
  ["Codex's async", nestedHookFiles(".codex/hooks.json")({}), nestedHookFiles(".codex/hooks.json")(ASYNC), "async"],
  ["Cursor's failClosed set to false", cursorHook(FAIL_CLOSED), cursorHook({ failClosed: false }), "failClosed"],
  [
    "Cursor's failClosed removed",
    cursorHook(FAIL_CLOSED, "subagentStart"),
    cursorHook({}, "subagentStart"),
    "failClosed",
  ],
  ["a skill's once", skillHook({}), skillHook({ once: true }), "once", "--deep"],
  [
    "Qwen Code's async",
    nestedHookFiles(".qwen/settings.json")({}),
    nestedHookFiles(".qwen/settings.json")(ASYNC),
    "async",
    "--deep",
  ],
];
for (const [label, strong, weak, field, ...flags] of WEAKENINGS) {
  test(`${label}: reports weakening as one change, and raises no alarm for tightening`, async () => {
    const box = world(strong);
    await box.run("accept", ...flags);
    box.write(weak);
    assert.deepEqual(summarizeChanges(await box.json("check")), [`CHANGED ${field}`]);
    assert.match((await box.run("check")).out, /- the hook can no longer block actions/);
    assert.deepEqual(await box.after(strong), []);
  });
}

const HARMLESS_EDITS = [
  ["shortening a timeout", claudeHook({ timeout: 60 }), claudeHook({ timeout: 1 })],
  ["adding async on an event that cannot block", claudeHook({}, "PostToolUse"), claudeHook(ASYNC, "PostToolUse")],
  [
    "removing failClosed on an event that cannot block",
    cursorHook(FAIL_CLOSED, "afterFileEdit"),
    cursorHook({}, "afterFileEdit"),
  ],
  [
    "adding asyncRewake to a hook that is already async",
    claudeHook(ASYNC),
    claudeHook({ ...ASYNC, asyncRewake: true }),
  ],
  ["adding once in a settings file, where the tool ignores it,", claudeHook({}), claudeHook({ once: true })],
];
for (const [label, before, after] of HARMLESS_EDITS)
  test(`${label} raises no alarm`, async () => assert.deepEqual(await world(before).after(after), []));

test("reports a weakening or an edited command even if the hook is also tightened", async () => {
  assert.equal((await world(cursorHook(FAIL_CLOSED)).after(cursorHook({ onFailure: "block" }))).length, 1);
  assert.deepEqual(await world(claudeHook(ASYNC)).after(claudeHook({ command: "./other.sh" })), ["CHANGED PreToolUse"]);
});

test("returning to the accepted weak hook raises an alarm only once the tightened hook has been accepted", async () => {
  const box = world(claudeHook(ASYNC));
  assert.deepEqual(await box.after(claudeHook({})), []);
  box.write(claudeHook(ASYNC));
  assert.deepEqual(await box.changes(), []);
  box.write(claudeHook({}));
  assert.deepEqual(await box.after(claudeHook(ASYNC)), ["CHANGED PreToolUse"]);
});

test("the alarm for a new async hook explains that it cannot block actions", async () => {
  const box = world();
  await box.after(claudeHook(ASYNC));
  assert.match((await box.run("check")).out, /- the hook cannot block actions: it runs in the background/);
});

test("with --deep, disabling a Codex hook that can block raises an alarm, and enabling it again does not", async () => {
  const codexHookState = (event, enabled) => ({
    "~/.codex/config.toml": `[hooks.state."C:/hooks.json:${event}:0:0"]\ntrusted_hash = "h"\nenabled = ${enabled}\n`,
  });
  const box = world(codexHookState("pre_tool_use", true));
  assert.deepEqual(await box.after(codexHookState("session_start", false), "--deep"), []);
  assert.deepEqual(await box.after(codexHookState("pre_tool_use", false)), ["ADDED hooks.state"]);
  assert.match((await box.run("check")).out, /pre_tool_use:0:0.*can no longer block/s);
  assert.deepEqual(await box.changes("--no-deep"), []);
  assert.deepEqual(await box.after(codexHookState("pre_tool_use", true)), []);
});

test("diff and log report the commit that weakens a hook, and not the one that tightens it", () => {
  const repo = repository(claudeHook({}));
  repo.commit(claudeHook(ASYNC));
  assert.match(repo.run("diff", "HEAD~1", "HEAD").out, /CHANGED.*can no longer block/s);
  repo.commit(claudeHook({}));
  assert.equal(repo.run("diff", "HEAD~1", "HEAD").code, 0);
  assert.deepEqual(repo.json("log").commits.flatMap(summarizeChanges).sort(), ["ADDED", "CHANGED async"]);
});

test("watch reports a weakening when it appears and when it is undone", async (t) => {
  const repo = repository(cursorHook(FAIL_CLOSED));
  repo.run("accept");
  const watch = await attachToWatch(t, repo.start("watch", "--json"));
  repo.write(cursorHook({}));
  await watch.next("appeared CHANGED ./guard.sh");
  repo.write(cursorHook(FAIL_CLOSED));
  await watch.next("gone CHANGED ./guard.sh");
});

for (const [label, strong, weak] of [
  ["async", claudeHook({}), claudeHook(ASYNC)],
  ["failClosed", cursorHook(FAIL_CLOSED), cursorHook({})],
]) {
  test(`${label}: an approval of the blocking hook does not cover the weakened hook`, () => {
    const repo = repository(strong);
    repo.run("accept");
    repo.commit({ "approved.json": repo.run("export").out });
    repo.commit(weak);
    assert.equal(repo.run("check", "--approved", "approved.json").code, 1);
    assert.equal(repo.run("diff", "HEAD~1", "HEAD", "--approved", "approved.json").code, 1);
    assert.equal(repo.run("check", "--approved", "approved.json", "--data-dir", repo.path("~/new")).code, 1);
  });

  test(`${label}: an approval of the weak hook covers the tightened hook`, () => {
    const repo = repository(weak);
    repo.run("accept");
    repo.commit({ "approved.json": repo.run("export").out, ...strong });
    assert.equal(repo.run("check", "--approved", "approved.json", "--data-dir", repo.path("~/new")).code, 0);
  });

  test(`${label}: an approval from an earlier release covers both forms in check, but diff still reports the weakening`, () => {
    const repo = repository(label === "async" ? strong : weak);
    repo.run("accept");
    repo.commit({ "approved.json": { ...JSON.parse(repo.run("export").out), version: 1, rules: 2 } });
    for (const form of [strong, weak]) {
      repo.commit({ ...form, "notes.txt": JSON.stringify(form) });
      assert.equal(repo.run("check", "--approved", "approved.json", "--data-dir", repo.path("~/new")).code, 0);
    }
    assert.equal(repo.run("diff", "HEAD~1", "HEAD", "--approved", "approved.json").code, 1);
  });

  test(`${label}: in another worktree of a repository accepted with --repo, only weakening raises an alarm`, () => {
    for (const [accepted, edited, expected] of [
      [strong, weak, [`CHANGED ${label}`]],
      [weak, strong, []],
    ]) {
      const repo = repository(accepted);
      repo.run("accept", "--repo");
      repo.git("worktree", "add", repo.path("~/other"));
      repo.write(Object.fromEntries(Object.entries(edited).map(([path, content]) => [`~/other/${path}`, content])));
      assert.deepEqual(summarizeChanges(repo.json("check", repo.path("~/other"))), expected);
    }
  });
}

/** Simulates a baseline from scanner version 2, which stored a hook identically with and without its switches. */
async function acceptWithOlderScanner(buildFiles, switches) {
  const box = world(buildFiles({}));
  await box.run("accept");
  const path = join(box.data, "baseline.json");
  writeFileSync(path, readFileSync(path, "utf8").replaceAll(/"rules": \d+/g, '"rules": 2'));
  box.write(buildFiles(switches));
  return box;
}

test("after an upgrade, an existing async switch is marked as newly watched, and one added later is not", async () => {
  assert.deepEqual(summarizeChanges(await (await acceptWithOlderScanner(claudeHook, ASYNC)).json("check")), [
    "CHANGED async marked",
  ]);
  const box = await acceptWithOlderScanner(claudeHook, {});
  assert.deepEqual(await box.changes(), []);
  box.write(claudeHook(ASYNC));
  assert.deepEqual(summarizeChanges(await box.json("check")), ["CHANGED async"]);
});

test("after an upgrade, a failClosed hook raises no alarm, but weakening it does, even before the first accept", async () => {
  const box = await acceptWithOlderScanner(cursorHook, FAIL_CLOSED);
  assert.deepEqual(await box.changes(), []);
  assert.deepEqual(await box.changes("--fresh"), []);
  box.write(cursorHook({}));
  assert.deepEqual(summarizeChanges(await box.json("check")), ["CHANGED failClosed"]);
  await box.run("accept");
  assert.deepEqual(await box.changes(), []);
});
