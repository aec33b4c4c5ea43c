// Tests the kinds of settings that only --deep reads, across tools: servers, skills, variables and permissions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sha256 } from "../../../src/machine/sha256.ts";
import { hook, RUN_ON_OPEN, SETTINGS, task } from "../../support/samples.ts";
import { link } from "../../support/scratch.ts";
import { STRESS_TEST } from "../../support/strength.ts";
import { world } from "../../support/world.ts";

const SERVERS = { s: { command: "x" } };
const SERVER_LINES = ["start mcpServer x"];
const flatHook = (event, handler) => ({ hooks: { [event]: [handler] } });
const EDITOR_SETTINGS = ".vscode/settings.json";

/** Each row: a path, its content, and the entries expected with --deep, as `when event line`. */
const READ_CASES = [
  ...[
    ".mcp.json",
    "~/.claude.json",
    "/etc/claude-code/managed-mcp.json",
    "~/.config/Claude/claude_desktop_config.json",
    ".cursor/mcp.json",
    "~/.cursor/mcp.json",
    ".gemini/settings.json",
    "~/.qwen/settings.json",
    "~/.copilot/mcp-config.json",
    ".github/mcp.json",
    "~/.codeium/windsurf/mcp_config.json",
    ".factory/mcp.json",
  ].map((path) => [path, { mcpServers: SERVERS }, SERVER_LINES]),
  [".vscode/mcp.json", { servers: SERVERS }, SERVER_LINES],
  ["~/.config/Code/User/profiles/p/mcp.json", { servers: SERVERS }, SERVER_LINES],
  [EDITOR_SETTINGS, { "mcp.servers": SERVERS }, SERVER_LINES],
  [SETTINGS, { managedMcpServers: SERVERS }, SERVER_LINES],
  [".codex/config.toml", '[mcp_servers.s]\ncommand = "x"', SERVER_LINES],
  [
    ".mcp.json",
    { mcpServers: { s: { type: "http", url: "https://example.invalid", headersHelper: "h" } } },
    ["start mcpServer https://example.invalid [headersHelper: h]"],
  ],
  [".mcp.json", { mcpServers: ["x"] }, ['start mcpServer unknown shape: ["x"]']],
  [
    ".claude/agents/a/b.md",
    "---\r\nmcpServers:\r\n  - by-name\r\n  - s:\r\n      command: x\r\n---\r\n!`prose only`",
    SERVER_LINES,
  ],
  [
    ".claude/commands/a/b.md",
    "Now: !`date`, `println!` and `x`\n```!\nls\npwd\n```\n```sh\nnot run\n```",
    ["event inlineShell date", "event inlineShell ls\\npwd"],
  ],
  [
    "~/.claude/skills/s/SKILL.md",
    "\ufeff---\n'hooks': {Stop: [{hooks: [{command: \"a: b\"}]}]}\n---",
    ["event Stop a: b"],
  ],
  [
    ".claude/skills/s/SKILL.md",
    "---\nhooks:\n  Stop: [\n---",
    ["start unreadable missing comma or ] at line 3, column 10"],
  ],
  [
    SETTINGS,
    { env: { https_proxy: "v", SSL_CERT_FILE: "v", NPM_CONFIG_REGISTRY: 1, THEME: "v" } },
    ["NPM_CONFIG_REGISTRY", "SSL_CERT_FILE", "https_proxy"].map((name) => `auto env ${name} is set (value not shown)`),
  ],
  [".gemini/.env", "OTHER=1\rBASH_ENV=v\r", ["auto env BASH_ENV is set (value not shown)"]],
  ["~/.codex/.env", "export BASH_ENV='v'\nOTHER=1", ["auto env BASH_ENV is set (value not shown)"]],
  [
    "~/.codex/config.toml",
    'approval_policy = "never"\nshell_environment_policy.set.ALL_PROXY = "v"\nplugins."a@m".enabled = true\nplugins."b@m".enabled = false',
    [
      'auto approval_policy approval_policy: "never"',
      "auto env ALL_PROXY is set (value not shown)",
      "auto plugins a@m is enabled",
    ],
  ],
  [
    SETTINGS,
    { enableAllProjectMcpServers: true, permissions: { defaultMode: "bypassPermissions" } },
    [
      "auto enableAllProjectMcpServers enableAllProjectMcpServers: true",
      'auto permissions.defaultMode permissions.defaultMode: "bypassPermissions"',
    ],
  ],
  [
    SETTINGS,
    {
      enableAllProjectMcpServers: false,
      permissions: { defaultMode: "plan" },
      enabledPlugins: { "a@m": true, "b@m": false },
      enabledMcpjsonServers: ["s"],
    },
    ["auto enabledMcpjsonServers s is enabled", "auto enabledPlugins a@m is enabled"],
  ],
  [
    SETTINGS,
    { extraKnownMarketplaces: { m: { source: { url: "u", headers: { A: "v" } } } } },
    ['auto extraKnownMarketplaces {"url": "u", "headers": [not shown]}'],
  ],
  ...[
    ["task.allowAutomaticTasks", "on"],
    ["security.workspace.trust.enabled", false],
    ["chat.tools.autoApprove", true],
    ["chat.tools.global.autoApprove", true],
  ].map(([key, value]) => [EDITOR_SETTINGS, { [key]: value }, [`auto ${key} ${key}: ${JSON.stringify(value)}`]]),
  [
    EDITOR_SETTINGS,
    { "task.allowAutomaticTasks": "off", "security.workspace.trust.enabled": true, "chat.tools.autoApprove": false },
    [],
  ],
  [
    "a.code-workspace",
    {
      settings: {
        "terminal.integrated.env.osx": { A: "v" },
        "terminal.integrated.automationProfile.linux": { path: "sh", env: { A: "v" } },
      },
    },
    [
      "auto terminal.integrated.automationProfile.linux sh",
      "auto terminal.integrated.env.osx A is set (value not shown)",
    ],
  ],
  [
    "~/.gemini/settings.json",
    { hooks: { ...hook("x").hooks, enabled: true, disabled: ["a"] }, tools: { discoveryCommand: "d" } },
    ["start SessionStart x", "auto tools.discoveryCommand d"],
  ],
  ["~/.gemini/extensions/e/hooks/hooks.json", hook("x", "BeforeTool"), ["event BeforeTool x"]],
  [
    ".qwen/settings.json",
    { ...hook("x"), ui: { statusLine: { command: "s" } } },
    ["start SessionStart x", "auto ui.statusLine s"],
  ],
  [
    ".github/hooks/a.json",
    flatHook("sessionStart", { bash: "b", powershell: "p" }),
    ["start sessionStart b [powershell: p]"],
  ],
  ["~/.copilot/settings.json", flatHook("preToolUse", { exec: "e", args: ["a"] }), ["event preToolUse e a"]],
  [".github/agents/a.agent.md", "---\nhooks:\n  SessionStart:\n    - command: x\n---", ["start SessionStart x"]],
  [
    ".windsurf/hooks.json",
    flatHook("pre_user_prompt", { command: "x", show_output: true }),
    ["event pre_user_prompt x"],
  ],
  [".devin/hooks.v1.json", hook("x").hooks, ["start SessionStart x"]],
  [
    ".factory/hooks.json",
    { ...hook("wrapped"), ...hook("bare").hooks },
    ["start SessionStart bare", "start SessionStart wrapped"],
  ],
  [
    "~/.factory/hooks.json",
    { ...hook("bare").hooks, statusLine: { command: "s" }, mcpServers: SERVERS, lspServers: SERVERS },
    ["start SessionStart bare", "start lspServer x", ...SERVER_LINES, "auto statusLine s"],
  ],
  [".devin/hooks.v1.json", { mcpServers: SERVERS }, SERVER_LINES],
  [
    ".devcontainer.json",
    { initializeCommand: "x", postCreateCommand: "in the container" },
    ["start initializeCommand x"],
  ],
  [
    ".devcontainer/a/devcontainer.json",
    { initializeCommand: { a: ["x", "y"], b: "z" } },
    ["start initializeCommand x y", "start initializeCommand z"],
  ],
];
for (const [path, content, expected] of READ_CASES) {
  test(`${path} lists ${expected[0] ?? "nothing"} with --deep, and nothing without it`, async () => {
    const box = world({ [path]: content });
    assert.deepEqual([await box.lines("--deep"), await box.lines()], [expected, []]);
  });
}

