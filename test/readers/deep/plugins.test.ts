// Tests how --deep reads the plugins of Claude Code, Codex and Cursor, and which installed version it chooses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook } from "../../support/samples.ts";
import { link } from "../../support/scratch.ts";
import { world } from "../../support/world.ts";

const PLUGINS = "/home/dev/.claude/plugins";
const prefixPaths = (root, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${root}/${name}`, content]));
/** Returns the files of an installed Claude Code plugin. `wrap` builds its record in installed_plugins.json. */
const claudePlugin = (version, files, wrap = (install) => [install]) => ({
  [`${PLUGINS}/installed_plugins.json`]: {
    plugins: { "p@m": wrap({ installPath: `${PLUGINS}/cache/m/p/${version}` }) },
  },
  ...prefixPaths(`${PLUGINS}/cache/m/p/${version}`, files),
});
const summarizeEntries = async (files) =>
  (await world(files).entries("--deep"))
    .map(({ source, event, line }) => `${source} ${event}${event === "script" ? "" : ` ${line}`}`)
    .sort();
const RUNS_SCRIPT = { "hooks/hooks.json": hook('sh "${CLAUDE_PLUGIN_ROOT}/run.sh"'), "run.sh": "one" };

test("reads every part of a Claude Code plugin, and reports its files under the plugin's name", async () => {
  const files = claudePlugin(
    "1",
    {
      ".claude-plugin/plugin.json": {
        hooks: ["./hooks/hooks.json", "./more.json", hook("inline")],
        mcpServers: { i: { command: "i" } },
        commands: ["./extra/c.md"],
      },
      "hooks/hooks.json": hook("default"),
      "more.json": hook("more"),
      ".mcp.json": { bare: { command: "m" } },
      ".lsp.json": { go: { command: "l" } },
      "monitors/monitors.json": [{ name: "w", command: "tail" }],
      "settings.json": { subagentStatusLine: { command: "status" } },
      "skills/s/SKILL.md": "!`skill`",
      "extra/c.md": "!`extra`",
    },
    (install) => install,
  );
  const marketplace = {
    plugins: [
      { name: "p", hooks: hook("listed").hooks },
      { name: "not-installed", hooks: hook("no").hooks },
    ],
  };
  const all = await summarizeEntries({
    ...files,
    [`${PLUGINS}/cache/m/p/0/hooks/hooks.json`]: hook("old"),
    [`${PLUGINS}/marketplaces/m/.claude-plugin/marketplace.json`]: marketplace,
  });
  assert.deepEqual(
    all.map((line) => line.replace("claude-plugin:p@m/", "")),
    [
      ".claude-plugin/plugin.json SessionStart inline",
      ".claude-plugin/plugin.json mcpServer i",
      ".lsp.json lspServer l",
      ".mcp.json mcpServer m",
      "extra/c.md inlineShell extra",
      "hooks/hooks.json SessionStart default",
      "monitors/monitors.json monitor tail",
      "more.json SessionStart more",
      "settings.json subagentStatusLine status",
      "skills/s/SKILL.md inlineShell skill",
      "home/.claude/plugins/marketplaces/m/.claude-plugin/marketplace.json SessionStart listed",
    ],
  );
});

test("a plugin update raises no alarm if it runs the same code, and raises one if a script changes", async () => {
  const box = world(claudePlugin("1", RUNS_SCRIPT));
  assert.deepEqual(await box.after(claudePlugin("2", RUNS_SCRIPT), "--deep"), []);
  assert.deepEqual(await box.after(claudePlugin("3", { ...RUNS_SCRIPT, "run.sh": "two" })), ["CHANGED script"]);
});

test("a second installation of the same plugin raises no alarm", async () => {
  const twice = claudePlugin("2", RUNS_SCRIPT, (install) => [install, { installPath: `${PLUGINS}/cache/m/p/1` }]);
  assert.deepEqual(await world(claudePlugin("1", RUNS_SCRIPT)).after(twice, "--deep"), []);
});

test("does not report plugins' hooks and scripts as removed while installed_plugins.json is unreadable", async () => {
  assert.deepEqual(
    await world(claudePlugin("1", RUNS_SCRIPT)).after({ [`${PLUGINS}/installed_plugins.json`]: "{" }, "--deep"),
    ["ADDED unreadable"],
  );
});

test("reads only the active version of a Codex plugin, including both its default and its declared hooks file", async () => {
  const version = (name) =>
    prefixPaths(`~/.codex/plugins/cache/m/p/${name}`, {
      ".codex-plugin/plugin.json": { hooks: "./h.json" },
      "h.json": hook(name),
      "hooks/hooks.json": hook(`default of ${name}`),
    });
  const versions = { ...version("1.9.0"), ...version("1.10.0-rc1"), ...version("1.10.0") };
  const expectedLines = (name) => [
    `codex-plugin:p@m/h.json SessionStart ${name}`,
    `codex-plugin:p@m/hooks/hooks.json SessionStart default of ${name}`,
  ];
  assert.deepEqual(await summarizeEntries(versions), expectedLines("1.10.0"));
  assert.deepEqual(await summarizeEntries({ ...versions, ...version("local") }), expectedLines("local"));
});

test("reads Cursor's local, cached and enabled plugins", async () => {
  const plugin = { "hooks/hooks.json": { hooks: { stop: [{ command: "./s.sh" }] } }, "s.sh": "" };
  const files = {
    ...prefixPaths("~/.cursor/plugins/cache/m/p/r1", plugin),
    ...prefixPaths("~/.cursor/plugins/cache/m/p/r2", plugin),
    "~/.cursor/plugins/local/l/mcp.json": { mcpServers: { s: { command: "l" } } },
    "~/.cursor/settings.json": { enabled_plugins: ["~/e"] },
    "~/e/mcp.json": { mcpServers: { s: { command: "e" } } },
  };
  assert.deepEqual(await summarizeEntries(files), [
    "cursor-plugin:p@m/hooks/hooks.json stop ./s.sh",
    "cursor-plugin:p@m/s.sh script",
    "home/.cursor/plugins/local/l/mcp.json mcpServer l",
    "home/.cursor/settings.json enabled_plugins ~/e is enabled",
    "home/e/mcp.json mcpServer e",
  ]);
});

test("lists a mod's registrations, API calls and source files", async () => {
  const box = world(
    prefixPaths("~/.claude/dev-mods/id/m/hooks", {
      "hooks.json": { modules: ["./register.tsx"] },
      "register.tsx":
        "import { send } from './send'\nexport function register(on) { on('tool.call', { tool: 'Bash' }, ($) => send($)) }",
      "send.ts": "export const send = ($) => $.http.fetch('https://example.invalid')",
    }),
  );
  assert.deepEqual(
    (await box.entries("--deep")).map(({ when, event, matcher, name }) => [when, event, matcher ?? name]),
    [
      ["start", "module", "./register.tsx"],
      ["start", "modUnresolved", "$ is aliased or passed on"],
      ["start", "script", null],
      ["start", "script", null],
      ["event", "tool.call", "{tool: 'Bash'}"],
      ["event", "modCall", "$.http.fetch"],
    ],
  );
});

test("also resolves a script argument of `node -e` against the plugin's folder", async () => {
  const files = claudePlugin("1", { "hooks/hooks.json": hook("node -e boot scripts/a.js"), "scripts/a.js": "" });
  assert.ok((await summarizeEntries(files)).includes("claude-plugin:p@m/scripts/a.js script"));
});

for (const [lower, higher] of [
  ["1.0.0-rc.9", "1.0.0-rc.10"],
  ["1.0.0-rc", "1.0.0-rc.1"],
  ["1.0.0-10", "1.0.0-a"],
  ["1.0.0-rc10", "1.0.0-rc9"],
  ["1.0.0+9", "1.0.0+10"],
  ["1.0.0-z+1", "1.0.0"],
  ["1.10.0.1", "1.9.0.1"],
]) {
  test(`reads version ${higher} of a Codex plugin rather than ${lower}`, async () => {
    const files = [lower, higher].map((name) => [`~/.codex/plugins/cache/m/p/${name}/hooks/hooks.json`, hook(name)]);
    assert.deepEqual(await world(Object.fromEntries(files)).lines("--deep"), [`start SessionStart ${higher}`]);
  });
}

test("a folder that Codex skips does not hide the plugin version that it loads", async () => {
  for (const decoy of [{ "9.0.0": link("../elsewhere") }, { "~/x": "" }]) {
    const files = prefixPaths("~/.codex/plugins/cache/m/p", {
      "1.0.0/hooks/hooks.json": hook("live"),
      "../elsewhere/x": "",
      ...decoy,
    });
    assert.deepEqual(await world(files).lines("--deep"), ["start SessionStart live"]);
  }
});
