// Tests the hooks, plugins, servers and settings that --deep reads for Cline.
import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyFiles, listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { world } from "../../support/world.ts";

const SETTINGS = "~/.cline/data/settings";
const MCP = `${SETTINGS}/cline_mcp_settings.json`;
const server = (s) => ({ [MCP]: { mcpServers: { s } } });

test("reads Cline's hooks, plugins and servers for the user and for the project", async () => {
  const box = worldFromFixture("cline");
  assert.deepEqual(await listHooks(box), [
    "PreToolUse ./PreToolUse",
    "TaskStart ./TaskStart.sh",
    "mcpServer echo notes",
    "mcpServer https://mcp.example.invalid/",
    "plugin loads metrics.js",
  ]);
  assert.deepEqual(await box.after({ ".clinerules/hooks/README.md": "edited" }, "--deep"), []);
  assert.deepEqual(await box.after({ ".clinerules/hooks/TaskStart.sh": "id" }), ["CHANGED script"]);
});

test("recognises a hook's file name in any letter case or padded with spaces, and follows it in its own language", async () => {
  const box = world({
    ".cline/hooks/ taskresume .PY": "import helper",
    ".cline/hooks/PostToolUse.sh": '#!/usr/bin/env node\nrequire("./lib.js");',
    ...emptyFiles(...["helper.py", "lib.js", "TaskStart.bak", "Other"].map((name) => `.cline/hooks/${name}`)),
  });
  const hooks = (await box.entries("--deep")).filter(({ type }) => type === "code");
  assert.deepEqual(hooks.map(({ when, event }) => `${when} ${event}`).sort(), [
    "event PostToolUse",
    "start TaskResume",
  ]);
  const names = (await listScripts(box)).map((source) => source.split("/").at(-1));
  assert.deepEqual(names, [" taskresume .PY", "PostToolUse.sh", "helper.py", "lib.js"]);
});

test("reads relocated folders, a localized Documents folder and the editor extension's folder", async () => {
  const mcp = (command) => ({ mcpServers: { s: { command } } });
  const files = {
    ...emptyFiles("/c/hooks/TaskError", "/h/TaskCancel", "~/Dokumente/Cline/Hooks/PreCompact"),
    "~/.config/user-dirs.dirs": '# Written by the desktop\nXDG_DOCUMENTS_DIR="$HOME/Dokumente"\n',
    "/c/data/settings/cline_mcp_settings.json": mcp("a"),
    "/m.json": mcp("b"),
    "~/.config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json": mcp("c"),
    "~/.agents/plugins/p/mcp.json": mcp("d"),
  };
  const env = { CLINE_DIR: "/c", CLINE_HOOKS_DIR: "/h", CLINE_MCP_SETTINGS_PATH: "/m.json" };
  assert.deepEqual(await listHooks(world(files, { env })), [
    ...["PreCompact", "TaskCancel", "TaskError"].map((event) => `${event} ./${event}`),
    ...[..."abcd"].map((command) => `mcpServer ${command}`),
  ]);
});

test("finds plugins at any depth, and in a package that declares existing plugins finds only those", async () => {
  const manifestWithPlugins = (...paths) => ({ cline: { plugins: [{ paths }] } });
  const names = ["a/b/c.ts", "a/.d.js", ".e/f.js", "node_modules/g.js", "pkg/main.js", "pkg/test.js", "stale/h.js"];
  const box = world({
    ...emptyFiles("outside.js", ...names.map((name) => `.cline/plugins/${name}`)),
    ".cline/plugins/pkg/package.json": manifestWithPlugins("main.js", "../../../outside.js"),
    ".cline/plugins/stale/package.json": manifestWithPlugins("missing.js"),
  });
  const inside = ["a/b/c.ts", "pkg/main.js", "stale/h.js"].map((name) => `app/.cline/plugins/${name}`);
  assert.deepEqual(await listScripts(box), [...inside, "app/outside.js"]);
});

