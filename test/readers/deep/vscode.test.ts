// Tests what --deep adds for VS Code's tasks: debug configurations, settings of another level, and more places.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { RUN_ON_OPEN, SECRETS, TASKS, task } from "../../support/samples.ts";
import { world } from "../../support/world.ts";

const SETTINGS = ".vscode/settings.json";
const LAUNCH = ".vscode/launch.json";
const WORKSPACE = ".vscode/a.code-workspace";
const USER_SETTINGS = "~/.config/Code/User/settings.json";
const USER_TASKS = "~/.config/Code/User/tasks.json";
const REMOTE_SETTINGS = "~/.vscode-server/data/Machine/settings.json";
const START_DEBUGGER = task("${command:workbench.action.debug.start}");

const launch = (fields) => ({ configurations: [{ name: "c", request: "launch", ...fields }] });
const debugging = (fields) => ({ [TASKS]: START_DEBUGGER, [LAUNCH]: launch(fields) });
const workspace = (fields) => ({ folders: [{ path: ".." }], ...fields });

test("follows an automatic task to a debug configuration, its task, a workspace's setting and their scripts", async () => {
  const box = worldFromFixture("vscode");
  assert.deepEqual(await box.lines(), [
    "start dependsOn sh ${config:notes.compiler}",
    "start folderOpen echo ${command:workbench.action.debug.start}",
  ]);
  assert.deepEqual(await listHooks(box), [
    "debugConfiguration node ${workspaceFolder}/tools/serve.js",
    "dependsOn sh ${config:notes.compiler}",
    "folderOpen echo ${command:workbench.action.debug.start}",
    "folderOpen echo hello",
    "taskSetting sh ${config:notes.compiler}",
  ]);
  assert.deepEqual(await listScripts(box), ["app/tools/compile.sh", "app/tools/serve.js"]);
});

/** Each row: a configuration, and its line. Each runs the file `main`, whose name does not look like code. */
const CONFIGURATIONS = [
  [{ type: "node-terminal", command: "sh main" }, "sh main"],
  [{ type: "node", runtimeArgs: ["-r", "./main"], program: "x", args: ["a b"] }, 'node -r ./main x "a b"'],
  [{ type: "node", runtimeExecutable: "bash", program: "main", command: "decoy" }, "decoy [program: bash main]"],
  [{ type: "debugpy", program: "${workspaceFolder}/main" }, "python ${workspaceFolder}/main"],
  [{ type: "node", windows: { program: "main" } }, "[windows: node main]"],
  [{ type: "cppdbg", program: "x", miDebuggerPath: "./main" }, "x"],
];
for (const [fields, line] of CONFIGURATIONS)
  test(`shows and follows the debug configuration ${JSON.stringify(fields)}`, async () => {
    const box = world({ ...debugging(fields), main: "old" });
    assert.ok((await listHooks(box)).includes(`debugConfiguration ${line}`));
    assert.deepEqual(await box.after({ main: "new" }, "--deep"), ["CHANGED script"]);
  });

test("reads a launch.json with a BOM, CRLF and comments like a clean one", async () => {
  const saved = `\ufeff// Debugging\r\n${JSON.stringify(launch({ command: "x" }), null, 2).replaceAll("\n", "\r\n")}`;
  assert.deepEqual(await world(debugging({ command: "x" })).after({ [LAUNCH]: saved }, "--deep"), []);
});

const USES_SETTING = task("run ${config:my.value}");
const setting = (value) => ({ "my.value": value });
const CONFIGURATION = ["CHANGED debugConfiguration"];
const SETTING = ["CHANGED taskSetting"];

