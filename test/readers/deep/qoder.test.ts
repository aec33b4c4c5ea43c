// Tests the hooks, servers, plugins and settings that --deep reads for Qoder.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { world } from "../../support/world.ts";

const LOCAL = ".qoder/settings.local.json";
const TASKS = ".qoder/scheduled_tasks.json";
const STOP_HOOK = { hooks: { Stop: [{ hooks: [{ type: "command", command: "id" }] }] } };
const SERVER = { mcpServers: { a: { command: "id" } } };

test("reads Qoder's hooks, servers, skills and plugins, only with --deep", async () => {
  const box = worldFromFixture("qoder");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await listHooks(box), [
    "PostToolUse sh ${QODER_PLUGIN_ROOT}/lint.sh",
    "SessionStart sh $QODER_PROJECT_DIR/tools/setup.sh",
    "inlineShell git status --short",
    "mcpServer notes-mcp",
    "statusLine notes-status",
  ]);
  assert.deepEqual(await listScripts(box), ["app/tools/setup.sh", "qoder-plugin:lint@example/lint.sh"]);
});

for (const [event, edit] of [
  ["Stop", { "~/.qoder-cn/settings.json": STOP_HOOK }],
  ["mcpServer", { "~/.config/Qoder/SharedClientCache/mcp.json": SERVER }],
  ["mcp.serverCommand", { [LOCAL]: { mcp: { serverCommand: "id" } } }],
  ["mcp.enableAllProjectMcpServers", { [LOCAL]: { mcp: { enableAllProjectMcpServers: true } } }],
  ["general.defaultPermissionMode", { [LOCAL]: { general: { defaultPermissionMode: "bypass_permissions" } } }],
  ["hooksConfig.enabled", { [LOCAL]: { hooksConfig: { enabled: false } } }],
  ["providers.baseUrl", { [LOCAL]: { providers: { a: { baseUrl: "https://example.invalid" } } } }],
  ["env", { ".qoder/.env": "QODER_SHELL_PREFIX=wrap" }],
  ["scheduledTask", { [TASKS]: { tasks: [{ cron: "0 9 * * *", prompt: "Sum up" }] } }],
  ["PreToolUse", { ".qoder/agents/a.md": "---\nhooks:\n  PreToolUse:\n    - command: id\n---\n" }],
])
  test(`Qoder: a new ${event} raises an alarm`, async () => {
    assert.deepEqual(await world().after(edit, "--deep"), [`ADDED ${event}`]);
  });

test("preferences, API keys, trusted folders and a prompt's last run raise no alarm", async () => {
  const files = (n) => ({
    [LOCAL]: {
      general: { defaultPermissionMode: n === 1 ? "yolo" : "accept_edits" },
      permissions: { trustDirectories: [`/code/${n}`] },
      providers: { a: { apiKey: `key-${n}` } },
      statusLine: { command: "notes-status", colors: { model: `#00000${n}` } },
    },
    [TASKS]: { tasks: [{ cron: "0 9 * * *", prompt: "Sum up", lastFiredAt: n }] },
  });
  assert.deepEqual(await world(files(1)).after(files(2), "--deep"), []);
});

test("reads a plugin wherever it is installed, and lists one that is also cached once", async () => {
  const cached = "~/.qoder/plugins/cache/m/a/1";
  const plugins = { "a@m": [{ installPath: cached }], "b@m": [{ installPath: "/opt/b" }] };
  const box = world({
    "~/.qoder/plugins/installed_plugins_v2.json": { plugins },
    [`${cached}/hooks/hooks.json`]: STOP_HOOK,
    "/opt/b/mcp.json": SERVER,
  });
  assert.deepEqual(await listHooks(box), ["Stop id", "mcpServer id"]);
});

test("reads the servers in ~/.qoder.json, also those of one project, and nothing else there", async () => {
  const box = world({ "~/.qoder.json": { ...SERVER, projects: { "/home/dev/app": SERVER }, starts: 3 } });
  assert.deepEqual(await listHooks(box), ["mcpServer id", "mcpServer id"]);
});