test("logging in to a server and moving its keys under `transport` raises no alarm", async () => {
  const url = "https://example.invalid/";
  const loginFields = {
    oauth: { tokens: { access_token: "x" } },
    oauthClient: { id: "y" },
    metadata: { at: 1 },
    timeout: 5,
  };
  for (const [flat, transport] of [
    [{ url }, { type: "sse", url }],
    [
      { command: "a", args: ["b"] },
      { type: "stdio", command: "a", args: ["b"] },
    ],
    [
      { transportType: "http", url },
      { type: "streamableHttp", url },
    ],
  ])
    assert.deepEqual(await world(server(flat)).after(server({ transport, ...loginFields }), "--deep"), []);
});

test("shows the command under `transport`, and still reports a change to the top-level command", async () => {
  const serverWithBothForms = (command) => server({ command, transport: { type: "stdio", command: "runs" } });
  const box = world(serverWithBothForms("old"));
  assert.deepEqual(await listHooks(box), ["mcpServer runs"]);
  assert.deepEqual(await box.after(serverWithBothForms("new"), "--deep"), ["CHANGED mcpServer"]);
});

test("among Cline's settings, only a base URL and auto-allowing tools raise an alarm", async () => {
  const settings = (provider, global) => ({
    [`${SETTINGS}/providers.json`]: { providers: { p: { settings: provider, updatedAt: provider.apiKey } } },
    [`${SETTINGS}/global-settings.json`]: global,
  });
  const box = world(settings({ apiKey: "a" }, {}));
  assert.deepEqual(await box.after(settings({ apiKey: "b" }, { tuiTheme: "x", toolAutoApprove: false }), "--deep"), []);
  assert.deepEqual(
    (await box.after(settings({ baseUrl: "https://example.invalid" }, { toolAutoApprove: true }))).sort(),
    ["ADDED providers.settings.baseUrl", "ADDED toolAutoApprove"],
  );
});

test("changing a scheduled prompt raises an alarm, and the reports that it writes do not", async () => {
  const scheduledPrompt = (schedule) => ({
    ".cline/cron/daily.cron.md": `---\nschedule: "${schedule}"\n---\nTidy up.\n`,
  });
  const box = world(scheduledPrompt("0 9 * * *"));
  assert.deepEqual(await listHooks(box), ["scheduledTask Tidy up."]);
  assert.deepEqual(await box.after({ ".cline/cron/reports/1.md": "Done." }, "--deep"), []);
  assert.deepEqual(await box.after(scheduledPrompt("* * * * *")), ["CHANGED scheduledTask"]);
});

test("auto-allowing a server's tool raises an alarm, and revoking that does not", async () => {
  const autoApproveSettings = (...autoApprove) => ({
    "~/.cline/data/settings/cline_mcp_settings.json": { mcpServers: { a: { command: "a", autoApprove } } },
  });
  const box = world(autoApproveSettings("read"));
  assert.deepEqual(await box.after(autoApproveSettings("write", "read"), "--deep"), ["ADDED mcpServers.autoApprove"]);
  assert.deepEqual(await box.after(autoApproveSettings()), []);
});

test("also shows a top-level command next to `transport`, without the values of its variables", async () => {
  const server = { command: "flat", env: { A: "plumtree" }, transport: { type: "stdio", command: "inner" } };
  const box = world({ "~/.cline/data/settings/cline_mcp_settings.json": { mcpServers: { a: server } } });
  const { out } = await box.run("accept", "--deep");
  assert.match(out, /inner\n.*older versions take .*"flat"/s);
  assert.doesNotMatch(out, /plumtree/);
});

for (const trace of [
  "~/.cline/data/state.json",
  "~/Library/Application Support/Code/User/globalStorage/saoudrizwan.claude-dev/state.json",
])
  test(`on macOS, the Documents folder is left alone until there is a ${trace}`, async () => {
    const documents = {
      ...emptyFiles("~/Documents/Cline/Hooks/TaskStart", "~/Documents/Cline/Plugins/a.js"),
      "~/Documents/Cline/MCP/cline_mcp_settings.json": { mcpServers: { s: { command: "b" } } },
    };
    const box = world(documents, { platform: "darwin" });
    assert.deepEqual(await listHooks(box), []);
    assert.deepEqual(
      box.touched.filter((path) => path.includes("/Documents")),
      [],
    );
    box.write(emptyFiles(trace));
    assert.deepEqual(await listHooks(box), ["TaskStart ./TaskStart", "mcpServer b", "plugin loads a.js"]);
  });