for (const [platform, path] of [
  ["darwin", "~/Library/Application Support/Claude/claude_desktop_config.json"],
  ["darwin", "/Library/Application Support/GeminiCli/settings.json"],
  ["win32", "~/AppData/Roaming/Claude/claude_desktop_config.json"],
  ["win32", "~/AppData/Local/Packages/Claude_a1/LocalCache/Roaming/Claude/claude_desktop_config.json"],
  ["win32", "C:/Program Files/Factory/settings.json"],
]) {
  test(`on ${platform}, reads the servers in ${path}`, async () =>
    assert.deepEqual(await world({ [path]: { mcpServers: SERVERS } }, { platform }).lines("--deep"), SERVER_LINES));
}

test("variables also relocate the locations that only --deep reads", async () => {
  const env = { CLAUDE_CONFIG_DIR: "/c", GEMINI_CLI_HOME: "/g", QWEN_CODE_SYSTEM_SETTINGS_PATH: "/q.json" };
  const box = world(
    {
      "/c/.claude.json": { mcpServers: SERVERS },
      "/g/.gemini/settings.json": { mcpServers: SERVERS },
      "/q.json": { mcpServers: SERVERS },
    },
    { env },
  );
  assert.equal((await box.entries("--deep")).length, 3);
});

test("raises no alarm when a tool writes a server's default values to the file", async () => {
  const box = world({ ".mcp.json": { mcpServers: SERVERS } });
  assert.deepEqual(
    await box.after(
      {
        ".mcp.json": { mcpServers: { s: { type: "stdio", command: "x", args: [], env: {}, startup_timeout_sec: 5 } } },
      },
      "--deep",
    ),
    [],
  );
});

