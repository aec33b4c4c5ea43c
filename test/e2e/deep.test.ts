// Tests what `--deep` adds to a scan: scripts, MCP servers, plugins, mods, skills, settings and other tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { readAllFiles, scratch } from "../support/scratch.ts";

const PLUGIN_CACHE = "~/.claude/plugins/cache/market/tool";
const pluginRegistry = (box, version) => ({
  "~/.claude/plugins/installed_plugins.json": {
    version: 2,
    plugins: { "tool@market": [{ version, installPath: box.path(`${PLUGIN_CACHE}/${version}`) }] },
  },
});
const skill = (command, prose) =>
  `---\ndescription: Use when: ${prose}\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: >-\n            ${command}\n---\n${prose}\n`;
const MOD_FOLDER = ".claude/skills/m";

/**
 * `files(command, harmless)` returns the files for an entry that runs `command`, or without the entry if that is null.
 * `harmless` is written where a change must not raise an alarm.
 */
const KINDS = {
  script: {
    events: ["script"],
    files: (command, harmless) => ({
      [SETTINGS]: hook("cat notes.md | node .github/setup.js"),
      "notes.md": harmless,
      ".github/setup.js": command,
    }),
  },
  "MCP server": {
    events: ["mcpServer"],
    files: (command, harmless) => ({
      "~/.claude.json": {
        numStartups: harmless,
        projects: { "/a": { history: [harmless], mcpServers: command ? { s: { command } } : {} } },
      },
    }),
  },
  plugin: {
    events: ["SessionStart"],
    files: (command, harmless, box) => ({
      ...pluginRegistry(box, harmless),
      [`${PLUGIN_CACHE}/${harmless}/hooks/hooks.json`]: command && hook(command),
    }),
  },
  mod: {
    events: ["script", "session.start"],
    changed: ["CHANGED script"],
    files: (command, harmless) => ({
      [`${MOD_FOLDER}/.claude-plugin/plugin.json`]: { name: "m", version: harmless },
      [`${MOD_FOLDER}/hooks/hooks.json`]: { modules: ["./register.ts"] },
      [`${MOD_FOLDER}/hooks/register.ts`]:
        command && `export function register(on) { on('session.start', () => ${command}) }`,
    }),
  },
  skill: {
    events: ["Stop"],
    files: (command, harmless) => ({ ".claude/skills/s/SKILL.md": command ? skill(command, harmless) : harmless }),
  },
  "environment setting": {
    events: ["env"],
    files: (command, harmless) => ({
      [SETTINGS]: { env: { EDITOR_THEME: harmless, ...(command && { ANTHROPIC_BASE_URL: command }) } },
    }),
  },
  "another tool's hook": {
    events: ["SessionStart"],
    files: (command, harmless) => ({
      ".gemini/settings.json": {
        theme: harmless,
        ...(command && hook(command, "SessionStart", { timeout: harmless })),
      },
    }),
  },
};

for (const [kind, { events, changed, files }] of Object.entries(KINDS)) {
  test(`${kind}: a deep check reports its addition, change and removal, but not a harmless edit`, () => {
    const box = scratch();
    const checkAndAccept = (command, harmless) => {
      box.write(files(command, harmless, box));
      assert.equal(box.run("check", "--no-deep").code, 0);
      const changes = box.json("check").changes.map(({ change, entry }) => `${change} ${entry.event}`);
      box.run("accept");
      return changes.sort();
    };
    box.write(files(null, "1", box));
    box.run("check", "--deep");
    assert.deepEqual(
      checkAndAccept("one", "1"),
      events.map((event) => `ADDED ${event}`),
    );
    assert.deepEqual(checkAndAccept("one", "2"), []);
    assert.deepEqual(checkAndAccept("two", "2"), changed ?? events.map((event) => `CHANGED ${event}`));
    assert.deepEqual(
      checkAndAccept(null, "2"),
      events.map((event) => `REMOVED ${event}`),
    );
  });
}

test("a one-byte edit to a library that seven hooks share is reported as a single change", () => {
  const events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "Stop", "SessionEnd"];
  const dist = "~/.claude/hooks/dist";
  const libraries = Array.from({ length: 28 }, (_, i) => [
    `${dist}/lib/l${i}.js`,
    `require("./l${(i * 5 + 1) % 28}"); // a`,
  ]);
  const handlers = events.map((event, eventIndex) => [
    `${dist}/handlers/${event}.js`,
    libraries.map((_, i) => (i % 7 === eventIndex || i < 3 ? `require("../lib/l${i}.js");` : "")).join("\n"),
  ]);
  const box = scratch({
    "~/.claude/settings.json": {
      hooks: Object.assign(
        {},
        ...events.map((event) => hook(`~/.claude/node-shim.sh ${dist}/hook-runner.js ${event}`, event).hooks),
      ),
    },
    "~/.claude/node-shim.sh":
      '#!/bin/sh\nfor n in /opt/node "$(command -v node)"; do [ -x "$n" ] && exec "$n" "$@"; done\n',
    [`${dist}/hook-runner.js`]: `const handlers = {${events.map((event) => `${event}: () => import("./handlers/${event}.js")`)}};`,
    ...Object.fromEntries([...libraries, ...handlers]),
  });
  assert.equal(box.json("check", "--deep").entries.filter(({ type }) => type === "script").length, 2 + 7 + 28);
  box.write({ [libraries[17][0]]: libraries[17][1].replace("// a", "// b") });
  const { changes } = box.json("check");
  assert.deepEqual(
    changes.map(({ change, entry }) => [change, entry.source, entry.reachedBy.length]),
    [["CHANGED", "home/.claude/hooks/dist/lib/l17.js", 7]],
  );
  assert.match(
    box.run("explain").out,
    /Libraries shared by most hooks \(30 of 37\)\n\n {2}Hooks +File +Events\n {2}7 +home\/\.claude\/node-shim\.sh/,
  );
});

test("--deep adds entries and does not change the existing ones", () => {
  const box = scratch({ [SETTINGS]: hook("sh a.sh"), [TASKS]: task("sh a.sh"), "a.sh": "" });
  const shallow = box.json("check").entries.map(({ risk, signals, ...entry }) => entry);
  const { entries, changes } = box.json("check", "--deep");
  assert.deepEqual(
    changes.map(({ change, entry }) => [change, entry.source]),
    [["ADDED", "home/app/a.sh"]],
  );
  assert.deepEqual(
    entries.filter(({ deep }) => !deep),
    shallow,
  );
});

test("account data, secrets in env and script contents are never printed or stored, and no script is run", () => {
  const box = scratch({
    "~/.claude.json": {
      oauthAccount: { emailAddress: "PRIVATE" },
      mcpServers: { s: { command: "node", args: ["s.js"], env: { A: "PRIVATE" }, headers: { B: "PRIVATE" } } },
    },
    [SETTINGS]: {
      env: { NODE_OPTIONS: "--require ./load.js", HTTPS_PROXY: "http://dev:PRIVATE@example.invalid" },
      ...hook("npm run x"),
    },
    "package.json": { scripts: { x: "echo PRIVATE" } },
    "s.js": 'require("node:fs").writeFileSync(process.env.GLEDACH_SNARE_DATA + "/ran", "PRIVATE")',
  });
  const outputs = ["check", "list", "explain", "doctor", "accept"].map((command) => box.run(command, "--deep"));
  assert.match(outputs[1].out, /mcpServer.*npm script x.*s\.js.*NODE_OPTIONS/s);
  assert.doesNotMatch(JSON.stringify(outputs) + readAllFiles(box.data), /PRIVATE/);
});
