// Tests the tasks that an automatic VS Code task starts through an editor command. None of this needs --deep.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SCANNER_VERSION } from "../../src/model/scanner-version.ts";
import { computeEntryId } from "../../src/scan/entries/to-entry.ts";
import { RUN_ON_OPEN, TASKS, task } from "../support/samples.ts";
import { world } from "../support/world.ts";

const SETTINGS = ".vscode/settings.json";
const LAUNCH = ".vscode/launch.json";
const USER = "~/.config/Code/User";
const BUILD = "${command:workbench.action.tasks.build}";
const DEBUG = "${command:workbench.action.debug.run}";
const DEFAULT_BUILD = { group: { kind: "build", isDefault: true } };

const automatic = (fields) => ({ label: "open", command: "open", ...RUN_ON_OPEN, ...fields });
const manual = (label, fields) => ({ label, command: label, ...fields });
/** A tasks.json with an automatic task, a default and another build task, a default test task, and an ordinary task. */
const project = (fields, fileFields) => ({
  [TASKS]: {
    tasks: [
      automatic(fields),
      manual("make", DEFAULT_BUILD),
      manual("package", { group: "build" }),
      manual("check", { group: { kind: "test", isDefault: true } }),
      manual("other"),
    ],
    ...fileFields,
  },
});
const calling = (command, args) =>
  project({ args: ["${input:i}"] }, { inputs: [{ id: "i", type: "command", command, args }] });
const debugging = (files) => ({ ...project({ command: DEBUG }), ...files });
const launch = (fields) => ({ configurations: [{ name: "c", type: "node", ...fields }] });

/** Each row: how the automatic task is written, the files, and the lines of the further tasks that start. */
const CASES = [
  ["the build command in its command", project({ command: `echo ${BUILD}` }), ["make"]],
  ["the test command in an argument", project({ args: [{ value: BUILD.replace("build", "test") }] }), ["check"]],
  ["the build command in a variable", project({ options: { env: { A: BUILD } } }), ["make"]],
  ["the build command on another OS", project({ windows: { options: { cwd: BUILD } } }), ["make"]],
  ["the build command in the file's options", project({}, { options: { cwd: BUILD } }), ["make"]],
  [
    "the build command as an input's default",
    project({ command: "${input:i}" }, { inputs: [{ id: "i", type: "promptString", default: BUILD }] }),
    ["make"],
  ],
  [
    "the build command in a user's setting",
    { ...project({ command: "${config:a.b}" }), [`${USER}/settings.json`]: { "a.b": BUILD } },
    ["make"],
  ],
  [
    "the build command in a dependency",
    { [TASKS]: { tasks: [automatic({ dependsOn: "d" }), manual("d", { args: [BUILD] }), manual("m", DEFAULT_BUILD)] } },
    [`d ${BUILD}`, "m"],
  ],
  ["a computed command", project({ command: "${command:${env:NAME}}" }), ["check", "make"]],
  ["a command that starts nothing", project({ command: "${command:python.interpreterPath}" }), []],
  [
    "the build command, and no default task",
    {
      [TASKS]: {
        tasks: [automatic({ command: BUILD }), manual("build"), manual("old", { isBuildCommand: true }), manual("x")],
      },
    },
    ["build", "old"],
  ],
  [
    "the build command, where the list of tasks may be skipped",
    { ...project({ command: BUILD }), [SETTINGS]: { "task.quickOpen.skip": true } },
    ["make", "package"],
  ],
  ...["start", "run", "restart", "selectandstart"].map((verb) => [
    `the command debug.${verb}`,
    { ...calling(`workbench.action.debug.${verb}`), [LAUNCH]: launch({ preLaunchTask: "other" }) },
    ["other"],
  ]),
  ["a configuration of its own", calling("debug.startFromConfig", { preLaunchTask: "other" }), ["other"]],
  [
    "fields for the selected configuration",
    calling("workbench.action.debug.start", { config: { postDebugTask: "other" } }),
    ["other"],
  ],
  [
    "the debugger, and a postDebugTask",
    debugging({ [LAUNCH]: launch({ osx: { postDebugTask: "other" } }) }),
    ["other"],
  ],
  ["the debugger, and a compound", debugging({ [LAUNCH]: { compounds: [{ preLaunchTask: "other" }] } }), ["other"]],
  [
    "the debugger, and ${defaultBuildTask}",
    debugging({ [LAUNCH]: launch({ preLaunchTask: "${defaultBuildTask}" }) }),
    ["make"],
  ],
  [
    "the debugger, and a computed preLaunchTask",
    debugging({ [LAUNCH]: launch({ preLaunchTask: "${env:NAME}" }) }),
    ["check", "make", "other", "package"],
  ],
  [
    "the debugger, and an input of launch.json",
    debugging({
      [LAUNCH]: {
        ...launch({ args: ["${input:i}"] }),
        inputs: [{ id: "i", type: "command", command: "workbench.action.tasks.runTask", args: "other" }],
      },
    }),
    ["other"],
  ],
  ...[
    [SETTINGS, (value) => ({ launch: value })],
    [`${USER}/settings.json`, (value) => ({ "launch.configurations": value.configurations })],
    ["a.code-workspace", (value) => ({ launch: value })],
    ["b.code-workspace", (value) => ({ settings: { launch: value } })],
  ].map(([path, wrap]) => [
    `the debugger, and a configuration in ${path}`,
    debugging({ [path]: wrap(launch({ preLaunchTask: "other" })) }),
    ["other"],
  ]),
  ["the build command in the user's tasks", { ...project(), [`${USER}/tasks.json`]: task(BUILD) }, ["make"]],
  [
    "the debugger in the user's tasks, and only a launch.json in the folder",
    { [`${USER}/tasks.json`]: task(DEBUG), [LAUNCH]: launch({ preLaunchTask: "npm: x" }) },
    ["npm run x (defined in no tasks file)"],
  ],
  [
    "a dependsOn in the user's tasks, which does not reach a folder's",
    { ...project(), [`${USER}/tasks.json`]: task("${config:a}", { dependsOn: "other" }) },
    [],
  ],
];
for (const [name, files, expected] of CASES)
  test(`an automatic task with ${name} starts ${expected.join(", ") || "no other task"}`, async () => {
    const started = (await world(files).entries()).filter(
      ({ event, scope }) => event !== "folderOpen" && scope !== "user",
    );
    assert.deepEqual(started.map(({ line }) => line).sort(), expected);
  });