test("reads a workspace's folders wherever they are, and follows its task dependencies into them", async () => {
  const workspace = {
    folders: [{ path: "." }, { path: "../lib" }, { uri: "file:///srv/caf%C3%A9" }],
    tasks: task("w", { dependsOn: "d" }),
  };
  const box = world({
    "a.code-workspace": workspace,
    ".vscode/tasks.json": task("own"),
    "~/lib/.vscode/tasks.json": { tasks: [{ label: "d", command: "d" }] },
    "/srv/café/.vscode/tasks.json": { tasks: [{ command: "far", ...RUN_ON_OPEN }] },
  });
  const added = (await box.entries("--deep")).filter(({ deep }) => deep);
  assert.deepEqual(
    added.map(({ source, line }) => `${source} ${line}`),
    ["/srv/café/.vscode/tasks.json far", "home/lib/.vscode/tasks.json d"],
  );
});

test("reads hook files in the folders that chat.hookFilesLocations enables", async () => {
  const box = world({
    [EDITOR_SETTINGS]: { "chat.hookFilesLocations": { tools: true, off: false } },
    "tools/a.json": flatHook("SessionStart", { command: "x" }),
    "off/a.json": hook("y"),
  });
  assert.deepEqual(
    (await box.lines("--deep")).filter((line) => line.startsWith("start")),
    ["start SessionStart x"],
  );
});

test("reads symlinked skills, and terminates on a symlink cycle", async () => {
  const box = world({
    "~/shared/SKILL.md": "!`a`",
    ".claude/skills/s": link("../../../shared"),
    ".claude/commands/c.md": "!`b`",
    ".claude/commands/loop": link("."),
  });
  assert.deepEqual(await box.lines("--deep"), ["event inlineShell b", "event inlineShell a"]);
});

test(
  "reports the limit of 50,000 files for scripts and for skills, and still reads everything else",
  STRESS_TEST,
  async () => {
    const others = { ".github/hooks/a.json": hook("sh guard.sh"), "guard.sh": "" };
    const box = world({ [SETTINGS]: hook("node /many/0.js"), ".claude/skills/keep": "", ...others });
    const { files } = box.machine;
    const isSimulated = (path) => path.startsWith("/many/");
    const script = (path) => Buffer.from(`require("./${Number.parseInt(path.slice(6), 10) + 1}.js")`);
    box.machine.files = {
      ...files,
      kind: (path) => (isSimulated(path) || path.includes("/skills/") ? "file" : files.kind(path)),
      real: (path) => (isSimulated(path) ? path : files.real(path)),
      digest: (path) => ({ sha256: sha256(script(path)), size: 1, head: script(path) }),
      list: (path) =>
        path.endsWith("app/.claude/skills") ? Array.from({ length: 50_001 }, (_, i) => `${i}`) : files.list(path),
    };
    const entries = await box.entries("--deep");
    const limited = entries
      .filter(({ line }) => line === "more than 50,000 files to follow")
      .map(({ source }) => source);
    assert.deepEqual(limited, [`home/app/${SETTINGS}`, "home/app/.claude/skills"]);
    assert.equal(entries.filter(({ type }) => type === "script").length, 50_001);
    assert.ok(entries.some(({ source }) => source === "home/app/guard.sh"));
  },
);