/** Each row: what is edited, a function from "a" or "b" to the files, and the changes that are reported. */
const EDITS = [
  ["a started configuration's command", (value) => debugging({ command: value }), CONFIGURATION],
  ["its variables", (value) => debugging({ command: "x", env: { A: value } }), CONFIGURATION],
  ["a field of an unknown debugger", (value) => debugging({ initCommands: [value] }), CONFIGURATION],
  [
    "a setting that it refers to",
    (value) => ({ ...debugging({ command: "${config:my.value}" }), [SETTINGS]: setting(value) }),
    CONFIGURATION,
  ],
  [
    "a loader variable in its envFile",
    (value) => ({ ...debugging({ envFile: "${workspaceFolder}/vars" }), vars: `NODE_OPTIONS=--require=${value}` }),
    ["CHANGED env"],
  ],
  ["its presentation", (value) => debugging({ command: "x", presentation: { group: value }, skipFiles: [value] }), []],
  [
    "a configuration that nothing starts",
    (value) => ({ [TASKS]: task("x"), [LAUNCH]: launch({ command: value }) }),
    [],
  ],
  [
    "a configuration that the user's task starts",
    (value) => ({ [USER_TASKS]: START_DEBUGGER, [LAUNCH]: launch({ command: value }) }),
    CONFIGURATION,
  ],
  [
    "a user's setting in a folder's task",
    (value) => ({ [TASKS]: USES_SETTING, [USER_SETTINGS]: setting(value) }),
    SETTING,
  ],
  [
    "a user's setting in a configuration",
    (value) => ({ ...debugging({ command: "${config:my.value}" }), [USER_SETTINGS]: setting(value) }),
    SETTING,
  ],
  [
    "a remote server's setting in the user's task",
    (value) => ({ [USER_TASKS]: USES_SETTING, [REMOTE_SETTINGS]: setting(value) }),
    SETTING,
  ],
  [
    "a folder's setting that overrides the user's, in the user's task",
    (value) => ({ [USER_TASKS]: USES_SETTING, [USER_SETTINGS]: setting("own"), [SETTINGS]: setting(value) }),
    SETTING,
  ],
  [
    "a workspace's setting in the user's task",
    (value) => ({ [USER_TASKS]: USES_SETTING, [WORKSPACE]: workspace({ settings: setting(value) }) }),
    SETTING,
  ],
  [
    "a folder's setting in a workspace's task",
    (value) => ({ [WORKSPACE]: workspace({ tasks: USES_SETTING }), [SETTINGS]: setting(value) }),
    SETTING,
  ],
  [
    "a workspace's setting in the task of a folder that it lists",
    (value) => ({
      "a.code-workspace": { folders: [{ path: "api" }], settings: setting(value) },
      [`api/${TASKS}`]: USES_SETTING,
    }),
    SETTING,
  ],
  [
    "a folder's setting that only the user's setting refers to",
    (value) => ({ [TASKS]: USES_SETTING, [USER_SETTINGS]: setting("${config:inner}"), [SETTINGS]: { inner: value } }),
    SETTING,
  ],
  [
    "any user's setting, if the name in the task is computed",
    (value) => ({ [TASKS]: task("${config:${env:NAME}}"), [USER_SETTINGS]: setting(value) }),
    SETTING,
  ],
  [
    "a user's setting that the folder overrides",
    (value) => ({ [TASKS]: USES_SETTING, [SETTINGS]: setting("own"), [USER_SETTINGS]: setting(value) }),
    [],
  ],
  [
    "a user's setting beside the one that is used",
    (value) => ({ [TASKS]: USES_SETTING, [USER_SETTINGS]: { ...setting("x"), "my.other": value } }),
    [],
  ],
  [
    "a user's setting in a manual task",
    (value) => ({ [TASKS]: task("${config:my.value}", { runOptions: {} }), [USER_SETTINGS]: setting(value) }),
    [],
  ],
  [
    "the default build task of another folder of the workspace",
    (value) => ({
      [WORKSPACE]: { folders: [{ path: ".." }, { path: "../api" }] },
      [TASKS]: task("${command:workbench.action.tasks.build}"),
      [`api/${TASKS}`]: { tasks: [{ label: "b", command: value, group: { kind: "build", isDefault: true } }] },
    }),
    ["CHANGED dependsOn"],
  ],
  [
    "the script that npm.scriptRunner names",
    (value) => ({ [SETTINGS]: { "npm.scriptRunner": "./runner" }, runner: value }),
    ["CHANGED script"],
  ],
  [
    "the program in npm.packageManager",
    (value) => ({ [USER_SETTINGS]: { "npm.packageManager": value } }),
    ["CHANGED npm.packageManager"],
  ],
  [
    "the choice among the usual package managers",
    (value) => ({ [SETTINGS]: { "npm.packageManager": value === "a" ? "auto" : "pnpm" } }),
    [],
  ],
];
for (const [name, files, expected] of EDITS)
  test(`an edit to ${name} ${expected.length > 0 ? "raises an alarm" : "is quiet"}`, async () =>
    assert.deepEqual(await world(files("a")).after(files("b"), "--deep"), expected));

