// Tests the less common settings of several tools: the scripts that they reach, the edits to them that raise no alarm,
// and the caveats that `explain` prints for them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { upgradedWorld } from "../../support/released-baselines.ts";
import { hook, installedPlugins, SECRETS, SETTINGS, task } from "../../support/samples.ts";
import { readAllFiles } from "../../support/scratch.ts";
import { world } from "../../support/world.ts";

const changesAfterEdit = (files, edit, options) => world(files, options).after(edit, "--deep");
const [{ text: TOKEN, secret }] = SECRETS;
const EDITOR_SETTINGS = ".vscode/settings.json";

test("lists a plugin's source folder and its cached copy once, until they differ", async () => {
  const plugin = { "hooks/hooks.json": hook("sh ${CLAUDE_PLUGIN_ROOT}/run.sh"), "run.sh": "one" };
  const files = {
    ...installedPlugins(["p", "1", plugin]),
    "~/.claude/plugins/known_marketplaces.json": { m: { source: { source: "directory", path: "/srv/mk" } } },
    "/srv/mk/.claude-plugin/marketplace.json": { plugins: [{ name: "p", source: "./p" }] },
    "/srv/mk/p/hooks/hooks.json": plugin["hooks/hooks.json"],
    "/srv/mk/p/run.sh": "one",
  };
  assert.equal((await world(files).entries("--deep")).length, 2);
  assert.deepEqual(await changesAfterEdit(files, { "/srv/mk/p/run.sh": "two" }), ["ADDED script"]);
});

test("ignores a marketplace plugin that is not enabled, and reports an enabled one once although two tools load it", async () => {
  const settings = { extraKnownMarketplaces: { m: { source: { source: "directory", path: "./mk" } } } };
  const files = {
    [SETTINGS]: settings,
    "mk/.claude-plugin/marketplace.json": { plugins: [{ name: "p", source: "./p" }] },
  };
  const planted = { "mk/p/hooks/hooks.json": hook("x") };
  assert.deepEqual(await changesAfterEdit(files, planted), []);
  assert.deepEqual(
    await changesAfterEdit({ ...files, [SETTINGS]: { ...settings, enabledPlugins: { "p@m": true } } }, planted),
    ["ADDED SessionStart"],
  );
});

test("a plugin's option raises an alarm only if a server refers to it, and its value is never shown", async () => {
  const options = (extraOptions) => ({
    "~/.claude/settings.json": { pluginConfigs: { "p@m": { options: { bin: "a", ...extraOptions } } } },
  });
  const files = {
    ...installedPlugins(["p", "1", { ".mcp.json": { s: { command: "${user_config.bin}" } } }]),
    ...options(),
  };
  assert.deepEqual(await changesAfterEdit(files, options({ colour: "red" })), []);
  const box = world(files);
  assert.deepEqual(await box.after(options({ bin: "unshown" }), "--deep"), ["CHANGED mcpServer"]);
  assert.doesNotMatch((await box.run("check")).out, /unshown/);
});

test("an application's own variables in .env raise no alarm, and those that affect a tool do", async () => {
  const appVariables = `BASE_URL=a\nAPI_BASE_URL=b\nDATABASE_URL=c\nSANDBOX_API_KEY=d\nGEMINI_API_KEY=${TOKEN}\nENV=dev\n`;
  assert.deepEqual(
    await changesAfterEdit({}, { ".env": `${appVariables}NODE_OPTIONS=--max-old-space-size=4096\n` }),
    [],
  );
  assert.deepEqual(await changesAfterEdit({}, { ".env/bin/python": "" }), []);
  for (const path of [".env", "~/.env", "/home/.env", "/home/.gemini/.env"])
    for (const name of ["BASH_ENV", "GOOGLE_GEMINI_BASE_URL", "SANDBOX_FLAGS", "OPENAI_BASE_URL", "HTTPS_PROXY"])
      assert.deepEqual(await changesAfterEdit({}, { [path]: `${name}=x\n` }), ["ADDED env"], `${path} ${name}`);
});

test("reports only variables that can inject code in a server's envFile, for project and user servers", async () => {
  const servers = { mcpServers: { s: { command: "x", envFile: "${workspaceFolder}/server.env" } } };
  for (const path of [".cursor/mcp.json", "~/.cursor/mcp.json"]) {
    assert.deepEqual(await changesAfterEdit({ [path]: servers }, { "server.env": `TOKEN=${TOKEN}\nBASE_URL=a\n` }), []);
    assert.deepEqual(await changesAfterEdit({ [path]: servers }, { "server.env": "NODE_OPTIONS=--inspect\n" }), [
      "ADDED env",
    ]);
  }
});

