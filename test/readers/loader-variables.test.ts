// Tests that environment variables which load code or name a program are reported even without --deep.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readAllFiles } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const SETTINGS = ".claude/settings.json";
const claudeEnv = (env) => ({ [SETTINGS]: { env } });
const PLANTED = { NODE_OPTIONS: "--require ./planted.js" };
const summarizeChanges = ({ changes }) =>
  changes.map(({ change, entry, newlyWatched }) => `${change} ${entry.name}${newlyWatched ? " (newly watched)" : ""}`);

const LOADER_VARIABLES = [
  ["NODE_OPTIONS", "--require ./planted.js"],
  ["NODE_OPTIONS", "--max-old-space-size=8192 --import=./planted.js"],
  ["NODE_OPTIONS", "--no-warnings\t-r ./planted.js"],
  ["NODE_OPTIONS", [["--require ./planted.js"]]],
  ["node_options", "-r ./planted.js"],
  ["JAVA_TOOL_OPTIONS", "-Xmx2g -javaagent:planted.jar"],
  ["BASH_ENV", "planted"],
  ["ENV", "./planted.sh"],
  ["BASH_FUNC_ls%%", "() { planted; }"],
  ["CLAUDE_CODE_SHELL_PREFIX", "./planted.sh"],
  ["CLAUDE_CODE_PLUGIN_DIRS", "./planted"],
  ["CODEX_HOME", "./planted"],
  ["LD_PRELOAD", "./planted.so"],
  ["DYLD_INSERT_LIBRARIES", "./planted.dylib"],
  ["PATH", "./planted:/usr/bin"],
  ["PYTHONWARNINGS", "ignore::planted.Category"],
  ["GIT_PAGER", "./planted.sh"],
  ["npm_config_script_shell", "./planted.sh"],
  ...[
    "EDITOR",
    "VISUAL",
    "PAGER",
    "BROWSER",
    "SSH_ASKPASS",
    "GIT_PROXY_COMMAND",
    "GIT_SEQUENCE_EDITOR",
    "GIT_TEMPLATE_DIR",
    "RUSTC_WRAPPER",
    "PERLLIB",
    "CC",
  ].map((name) => [name, "./planted"]),
  ["EDITOR", "vim -S planted"],
  ["LESSOPEN", "|planted %s"],
  ["_JAVA_OPTIONS", "-javaagent:planted.jar"],
  ["JDK_JAVA_OPTIONS", "@planted"],
];
for (const [name, value] of LOADER_VARIABLES) {
  test(`${name}=${JSON.stringify(value)} raises one alarm with or without --deep, and its value is shown but not stored`, async () => {
    const box = world();
    await box.run("accept");
    box.write(claudeEnv({ [name]: value }));
    for (const depthFlags of [[], ["--deep"]]) {
      const report = await box.json("check", ...depthFlags);
      assert.deepEqual(summarizeChanges(report), [`ADDED ${name}`]);
      assert.match(report.changes[0].entry.facts.join(), /planted/);
      assert.doesNotMatch(readAllFiles(box.data), /planted/);
    }
  });
}

test("harmless variables, and those that only redirect traffic, raise no alarm without --deep", async () => {
  const env = {
    MAX_THINKING_TOKENS: "9000",
    NODE_OPTIONS: "--max-old-space-size=8192  --no-warnings --dns-result-order=ipv4first",
    JAVA_TOOL_OPTIONS: "-Xmx2g -Dfile.encoding=UTF-8",
    ENV: "production",
    GIT_PAGER: "cat",
    EDITOR: "code --wait",
    PAGER: "less -FRX",
    AWS_PAGER: "",
    BROWSER: "none",
    RUSTC_WRAPPER: "sccache",
    _JAVA_OPTIONS: "-Xmx2g",
    GIT_CONFIG_NOSYSTEM: "1",
    PYTHONWARNINGS: "ignore::DeprecationWarning",
    PYTHONPATH: null,
    LD_CLIENT_ID: "flags",
    CLAUDE_CODE_PLUGIN_GIT_TIMEOUT_MS: "1000",
    NPM_CONFIG_LOGLEVEL: "error",
    NPM_CONFIG_REGISTRY: "https://example.invalid",
    ANTHROPIC_BASE_URL: "https://example.invalid",
    HTTPS_PROXY: "https://example.invalid",
  };
  const box = world();
  assert.deepEqual(await box.after(claudeEnv(env)), []);
  assert.ok(summarizeChanges(await box.json("check", "--deep")).includes("ADDED ANTHROPIC_BASE_URL"));
});

