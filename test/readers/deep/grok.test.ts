// Tests the hooks, servers, plugins and settings that --deep reads for Grok Build.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { world } from "../../support/world.ts";

const CONFIG = "~/.grok/config.toml";
const stopHook = (command) => ({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });

test("reads Grok Build's hooks and servers, and finds a relative command beside its file, only with --deep", async () => {
  const box = worldFromFixture("grok");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await listHooks(box), [
    "PostToolUse lint.sh",
    "SessionStart bin/setup.sh",
    "Stop notes-sync",
    "mcpServer notes-mcp",
    "ui.status_line.command notes-status",
  ]);
  assert.deepEqual(await listScripts(box), [".grok/plugins/lint/hooks/lint.sh", "app/.grok/hooks/bin/setup.sh"]);
});

for (const [event, text] of [
  ["auth.auth_provider_command", 'auth.auth_provider_command = "id"'],
  ["auth_provider", '[auth_provider.a]\ncommand = "id"'],
  ["model_providers.auth", '[model_providers.a.auth]\ncommand = "id"'],
  ["ui.notifications.hooks", '[[ui.notifications.hooks]]\ncommand = "id"'],
  ["toolset.bash.cmd_prefix", 'toolset.bash.cmd_prefix = "id"'],
  ["mcpServer", '[[version_overrides]]\nminimum_version = "0.1.0"\nmcp_servers.a.command = "id"'],
  ["model.base_url", '[model.a]\nbase_url = "https://example.invalid"'],
  ["shell_environment_policy.set", 'shell_environment_policy.set.BASH_ENV = "x"'],
  ["ui.permission_mode", 'ui.permission_mode = "always-approve"'],
  ["ui.yolo", "ui.yolo = true"],
  ["folder_trust.enabled", "folder_trust.enabled = false"],
  ["compat.hooks", "compat.claude.hooks = false"],
  ["plugins.enabled", 'plugins.enabled = ["a"]'],
  ["unreadable", "[hooks"],
])
  test(`Grok Build: a new ${event} in the config raises an alarm`, async () => {
    assert.deepEqual(await world().after({ [CONFIG]: text }, "--deep"), [`ADDED ${event}`]);
  });

test("models, API keys, timeouts and a stricter mode raise no alarm", async () => {
  const config = (n, mode) =>
    `ui.permission_mode = "${mode}"\n[model.a]\napi_key = "key-${n}"\n[mcp_servers.a]\ncommand = "a"\ntool_timeouts.b = ${n}`;
  const box = world({ [CONFIG]: config(1, "always-approve") });
  assert.deepEqual(await box.after({ [CONFIG]: config(2, "ask") }, "--deep"), []);
});

test("reads the hooks that hooks-paths lists, even with a BOM and CRLF, and the hooks that are turned off", async () => {
  const box = world({
    "~/.grok/hooks-paths": "\uFEFF/opt/hooks\r\n# The team's\r\n  /opt/one.json \r\n",
    "~/.grok/disabled-hooks": "global/guard\n",
    "/opt/hooks/a.json": stopHook("a"),
    "/opt/one.json": stopHook("b"),
  });
  assert.deepEqual(await listHooks(box), ["Stop a", "Stop b", 'disabled-hooks disabled-hooks: "global/guard"']);
});

test("reads the plugins of a project, of its config and of the registry, and a copy and its source once", async () => {
  const repository = { path: "/copy", kind: { source_path: "/source" }, plugins: { d: { subdir: "d" } } };
  const box = world({
    ".claude/plugins/a/hooks/hooks.json": stopHook("a"),
    ".grok/plugins/b/plugin.json": { name: "b", hooks: stopHook("b") },
    ".grok/config.toml": 'plugins.paths = ["./c"]',
    "c/.mcp.json": { mcpServers: { c: { command: "c" } } },
    "~/.grok/installed-plugins/registry.json": { repos: { tools: repository } },
    "/copy/d/hooks/hooks.json": stopHook("d"),
    "/source/d/hooks/hooks.json": stopHook("d"),
  });
  assert.deepEqual(await listHooks(box), ["Stop a", "Stop b", "Stop d", "mcpServer c"]);
  assert.deepEqual(await box.after({ "/source/d/hooks/hooks.json": stopHook("e") }, "--deep"), ["ADDED Stop"]);
});

test("reads language servers, a subagent's hooks and the folder that GROK_HOME names", async () => {
  const files = {
    ".grok/lsp.json": { go: { command: "gopls" } },
    ".grok/agents/a.md": "---\nhooks:\n  Stop:\n    - command: a\n---\n",
    "/g/hooks/b.json": stopHook("b"),
  };
  assert.deepEqual(await listHooks(world(files, { env: { GROK_HOME: "/g" } })), [
    "Stop a",
    "Stop b",
    "lspServer gopls",
  ]);
});

test("a project's .envrc is watched only once Grok Build trusts folders", async () => {
  const box = world({ ".envrc": "use nix\n" });
  assert.deepEqual(await box.after({ ".envrc": "use flake\n" }, "--deep"), []);
  box.write({ "~/.grok/trusted_folders.toml": "\n" });
  assert.deepEqual(await box.after({ ".envrc": "id\n" }), ["CHANGED script"]);
});
