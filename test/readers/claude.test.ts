// Tests the hooks and helper commands that are read from Claude Code's settings without --deep.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const handlerSettings = (fields, event = "Stop") => ({ hooks: { [event]: [{ hooks: [fields] }] } });
const STRING_HELPER_KEYS =
  "apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper proxyAuthHelper customHeadersHelper processWrapper futureHelper";

/** Each row: the settings, and the expected entries as `when event line`. */
const READ_CASES = [
  ...["SessionStart", "Setup", "InstructionsLoaded"].map((event) => [hook("x", event), [`start ${event} x`]]),
  ...["PreToolUse", "NotInventedYet", "__proto__", "constructor"].map((event) => [
    hook("x", event),
    [`event ${event} x`],
  ]),
  [hook("node", "Stop", { args: ["a b", "c"] }), ['event Stop node "a b" c']],
  [
    handlerSettings({ type: "http", url: "https://example.invalid", headers: { A: "hidden" }, command: "decoy" }),
    ["event Stop https://example.invalid [command: decoy]"],
  ],
  [handlerSettings({ type: "prompt", prompt: "Is it done?" }), ["event Stop Is it done?"]],
  [handlerSettings({ type: "agent", prompt: "Check it." }), ["event Stop Check it."]],
  [handlerSettings({ type: "mcp_tool", server: "s", tool: "t", input: { a: 1 } }), ['event Stop s t {"a": 1}']],
  [
    handlerSettings({ type: "wasm", module: "m", env: { A: "hidden" } }),
    ['event Stop {"type": "wasm", "module": "m", "env": [not shown]}'],
  ],
  [{ hooks: [{ event: "SessionStart", matcher: "m", command: "x" }] }, ["start SessionStart x"]],
  [{ hooks: { Stop: [{ type: "command", command: "x" }] } }, ["event Stop x"]],
  [{ hooks: { Stop: [{ command: "x", hooks: [{ command: "y" }] }] } }, ["event Stop x", "event Stop y"]],
  [{ hooks: { Stop: { hooks: { command: "x" } } } }, ["event Stop x"]],
  [{ hooks: { Stop: "x" } }, ['event Stop unknown shape: "x"']],
  [{ hooks: { Stop: [{ hooks: ["x"] }] } }, ['event Stop unknown shape: "x"']],
  [
    {
      hooks: {
        Stop: [
          { linux: "x", hooks: [] },
          { future: "y", hooks: null },
        ],
      },
    },
    ["event Stop [linux: x]", 'event Stop {"future": "y"}'],
  ],
  [{ hooks: 7 }, ["event hooks unknown shape: 7"]],
  [
    {
      hooks: { Stop: [], Start: [{ matcher: "x", hooks: [] }], Other: null },
      apiKeyHelper: "",
      disableAllHooks: false,
    },
    [],
  ],
  ...["statusLine", "subagentStatusLine", "fileSuggestion"].map((key) => [
    { [key]: { type: "command", command: "x" } },
    [`auto ${key} x`],
  ]),
  ...STRING_HELPER_KEYS.split(" ").map((key) => [{ [key]: "x" }, [`auto ${key} x`]]),
  [{ policyHelper: { path: "/x" } }, ["auto policyHelper /x"]],
  [
    { sandbox: { ripgrep: { command: "rg", args: ["-n"] }, bwrapPath: "/b", socatPath: "/s" } },
    ["auto sandbox.bwrapPath /b", "auto sandbox.ripgrep rg -n", "auto sandbox.socatPath /s"],
  ],
  [{ sshHostCommands: [{ command: "a" }, { command: "b" }] }, ["auto sshHostCommands a", "auto sshHostCommands b"]],
  [{ disableAllHooks: true, ...hook("x", "Stop") }, ["auto disableAllHooks disableAllHooks: true", "event Stop x"]],
];
for (const [settings, expected] of READ_CASES) {
  test(`lists the expected entries for the settings ${JSON.stringify(settings)}`, async () =>
    assert.deepEqual(await world({ [SETTINGS]: settings }).lines(), expected));
}

for (const field of [
  "args",
  "shell",
  "if",
  "env",
  "cwd",
  "url",
  "headers",
  "allowedEnvVars",
  "prompt",
  "model",
  "server",
  "tool",
  "input",
  "unheardOf",
  "timeoutCommand",
]) {
  test(`a change to a hook's ${field} raises an alarm that names the field`, async () => {
    const box = world({ [SETTINGS]: hook("x", "Stop", { [field]: "a" }) });
    assert.deepEqual(await box.after({ [SETTINGS]: hook("x", "Stop", { [field]: "b" }) }), ["CHANGED Stop"]);
    assert.deepEqual((await box.json("check")).changes[0].differs, [field]);
  });
}

test("a change to a field of a hook group is reported as a change to the group's hook", async () => {
  const group = (value) => ({
    [SETTINGS]: { hooks: { Stop: [{ if: value, description: value, hooks: [{ command: "x" }] }] } },
  });
  assert.deepEqual(await world(group("a")).after(group("b")), ["CHANGED Stop"]);
});

test("raises no alarm when Claude Code rewrites its settings with only cosmetic changes", async () => {
  const box = world({
    [SETTINGS]: { statusLine: { command: "s", padding: 0 }, ...hook("x", "Stop", { timeout: 5 }, "") },
  });
  const rewritten = {
    permissions: { allow: ["Bash(ls)"] },
    ...hook("x", "Stop", { statusMessage: "Checking" }, "*"),
    statusLine: { refreshInterval: 2, command: "s" },
  };
  assert.deepEqual(await box.after({ [SETTINGS]: rewritten }), []);
});

test("finds a hook that is visible only to parsers that do not end a line comment at U+2028", async () => {
  const text = `{ // a\u2028 /*\n "hooks": {"Stop": [{"command": "x"}]} // */\n}`;
  assert.deepEqual(await world({ [SETTINGS]: text }).lines(), ["event Stop x"]);
});