test("an edit to the default build task raises an alarm only if an automatic task starts it", async () => {
  const files = (command, build) => ({
    [TASKS]: { tasks: [automatic({ command }), manual("m", { ...DEFAULT_BUILD, command: build })] },
  });
  assert.deepEqual(await world(files(BUILD, "a")).after(files(BUILD, "b")), ["CHANGED dependsOn"]);
  assert.deepEqual(await world(files("x", "a")).after(files("x", "b")), []);
});

test("launch.json is not opened unless an automatic task starts the debugger, even with --deep", async () => {
  const box = world({ [TASKS]: { tasks: [automatic({ command: BUILD }), manual("m", { command: DEBUG })] } });
  assert.deepEqual(await box.after({ [LAUNCH]: "{ broken" }, "--deep"), []);
  assert.ok(!box.touched.some((path) => path.endsWith("launch.json")));
});

test("an error in launch.json is reported once an automatic task starts the debugger", async () => {
  assert.deepEqual(await world(debugging()).after({ [LAUNCH]: "{ broken" }), ["ADDED unreadable"]);
});

test("a build command with no such task names the group", async () => {
  const { name, line } = (await world({ [TASKS]: task(BUILD) }).entries()).find(({ event }) => event === "dependsOn");
  assert.deepEqual([name, line], ["build", "the default build task (defined in no tasks file)"]);
});

test("--deep follows the detected npm task of a group only if the editor would start it without asking", async () => {
  const scripts = (build) => ({ "package.json": { scripts: { build } } });
  const editBuild = (skip) =>
    world({ [TASKS]: task(BUILD), [SETTINGS]: { "task.quickOpen.skip": skip }, ...scripts("ls") }).after(
      scripts("pwd"),
      "--deep",
    );
  assert.deepEqual(await editBuild(true), ["CHANGED script"]);
  assert.deepEqual(await editBuild(false), []);
});

test("--deep follows the text that an input types into the terminal", async () => {
  const [command, args] = ["workbench.action.terminal.sendSequence", { text: "cd tools\rsh run\r" }];
  for (const files of [calling(command, args), calling("runCommands", { commands: [{ command, args }] })])
    assert.deepEqual(await world({ ...files, "tools/run": "ls\n" }).after({ "tools/run": "pwd\n" }, "--deep"), [
      "CHANGED script",
    ]);
});

test("a missing group task that an earlier release accepted under its old name raises no alarm", async () => {
  const box = world({ [TASKS]: task(BUILD) });
  await box.run("accept");
  const path = join(box.data, "baseline.json");
  const baseline = JSON.parse(readFileSync(path, "utf8"));
  const { scope, source, hash } = (await box.entries()).find(({ event }) => event === "dependsOn");
  const name = '{"group": "build"}';
  const entry = baseline.scopes.flatMap(({ entries }) => entries).find((stored) => stored.hash === hash);
  Object.assign(entry, { name, id: computeEntryId(scope, source, { event: "dependsOn", name }, hash) });
  for (const stored of baseline.scopes) stored.rules = SCANNER_VERSION - 1;
  writeFileSync(path, JSON.stringify(baseline));
  assert.deepEqual(await box.changes(), []);
});

test("each of several tasks that use one chain of settings speaks when its end changes", async () => {
  const tasks = ["a", "b"].map((label) => automatic({ label, command: "${config:first}" }));
  const settings = (last) => ({ [SETTINGS]: { first: "${config:last}", last } });
  const box = world({ [TASKS]: { tasks: [...tasks, automatic({ command: "${config:other}" })] }, ...settings("ls") });
  assert.deepEqual(await box.after(settings("pwd")), ["CHANGED folderOpen", "CHANGED folderOpen"]);
});