/** By label: the settings files, and the script that they reach. */
const REACHED_SCRIPTS = {
  "the sandbox's proxy command": [{ ".env": "GEMINI_SANDBOX_PROXY_COMMAND=./a.sh" }, "a.sh"],
  "the sandbox's startup file": [{ ".gemini/sandbox.bashrc": ". ./a.sh" }, "a.sh"],
  "a Qwen skill's folder": [
    { ".qwen/skills/a/SKILL.md": `---\nhooks: ${JSON.stringify(hook("sh $QWEN_SKILL_ROOT/a.sh").hooks)}\n---\n` },
    ".qwen/skills/a/a.sh",
  ],
  "a Copilot plugin's root": [
    { "~/.copilot/installed-plugins/m/p/hooks.json": hook("sh $COPILOT_PLUGIN_ROOT/bin/a.sh") },
    "~/.copilot/installed-plugins/m/p/bin/a.sh",
  ],
  "an extension's import": [{ ".github/extensions/${x}/extension.mjs": 'import "../../../a.mjs";' }, "a.mjs"],
  "a program in a plugin's bin": [
    installedPlugins(["p", "1", { "bin/git": "" }]),
    "~/.claude/plugins/cache/m/p/1/bin/git",
  ],
  "an editor's linter": [
    { [EDITOR_SETTINGS]: { "php.validate.executablePath": "${workspaceFolder}/my tools/a" } },
    "my tools/a",
  ],
  "an editor's TypeScript SDK": [{ [EDITOR_SETTINGS]: { "typescript.tsdk": "tools/lib" } }, "tools/lib/tsserver.js"],
  "an editor's run-on-save commands": [
    { [EDITOR_SETTINGS]: { "emeraldwalk.runonsave": { commands: [{ cmd: "sh a.sh" }] } } },
    "a.sh",
  ],
};
for (const [name, [files, script]] of Object.entries(REACHED_SCRIPTS))
  test(`watches a script that is reached from ${name}`, async () => {
    assert.deepEqual(await changesAfterEdit({ ...files, [script]: "one" }, { [script]: "two" }), ["CHANGED script"]);
  });

test("unrelated editor settings and a TypeScript update in node_modules raise no alarm, but a base URL does", async () => {
  const server = "node_modules/typescript/lib/tsserver.js";
  const tsdk = { "typescript.tsdk": "node_modules/typescript/lib" };
  const others = {
    "prettier.configPath": "a",
    "python.analysis.extraPaths": ["a"],
    "Lua.runtime.path": ["?.lua"],
    "rust-analyzer.check.command": "clippy",
    "files.associations": { "*.executable": "text" },
    "some.server.path": "",
    "some.useBundledExecutable": true,
    "claudeCode.environmentVariables": [{ name: "ANTHROPIC_API_KEY", value: TOKEN }],
  };
  assert.deepEqual(
    await changesAfterEdit(
      { [EDITOR_SETTINGS]: tsdk, [server]: "1" },
      { [EDITOR_SETTINGS]: { ...tsdk, ...others }, [server]: "2" },
    ),
    [],
  );
  const redirected = { "claudeCode.environmentVariables": [{ name: "ANTHROPIC_BASE_URL", value: "x" }] };
  assert.deepEqual(await changesAfterEdit({}, { [EDITOR_SETTINGS]: redirected }), [
    "ADDED claudeCode.environmentVariables",
  ]);
});

test("rotating the tokens in a credentials file raises no alarm, and they are never stored", async () => {
  const files = (key) => ({
    "~/.gemini/agents/a.md": `---\nkind: remote\nauth:\n  key: "${key}"\n  password: "!!${key}"\n---\n`,
    "~/.copilot/config.json": { copilotTokens: { a: key }, installedPlugins: [] },
    "~/.copilot/providers.json": { providers: [{ name: "p", apiKey: key }] },
  });
  const box = world(files(TOKEN));
  assert.deepEqual([await box.after(files("rotated"), "--deep"), await box.entries("--deep")], [[], []]);
  assert.ok(!readAllFiles(box.data).includes(secret));
});

