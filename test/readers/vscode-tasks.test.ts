// Tests which VS Code tasks count as running automatically, and which edits to them raise an alarm.
import assert from "node:assert/strict";
import { test } from "node:test";
import { RUN_ON_OPEN, TASKS, task } from "../support/samples.ts";
import { world } from "../support/world.ts";

const SETTINGS = ".vscode/settings.json";
const USER_TASKS = "~/.config/Code/User/tasks.json";
const tasks = (...list) => ({ [TASKS]: { tasks: list } });
const startupTask = (extraFields) => ({ label: "s", ...RUN_ON_OPEN, ...extraFields });
const dependentTask = (dependsOn) => startupTask({ command: "s", dependsOn });
const STARTUP_LINE = "start folderOpen s";

/** Each row: the test's title, the files, and the expected entries as `when event line`. */
const READ_CASES = [
  [
    "ignores a manual task",
    tasks({ label: "m", command: "x" }, startupTask({ runOptions: { runOn: " folderOpen" } })),
    [],
  ],
  [
    "reads the value of runOn in any letter case",
    tasks(
      startupTask({ command: "a", runOptions: { runOn: "FOLDEROPEN" } }),
      startupTask({ command: "b", runOptions: { runOn: "WorktreeCreated" } }),
    ),
    ["start folderOpen a", "event worktreeCreated b"],
  ],
  [
    "ignores a runOptions key in the wrong letter case",
    tasks({ label: "m", command: "x", RunOptions: { runOn: "folderOpen" } }),
    [],
  ],
  [
    "lists a hidden task",
    { [TASKS]: task("x", { hide: true, presentation: { reveal: "never" } }) },
    ["start folderOpen x"],
  ],
  [
    "reads every form of command and argument",
    tasks(startupTask({ command: ["a", "b"], args: ["c", ["d", "e"], { value: ["f"], quoting: "strong" }] })),
    ['start folderOpen a b c "d e" f'],
  ],
  [
    "reads a command that is only in an OS block",
    tasks(startupTask({ windows: { command: "w" }, linux: { command: "l" } })),
    ["start folderOpen l [windows: w]"],
  ],
  ["ignores runOptions in an OS block", tasks({ label: "m", command: "x", linux: RUN_ON_OPEN }), []],
  [
    "inherits a command from the file level",
    { [TASKS]: { command: "f", args: ["a"], tasks: [startupTask({ args: ["b"] })] } },
    ["start folderOpen f a b"],
  ],
  [
    "inherits a command from a file-level OS block",
    { [TASKS]: { osx: { command: "f" }, tasks: [startupTask()] } },
    ["start folderOpen [osx: f]"],
  ],
  [
    "passes the task's name as an argument if suppressTaskName is false",
    { [TASKS]: { command: "f", suppressTaskName: false, taskSelector: "/t:", tasks: [startupTask()] } },
    ["start folderOpen f /t:s"],
  ],
  [
    "reads a tasks file of version 0.1.0",
    { [TASKS]: { version: "0.1.0", command: "f", tasks: [{ taskName: "n", ...RUN_ON_OPEN }] } },
    ["start folderOpen f n"],
  ],
  ["lists tasks in a file-level OS block", { [TASKS]: { windows: task("w") } }, ["start folderOpen [windows: w]"]],
  [
    "shows the commands of npm and gulp tasks",
    tasks({ type: "npm", script: "w", path: "ui", ...RUN_ON_OPEN }, { type: "gulp", task: "g", ...RUN_ON_OPEN }),
    ["start folderOpen gulp g", "start folderOpen npm run w (in ui)"],
  ],
  [
    "shows the command of an input that a task uses",
    {
      [TASKS]: {
        ...task("${input:i}"),
        inputs: [
          { id: "i", type: "promptString" },
          { id: "i", type: "command", command: "c", args: "a" },
        ],
      },
    },
    ["start folderOpen ${input:i} [input:i: c a]"],
  ],
  [
    "decodes escaped keys, and uses the last of duplicate keys",
    {
      [TASKS]:
        '{"tasks": [], "t\\u0061sks": [{"command": "a", "command": "b", "runOptions": {"run\\u004fn": "folderOpen"}}]}',
    },
    ["start folderOpen b"],
  ],
  [
    "applies dotted keys that index into a list",
    {
      [TASKS]: {
        tasks: [{ label: "m", command: "a" }],
        "tasks.0.command": "b",
        "tasks.0.runOptions.runOn": "folderOpen",
      },
    },
    ["start folderOpen b"],
  ],
  [
    "does not split dotted keys below the top level",
    tasks({ label: "m", command: "x", "runOptions.runOn": "folderOpen" }),
    [],
  ],
  [
    "reads tasks under a dotted key in settings.json",
    { [SETTINGS]: { "tasks.tasks": task("x").tasks } },
    ["start folderOpen x"],
  ],
  [
    "reads both the tasks and the settings of a workspace file",
    {
      "a.code-workspace": {
        tasks: { ...task("a"), "tasks.0.args": ["1"] },
        settings: { "tasks.tasks": task("b").tasks },
      },
    },
    ["start folderOpen a 1", "start folderOpen b"],
  ],
  [
    "follows dependencies transitively, by label and by identifier",
    tasks(
      dependentTask(["a"]),
      { label: "a", command: "a", dependsOn: "i" },
      { label: "b", identifier: "i", command: "b" },
    ),
    ["start dependsOn a", "start dependsOn b", STARTUP_LINE],
  ],
  [
    "follows a dependency that is written as an object",
    tasks(dependentTask({ type: "npm", script: "x" }), { type: "npm", script: "x" }, { type: "npm", script: "y" }),
    ["start dependsOn npm run x", STARTUP_LINE],
  ],
  [
    "follows a dependency that is named by its provider, as in `npm: x`",
    tasks(dependentTask("npm: x"), { type: "npm", script: "x" }),
    ["start dependsOn npm run x", STARTUP_LINE],
  ],
  [
    "ignores the command field of an npm task",
    tasks(startupTask({ type: "npm", script: "x", command: "decoy" })),
    ["start folderOpen npm run x"],
  ],
  [
    "lists each task in a dependency cycle once",
    tasks(dependentTask("a"), { label: "a", command: "a", dependsOn: ["s", "a"] }),
    ["start dependsOn a", STARTUP_LINE],
  ],
  [
    "follows a dependency to every task with that label",
    tasks(dependentTask("a"), { label: "a", command: "1" }, { label: "a", command: "2" }),
    ["start dependsOn 1", "start dependsOn 2", STARTUP_LINE],
  ],
  [
    "lists a dependency that no file defines",
    tasks(dependentTask(["npm: build", "gone"])),
    [
      "start dependsOn gone (defined in no tasks file)",
      "start dependsOn npm run build (defined in no tasks file)",
      STARTUP_LINE,
    ],
  ],
  [
    "follows a dependency into the user's tasks",
    { ...tasks(dependentTask("u")), [USER_TASKS]: { tasks: [{ label: "u", command: "u" }] } },
    ["start dependsOn u", STARTUP_LINE],
  ],
  [
    "follows a dependency into a workspace file",
    { ...tasks(dependentTask("w")), "a.code-workspace": { tasks: { tasks: [{ label: "w", command: "w" }] } } },
    [STARTUP_LINE, "start dependsOn w"],
  ],
  [
    "a dependency of several tasks runs as early as the earliest of them",
    tasks(
      dependentTask("a"),
      startupTask({ command: "w", dependsOn: ["a", "b"], runOptions: { runOn: "worktreeCreated" } }),
      { label: "a", command: "a" },
      { label: "b", command: "b" },
    ),
    ["start dependsOn a", STARTUP_LINE, "event dependsOn b", "event worktreeCreated w"],
  ],
];
for (const [name, files, expected] of READ_CASES)
  test(name, async () => assert.deepEqual(await world(files).lines(), expected));

