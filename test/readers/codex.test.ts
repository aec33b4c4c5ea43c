// Tests the hooks and commands that are read from Codex's config.toml and hooks.json without --deep.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook } from "../support/samples.ts";
import { world } from "../support/world.ts";

const CONFIG = "~/.codex/config.toml";
const HOOKS = "~/.codex/hooks.json";
const STOP_HOOK = '[[hooks.Stop]]\nhooks = [{ type = "command", command = "x" }]\n';

/** Each row: the text of config.toml, and the expected entries as `when event line`. */
const READ_CASES = [
  ['[[hooks.SessionStart]]\n[[hooks.SessionStart.hooks]]\ntype = "command"\ncommand = "x"', ["start SessionStart x"]],
  [
    '"hooks".\'PreModelRequest\' = [{ hooks = [{\n type = "command", # 1.1\n command = "\\x78",\n}] }]',
    ["event PreModelRequest x"],
  ],
  [
    '[[hooks.Stop]]\nhooks = [{ type = "mcp_tool", server = "s", tool = "t" }, { type = "prompt" }]',
    ["event Stop s t", 'event Stop {"type": "prompt"}'],
  ],
  [
    '[[hooks.Stop]]\nhooks = [{ type = "command", command = " ", command_windows = "w.cmd" }]',
    ["event Stop [windows: w.cmd]"],
  ],
  [
    `[features]\nhooks = false\n${STOP_HOOK}[hooks.state."a:stop:0:0"]\nenabled = false\ntrusted_hash = "h"`,
    ["event Stop x"],
  ],
  ['[hooks]\nmanaged_dir = "/a"\nwindows_managed_dir = "b"', []],
  ['[profiles.old]\nhooks.Stop = [{ hooks = [{ command = "x" }] }]', []],
  ['hooks.state = [{ hooks = [{ command = "x" }] }]', ["event state x"]],
  ['notify = ["say", "all done"]', ['auto notify say "all done"']],
  ['[model_providers.p.auth]\ncommand = "get"\nargs = ["a"]', ["auto model_providers.auth get a"]],
  [
    '[model_providers.p.aws]\ncredential_export.command = "a"\nauth_refresh.command = "b"',
    ["auto model_providers.aws.auth_refresh b", "auto model_providers.aws.credential_export a"],
  ],
  ['[mcp_servers.s]\ncommand = "deep only"', []],
];
for (const [text, expected] of READ_CASES) {
  test(`lists the expected entries for the config ${JSON.stringify(text)}`, async () =>
    assert.deepEqual(await world({ [CONFIG]: text }).lines(), expected));
}

test("lists the hooks from both config.toml and hooks.json, for the user and for the project", async () => {
  const box = world({
    [CONFIG]: STOP_HOOK,
    [HOOKS]: hook("x", "Stop"),
    ".codex/config.toml": STOP_HOOK,
    ".codex/hooks.json": hook("x", "Stop"),
  });
  assert.equal((await box.entries()).length, 4);
});

test("shows the current platform's command first, and computes the same hash on every platform", async () => {
  const files = { [HOOKS]: hook("a.sh", "Stop", { commandWindows: "a.cmd" }) };
  const [[linux], [windows]] = [await world(files).entries(), await world(files, { platform: "win32" }).entries()];
  assert.deepEqual([linux.line, windows.line], ["a.sh [windows: a.cmd]", "a.cmd [other systems: a.sh]"]);
  assert.equal(linux.hash, windows.hash);
});

test("on Linux, changing the Windows command raises an alarm, and respelling its key does not", async () => {
  const box = world({ [HOOKS]: hook("a", "Stop", { commandWindows: "b", timeout: 1 }) });
  assert.deepEqual(
    await box.after({ [HOOKS]: hook("a", "Stop", { command_windows: "b", timeoutSec: 2, additionalContextLimit: 3 }) }),
    [],
  );
  assert.deepEqual(await box.after({ [HOOKS]: hook("a", "Stop", { command_windows: "c" }) }), ["CHANGED Stop"]);
});

test("raises no alarm for the settings that Codex writes by itself", async () => {
  const rewritten = `model = "m"\n${STOP_HOOK}[hooks.state."a:stop:0:0"]\ntrusted_hash = "h"\n[projects."/a"]\ntrust_level = "trusted"\n[notice]\na = 1\n[tui]\nb = 2`;
  assert.deepEqual(await world({ [CONFIG]: STOP_HOOK }).after({ [CONFIG]: rewritten }), []);
});

test("a changed matcher raises an alarm even on an event that ignores matchers", async () => {
  assert.deepEqual(
    await world({ [HOOKS]: hook("x", "Stop", {}, "a") }).after({ [HOOKS]: hook("x", "Stop", {}, "(") }),
    ["CHANGED Stop"],
  );
});

test("reads hooks from a file that Codex itself would reject", async () => {
  assert.deepEqual(
    await world({
      [HOOKS]: '\ufeff// c\n{"other": 1, "hooks": {"Stop": [{"hooks": [{"type": "new", "command": "x"},]}]}}',
    }).lines(),
    ["event Stop x"],
  );
});

test("reports a list in a position where an object is expected", async () => {
  assert.deepEqual(await world({ [HOOKS]: { hooks: { Stop: [[null, [["command", "x"]]]] } } }).lines(), [
    'event Stop unknown shape: [null, [["command", "x"]]]',
  ]);
  assert.deepEqual(await world({ [HOOKS]: [hook("x").hooks] }).lines(), [
    "start unreadable the top level is not an object at line 1, column 1",
  ]);
});

test("reads hooks from a subagent's config file", async () => {
  const box = world({ [CONFIG]: '[agents.a]\nconfig_file = "agents/a.toml"', "~/.codex/agents/a.toml": STOP_HOOK });
  assert.deepEqual(
    (await box.entries()).map(({ source }) => source),
    ["home/.codex/agents/a.toml"],
  );
});

test("lists the desktop app's setup scripts, but not its manual actions", async () => {
  const text =
    '[setup]\nscript = "a"\n[setup.win32]\nscript = "b"\n[cleanup]\nscript = ""\n[[actions]]\ncommand = "manual"';
  assert.deepEqual(await world({ ".codex/environments/environment.toml": text }).lines(), ["auto setup a [win32: b]"]);
});

test("a linked worktree inherits hooks, and nothing else, from the main checkout", async () => {
  const box = world({
    ".git": "gitdir: ../main/.git/worktrees/app\n",
    "~/main/.codex/config.toml": `notify = ["n"]\n${STOP_HOOK}`,
  });
  assert.deepEqual(
    (await box.entries()).map(({ scope, source, event }) => [scope, source, event]),
    [["/home/dev/app", "home/main/.codex/config.toml", "Stop"]],
  );
});
