// Tests the servers, formatters, tasks and other commands that --deep reads from Zed's settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { world } from "../../support/world.ts";

const SETTINGS = ".zed/settings.json";

test("reads Zed's servers, formatters, shell and tasks with hooks and follows their scripts, only with --deep", async () => {
  const box = worldFromFixture("zed");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await listHooks(box), [
    "agentServer helper --acp",
    "create_worktree sh $ZED_WORKTREE_ROOT/tools/setup.sh",
    "formatter notes-fmt -",
    "lspServer node tools/lsp.js",
    "mcpServer notes-mcp --stdio",
    "mcpServer the server of an extension",
    "terminal.shell fish",
  ]);
  assert.deepEqual(await listScripts(box), ["app/tools/lsp.js", "app/tools/setup.sh"]);
});

test("Zed's settings migration, a rotated token, preferences and a manual task raise no alarm", async () => {
  const settings = {
    theme: "Ayu",
    context_servers: {
      notes: { enabled: true, command: "notes-mcp", args: ["--stdio"], env: {} },
      tracker: { settings: { api_token: "made-up-two" } },
    },
    agent_servers: { helper: { command: "helper", args: ["--acp"], default_model: "large" } },
    linux: { terminal: { shell: { program: "fish" }, font_size: 14 } },
  };
  const tasks = [
    { label: "prepare", command: "sh", args: ["$ZED_WORKTREE_ROOT/tools/setup.sh"], hooks: ["create_git_worktree"] },
    { label: "lint", command: "npm run lint" },
  ];
  const edit = { "~/.config/zed/settings.json": settings, ".zed/tasks.json": tasks };
  assert.deepEqual(await worldFromFixture("zed").after(edit, "--deep"), []);
});

for (const [settings, event] of [
  [{ formatter: { external: { command: "x" } } }, "formatter"],
  [{ prettier: { plugins: ["x"] } }, "prettier.plugins"],
  [{ node: { path: "./x" } }, "node.path"],
  [{ terminal: { env: { A: "x" } } }, "terminal.env"],
  [{ dap: { a: { binary: "x" } } }, "dap"],
  [{ lsp: { a: { binary: { env: { A: "x" } } } } }, "lspServer"],
  [{ lsp: { a: { binary: ["x"] } } }, "lsp.binary"],
  [{ lsp: { a: { initialization_options: { check: { overrideCommand: ["x"] } } } } }, "lsp.initialization_options"],
  [{ profiles: { a: { settings: { context_servers: { a: { command: "x" } } } } } }, "mcpServer"],
  [{ session: { trust_all_worktrees: true } }, "session.trust_all_worktrees"],
  [{ language_models: { openai: { api_url: "https://example.invalid" } } }, "language_models.api_url"],
]) {
  test(`adding ${JSON.stringify(settings)} raises an alarm`, async () => {
    assert.deepEqual(await world().after({ [SETTINGS]: settings }, "--deep"), [`ADDED ${event}`]);
  });
}

test("raises an alarm when a task gains a hook, and when its shell changes", async () => {
  const tasks = (extraFields) => ({ ".zed/tasks.json": [{ label: "a", command: "x", ...extraFields }] });
  const box = world(tasks({}));
  const hooks = ["create_worktree"];
  assert.deepEqual(await box.after(tasks({ hooks }), "--deep"), ["ADDED create_worktree"]);
  assert.deepEqual(await box.after(tasks({ hooks, shell: { program: "y" } })), ["CHANGED create_worktree"]);
});

for (const [platform, folder] of [
  ["darwin", "~/.config/zed"],
  ["win32", "~/AppData/Roaming/Zed"],
  ["linux", "~/.var/app/dev.zed.Zed/config/zed"],
]) {
  test(`on ${platform}, reads the settings in ${folder}`, async () => {
    const box = world({ [`${folder}/settings.json`]: { node: { path: "x" } } }, { platform });
    assert.deepEqual(await listHooks(box), ["node.path x"]);
  });
}

test("watches the TypeScript server that a project's tsdk setting names", async () => {
  const box = world({ [SETTINGS]: { lsp: { a: { settings: { typescript: { tsdk: "ts" } } } } }, "ts/tsserver.js": "" });
  assert.deepEqual(await listScripts(box), ["app/ts/tsserver.js"]);
});

test("follows the command that starts a terminal thread, and an empty one raises no alarm", async () => {
  const settings = (command) => ({ "~/.config/zed/settings.json": { agent: { terminal_init_command: command } } });
  const box = world({ "~/init.sh": "" });
  assert.deepEqual(await box.after(settings(""), "--deep"), []);
  assert.deepEqual((await box.after(settings(". ~/init.sh"))).sort(), [
    "ADDED agent.terminal_init_command",
    "ADDED script",
  ]);
});
