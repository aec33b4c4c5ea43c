// Tests the hooks, servers and permissions that --deep reads from Kiro's settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { world } from "../../support/world.ts";

const MCP = "~/.kiro/settings/mcp.json";
const hooks = (...list) => ({ ".kiro/hooks/a.json": { version: "v1", hooks: list } });
const startupHook = (extraFields) => ({
  trigger: "SessionStart",
  action: { type: "command", command: "x" },
  ...extraFields,
});

test("reads each of Kiro's hook formats and follows their scripts, only with --deep", async () => {
  const box = worldFromFixture("kiro");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual((await box.lines("--deep")).filter((line) => !line.includes(" script ")).sort(), [
    "event fileEdited notes-lint",
    "start SessionStart sh tools/setup.sh",
    "start agentSpawn git status",
    "start mcpServer notes-mcp",
  ]);
  assert.deepEqual(await listScripts(box), ["app/tools/setup.sh"]);
});

test("names, timeouts, versions, the order of patterns and auto-allowing single tools raise no alarm", async () => {
  const edit = {
    [MCP]: { mcpServers: { notes: { command: "notes-mcp", autoApprove: ["search", "list"], disabled: false } } },
    "~/.kiro/agents/review.json": {
      allowedTools: ["read", "grep"],
      hooks: { agentSpawn: [{ command: "git status", timeout_ms: 9000, cache_ttl_seconds: 60 }] },
    },
    ".kiro/hooks/lint.kiro.hook": `{"name": "Check", "version": "2", "when": {"type": "fileEdited", "patterns": ["*.js", "*.ts"]},
      "then": {"type": "runCommand", "command": "notes-lint"}}`,
  };
  assert.deepEqual(await worldFromFixture("kiro").after(edit, "--deep"), []);
});

test("raises an alarm when a hook is enabled, or when its trigger is no longer manual", async () => {
  assert.deepEqual(await world(hooks(startupHook({ enabled: false }))).after(hooks(startupHook()), "--deep"), [
    "CHANGED SessionStart",
  ]);
  assert.deepEqual(await world(hooks(startupHook({ trigger: "Manual" }))).after(hooks(startupHook()), "--deep"), [
    "ADDED SessionStart",
  ]);
});

test("lists a prompt hook and a hook of unknown shape", async () => {
  const box = world(hooks({ trigger: "Stop", action: { type: "agent", prompt: "Sum up" } }, { run: "x" }));
  assert.deepEqual(await listHooks(box), ["Stop Sum up", 'hooks unknown shape: {"run": "x"}']);
});

test("adding a permission that allows any command raises an alarm, and removing it does not", async () => {
  const permissionFiles = (allowsAnyCommand) => ({
    "~/.kiro/settings/permissions.yaml": `rules:\n  - capability: shell\n    effect: allow\n    match: ["${allowsAnyCommand ? "*" : "ls"}"]\n`,
    ".kiro/agents/a.md": `---\nallowedTools: [${allowsAnyCommand ? "shell" : "read"}]\n---\n`,
  });
  const box = world(permissionFiles(false));
  assert.deepEqual((await box.after(permissionFiles(true), "--deep")).sort(), ["ADDED allowedTools", "ADDED rules"]);
  assert.deepEqual(await box.after(permissionFiles(false)), []);
});

test("reads the folder that KIRO_HOME names, and resolves a power's server script against the power's folder", async () => {
  const power = ".kiro/powers/installed/a";
  const files = {
    "/k/settings/mcp.json": { mcpServers: { a: { command: "moved" } } },
    [`~/${power}/mcp.json`]: { mcpServers: { a: { command: "node", args: ["a.js"] } } },
    [`~/${power}/a.js`]: "",
  };
  const box = world(files, { env: { KIRO_HOME: "/k" } });
  assert.deepEqual(await listHooks(box), ["mcpServer moved", "mcpServer node a.js"]);
  assert.deepEqual(await listScripts(box), [`${power}/a.js`]);
});

test("reads Kiro Crew's hooks, scheduled commands, servers and hook scripts", async () => {
  const box = world({
    "~/.kiro/crew/hooks.json": { hooks: [{ id: "1", event: "AgentSpawn", command: "a" }] },
    "~/.kiro/crew/crons.json": { jobs: [{ command: "b" }, { script: "crons/c.py:run" }, { message: "Sum up" }] },
    "~/.kiro/crew/crons/c.py": "",
    "~/.kiro/crew/mcp.json": { mcpServers: { d: { command: "d" } } },
    "~/.kiro/crew/config.json": { agent: { kiro_hooks: { stop: [{ command: "e" }] }, kiro_hooks_dir: "~/more" } },
    "~/.kiro/hooks/f.sh": "#!/bin/sh\n",
    "~/more/g.sh": "#!/bin/sh\n",
  });
  box.machine.files.isExecutable = () => true;
  assert.deepEqual(await listHooks(box), [
    ...["AgentSpawn a", "hookScript ./f.sh", "hookScript ./g.sh", "mcpServer d"],
    ...["scheduledTask b", "scheduledTask crons/c.py:run", "stop e"],
  ]);
  assert.deepEqual(await listScripts(box), [".kiro/crew/crons/c.py", ".kiro/hooks/f.sh", "more/g.sh"]);
});

test("Kiro Crew's records of each run raise no alarm, and a new command does", async () => {
  const files = (runs, command = "a") => ({
    "~/.kiro/crew/hooks.json": { hooks: [{ event: "Stop", command, run_count: runs, last_run: runs }] },
    "~/.kiro/crew/crons.json": { jobs: [{ command: "b", last_run_ts: runs }] },
  });
  const box = world(files(1));
  assert.deepEqual(await box.after(files(2), "--deep"), []);
  assert.deepEqual(await box.after(files(3, "id")), ["CHANGED Stop"]);
});