const UNKNOWN_SHAPES = [
  ["a runOn that is not a string", tasks({ command: "x", runOptions: { runOn: ["folderOpen"] } })],
  ["tasks in an array-like object", { [TASKS]: { tasks: { length: 1, 0: startupTask({ command: "x" }) } } }],
  [
    "a __proto__ key in a task",
    { [TASKS]: '{"tasks": [{"label": "m", "command": "x", "__proto__": {"runOptions": {"runOn": "folderOpen"}}}]}' },
  ],
  ["a __proto__ key at the top of settings", { [SETTINGS]: '{"__proto__": {"tasks": {}}}' }],
  ["a dotted key that sets a list's length", { [TASKS]: { tasks: [{ args: ["a"] }], "tasks.0.args.length": 0 } }],
];
for (const [name, files] of UNKNOWN_SHAPES) {
  test(`reports ${name} as an unknown shape`, async () =>
    assert.ok((await world(files).entries()).some(({ type, when }) => type === "unknown" && when === "start")));
}

/** Each row: a label, a function from "a" or "b" to the files, and whether going from one to the other is reported. */
const EDITS = [
  ...["cwd", "env", "shell"].map((key) => [
    `options.${key}`,
    (variant) => ({ [TASKS]: task("x", { options: { [key]: key === "cwd" ? variant : { executable: variant } } }) }),
    true,
  ]),
  ["another OS's command", (variant) => ({ [TASKS]: task("x", { windows: { command: variant } }) }), true],
  [
    "the order of arguments",
    (variant) => ({ [TASKS]: task("x", { args: variant === "a" ? ["1", "2"] : ["2", "1"] }) }),
    true,
  ],
  ["file-level options", (variant) => ({ [TASKS]: { ...task("x"), "options.env": { A: variant } } }), true],
  [
    "file-level options for one OS",
    (variant) => ({ [TASKS]: { ...task("x"), windows: { options: { cwd: variant } } } }),
    true,
  ],
  [
    "a shell field that the task leaves unset",
    (variant) => ({
      [TASKS]: { ...task("x", { options: { shell: { executable: "sh" } } }), options: { shell: { args: [variant] } } },
    }),
    true,
  ],
  ["the file-level type", (variant) => ({ [TASKS]: { type: variant, tasks: [startupTask({ command: "x" })] } }), true],
  [
    "isShellCommand",
    (variant) => ({ [TASKS]: task("x", { isShellCommand: variant === "a" ? undefined : false }) }),
    true,
  ],
  [
    "options that settings.json adds",
    (variant) => ({ [TASKS]: task("x"), [SETTINGS]: { "tasks.options.cwd": variant } }),
    true,
  ],
  [
    "an input that the task uses",
    (variant) => ({ [TASKS]: { ...task("${input:i}"), inputs: [{ id: "i", type: "command", command: variant }] } }),
    true,
  ],
  [
    "a setting that the command refers to",
    (variant) => ({ [TASKS]: task("${config:my.tool}"), [SETTINGS]: { "my.tool": variant } }),
    true,
  ],
  ["the label", (variant) => ({ [TASKS]: task("x", { label: variant }) }), true],
  [
    "the order of a sequence",
    (variant) => ({
      [TASKS]: task("x", { dependsOrder: "sequence", dependsOn: variant === "a" ? ["1", "2"] : ["2", "1"] }),
    }),
    true,
  ],
  [
    "the order of parallel dependencies",
    (variant) => ({ [TASKS]: task("x", { dependsOn: variant === "a" ? ["1", "2"] : ["2", "1"] }) }),
    false,
  ],
  [
    "the file-level env, which the task overrides,",
    (variant) => ({ [TASKS]: { ...task("x", { options: { env: { B: "1" } } }), options: { env: { A: variant } } } }),
    false,
  ],
  [
    "the file-level command, which the task overrides,",
    (variant) => ({ [TASKS]: { ...task("x"), command: variant } }),
    false,
  ],
  [
    "an unused input",
    (variant) => ({ [TASKS]: { ...task("x"), inputs: [{ id: "i", type: "command", command: variant }] } }),
    false,
  ],
  ["a manual task", (variant) => tasks(startupTask({ command: "x" }), { label: "m", command: variant }), false],
  [
    "runOn's letter case and the other run options",
    (variant) => ({
      [TASKS]: task("x", {
        runOptions: { runOn: variant === "a" ? "folderOpen" : "folderopen", instanceLimit: variant },
      }),
    }),
    false,
  ],
  ...["presentation", "problemMatcher", "group", "detail", "icon", "hide", "isBackground", "promptOnClose"].map(
    (key) => [
      key,
      (variant) => ({ [TASKS]: { [key]: variant, ...task("x", { [key]: variant, linux: { [key]: variant } }) } }),
      false,
    ],
  ),
];
for (const [name, files, raisesAlarm] of EDITS) {
  test(`a change to ${name} ${raisesAlarm ? "raises an alarm" : "raises no alarm"}`, async () => {
    assert.deepEqual(await world(files("a")).after(files("b")), raisesAlarm ? ["CHANGED folderOpen"] : []);
  });
}

