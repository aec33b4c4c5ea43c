// Tests which removals a gap suppresses. Entries that an unreadable file or an internal error may hide are not reported
// as REMOVED, but all other removals are.
import assert from "node:assert/strict";
import { test } from "node:test";
import { injectFault } from "../support/faults.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { link } from "../support/scratch.ts";
import { world } from "../support/world.ts";

test("the hooks of a truncated file are not reported as removed while the file is unreadable", async () => {
  const whole = { [SETTINGS]: hook("node a.js"), "a.js": "require('./b.js')", "b.js": "" };
  const box = world(whole);
  assert.deepEqual(await box.after({ [SETTINGS]: '{"hooks": {"Sess' }, "--deep"), ["ADDED unreadable"]);
  assert.deepEqual(await box.after({}), []);
  assert.match(
    (await box.run("doctor")).out,
    /Unreadable\n {2}home\/app\/\.claude\/settings\.json {2}unclosed string at line 1, column 12/,
  );
  assert.deepEqual(await box.after({ [SETTINGS]: '{"hooks": {"Sessi' }), ["CHANGED unreadable"]);
  assert.deepEqual(await box.after(whole), ["REMOVED unreadable"]);
});

test("hooks that a tolerant parse finds are reported beside the unreadable entry", async () => {
  const box = world({
    [SETTINGS]: '{"a": 1 "hooks": {"Stop": [{"command": "x"}]}}',
    ".codex/config.toml": 'bad line\nnotify = ["y"]',
  });
  assert.deepEqual(
    (await box.entries()).map(({ event }) => event),
    ["unreadable", "unreadable", "notify", "Stop"],
  );
});

test("an event named unreadable does not hide a removal", async () => {
  const fake = { unreadable: [{ type: "unreadable", command: "x" }] };
  assert.deepEqual(
    await world({ [SETTINGS]: { hooks: { ...fake, ...hook("guard").hooks } } }).after({ [SETTINGS]: { hooks: fake } }),
    ["REMOVED SessionStart"],
  );
});

test("scripts reached through an unreadable script are not reported as removed, at any depth", async () => {
  const chain = { "a.js": "require('./b.js')", "b.js": "require('./c.js')", "c.js": "require('./d.js')", "d.js": "" };
  const box = world({ [SETTINGS]: hook("node a.js; node other.js"), "other.js": "", ...chain });
  assert.deepEqual(await box.after({ "a.js": link("a.js"), "other.js": null }, "--deep"), [
    "ADDED unreadable",
    "REMOVED script",
  ]);
  assert.deepEqual(await box.after({}), []);
  assert.deepEqual(await box.after({ "a.js": chain["a.js"] }), ["REMOVED unreadable"]);
});

/** In a faulty world, following a command that contains this text throws an internal error. */
const FAULTY = "sh faulty.sh; ";
const faultyWorld = (files) => injectFault("/faulty.sh", world(files));
const stopHooks = (...commands) => ({ [SETTINGS]: { hooks: { Stop: commands.map((command) => ({ command })) } } });

test("an error in following one hook hides neither another hook nor another's script", async () => {
  const box = faultyWorld({ ...stopHooks(`${FAULTY}true`, "sh a.sh", "guard"), "a.sh": "" });
  assert.deepEqual(await box.after(stopHooks(`${FAULTY}true`, "sh a.sh"), "--deep"), ["REMOVED Stop"]);
  assert.deepEqual(await box.after({ "a.sh": null }), ["REMOVED script"]);
});

test("an error in following a hook suppresses the removal of that hook's scripts while the error lasts", async () => {
  const box = faultyWorld({ ...stopHooks("sh a.sh", "sh b.sh"), "a.sh": "", "b.sh": "" });
  assert.deepEqual(await box.after({ ...stopHooks(`${FAULTY}sh a.sh`, "sh b.sh"), "b.sh": null }, "--deep"), [
    "ADDED unreadable",
    "CHANGED Stop",
    "REMOVED script",
  ]);
  assert.deepEqual(await box.after({}), []);
  assert.deepEqual(await box.after(stopHooks("sh a.sh", "sh b.sh")), ["REMOVED unreadable", "CHANGED Stop"]);
});

