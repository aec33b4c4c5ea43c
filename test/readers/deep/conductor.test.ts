// Tests the scripts, programs and variables that --deep reads from Conductor's settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { world } from "../../support/world.ts";

const USER = "~/.conductor/settings.toml";
const LOCAL = ".conductor/settings.local.toml";

test("reads Conductor's scripts, programs and variables, only with --deep", async () => {
  const box = worldFromFixture("conductor");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await listHooks(box), [
    "codex_executable_path /opt/agents/codex",
    "environment_variables.local ANTHROPIC_BASE_URL is set (value not shown)",
    "scripts.archive docker compose down",
    "scripts.run node server.js",
    "scripts.setup sh $CONDUCTOR_ROOT_PATH/tools/setup.sh",
  ]);
  assert.deepEqual(await listScripts(box), ["app/tools/setup.sh"]);
});

for (const [name, edit, expected] of [
  ["the older conductor.json", { "conductor.json": { scripts: { setup: "id" } } }, "ADDED scripts.setup"],
  ["a local run script", { [LOCAL]: 'scripts.run = "id"' }, "ADDED scripts.run"],
  ["a managed program", { "~/.conductor/settings.json": { claudeExecutablePath: "/x" } }, "ADDED claudeExecutablePath"],
  ["a loader", { [LOCAL]: 'environment_variables.BASH_ENV = "x"' }, "ADDED environment_variables"],
  ["approvals turned off", { [USER]: "tool_approvals_enabled = false" }, "ADDED tool_approvals_enabled"],
  ["a broken file", { [LOCAL]: "[scripts" }, "ADDED unreadable"],
])
  test(`Conductor: ${name} raises an alarm`, async () => {
    assert.deepEqual(await world().after(edit, "--deep"), [expected]);
  });

test("a variable that injects code raises an alarm in a file that the settings name", async () => {
  const box = world({ [USER]: 'environment_variable_files = ["agent.env"]', "agent.env": "PORT=1" });
  assert.deepEqual(await box.after({ "agent.env": "PORT=2\nNODE_OPTIONS=--require=x" }, "--deep"), ["ADDED env"]);
});

test("prompts, the run mode, an icon and the source behind the Run button raise no alarm", async () => {
  const settings = (word) =>
    `prompts.general = "${word}"\n[scripts]\nrun_mode = "${word}"\nrun.a = { command = "node a.js", icon = "${word}" }`;
  const box = world({ [LOCAL]: settings("old"), "a.js": "1" });
  assert.deepEqual(await box.after({ [LOCAL]: settings("new"), "a.js": "2" }, "--deep"), []);
});

test("follows a run script from its own folder once the user's settings start it after set-up", async () => {
  const box = world({
    [USER]: "scripts.auto_run_after_setup = true",
    [LOCAL]: '[scripts.run.web]\ncommand = "node a.js"\noptions.cwd = "web"',
    "web/a.js": "1",
  });
  assert.deepEqual(await box.after({ "web/a.js": "2" }, "--deep"), ["CHANGED script"]);
});
