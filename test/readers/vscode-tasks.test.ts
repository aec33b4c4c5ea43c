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

const READS = [
  [
    "a manual task is no entry",
    tasks({ label: "m", command: "x" }, start({ runOptions: { runOn: " folderOpen" } })),
    [],
  ],
  [
    "runOn in any case",
    tasks(
      start({ command: "a", runOptions: { runOn: "FOLDEROPEN" } }),
      start({ command: "b", runOptions: { runOn: "WorktreeCreated" } }),
    ),
    ["start folderOpen a", "event worktreeCreated b"],
  ],
  ["keys are case-sensitive", tasks({ label: "m", command: "x", RunOptions: { runOn: "folderOpen" } }), []],
  ["a hidden task", { [TASKS]: task("x", { hide: true, presentation: { reveal: "never" } }) }, ["start folderOpen x"]],
  [
    "every form of command and argument",
    tasks(start({ command: ["a", "b"], args: ["c", ["d", "e"], { value: ["f"], quoting: "strong" }] })),
    ['start folderOpen a b c "d e" f'],
  ],
  [
    "a command only in an OS block",
    tasks(start({ windows: { command: "w" }, linux: { command: "l" } })),
    ["start folderOpen l [windows: w]"],
  ],
  ["runOptions in an OS block are ignored", tasks({ label: "m", command: "x", linux: onOpen }), []],
  [
    "a command at file level",
    { [TASKS]: { command: "f", args: ["a"], tasks: [start({ args: ["b"] })] } },
    ["start folderOpen f a b"],
  ],
  [
    "a command in a file-level OS block",
    { [TASKS]: { osx: { command: "f" }, tasks: [start()] } },
    ["start folderOpen [osx: f]"],
  ],
  [
    "the name as an argument",
    { [TASKS]: { command: "f", suppressTaskName: false, taskSelector: "/t:", tasks: [start()] } },
    ["start folderOpen f /t:s"],
  ],
  [
    "version 0.1.0",
    { [TASKS]: { version: "0.1.0", command: "f", tasks: [{ taskName: "n", ...onOpen }] } },
    ["start folderOpen f n"],
  ],
  ["tasks in a file-level OS block", { [TASKS]: { windows: task("w") } }, ["start folderOpen [windows: w]"]],
  [
    "typed tasks",
    tasks({ type: "npm", script: "w", path: "ui", ...onOpen }, { type: "gulp", task: "g", ...onOpen }),
    ["start folderOpen gulp g", "start folderOpen npm run w (in ui)"],
  ],
  [
    "a command input",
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
    "escaped and duplicate keys",
    {
      [TASKS]:
        '{"tasks": [], "t\\u0061sks": [{"command": "a", "command": "b", "runOptions": {"run\\u004fn": "folderOpen"}}]}',
    },
    ["start folderOpen b"],
  ],
  [
    "dotted keys that reach into a list",
    {
      [TASKS]: {
        tasks: [{ label: "m", command: "a" }],
        "tasks.0.command": "b",
        "tasks.0.runOptions.runOn": "folderOpen",
      },
    },
    ["start folderOpen b"],
  ],
  ["deeper keys are not split", tasks({ label: "m", command: "x", "runOptions.runOn": "folderOpen" }), []],
  ["a dotted key in settings", { [SETTINGS]: { "tasks.tasks": task("x").tasks } }, ["start folderOpen x"]],
  [
    "both places in a workspace file",
    {
      "a.code-workspace": {
        tasks: { ...task("a"), "tasks.0.args": ["1"] },
        settings: { "tasks.tasks": task("b").tasks },
      },
    },
    ["start folderOpen a 1", "start folderOpen b"],
  ],
  [
    "dependencies by label and identifier, transitively",
    tasks(
      dependent(["a"]),
      { label: "a", command: "a", dependsOn: "i" },
      { label: "b", identifier: "i", command: "b" },
    ),
    ["start dependsOn a", "start dependsOn b", S],
  ],
  [
    "a dependency as an object",
    tasks(dependent({ type: "npm", script: "x" }), { type: "npm", script: "x" }, { type: "npm", script: "y" }),
    ["start dependsOn npm run x", S],
  ],
  [
    "a dependency by its provider's name",
    tasks(dependent("npm: x"), { type: "npm", script: "x" }),
    ["start dependsOn npm run x", S],
  ],
  [
    "a typed task with a decoy command",
    tasks(start({ type: "npm", script: "x", command: "decoy" })),
    ["start folderOpen npm run x"],
  ],
  ["a cycle", tasks(dependent("a"), { label: "a", command: "a", dependsOn: ["s", "a"] }), ["start dependsOn a", S]],
  [
    "duplicate labels",
    tasks(dependent("a"), { label: "a", command: "1" }, { label: "a", command: "2" }),
    ["start dependsOn 1", "start dependsOn 2", S],
  ],
  [
    "a target in no file",
    tasks(dependent(["npm: build", "gone"])),
    ["start dependsOn gone (defined in no tasks file)", "start dependsOn npm run build (defined in no tasks file)", S],
  ],
  [
    "a dependency in the user's tasks",
    { ...tasks(dependent("u")), [USER]: { tasks: [{ label: "u", command: "u" }] } },
    ["start dependsOn u", S],
  ],
  [
    "a dependency in a workspace file",
    { ...tasks(dependent("w")), "a.code-workspace": { tasks: { tasks: [{ label: "w", command: "w" }] } } },
    [S, "start dependsOn w"],
  ],
  [
    "the earliest of what reaches a task",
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
  test(`reads ${name}`, async () => assert.deepEqual(await world(files).lines(), expected));

const ODD = [
  ["a runOn that is not text", tasks({ command: "x", runOptions: { runOn: ["folderOpen"] } })],
  ["tasks shaped like a list", { [TASKS]: { tasks: { length: 1, 0: start({ command: "x" }) } } }],
  [
    "a __proto__ key in a task",
    { [TASKS]: '{"tasks": [{"label": "m", "command": "x", "__proto__": {"runOptions": {"runOn": "folderOpen"}}}]}' },
  ],
  ["a __proto__ key at the top of settings", { [SETTINGS]: '{"__proto__": {"tasks": {}}}' }],
  ["a dotted key that cuts a list short", { [TASKS]: { tasks: [{ args: ["a"] }], "tasks.0.args.length": 0 } }],
];
for (const [name, files] of ODD) {
  test(`reports ${name}`, async () =>
    assert.ok((await world(files).entries()).some(({ type, when }) => type === "unknown" && when === "start")));
}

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
  ["options that settings add", (v) => ({ [TASKS]: task("x"), [SETTINGS]: { "tasks.options.cwd": v } }), true],
  [
    "an input",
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
    "the file's env under a task's own",
    (v) => ({ [TASKS]: { ...task("x", { options: { env: { B: "1" } } }), options: { env: { A: v } } } }),
    false,
  ],
  ["the file's command under a task's own", (v) => ({ [TASKS]: { ...task("x"), command: v } }), false],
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
  test(`a change to ${name} ${speaks ? "speaks" : "is quiet"}`, async () => {
    assert.deepEqual(await world(files("a")).after(files("b")), speaks ? ["CHANGED folderOpen"] : []);
  });
}

test("a user task that a folder's task depends on belongs to the folder", async () => {
  const [{ scope, source }] = await world({
    ...tasks(dependent("u")),
    [USER]: { tasks: [{ label: "u", command: "u" }] },
  }).entries();
  assert.deepEqual([scope, source], ["/home/dev/app", "home/.config/Code/User/tasks.json"]);
});

test("tasks recovered from a syntax error are compared as usual, and unrelated edits stay quiet", async () => {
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

test("a file that is UTF-16 to us and UTF-8 to the editor shows both readings", async () => {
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

test("past the nesting limit every byte counts, since the editor may read on", async () => {
  const deep = (command) => ({
    [TASKS]: `{"x": ${"[".repeat(300)}${"]".repeat(300)}, ${JSON.stringify(task(command)).slice(1)}`,
  });
  assert.deepEqual(await world(deep("a")).after(deep("b")), ["CHANGED unreadable"]);
});