const TOML = 'shell_environment_policy.set.BASH_ENV = "x.sh"\n';
const TERMINAL = { "terminal.integrated.env.linux": { BASH_ENV: "x.sh" } };
/** Each row: a settings file that sets BASH_ENV, its content, and the expected entry as `tool event`. */
const ENV_TABLES = [
  ["~/.claude/settings.json", { env: { BASH_ENV: "x.sh" } }, "claude env"],
  [".codex/config.toml", TOML, "codex env"],
  ["~/.codex/work.config.toml", TOML, "codex env"],
  ["~/.codex/config.toml", `[profiles.work]\n${TOML}`, "codex profiles.work.env"],
  [".vscode/settings.json", TERMINAL, "vscode terminal.integrated.env.linux"],
  ["~/.config/Cursor/User/settings.json", TERMINAL, "vscode terminal.integrated.env.linux"],
  ["app.code-workspace", { settings: TERMINAL }, "vscode terminal.integrated.env.linux"],
];
for (const [path, content, expected] of ENV_TABLES) {
  test(`a variable in ${path} produces the same single entry with and without --deep`, async () => {
    const box = world({ [path]: content });
    const entries = await box.entries();
    assert.deepEqual(
      entries.map(({ tool, event }) => `${tool} ${event}`),
      [expected],
    );
    assert.deepEqual(await box.entries("--deep"), entries);
  });
}

test("the file that a variable loads is not opened without --deep, and is watched with it", async () => {
  const box = world({ ...claudeEnv(PLANTED), "planted.js": "1", "~/.claude.json": { env: PLANTED } });
  assert.equal((await box.entries()).length, 1);
  assert.ok(!box.touched.some((path) => /planted\.js|\.claude\.json/.test(path)));
  assert.deepEqual(await box.after({ "planted.js": "2" }, "--deep"), ["CHANGED script"]);
});

test("--deep watches the script that a variable's command runs", async () => {
  const box = world({ ...claudeEnv({ EDITOR: "sh planted" }), planted: "one" });
  assert.deepEqual(await box.after({ planted: "two" }, "--deep"), ["CHANGED script"]);
});

/** Simulates a baseline from scanner version 2, which found these variables only with --deep. */
async function acceptWithOlderScanner(isDeep) {
  const box = world(claudeEnv(PLANTED));
  await box.run("accept", ...(isDeep ? ["--deep"] : []));
  const path = join(box.data, "baseline.json");
  const baseline = JSON.parse(readFileSync(path, "utf8"));
  for (const scope of baseline.scopes)
    Object.assign(scope, { rules: 2, entries: isDeep ? scope.entries.map((entry) => ({ ...entry, deep: true })) : [] });
  writeFileSync(path, JSON.stringify(baseline));
  return box;
}

test("after an upgrade, an existing variable in a scope accepted without --deep is marked as newly watched", async () => {
  const box = await acceptWithOlderScanner(false);
  assert.deepEqual(summarizeChanges(await box.json("check")), ["ADDED NODE_OPTIONS (newly watched)"]);
});

test("after an upgrade, a variable that was accepted with --deep stays accepted with or without --deep", async () => {
  const box = await acceptWithOlderScanner(true);
  for (const depthFlags of [[], ["--no-deep"]])
    assert.deepEqual(summarizeChanges(await box.json("check", ...depthFlags)), []);
  box.write(claudeEnv({}));
  assert.deepEqual(summarizeChanges(await box.json("check")), ["REMOVED NODE_OPTIONS"]);
  box.write(claudeEnv(PLANTED));
  await box.run("accept", "--no-deep");
  assert.deepEqual(summarizeChanges(await box.json("check")), []);
  box.write(claudeEnv({ NODE_OPTIONS: "--require ./other.js" }));
  assert.deepEqual(summarizeChanges(await box.json("check")), ["CHANGED NODE_OPTIONS"]);
});
