// Tests which VS Code tasks count as running automatically, and which edits to them raise an alarm.
import assert from "node:assert/strict";
import { test } from "node:test";
import { onOpen, TASKS, task } from "../support/samples.ts";
import { world } from "../support/world.ts";

const SETTINGS = ".vscode/settings.json";
const USER = "~/.config/Code/User/tasks.json";
const tasks = (...list) => ({ [TASKS]: { tasks: list } });
const start = (more) => ({ label: "s", ...onOpen, ...more });
const dependent = (dependsOn) => start({ command: "s", dependsOn });
const S = "start folderOpen s";

/** Each row: the test's title, the files, and the expected entries as `when event line`. */
const READS = [
  ["ignores a manual task", tasks({ label: "m", command: "x" }, start({ runOptions: { runOn: " folderOpen" } })), []],
  [
    "reads the value of runOn in any letter case",
    tasks(
      start({ command: "a", runOptions: { runOn: "FOLDEROPEN" } }),
      start({ command: "b", runOptions: { runOn: "WorktreeCreated" } }),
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
    tasks(start({ command: ["a", "b"], args: ["c", ["d", "e"], { value: ["f"], quoting: "strong" }] })),
    ['start folderOpen a b c "d e" f'],
  ],
  [
    "reads a command that is only in an OS block",
    tasks(start({ windows: { command: "w" }, linux: { command: "l" } })),
    ["start folderOpen l [windows: w]"],
  ],
  ["ignores runOptions in an OS block", tasks({ label: "m", command: "x", linux: onOpen }), []],
  [
    "inherits a command from the file level",
    { [TASKS]: { command: "f", args: ["a"], tasks: [start({ args: ["b"] })] } },
    ["start folderOpen f a b"],
  ],
  [
    "inherits a command from a file-level OS block",
    { [TASKS]: { osx: { command: "f" }, tasks: [start()] } },
    ["start folderOpen [osx: f]"],
  ],
  [
    "passes the task's name as an argument if suppressTaskName is false",
    { [TASKS]: { command: "f", suppressTaskName: false, taskSelector: "/t:", tasks: [start()] } },
    ["start folderOpen f /t:s"],
  ],
  [
    "reads a tasks file of version 0.1.0",
    { [TASKS]: { version: "0.1.0", command: "f", tasks: [{ taskName: "n", ...onOpen }] } },
    ["start folderOpen f n"],
  ],
  ["lists tasks in a file-level OS block", { [TASKS]: { windows: task("w") } }, ["start folderOpen [windows: w]"]],
  [
    "shows the commands of npm and gulp tasks",
    tasks({ type: "npm", script: "w", path: "ui", ...onOpen }, { type: "gulp", task: "g", ...onOpen }),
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
      dependent(["a"]),
      { label: "a", command: "a", dependsOn: "i" },
      { label: "b", identifier: "i", command: "b" },
    ),
    ["start dependsOn a", "start dependsOn b", S],
  ],
  [
    "follows a dependency that is written as an object",
    tasks(dependent({ type: "npm", script: "x" }), { type: "npm", script: "x" }, { type: "npm", script: "y" }),
    ["start dependsOn npm run x", S],
  ],
  [
    "follows a dependency that is named by its provider, as in `npm: x`",
    tasks(dependent("npm: x"), { type: "npm", script: "x" }),
    ["start dependsOn npm run x", S],
  ],
  [
    "ignores the command field of an npm task",
    tasks(start({ type: "npm", script: "x", command: "decoy" })),
    ["start folderOpen npm run x"],
  ],
  [
    "lists each task in a dependency cycle once",
    tasks(dependent("a"), { label: "a", command: "a", dependsOn: ["s", "a"] }),
    ["start dependsOn a", S],
  ],
  [
    "follows a dependency to every task with that label",
    tasks(dependent("a"), { label: "a", command: "1" }, { label: "a", command: "2" }),
    ["start dependsOn 1", "start dependsOn 2", S],
  ],
  [
    "lists a dependency that no file defines",
    tasks(dependent(["npm: build", "gone"])),
    ["start dependsOn gone (defined in no tasks file)", "start dependsOn npm run build (defined in no tasks file)", S],
  ],
  [
    "follows a dependency into the user's tasks",
    { ...tasks(dependent("u")), [USER]: { tasks: [{ label: "u", command: "u" }] } },
    ["start dependsOn u", S],
  ],
  [
    "follows a dependency into a workspace file",
    { ...tasks(dependent("w")), "a.code-workspace": { tasks: { tasks: [{ label: "w", command: "w" }] } } },
    [S, "start dependsOn w"],
  ],
  [
    "a dependency of several tasks runs as early as the earliest of them",
    tasks(
      dependent("a"),
      start({ command: "w", dependsOn: ["a", "b"], runOptions: { runOn: "worktreeCreated" } }),
      { label: "a", command: "a" },
      { label: "b", command: "b" },
    ),
    ["start dependsOn a", S, "event dependsOn b", "event worktreeCreated w"],
  ],
];
for (const [name, files, expected] of READS)
  test(name, async () => assert.deepEqual(await world(files).lines(), expected));

