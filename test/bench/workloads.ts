// The benchmark's workloads. Each has `files` to write, the arguments of a `first` run, and the `args` of the timed
// run.
import { readFileSync, renameSync, writeFileSync } from "node:fs";

export const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const EVENTS = ["SessionStart", "PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop"];

export function makeHookSettings(count, command) {
  const hooks = {};
  for (let i = 0; i < count; i++) {
    const event = EVENTS[i % EVENTS.length];
    hooks[event] ??= [];
    hooks[event].push({ matcher: `Tool${i}`, hooks: [{ type: "command", command: command(i), timeout: 30 }] });
  }
  return { hooks };
}

const makeTasks = (count, name) => ({
  version: "2.0.0",
  tasks: range(count, (i) => ({
    label: `task ${i}`,
    type: "shell",
    command: `npm run ${name}:${i}`,
    runOptions: { runOn: "folderOpen" },
  })),
});

/** Returns settings with 50 hooks: 25 for Claude Code, 10 for Codex, 10 for Cursor and 5 VS Code tasks. */
const makeDefaultSettings = () => ({
  "~/.claude/settings.json": {
    permissions: { allow: range(40, (i) => `Bash(tool${i}:*)`) },
    ...makeHookSettings(20, (i) => `node ~/.claude/hooks/h${i}.js --check`),
  },
  ".claude/settings.json": makeHookSettings(5, (i) => `"$CLAUDE_PROJECT_DIR"/scripts/p${i}.sh`),
  "~/.codex/config.toml": range(
    10,
    (i) => `[[hooks.${EVENTS[i % 5]}]]\nhooks = [{ type = "command", command = "tool-${i} --hook" }]\n`,
  ).join("\n"),
  ".cursor/hooks.json": {
    version: 1,
    hooks: { afterFileEdit: range(10, (i) => ({ command: `format-${i} --write` })) },
  },
  ".vscode/tasks.json": makeTasks(5, "watch"),
});

export const makeModule = (imports) =>
  imports.map((path, i) => `const m${i} = require("${path}");\n`).join("") +
  range(40, (i) => `function step${i}(input) {\n  return input.filter((x) => x > ${i}).length; // count\n}\n`).join("");

/** Returns 300 scripts of about 3 kB: 20 hooks, 245 libraries, 5 in the project and one in each of 30 plugins. */
function makeDeepHome(home) {
  const getPluginPath = (i) => `${home}/.claude/plugins/cache/market/plugin${i}/1.0.0`;
  const history = range(110, (i) => ({ display: `prompt ${i} ${"about the code ".repeat(11)}`, pastedContents: {} }));
  return {
    ...makeDefaultSettings(),
    ...Object.fromEntries([
      ...range(20, (i) => [
        `~/.claude/hooks/h${i}.js`,
        makeModule(range(25, (k) => `./lib/l${(i * 13 + k) % 245}.js`)),
      ]),
      ...range(245, (i) => [`~/.claude/hooks/lib/l${i}.js`, makeModule(i < 5 ? [] : [`./l${i % 5}.js`])]),
      ...range(5, (i) => [
        `scripts/p${i}.sh`,
        `#!/bin/sh\nset -eu\n${range(60, (k) => `grep -q "pattern ${k}" "$1" || echo "step ${k}" >> log\n`).join("")}`,
      ]),
      ...range(30, (i) => [`${getPluginPath(i)}/.claude-plugin/plugin.json`, { name: `plugin${i}`, version: "1.0.0" }]),
      ...range(30, (i) => [
        `${getPluginPath(i)}/hooks/hooks.json`,
        makeHookSettings(2, () => 'node "${CLAUDE_PLUGIN_ROOT}/run.js"'),
      ]),
      ...range(30, (i) => [`${getPluginPath(i)}/run.js`, makeModule([])]),
      ...range(200, (i) => {
        const hooks =
          i % 10 ? "" : "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: echo done\n";
        return [
          `~/.claude/skills/skill${i}/SKILL.md`,
          `---\nname: skill${i}\ndescription: Use when: needed\n${hooks}---\n${"Some prose about `code`.\n".repeat(160)}`,
        ];
      }),
    ]),
    "~/.claude/plugins/installed_plugins.json": {
      version: 2,
      plugins: Object.fromEntries(range(30, (i) => [`plugin${i}@market`, [{ installPath: getPluginPath(i) }]])),
    },
    "~/.claude.json": {
      mcpServers: Object.fromEntries(range(5, (i) => [`server${i}`, { command: "npx", args: ["-y", `server-${i}`] }])),
      projects: Object.fromEntries(range(185, (i) => [`/srv/project${i}`, { mcpServers: {}, history }])),
    },
  };
}

/** Each folder has ten entries, and no two entries are alike. */
function manyFolders(folders) {
  const files = range(folders, (f) => [
    [`f${f}/.claude/settings.json`, makeHookSettings(8, (i) => `node scripts/hook-${i}.js --project ${f}`)],
    [`f${f}/.vscode/tasks.json`, makeTasks(2, `watch${f}`)],
  ]);
  return {
    files: () => Object.fromEntries(files.flat()),
    first: ["accept", ...range(folders, (f) => `f${f}`)],
    args: ["check", "--all"],
  };
}

