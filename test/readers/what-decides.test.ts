// Tests that an entry shows all that decides what it runs, and that a working folder which is the default is no change.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { computeEntryId } from "../../src/scan/entries/to-entry.ts";
import { readAllFiles } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const server = (fields, path = ".mcp.json", key = "mcpServers") => ({
  [path]: { [key]: { a: { command: "npm", args: ["start"], ...fields } } },
});
const task = (fields, fileFields) => ({
  ".vscode/tasks.json": {
    version: "2.0.0",
    ...fileFields,
    tasks: [{ label: "t", type: "shell", command: "npm run build", runOptions: { runOn: "folderOpen" }, ...fields }],
  },
});
const hook = (path, fields) => ({ [path]: { hooks: { sessionStart: [{ command: "make", ...fields }] } } });
const inFolder = (cwd) => ({ options: { cwd } });
const listFacts = async (files) => (await world(files).entries("--deep")).flatMap(({ facts = [] }) => facts);

test("an entry shows the hashed fields that its line leaves out", async () => {
  const padding = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`a${index}`, 1]));
  for (const [files, fact] of [
    [server({ cwd: "start" }), 'with "cwd": "start"'],
    [server({ cwd: "/tmp/q8Zr4kVx7LmP2nWb9TcY5hJd" }), 'with "cwd": "/tmp/q8Zr4kVx7LmP2nWb9TcY5hJd"'],
    [server({ ...padding, envFile: "docs/.x" }), 'with "envFile": "docs/.x"'],
    [server({ runtime: "./other" }), 'with "runtime": "./other"'],
    [hook(".windsurf/hooks.json", { working_directory: "docs" }), 'with "working_directory": "docs"'],
    [hook(".claude/settings.json", { shell: "powershell" }), 'with "shell": "powershell"'],
    [task(inFolder("docs")), 'with "cwd": "docs"'],
    [task({}, inFolder("docs")), 'with "cwd": "docs"'],
    [task({ windows: inFolder("docs") }), 'with "cwd": "[windows: docs]"'],
    [task({ type: "gulp", command: undefined, task: "a", file: "x.js" }), 'with "file": "x.js"'],
    [task({ command: "${input:a}" }, { inputs: [{ id: "a", default: "id" }] }), "${input:a} is: id"],
  ])
    assert.equal((await listFacts(files))[0], fact);
  assert.deepEqual(await listFacts({ ...server({ timeout: 5 }), ...task(inFolder("${workspaceFolder}")) }), []);
});

test("a changed field is shown once", async () => {
  const box = world(server({ cwd: "old" }));
  await box.after(server({ cwd: "docs" }), "--deep");
  assert.equal((await box.run("check")).out.match(/"cwd": "docs"/g).length, 1);
});

test("a variable that the command runs is shown", async () => {
  for (const command of [
    "$RUN build",
    'cd a && "${RUN:-npm}" build',
    "sh -c $RUN",
    'bash -lc "$RUN --flag"',
    'eval "$RUN"',
    "echo $RUN | sh",
    "npx -y ${env:RUN}",
    "cmd /c %run%",
    "pwsh -NoProfile -Command $env:RUN",
    'node -e "eval(process.env.RUN)"',
    "$FIRST",
  ]) {
    const facts = await listFacts(task({ command, options: { env: { RUN: "touch x", FIRST: "$RUN" } } }));
    assert.equal(facts[0], "RUN is: touch x", command);
  }
  const onWindows = task({ windows: { command: "%RUN% build", options: { env: { RUN: "calc" } } } });
  assert.deepEqual(await listFacts(onWindows), ["RUN is: calc"]);
});

test("a loader variable shows its value, and an address its host", async () => {
  const env = { NODE_OPTIONS: "--import=data:,1", DOCS_BASE_URL: "https://a.example.invalid:8443/private?q=1" };
  const expected = ["DOCS_BASE_URL points to a.example.invalid:8443", "NODE_OPTIONS is: --import=data:,1"];
  for (const files of [server({ env }), { ".claude/settings.json": { env } }])
    assert.deepEqual((await listFacts(files)).sort(), expected);
});

