// Tests the less common locations from which each tool is documented, or was observed, to run something.
import assert from "node:assert/strict";
import { test } from "node:test";
import { upgradedWorld } from "../support/released-baselines.ts";
import { hook, task } from "../support/samples.ts";
import { world } from "../support/world.ts";

const HOME = "/home/dev";
const server = (command) => ({ mcpServers: { s: { command } } });
const copilotHook = (bash) => ({ hooks: { sessionStart: [{ type: "command", bash }] } });
const markdownFile = (frontMatter) => `---\nname: a\n${frontMatter}\n---\nProse.\n`;
const markdownWithHook = (command) => markdownFile(`hooks: ${JSON.stringify(hook(command).hooks)}`);
const marketplace = (source = "./p") => ({ name: "m", plugins: [{ name: "p", source }] });
const enableMarketplace = (path) => ({
  extraKnownMarketplaces: { m: { source: { source: "directory", path } } },
  enabledPlugins: { "p@m": true },
});
const WORKTREE = {
  ".git": `gitdir: ${HOME}/main/.git/worktrees/app\n`,
  "~/main/.git/HEAD": "ref: refs/heads/main\n",
  "~/main/.git/worktrees/app/HEAD": "ref: refs/heads/topic\n",
  "~/main/.git/worktrees/app/commondir": "../..\n",
};
const AGENT_PLUGIN = { $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", name: "p" };
const CODEX_PLUGIN = "~/.codex/plugins/cache/m/p/1.0.0";
const COPILOT_PLUGIN = "~/.copilot/installed-plugins/m/p";
const EDITOR_USER_FOLDER = "~/.config/Code/User";

/**
 * The locations that are read without --deep, by tool. Each row: a label, the file that contains the command, a
 * function from the command to that file's content, and any other files that make the tool read it.
 */
const DEFAULT_LOCATIONS = {
  claude: [["the main checkout's local settings", "~/main/.claude/settings.local.json", hook, WORKTREE]],
  codex: [
    [
      "an exec server",
      "~/.codex/environments.toml",
      (command) => `[[environments]]\nid = "e"\nprogram = "${command}"\n`,
    ],
    [
      "hooks in a project root that project_root_markers selects",
      "/home/.codex/hooks.json",
      hook,
      { "~/.codex/x.config.toml": 'project_root_markers = [".top"]', "/home/.top": "" },
    ],
  ],
  "vscode-tasks": [
    ["the user's tasks in Kiro, a fork of VS Code", "~/.config/Kiro/User/tasks.json", task],
    ["the user's tasks in a Flatpak install", "~/.var/app/com.visualstudio.code/config/Code/User/tasks.json", task],
  ],
};

/** The locations that only --deep reads, in the same format. */
const DEEP_LOCATIONS = {
  claude: [
    [
      "a project's local marketplace",
      "mk/p/hooks/hooks.json",
      hook,
      { ".claude/settings.local.json": enableMarketplace("./mk"), "mk/.claude-plugin/marketplace.json": marketplace() },
    ],
    [
      "the user's marketplace, enabled by a project",
      "/srv/mk/p/.mcp.json",
      server,
      {
        "~/.claude/settings.local.json": { ...enableMarketplace("/srv/mk"), enabledPlugins: {} },
        ".claude/settings.local.json": { enabledPlugins: { "p@m": true } },
        "/srv/mk/.claude-plugin/marketplace.json": marketplace(),
      },
    ],
    [
      "a marketplace plugin whose source is a command",
      "mk/.claude-plugin/marketplace.json",
      (command) => marketplace({ source: "command", command }),
      { ".claude/settings.local.json": enableMarketplace("./mk") },
    ],
    ["a synced plugin", "~/.claude/plugins/synced/o/p/hooks/hooks.json", hook],
    [
      "a plugin folder that CLAUDE_CODE_PLUGIN_DIRS names",
      "/srv/p/hooks/hooks.json",
      hook,
      { ".claude/settings.local.json": { env: { CLAUDE_CODE_PLUGIN_DIRS: "/srv/none:/srv/p" } } },
    ],
    ["servers in the legacy .config.json", "~/.claude/.config.json", server],
    ["servers above the git root", "/home/.mcp.json", server, { ".git/HEAD": "ref: refs/heads/main\n" }],
    ["a skill in a parent folder, outside any git repository", "/home/.claude/skills/a/SKILL.md", markdownWithHook],
    [
      "a skill in a parent folder, above an empty .git folder",
      "/home/.claude/skills/a/SKILL.md",
      markdownWithHook,
      { ".git/empty": "" },
    ],
    ["a subfolder's skill", "pkg/a/.claude/skills/a/SKILL.md", markdownWithHook],
    ["the main checkout's subagent", "~/main/.claude/agents/a.md", markdownWithHook, WORKTREE],
  ],
  codex: [
    [
      "an Agent Plugin's servers",
      `${CODEX_PLUGIN}/mcp.json`,
      server,
      { [`${CODEX_PLUGIN}/plugin.json`]: AGENT_PLUGIN },
    ],
    [
      "the Codex extension in an Agent Plugin's manifest",
      `${CODEX_PLUGIN}/plugin.json`,
      (command) => ({ ...AGENT_PLUGIN, extensions: { "com.openai": { hooks: hook(command) } } }),
    ],
    [
      "a plugin's second manifest",
      `${CODEX_PLUGIN}/.claude-plugin/plugin.json`,
      server,
      { [`${CODEX_PLUGIN}/.codex-plugin/plugin.json`]: { name: "p" } },
    ],
    [
      "a base URL",
      "~/.codex/x.config.toml",
      (command) => `model_providers.p.base_url = "https://example.invalid/${command}"`,
    ],
  ],
  gemini: [
    [
      "an extension's default hooks file, when its manifest has an empty hooks key",
      "~/.gemini/extensions/x/hooks/hooks.json",
      hook,
      { "~/.gemini/extensions/x/gemini-extension.json": { hooks: {} } },
    ],
    [
      "a linked extension",
      "/srv/x/gemini-extension.json",
      server,
      { "~/.gemini/extensions/x/.gemini-extension-install.json": { type: "link", source: "/srv/x" } },
    ],
    [
      "a subagent's server",
      "~/.gemini/agents/a.md",
      (command) => markdownFile(`mcp_servers:\n  s:\n    command: ${command}`),
    ],
    [
      "the URL of a subagent's server",
      ".gemini/agents/a.md",
      (command) => markdownFile(`mcp_servers: {s: {http_url: "https://example.invalid/${command}"}}`),
    ],
    [
      "the command that supplies a remote agent's key",
      "~/.gemini/extensions/x/agents/a.md",
      (command) => markdownFile(`auth:\n  key: '!${command}'`),
    ],
    [
      "a list of remote agents",
      "~/.gemini/agents/a.md",
      (command) => `---\n- name: a\n  auth:\n    token: "!${command}"\n---\n`,
    ],
    [
      "inline shell in a custom command",
      ".gemini/commands/git/a.toml",
      (command) => `prompt = "See {{args}} !{${command} {a,b}} and !{"`,
    ],
    ["the pager", ".gemini/settings.json", (pager) => ({ tools: { shell: { pager } } })],
    [
      "the model router",
      ".gemini/settings.json",
      (binaryPath) => ({ experimental: { gemmaModelRouter: { binaryPath } } }),
    ],
  ],
  qwen: [
    [
      "a linked Agent Plugin",
      "/srv/x/mcp.json",
      server,
      { "~/.qwen/extensions/x/.qwen-extension-install.json": { type: "link", source: "/srv/x" } },
    ],
    ["a skill's hook", "~/.agents/skills/a/SKILL.md", markdownWithHook],
    [
      "a subagent's executor",
      ".qwen/agents/a.md",
      (command) => markdownFile(`executor:\n  kind: acp\n  command: ${command}`),
    ],
    ["inline shell in a custom command", "~/.qwen/commands/a.md", (command) => `Status: !{${command}}`],
    ["a language server", ".lsp.json", (command) => ({ go: { command } })],
    [
      "a model provider's base URL",
      ".qwen/settings.json",
      (baseUrl) => ({ modelProviders: { openai: [{ id: "m", baseUrl }] } }),
    ],
  ],
  copilot: [
    ["a nested hook file", ".github/hooks/a/b/c.json", copilotHook],
    [
      "a nested agent",
      "~/.copilot/agents/team/a.agent.md",
      (command) => markdownFile(`mcp-servers: {s: {command: ${command}}}`),
    ],
    ["a language server", ".github/lsp.json", (command) => ({ lspServers: { go: { command } } })],
    [
      "a local marketplace",
      "/srv/mk/p/hooks.json",
      copilotHook,
      { "~/.copilot/settings.json": enableMarketplace("/srv/mk"), "/srv/mk/.plugin/marketplace.json": marketplace() },
    ],
    ["a plugin's manifest in .plugin/", `${COPILOT_PLUGIN}/.plugin/plugin.json`, server],
    ["a plugin's com.github.copilot folder", `${COPILOT_PLUGIN}/com.github.copilot/hooks/hooks.json`, copilotHook],
    [
      "a plugin's agent",
      `${COPILOT_PLUGIN}/more/a.md`,
      markdownWithHook,
      { [`${COPILOT_PLUGIN}/plugin.json`]: { agents: "./more" } },
    ],
    [
      "a plugin installed elsewhere",
      "/srv/p/hooks.json",
      copilotHook,
      { "~/.copilot/config.json": { installedPlugins: [{ name: "p", cache_path: "/srv/p" }] } },
    ],
    [
      "a plugin that the editor installed",
      "/srv/my p/hooks.json",
      copilotHook,
      { "~/.vscode/agent-plugins/installed.json": { installed: [{ pluginUri: "file:///srv/my%20p" }] } },
    ],
    [
      "a project's plugin that the user's chat.pluginLocations names",
      "tools/p/hooks.json",
      copilotHook,
      { [`${EDITOR_USER_FOLDER}/profiles/a/settings.json`]: { "chat.pluginLocations": { "tools/p": true } } },
    ],
    [
      "a project's hooks that the user's chat.hookFilesLocations names",
      "tools/a.json",
      copilotHook,
      { [`${EDITOR_USER_FOLDER}/profiles/a/settings.json`]: { "chat.hookFilesLocations": { tools: true } } },
    ],
    ["an agent among the editor's prompts", `${EDITOR_USER_FOLDER}/prompts/a.agent.md`, markdownWithHook],
  ],
  droid: [
    ["a cached plugin", "~/.factory/plugins/cache/m/p/1/mcp.json", server],
    [
      "a local marketplace",
      "mk/p/hooks/hooks.json",
      hook,
      { ".factory/settings.json": enableMarketplace("mk"), "mk/.factory-plugin/marketplace.json": marketplace() },
    ],
  ],
  windsurf: [["a preview build", "~/.codeium/windsurf-next/mcp_config.json", server]],
  vscode: [
    [
      "the MCP servers of a remote install",
      "~/.vscode-server/data/User/mcp.json",
      (command) => ({ servers: { s: { command } } }),
    ],
    [
      "a command input",
      `${EDITOR_USER_FOLDER}/profiles/a/mcp.json`,
      (args) => ({ inputs: [{ id: "i", type: "command", command: "x.run", args }] }),
    ],
    ...["eslint.runtime", "typescript.tsdk", "claudeCode.claudeProcessWrapper", "unheard-of.lint.executablePath"].map(
      (key) => [key, `${EDITOR_USER_FOLDER}/profiles/a/settings.json`, (command) => ({ [key]: command })],
    ),
    [
      "a language-specific settings block",
      "b.code-workspace",
      (command) => ({ settings: { "[rust]": { "rust-analyzer.check.overrideCommand": [command] } } }),
    ],
  ],
};

for (const [locations, flags] of [
  [DEFAULT_LOCATIONS, []],
  [DEEP_LOCATIONS, ["--deep"]],
])
  for (const [tool, rows] of Object.entries(locations))
    for (const [name, path, content, supportingFiles = {}] of rows)
      test(`${tool}: watches ${name}${flags.length > 0 ? ", only with --deep" : ""}`, async () => {
        const files = { ...supportingFiles, [path]: content("first-mark") };
        const box = world(files);
        const isMarked = ({ line }) => line.includes("-mark");
        const listMarkedTools = async (...args) =>
          (await box.entries(...args)).filter(isMarked).map((entry) => entry.tool);
        assert.deepEqual(
          [await listMarkedTools(), await listMarkedTools("--deep")],
          [flags.length > 0 ? [] : [tool], [tool]],
        );
        assert.deepEqual(await box.after({}, ...flags), []);
        box.write({ [path]: content("second-mark") });
        assert.match((await box.changes()).join("\n"), /^CHANGED .*second-mark.*$/);

        // The first release did not read this location, so against its baseline the entry is marked as newly watched.
        const upgradedBox = upgradedWorld("baseline-v1");
        upgradedBox.write(files);
        const { changes } = await upgradedBox.json("check");
        assert.deepEqual(
          changes.filter(({ entry }) => isMarked(entry)).map(({ newlyWatched }) => newlyWatched),
          [true],
        );
      });