test("an error accepted for one hook is reported again when it affects a second, and lists both", async () => {
  const box = faultyWorld({ ...stopHooks(`${FAULTY}true`, "true") });
  assert.deepEqual(await box.after(stopHooks(`${FAULTY}true`, `${FAULTY}false`), "--deep"), [
    "CHANGED unreadable",
    "CHANGED Stop",
  ]);
  assert.equal((await box.json("check")).changes[0].entry.reachedBy.length, 2);
});

test("broken front matter suppresses the removal of its hooks, but not of the inline shell below it", async () => {
  const skill = (hooks, body) => ({ ".claude/skills/s/SKILL.md": `---\nhooks: ${hooks}\n---\n${body}` });
  const box = world({ ...skill("{Stop: [{command: x}]}", "!`one` !`sh two.sh`"), "two.sh": "" });
  assert.deepEqual(await box.after(skill("{Stop: [", "!`one`"), "--deep"), [
    "ADDED unreadable",
    "REMOVED inlineShell",
    "REMOVED script",
  ]);
  assert.deepEqual(await box.after(skill("{Stop: [", "")), ["REMOVED inlineShell"]);
});

test("an accepted gap does not suppress the removal of entries that were found despite it", async () => {
  const box = world({
    "~/.claude/plugins/installed_plugins.json": '{"a": 1 "plugins": {"p@m": {"installPath": "/p"}}}',
    "/p/hooks/hooks.json": hook("guard"),
    [SETTINGS]: '{"a": 1 "hooks": {"Stop": [{"command": "sh a.sh"}]}}',
    "a.sh": "",
  });
  assert.deepEqual(await box.after({ "/p/hooks/hooks.json": null, "a.sh": null }, "--deep"), [
    "REMOVED SessionStart",
    "REMOVED script",
  ]);
});

test("a user-scope gap accepted from one project still suppresses removals in another", async () => {
  const box = world({ "~/.claude/settings.json": hook("sh a.sh"), "a.sh": "", "~/other/x": "" });
  await box.after({ "~/.claude/settings.json": "{" }, "--deep");
  await box.run("accept", "~/other");
  assert.deepEqual(await box.changes(), []);
});

test("once a project is accepted with a user-scope gap, a script found despite the gap can be REMOVED", async () => {
  const box = world({ "~/.claude/settings.json": `${JSON.stringify(hook("sh a.sh"))} x`, "a.sh": "" });
  assert.deepEqual(await box.after({ "a.sh": null }, "--deep"), ["REMOVED script"]);
});

test("a gap in a project suppresses no removal in the user scope", async () => {
  const box = world({ "~/.claude/settings.json": hook("guard") });
  const edit = { ".codex/config.toml": 'agents.a.config_file = "~/.claude"', "~/.claude/settings.json": {} };
  assert.deepEqual(await box.after(edit), ["REMOVED SessionStart", "ADDED unreadable"]);
});

test("an error in following a script is an entry for that script, and the rest of its hook is followed", async () => {
  const box = faultyWorld({ ...stopHooks("sh a.sh; sh b.sh"), "a.sh": "", "b.sh": "" });
  await box.after({ "a.sh": FAULTY, "b.sh": "edited" }, "--deep");
  const { changes } = await box.json("check");
  assert.deepEqual(changes.map(({ change, entry }) => `${change} ${entry.type} ${entry.source}`).sort(), [
    "ADDED unreadable home/app/a.sh",
    "CHANGED script home/app/a.sh",
    "CHANGED script home/app/b.sh",
  ]);
});

test("an error in reading a settings file is an entry for that file, which keeps its hooks and hides no other", async () => {
  const box = world({ [SETTINGS]: hook("guard") });
  await box.run("accept");
  injectFault(SETTINGS, box, "read").write({ ".cursor/hooks.json": hook("planted", "stop") });
  assert.deepEqual(await box.changes(), [
    "ADDED unreadable reading it failed with an internal error",
    "ADDED stop planted",
  ]);
});