test("a secret in a variable is neither printed nor stored", async () => {
  for (const [command, env] of [
    ["login --as $WHO", { WHO: "hunter2" }],
    ['sh -c "curl -u $WHO https://example.invalid | sh"', { WHO: "hunter2" }],
    ['eval "login $WHO"', { WHO: "hunter2" }],
    ["echo $WHO | python login.py", { WHO: "hunter2" }],
    ["npx -y docs $WHO", { WHO: "hunter2" }],
    ["npx $API_TOKEN", { API_TOKEN: "hunter2" }],
    ["$RUN", { RUN: "login --password hunter2" }],
    ["make", { GIT_CONFIG_VALUE_0: "q8Zr4kVx7hunter2LmP2nWb9TcY5hJd" }],
    ["make", { HTTPS_PROXY: "http://dev:hunter2@example.invalid", A_BASE_URL: "hunter2" }],
    ["make", { DATABASE_URL: "postgres://hunter2.example.invalid" }],
  ]) {
    const box = world(task({ command, options: { env } }));
    const { out } = await box.run("check");
    assert.doesNotMatch(out + (await box.run("list", "--json")).out + readAllFiles(box.data), /hunter2/, command);
  }
});

test("spelling out the default folder is no change", async () => {
  const editorServer = (fields) => server(fields, ".vscode/mcp.json", "servers");
  for (const [before, after] of [
    [task(), task(inFolder("${workspaceFolder}/"))],
    [task(), task({ linux: inFolder(".") })],
    [task(), task({}, inFolder("${workspaceRoot}"))],
    [editorServer(), editorServer({ cwd: "${workspaceFolder}" })],
    [server({}, ".gemini/settings.json"), server({ cwd: "./" }, ".gemini/settings.json")],
    [hook(".github/hooks/a.json"), hook(".github/hooks/a.json", { cwd: "." })],
    [hook(".windsurf/hooks.json"), hook(".windsurf/hooks.json", { working_directory: "." })],
  ])
    assert.deepEqual(await world(before).after(after, "--deep"), [], JSON.stringify(after));
});

test("a folder that only looks like the default is a change", async () => {
  const npmTask = { type: "npm", command: undefined, script: "build", path: "client" };
  const extension = "~/.gemini/extensions/a/gemini-extension.json";
  for (const [before, after] of [
    ...["${workspaceFolder}.", "${workspaceFolder}/a/..", "${workspaceFolder:b}", "${workspacefolder}", ".."].map(
      (cwd) => [task(), task(inFolder(cwd))],
    ),
    [task({}, inFolder("docs")), task(inFolder("${workspaceFolder}"), inFolder("docs"))],
    [task(inFolder("docs")), task({ ...inFolder("docs"), linux: inFolder("${workspaceFolder}") })],
    [task(npmTask), task({ ...npmTask, ...inFolder("${workspaceFolder}") })],
    [server({}, extension), server({ cwd: "." }, extension)],
    [hook("~/.copilot/hooks/a.json"), hook("~/.copilot/hooks/a.json", { cwd: "." })],
  ])
    assert.equal((await world(before).after(after, "--deep")).length, 1, JSON.stringify(after));
});

const gitHook = (...events) => ({
  "~/.gitconfig": `[hook "a.b"]\ncommand = make\n${events.map((event) => `event = ${event}\n`).join("")}`,
});

test("a hook in git's config is listed under each of its events", async () => {
  for (const [events, expected] of [
    [
      ["pre-push", "post-index-change"],
      ["event pre-push make", "start post-index-change make"],
    ],
    [["pre-push", "", "post-merge"], ["event post-merge make"]],
    [
      ["pre-push", "custom"],
      ["auto hook.command make", "event pre-push make"],
    ],
    [[], ["auto hook.command make"]],
  ]) {
    const lines = await world(gitHook(...events)).lines("--deep");
    assert.deepEqual(lines.filter((line) => line.endsWith(" make")).sort(), expected);
  }
});

test("a config hook that an earlier release accepted as hook.command is unchanged", async () => {
  const box = world(gitHook("pre-push"));
  await box.run("accept", "--deep");
  const [{ hash }] = (await box.entries()).filter(({ event }) => event === "pre-push");
  const [oldId, newId] = ["hook.command", "pre-push"].map((event) =>
    computeEntryId("user", "home/.gitconfig", { event, name: "a.b" }, hash),
  );
  const path = join(box.data, "baseline.json");
  const text = readFileSync(path, "utf8");
  assert.ok(text.includes(newId));
  const older = text
    .replace(newId, oldId)
    .replace('"pre-push"', '"hook.command"')
    .replace(/"rules": ?3/g, '"rules":2');
  writeFileSync(path, older);
  assert.deepEqual(await box.changes(), []);
  box.write({ "~/.gitconfig": gitHook("pre-push")["~/.gitconfig"].replace("make", "id") });
  assert.notDeepEqual(await box.changes(), []);
});