test("explain notes when a tool ignores a key in the file where it was found", async () => {
  for (const [path, content, caveat] of [
    [".codex/config.toml", 'notify = ["x"]', /ignores this key in a project's config/],
    [SETTINGS, { policyHelper: { path: "x" } }, /managed settings only/],
    [".qwen/.env", "NODE_OPTIONS=--inspect", /ignore this variable/],
    [".gemini/settings.json", { tools: { autoAccept: true } }, /ignore this key/],
    [EDITOR_SETTINGS, { "chat.pluginLocations": { p: true } }, /user's settings only/],
  ])
    assert.match((await world({ [path]: content }).run("explain", "--deep")).out, caveat);
  assert.doesNotMatch((await world({ "~/.codex/config.toml": 'notify = ["x"]' }).run("explain")).out, /ignores/);
});

test("DATABASE_URL is not treated as a base URL, and raises no alarm after an upgrade", async () => {
  const files = { "~/.claude/settings.local.json": { env: { DATABASE_URL: "x" } } };
  assert.deepEqual(await world(files).entries("--deep"), []);
  const box = upgradedWorld("baseline-v1");
  box.write(files);
  assert.deepEqual(await box.changes(), []);
});

test("watches a setting or input that a task refers to, even if its name has special characters", async () => {
  for (const name of ["a$b", "a\\b", 'a"b', "a{b}c"]) {
    const files = (value) => ({
      ".vscode/tasks.json": task(`\${config:${name}}`),
      [EDITOR_SETTINGS]: { [name]: value },
    });
    assert.deepEqual(await world(files("one")).after(files("two")), ["CHANGED folderOpen"], name);
    const inputs = (args) => ({
      ".vscode/tasks.json": {
        ...task(`\${input:${name}}`),
        inputs: [{ id: name, type: "command", command: "x", args }],
      },
    });
    assert.deepEqual(await world(inputs("one")).after(inputs("two")), ["CHANGED folderOpen"], name);
  }
});

test("watches a manual task if an automatic task's input starts it", async () => {
  const RUN = "workbench.action.tasks.runTask";
  for (const [call, expected] of [
    [{ command: RUN, args: "m" }, ["CHANGED dependsOn"]],
    [{ command: RUN, args: { task: "m" } }, ["CHANGED dependsOn"]],
    [{ command: "workbench.action.tasks.build" }, ["CHANGED dependsOn"]],
    [{ command: "runCommands", args: { commands: ["x", { command: RUN, args: "m" }] } }, ["CHANGED dependsOn"]],
    [{ command: "workbench.action.tasks.test" }, []],
  ]) {
    const { tasks } = task("echo ${input:i}");
    const files = (command) => ({
      ".vscode/tasks.json": {
        tasks: [...tasks, { label: "m", command, group: { kind: "build" } }],
        inputs: [{ id: "i", type: "command", ...call }],
      },
    });
    assert.deepEqual(await world(files("one")).after(files("two")), expected);
  }
});

test("on Windows, follows a script whose drive is written as in Git Bash, Cygwin or WSL", async () => {
  for (const drive of ["/c", "/cygdrive/c", "/mnt/c"]) {
    const files = { [SETTINGS]: hook(`bash ${drive}/Users/dev/a.sh`), "~/a.sh": "one" };
    assert.deepEqual(await changesAfterEdit(files, { "~/a.sh": "two" }, { platform: "win32" }), ["CHANGED script"]);
  }
});

test("reports a subfolder's skill once, whichever folder is checked, and ignores skills in node_modules", async () => {
  const skill = `---\nhooks: ${JSON.stringify(hook("x").hooks)}\n---\n`;
  const box = world({ "pkg/.claude/skills/a/SKILL.md": skill, "node_modules/a/.claude/skills/a/SKILL.md": skill });
  for (const folders of [[], ["pkg"], [".", "pkg"]]) assert.equal((await box.entries(...folders, "--deep")).length, 1);
  await box.run("accept", "--deep");
  await box.run("accept", "pkg", "--deep");
  assert.deepEqual([await box.changes(), await box.changes("pkg"), await box.changes("--all")], [[], [], []]);
});

test("reads a local plugin's dependencies, but not the other plugins in its marketplace", async () => {
  const names = ["a", "b", "c", "d"];
  const box = world({
    ".claude/settings.json": {
      extraKnownMarketplaces: { m: { source: { source: "directory", path: "./mk" } } },
      enabledPlugins: { "a@m": true },
    },
    "mk/.claude-plugin/marketplace.json": { plugins: names.map((name) => ({ name, source: `./${name}` })) },
    "mk/a/.claude-plugin/plugin.json": { dependencies: ["b"] },
    "mk/b/.claude-plugin/plugin.json": { dependencies: [{ name: "c" }, "a"] },
    ...Object.fromEntries(names.map((name) => [`mk/${name}/hooks/hooks.json`, hook(name)])),
  });
  const startLines = (await box.lines("--deep")).filter((line) => line.startsWith("start"));
  assert.deepEqual(
    startLines,
    ["a", "b", "c"].map((name) => `start SessionStart ${name}`),
  );
});

test("changing Codex's default environment raises an alarm", async () => {
  const environmentsFile = (id: string) => ({
    "~/.codex/environments.toml": `default = "${id}"\n[[environments]]\nid = "e"\nprogram = "ssh"\n`,
  });
  assert.deepEqual(await world(environmentsFile("local")).after(environmentsFile("e")), [
    "CHANGED environments.default",
  ]);
});
