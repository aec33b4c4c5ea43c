// Tests which settings files are read by default on each platform, and the variables that relocate them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, task } from "../support/samples.ts";
import { world } from "../support/world.ts";

const TOML = 'notify = ["x"]';
/** Returns content that produces exactly one entry in the kind of settings file that `path` names. */
const createContent = (path) => {
  if (path.endsWith(".toml")) return TOML;
  if (path.endsWith("tasks.json")) return task("x");
  if (path.endsWith("cli-config.json")) return { statusLine: { command: "x" } };
  return /User|Machine|\.vscode\/|workspace$/.test(path.replace("Users", "")) ? { tasks: task("x") } : hook("x");
};
const listEditorPaths = (base) =>
  ["Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf", "Devin"].flatMap((product) =>
    ["tasks.json", "settings.json", "profiles/1a/tasks.json", "profiles/1a/settings.json"].map(
      (file) => `${base}/${product}/User/${file}`,
    ),
  );
const listClaudeManagedPaths = (base) => [`${base}/managed-settings.json`, `${base}/managed-settings.d/10-a.json`];
const listCodexSystemPaths = (base) =>
  ["hooks.json", "config.toml", "requirements.toml"].map((file) => `${base}/${file}`);

const COMMON_PATHS = [
  ...["~/.claude", "~/app/.claude"].flatMap((folder) => [`${folder}/settings.json`, `${folder}/settings.local.json`]),
  ...["hooks.json", "config.toml", "work.config.toml", "managed_config.toml"].map((file) => `~/.codex/${file}`),
  ...["hooks.json", "managed/active-team-hooks/hooks.json", "cli-config.json"].map((file) => `~/.cursor/${file}`),
  ...[
    ".codex/hooks.json",
    ".codex/config.toml",
    ".cursor/hooks.json",
    ".vscode/tasks.json",
    ".vscode/settings.json",
    "a.code-workspace",
  ].map((file) => `~/app/${file}`),
  ...["vscode-server", "vscode-server-insiders", "vscodium-server", "cursor-server", "windsurf-server"].map(
    (name) => `~/.${name}/data/Machine/settings.json`,
  ),
];
const MAC_APP_SUPPORT = "/Library/Application Support";
const PLATFORM_PATHS = {
  linux: [
    ...listClaudeManagedPaths("/etc/claude-code"),
    ...listCodexSystemPaths("/etc/codex"),
    "/etc/codex/managed_config.toml",
    "/etc/cursor/hooks.json",
    ...listEditorPaths("~/.config"),
  ],
  darwin: [
    ...listClaudeManagedPaths(`${MAC_APP_SUPPORT}/ClaudeCode`),
    ...listCodexSystemPaths("/etc/codex"),
    "/etc/codex/managed_config.toml",
    `${MAC_APP_SUPPORT}/Cursor/hooks.json`,
    ...listEditorPaths(`~${MAC_APP_SUPPORT}`),
  ],
  win32: [
    ...listClaudeManagedPaths("C:/Program Files/ClaudeCode"),
    ...listClaudeManagedPaths("C:/ProgramData/ClaudeCode"),
    ...listCodexSystemPaths("C:/ProgramData/OpenAI/Codex"),
    "C:/ProgramData/Cursor/hooks.json",
    ...listEditorPaths("~/AppData/Roaming"),
  ],
};
const createFiles = (paths) => Object.fromEntries(paths.map((path) => [path, createContent(path)]));

for (const [platform, platformPaths] of Object.entries(PLATFORM_PATHS)) {
  test(`on ${platform}, reads that platform's locations and no others, and reports each under the right source`, async () => {
    const ignoredPaths = [
      "~/app/child/.claude/settings.json",
      "~/.config/Code/User/profiles/a/b/tasks.json",
      "~/.vscode-server/data/Machine/tasks.json",
      "~/.claude.json",
    ];
    const box = world(createFiles([...COMMON_PATHS, ...Object.values(PLATFORM_PATHS).flat(), ...ignoredPaths]), {
      platform,
    });
    const sources = (await box.entries()).map(({ source }) => source);
    assert.deepEqual(
      sources.sort(),
      [...COMMON_PATHS, ...platformPaths].map((path) => path.replace("~", "home")).sort(),
    );
    assert.ok(!box.touched.some((path) => path.endsWith(".claude.json")));
  });
}

/** Each row: the platform, a variable, its value, a file in that folder, and the normalized folder if it differs. */
const RELOCATIONS = [
  ["linux", "CLAUDE_CONFIG_DIR", "/opt/moved", "settings.json"],
  ["darwin", "CODEX_HOME", "/opt/moved", "config.toml"],
  ["linux", "CURSOR_CONFIG_DIR", "/opt/moved", "cli-config.json"],
  ["linux", "XDG_CONFIG_HOME", "/opt/moved", "cursor/cli-config.json"],
  ["linux", "XDG_CONFIG_HOME", "/opt/moved", "Code/User/tasks.json"],
  ["darwin", "VSCODE_PORTABLE", "/opt/moved", "user-data/User/tasks.json"],
  ["linux", "VSCODE_APPDATA", "/opt/moved", "Code/User/tasks.json"],
  ["win32", "APPDATA", "c:\\Moved\\", "Code/User/tasks.json", "C:/Moved"],
  ["win32", "ProgramData", "C:\\Moved", "OpenAI/Codex/config.toml", "C:/Moved"],
];
for (const [platform, variable, value, file, folder = value] of RELOCATIONS) {
  test(`on ${platform}, reads ${file} in the folder that ${variable} names, as a separate scope`, async () => {
    const box = world(createFiles([`${folder}/${file}`, "~/.claude/settings.json"]), {
      platform,
      env: { [variable]: value },
    });
    assert.deepEqual((await box.entries()).map(({ scope, source }) => [scope, source]).sort(), [
      [`${variable}=${folder}`, `${folder}/${file}`],
      ["user", "home/.claude/settings.json"],
    ]);
  });
}

test("a variable that names the default folder adds no scope", async () => {
  const env = { APPDATA: "C:\\Users\\dev\\AppData\\Roaming", ProgramData: "C:\\ProgramData", XDG_CONFIG_HOME: "C:\\x" };
  assert.deepEqual((await world({}, { platform: "win32", env }).json("list")).scopes, ["user", "C:/Users/dev/app"]);
});

test("CURSOR_CONFIG_DIR does not relocate hooks.json", async () => {
  assert.deepEqual(
    await world({ "/opt/moved/hooks.json": hook("x") }, { env: { CURSOR_CONFIG_DIR: "/opt/moved" } }).lines(),
    [],
  );
});

test("accepts a Windows folder that is written with backslashes and a lower-case drive letter", async () => {
  const box = world({ "C:/src/x/.claude/settings.json": hook("x") }, { platform: "win32" });
  const [{ scope, source }] = await box.entries("c:\\src\\x\\");
  assert.deepEqual([scope, source], ["C:/src/x", "C:/src/x/.claude/settings.json"]);
});