const ODD = [
  ["a runOn that is not a string", tasks({ command: "x", runOptions: { runOn: ["folderOpen"] } })],
  ["tasks in an array-like object", { [TASKS]: { tasks: { length: 1, 0: start({ command: "x" }) } } }],
  [
    "a __proto__ key in a task",
    { [TASKS]: '{"tasks": [{"label": "m", "command": "x", "__proto__": {"runOptions": {"runOn": "folderOpen"}}}]}' },
  ],
  ["a __proto__ key at the top of settings", { [SETTINGS]: '{"__proto__": {"tasks": {}}}' }],
  ["a dotted key that sets a list's length", { [TASKS]: { tasks: [{ args: ["a"] }], "tasks.0.args.length": 0 } }],
];
for (const [name, files] of ODD) {
  test(`reports ${name} as an unknown shape`, async () =>
    assert.ok((await world(files).entries()).some(({ type, when }) => type === "unknown" && when === "start")));
}

/** Each row: a label, a function from "a" or "b" to the files, and whether going from one to the other is reported. */
const EDITS = [
  ...["cwd", "env", "shell"].map((key) => [
    `options.${key}`,
    (v) => ({ [TASKS]: task("x", { options: { [key]: key === "cwd" ? v : { executable: v } } }) }),
    true,
  ]),
  ["another OS's command", (v) => ({ [TASKS]: task("x", { windows: { command: v } }) }), true],
  ["the order of arguments", (v) => ({ [TASKS]: task("x", { args: v === "a" ? ["1", "2"] : ["2", "1"] }) }), true],
  ["file-level options", (v) => ({ [TASKS]: { ...task("x"), "options.env": { A: v } } }), true],
  ["file-level options for one OS", (v) => ({ [TASKS]: { ...task("x"), windows: { options: { cwd: v } } } }), true],
  [
    "a shell field that the task leaves unset",
    (v) => ({
      [TASKS]: { ...task("x", { options: { shell: { executable: "sh" } } }), options: { shell: { args: [v] } } },
    }),
    true,
  ],
  ["the file-level type", (v) => ({ [TASKS]: { type: v, tasks: [start({ command: "x" })] } }), true],
  ["isShellCommand", (v) => ({ [TASKS]: task("x", { isShellCommand: v === "a" ? undefined : false }) }), true],
  ["options that settings.json adds", (v) => ({ [TASKS]: task("x"), [SETTINGS]: { "tasks.options.cwd": v } }), true],
  [
    "an input that the task uses",
    (v) => ({ [TASKS]: { ...task("${input:i}"), inputs: [{ id: "i", type: "command", command: v }] } }),
    true,
  ],
  [
    "a setting that the command refers to",
    (v) => ({ [TASKS]: task("${config:my.tool}"), [SETTINGS]: { "my.tool": v } }),
    true,
  ],
  ["the label", (v) => ({ [TASKS]: task("x", { label: v }) }), true],
  [
    "the order of a sequence",
    (v) => ({ [TASKS]: task("x", { dependsOrder: "sequence", dependsOn: v === "a" ? ["1", "2"] : ["2", "1"] }) }),
    true,
  ],
  [
    "the order of parallel dependencies",
    (v) => ({ [TASKS]: task("x", { dependsOn: v === "a" ? ["1", "2"] : ["2", "1"] }) }),
    false,
  ],
  [
    "the file-level env, which the task overrides,",
    (v) => ({ [TASKS]: { ...task("x", { options: { env: { B: "1" } } }), options: { env: { A: v } } } }),
    false,
  ],
  ["the file-level command, which the task overrides,", (v) => ({ [TASKS]: { ...task("x"), command: v } }), false],
  [
    "an unused input",
    (v) => ({ [TASKS]: { ...task("x"), inputs: [{ id: "i", type: "command", command: v }] } }),
    false,
  ],
  ["a manual task", (v) => tasks(start({ command: "x" }), { label: "m", command: v }), false],
  [
    "runOn's letter case and the other run options",
    (v) => ({
      [TASKS]: task("x", { runOptions: { runOn: v === "a" ? "folderOpen" : "folderopen", instanceLimit: v } }),
    }),
    false,
  ],
  ...["presentation", "problemMatcher", "group", "detail", "icon", "hide", "isBackground", "promptOnClose"].map(
    (key) => [key, (v) => ({ [TASKS]: { [key]: v, ...task("x", { [key]: v, linux: { [key]: v } }) } }), false],
  ),
];
for (const [name, files, speaks] of EDITS) {
  test(`a change to ${name} ${speaks ? "raises an alarm" : "raises no alarm"}`, async () => {
    assert.deepEqual(await world(files("a")).after(files("b")), speaks ? ["CHANGED folderOpen"] : []);
  });
}

test("a user task that a folder's task depends on belongs to the folder's scope", async () => {
  const [{ scope, source }] = await world({
    ...tasks(dependent("u")),
    [USER]: { tasks: [{ label: "u", command: "u" }] },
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
  const wide = Buffer.from(`\ufeff${JSON.stringify(task("as UTF-16"))}`, "utf16le");
  const utf8 = Buffer.from(` ${JSON.stringify(task("as UTF-8"))} `.padEnd(200));
  const lines = await world({
    [TASKS]: Buffer.concat([wide.subarray(0, 2), utf8, Buffer.from(" \0"), wide.subarray(2)]),
  }).lines();
  assert.deepEqual(
    lines.filter((line) => line.includes("folderOpen")),
    ["start folderOpen as UTF-16", "start folderOpen as UTF-8"],
  );
});

test("reports any edit to a file that exceeds the nesting limit, since the editor may still parse it", async () => {
  const deep = (command) => ({
    [TASKS]: `{"x": ${"[".repeat(300)}${"]".repeat(300)}, ${JSON.stringify(task(command)).slice(1)}`,
  });
  assert.deepEqual(await world(deep("a")).after(deep("b")), ["CHANGED unreadable"]);
});