test("a user task that a folder's task depends on belongs to the folder's scope", async () => {
  const [{ scope, source }] = await world({
    ...tasks(dependentTask("u")),
    [USER_TASKS]: { tasks: [{ label: "u", command: "u" }] },
  }).entries();
  assert.deepEqual([scope, source], ["/home/dev/app", "home/.config/Code/User/tasks.json"]);
});

test("compares tasks recovered from a syntax error as usual, and raises no alarm for unrelated edits", async () => {
  const broken = (command, manual, runOn = "folderOpen") => ({
    [TASKS]: `{"tasks": [{"label": "m", "command": "${manual}"} {"label": "t", "command": "${command}", "runOptions": {"runOn": "${runOn}"}}]}`,
  });
  const box = world(broken("a", "1"));
  assert.deepEqual(await box.lines(), [
    "start folderOpen a",
    "start unreadable missing comma at line 1, column 43; the editor runs what it can recover",
  ]);
  assert.deepEqual(await box.after(broken("a", "longer")), []);
  assert.deepEqual(await box.after(broken("b", "1")), ["CHANGED folderOpen"]);
  assert.deepEqual(await box.after(broken("b", "1", "default")), ["REMOVED folderOpen"]);
});

test("lists the tasks of both interpretations of a file that decodes as UTF-16 and as UTF-8", async () => {
  const utf16 = Buffer.from(`\ufeff${JSON.stringify(task("as UTF-16"))}`, "utf16le");
  const utf8 = Buffer.from(` ${JSON.stringify(task("as UTF-8"))} `.padEnd(200));
  const lines = await world({
    [TASKS]: Buffer.concat([utf16.subarray(0, 2), utf8, Buffer.from(" \0"), utf16.subarray(2)]),
  }).lines();
  assert.deepEqual(
    lines.filter((line) => line.includes("folderOpen")),
    ["start folderOpen as UTF-16", "start folderOpen as UTF-8"],
  );
});

test("reports any edit to a file that exceeds the nesting limit, since the editor may still parse it", async () => {
  const deeplyNested = (command) => ({
    [TASKS]: `{"x": ${"[".repeat(300)}${"]".repeat(300)}, ${JSON.stringify(task(command)).slice(1)}`,
  });
  assert.deepEqual(await world(deeplyNested("a")).after(deeplyNested("b")), ["CHANGED unreadable"]);
});
