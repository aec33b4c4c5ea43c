// Tests the hooks and commands that are read from Cursor's settings without --deep.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const HOOKS = ".cursor/hooks.json";
const cursorHook = (event, handler) => ({ [HOOKS]: { hooks: { [event]: [handler] } } });

/** Each row: the files, and the expected entries as `when event line`. */
const READ_CASES = [
  [cursorHook("sessionStart", { command: "x" }), ["start sessionStart x"]],
  [cursorHook("workspaceOpen", { command: "x" }), ["start workspaceOpen x"]],
  [
    cursorHook("beforeShellExecution", { type: "prompt", prompt: "No deploys." }),
    ["event beforeShellExecution No deploys."],
  ],
  [
    { [HOOKS]: '// c\n{"version": "bad", "hooks": {"unknown": [{"command": "https://example.invalid /* a */"},]}}' },
    ["event unknown https://example.invalid /* a */"],
  ],
  [
    { "~/.cursor/cli-config.json": { model: "m", statusLine: { type: "command", command: "x" } } },
    ["auto statusLine x"],
  ],
  [
    {
      ".cursor/worktrees.json": {
        "setup-worktree": ["a", "b"],
        "setup-worktree-unix": "u.sh",
        "setup-worktree-windows": "w.ps1",
      },
    },
    ["auto setup-worktree a; b", "auto setup-worktree-unix u.sh", "auto setup-worktree-windows w.ps1"],
  ],
  [
    { ".cursor/environment.json": { install: "in the cloud" }, ".cursor/cli.json": { statusLine: { command: "x" } } },
    [],
  ],
];
for (const [files, expected] of READ_CASES) {
  test(`lists the expected entries for the files ${JSON.stringify(files)}`, async () =>
    assert.deepEqual(await world(files).lines(), expected));
}

test("adding the default type or cosmetic fields to a hook raises no alarm", async () => {
  const edited = cursorHook("stop", { type: "command", command: "x", timeout: 1, failClosed: true, loop_limit: null });
  assert.deepEqual(await world(cursorHook("stop", { command: "x" })).after(edited), []);
});

test("reports a change to a matcher that is an object", async () => {
  const box = world(cursorHook("stop", { command: "x", matcher: { tool: "a" } }));
  assert.deepEqual(
    await box.after(cursorHook("stop", { command: "x", matcher: { tool: "b" } })).then((changes) => changes.sort()),
    ["ADDED stop", "REMOVED stop"],
  );
});

test("raises no alarm when Cursor's CLI rewrites its config with only cosmetic changes", async () => {
  const config = (n) => ({
    "~/.cursor/cli-config.json": {
      model: n,
      statusLine: { command: "x", padding: n, updateIntervalMs: n, timeoutMs: n },
    },
  });
  assert.deepEqual(await world(config(1)).after(config(2)), []);
});

test("finds a hook that is visible only if comment markers inside strings are treated as comments", async () => {
  const text = '{"hooks": {"stop": [{"command": "x"}]}, "a": "/*", "hooks": {}, "b": "*/"}';
  assert.deepEqual(await world({ [HOOKS]: text }).lines(), ["event stop x"]);
});

test("lists the Claude Code hooks that Cursor imports once, under Claude Code", async () => {
  const entries = await world({ [SETTINGS]: hook("x"), [HOOKS]: { hooks: {} } }).entries();
  assert.deepEqual(
    entries.map(({ tool }) => tool),
    ["claude"],
  );
});