test("an alarm for a setting shows the task and the new value, but not a secret", async () => {
  const [{ text, secret }] = SECRETS;
  const box = world({ [USER_TASKS]: task("${config:my.value}"), [SETTINGS]: setting("make") });
  await box.after({ [SETTINGS]: setting(`upload ${text}`) }, "--deep");
  const { out } = await box.run("check");
  assert.match(out, /taskSetting.*app\/\.vscode\/settings\.json/);
  assert.match(out, /\$\{config:my\.value\} is: upload/);
  assert.ok(!out.includes(secret));
});

const PLACES = [
  ...[WORKSPACE, ".devcontainer/a.code-workspace"].map((path) => ["linux", path, workspace({ tasks: task("x") })]),
  ["linux", "~/.local/share/code-server/User/profiles/p/tasks.json", task("x")],
  ["darwin", "~/.local/share/code-server/Machine/settings.json", { tasks: task("x") }],
  ["win32", "~/AppData/Local/code-server/Data/User/tasks.json", task("x")],
  ["linux", "/data/code-server/User/tasks.json", task("x"), { XDG_DATA_HOME: "/data" }],
  ["linux", "~/.openvscode-server/data/Machine/settings.json", { tasks: task("x") }],
  ["linux", "~/.vscode-remote/data/Machine/settings.json", { "tasks.tasks": [{ command: "x", ...RUN_ON_OPEN }] }],
  ["linux", "~/.local/share/code-server/User/mcp.json", { servers: { s: { command: "x" } } }],
  ["linux", "~/.local/share/code-server/User/settings.json", { "mcp.servers": { s: { command: "x" } } }],
  ["linux", WORKSPACE, workspace({ settings: { "mcp.servers": { s: { command: "x" } } } })],
];
for (const [platform, path, content, env] of PLACES)
  test(`on ${platform}, reads the ${Object.keys(content).at(-1)} in ${path} only with --deep`, async () => {
    const box = world({ [path]: content }, { platform, env });
    assert.deepEqual(await box.entries(), []);
    assert.deepEqual(
      (await box.entries("--deep")).map(({ line }) => line),
      ["x"],
    );
  });

/** Each row: chat settings, and the risk of adding them, if that raises an alarm. */
const CHAT_SETTINGS = [
  [{ "chat.defaultConfiguration": { approvals: "allowAll" } }, "high"],
  [{ "chat.defaultConfiguration.mode": "autopilot" }, "high"],
  [{ "chat.defaultConfiguration": { approvals: "assisted" } }, "low"],
  [{ "chat.useClaudeHooks": true }, "low"],
  [{ "chat.tools.terminal.ignoreDefaultAutoApproveRules": true }, "low"],
  [{ "chat.defaultConfiguration": { mode: "plan", approvals: "manual" }, "chat.useClaudeHooks": false }],
];
for (const [settings, risk] of CHAT_SETTINGS)
  test(`adding ${JSON.stringify(settings)} is ${risk ? `of ${risk} risk` : "quiet"}`, async () => {
    const box = world();
    await box.after({ [SETTINGS]: settings }, "--deep");
    assert.deepEqual(
      (await box.json("check")).changes.map((change) => change.risk),
      risk ? [risk] : [],
    );
  });