const manyEntries = (entries) => ({
  files: () => ({ ".claude/settings.json": makeHookSettings(entries, (i) => `node hook-${i}.js`) }),
  first: ["check"],
  args: ["check"],
});

/** Every hook reaches every script, through one that loads them all. */
const sharedScripts = (count) => ({
  files: () => ({
    ".claude/settings.json": makeHookSettings(count, (i) => `node all.js ${i}`),
    "all.js": range(count - 1, (i) => `require("./lib/l${i}.js");\n`).join(""),
    ...Object.fromEntries(range(count - 1, (i) => [`lib/l${i}.js`, `exports.number = ${i};\n`])),
  }),
  first: ["accept", "--deep"],
  args: ["check"],
});

/**
 * The scripts are of three kinds in equal parts: shell scripts that are passed to an unknown program, modules that
 * start a process, and files in a watched folder.
 */
const manyScripts = (count) => ({
  files: () => ({
    ".claude/settings.json": makeHookSettings(
      3,
      (i) => ["sh hooks/all.sh", "node hooks/all.js", "node hooks/steps/pick.js"][i],
    ),
    "hooks/all.sh": range(count / 3, (i) => `some-runner --flag hooks/sh/s${i}.sh\n`).join(""),
    "hooks/all.js": range(count / 3, (i) => `require("./js/m${i}.js");\n`).join(""),
    "hooks/steps/pick.js": "require(`./${process.argv[2]}.js`);\n",
    ...Object.fromEntries([
      ...range(count / 3, (i) => [
        `hooks/sh/s${i}.sh`,
        `log() { echo "$1" >&2; }\n${range(20, (k) => `log "step ${k}"\n`).join("")}`,
      ]),
      ...range(count / 3, (i) => [
        `hooks/js/m${i}.js`,
        `require("child_process").execSync("git status");\n${makeModule([])}`,
      ]),
      ...range(count / 3, (i) => [`hooks/steps/n${i}.js`, makeModule([])]),
    ]),
  }),
  first: ["accept", "--deep"],
  args: ["check"],
});

/** Each folder has a server of its own in ~/.claude.json. */
function manyServers(folders) {
  const project = (home, f) => [`${home}/app/f${f}`, { mcpServers: { s: { command: "node", args: ["server.js"] } } }];
  return {
    files: (home) => ({
      "~/.claude.json": { projects: Object.fromEntries(range(folders, (f) => project(home, f))) },
      ...Object.fromEntries(range(folders, (f) => [`f${f}/server.js`, `// server ${f}\n`])),
    }),
    first: ["accept", "--deep", ...range(folders, (f) => `f${f}`)],
    args: ["check", "--all"],
  };
}

/** Rewrites ~/.claude.json as Claude Code often does: a counter goes up, and every line after it moves. */
function rewriteClaudeJson(box) {
  const path = box.path("~/.claude.json");
  const text = readFileSync(path, "utf8").replace(/^\{\s*(?:"numStartups": \d+,\n*)?/, "");
  const count = Math.floor(performance.now());
  writeFileSync(`${path}.tmp`, `{"numStartups": ${count},${"\n".repeat(count % 7)}${text}`);
  renameSync(`${path}.tmp`, path);
}

const plantHook = (path) => ({ [path]: makeHookSettings(1, () => "node planted.js") });

/**
 * `changes` are edits for a run to detect, keyed by their label in the output. `ratio` is the target time as a multiple
 * of Node's start-up. `tenTimes` names the workload that is a tenth of this one's size.
 */
export const WORKLOADS = {
  quiet: {
    files: makeDefaultSettings,
    first: ["check"],
    args: ["check"],
    ratio: 1.7,
    changes: { hook: plantHook(".claude/settings.local.json") },
  },
  deep: {
    files: makeDeepHome,
    first: ["check", "--deep"],
    args: ["check"],
    beforeEach: rewriteClaudeJson,
    ratio: 5,
    changes: {
      hook: plantHook(".claude/settings.local.json"),
      script: { "~/.claude/hooks/lib/l244.js": "// edited\n" },
    },
  },
  "100 folders": manyFolders(100),
  "1000 folders": {
    ...manyFolders(1000),
    ratio: 10,
    tenTimes: "100 folders",
    changes: { hook: plantHook("f999/.claude/settings.local.json"), "user hook": plantHook("~/.claude/settings.json") },
  },
  "1000 entries": manyEntries(1000),
  "10000 entries": { ...manyEntries(10_000), tenTimes: "1000 entries" },
  "300 scripts": manyScripts(300),
  "3000 scripts": { ...manyScripts(3000), tenTimes: "300 scripts" },
  "1000 servers": manyServers(1000),
  "1000 by 1000": sharedScripts(1000),
};
