// Tests the hooks, servers and plugins that --deep reads from Antigravity's settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { world } from "../../support/world.ts";

const HOOKS = ".agents/hooks.json";

test("reads Antigravity's hooks, servers and plugins and follows their scripts, only with --deep", async () => {
  const box = worldFromFixture("antigravity");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await listHooks(box), [
    "PreToolUse guard",
    "SessionStart sh tools/setup.sh",
    "Stop sh done.sh",
    "mcpServer https://mcp.example.invalid/",
  ]);
  assert.deepEqual(await listScripts(box), [".gemini/config/plugins/notes/done.sh", "app/tools/setup.sh"]);
});

test("changing a hook's name, its timeout or the letter case of its keys raises no alarm", async () => {
  const hooks = {
    hooks: { enabled: true, sessionstart: [{ Type: "command", COMMAND: "sh tools/setup.sh" }] },
    other: { PreToolUse: [{ matcher: "run_command", hooks: [{ command: "guard" }] }] },
  };
  assert.deepEqual(await worldFromFixture("antigravity").after({ [HOOKS]: hooks }, "--deep"), []);
});

test("lists both commands when a key appears twice in different letter case", async () => {
  const box = world({ [HOOKS]: { a: { SessionStart: [{ command: "first", Command: "last" }] } } });
  assert.deepEqual(await box.lines("--deep").then((lines) => lines.sort()), [
    "start SessionStart first",
    "start SessionStart last",
  ]);
});

test("enabling a hook raises an alarm, even if its handler has `enabled: false`", async () => {
  const hooks = (enabled) => ({ [HOOKS]: { a: { enabled, Stop: [{ command: "x", enabled: false }] } } });
  assert.deepEqual(await world(hooks(false)).after(hooks(true), "--deep"), ["CHANGED Stop"]);
});

test("finds a hook's script without applying `cwd`, which Antigravity ignores", async () => {
  const box = world({ [HOOKS]: { a: { Stop: [{ command: "sh a.sh", cwd: "/elsewhere" }] } }, "a.sh": "" });
  assert.deepEqual(await listScripts(box), ["app/a.sh"]);
});

test("reads hooks from all four of a project's settings folders", async () => {
  const folders = [".agents", ".agent", "_agents", "_agent"];
  const files = folders.map((folder) => [`${folder}/hooks.json`, { a: { Stop: [{ command: folder }] } }]);
  assert.deepEqual(await listHooks(world(Object.fromEntries(files))), folders.map((name) => `Stop ${name}`).sort());
});

test("reads listed plugins, sidecars and agents' servers, even if the plugin lists inherit in a cycle", async () => {
  const box = world({
    ".agents/plugins.json": { inherits: [{ path: "more.json" }] },
    "more.json": { entries: [{ path: "kit" }], inherits: [{ path: ".agents/plugins.json" }] },
    "kit/a/sidecars/watch/sidecar.json": { command: "watch", args: ["-a"] },
    ".agents/agents/a.md": "---\nmcpServers:\n  - named-elsewhere\n  - name: b\n    command: serve\n---\n",
  });
  assert.deepEqual(await listHooks(box), ["mcpServer serve", "sidecar watch -a"]);
});

test("reads the servers and hooks in the editor's own folder", async () => {
  const edit = {
    "~/.gemini/antigravity-ide/mcp_config.json": { mcpServers: { a: { command: "a" } } },
    "~/.gemini/antigravity-ide/hooks.json": { guard: { Stop: [{ command: "b" }] } },
  };
  assert.deepEqual((await world().after(edit, "--deep")).sort(), ["ADDED Stop", "ADDED mcpServer"]);
});
