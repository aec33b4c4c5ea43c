// Tests the comparison with the baseline: how entries are paired, how a change is described, and which scopes count.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, SECRETS, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

/** Builds a settings file of Stop hooks, each given as `matcher:command`. */
const hooks = (...specs) => ({
  [SETTINGS]: {
    hooks: {
      Stop: specs.map((spec) => spec.split(":")).map(([matcher, command]) => ({ matcher, hooks: [{ command }] })),
    },
  },
});

/** Each case is `[hooks before, hooks after, expected changes]`. */
const CASES = [
  [["a:1", "b:2"], ["b:2", "a:1"], []],
  [["a:1"], ["a:1", "a:1"], ["ADDED"]],
  [["a:1", "a:1"], ["a:1"], ["REMOVED"]],
  [["a:1", "a:2"], ["a:3", "a:1"], ["CHANGED"]],
  [["a:1"], ["b:1"], ["CHANGED"]],
  [["a:1"], ["b:2"], ["REMOVED", "ADDED"]],
  [
    ["a:1", "b:2"],
    ["a:2", "b:1"],
    ["CHANGED", "CHANGED"],
  ],
  [[`${"m".repeat(200)}a:1`], [`${"m".repeat(200)}b:1`], ["CHANGED"]],
  [["a b:1"], ["a  b:1"], ["CHANGED"]],
];
for (const [before, after, expected] of CASES) {
  test(`going from ${before.join().slice(-20)} to ${after.join().slice(-20)} reports ${expected.join(" and ") || "nothing"}`, async () => {
    assert.deepEqual(
      await world(hooks(...before)).after(hooks(...after)),
      expected.map((change) => `${change} Stop`),
    );
  });
}

/** Each case builds settings from a value, and has the remark expected when that value changes from "a" to "b". */
const REMARK_CASES = [
  [(value) => hook(`run ${SECRETS[0].text}${value}`), "differs in command: a redacted value"],
  [(value) => hook(`${"x".repeat(200)}${value}`), "differs in command: the truncated part"],
  [(value) => hook("x", "Stop", { env: { A: value } }), "differs in env"],
  [(value) => hook("x", "Stop", {}, value), "differs in matcher (was a)"],
  [(value) => hook(value, "Stop", { cwd: value }), "differs in cwd"],
];
for (const [settings, remark] of REMARK_CASES) {
  test(`a change that the line does not show gets the remark "${remark}"`, async () => {
    const box = world({ [SETTINGS]: settings("a") });
    await box.after({ [SETTINGS]: settings("b") });
    assert.equal((await box.run("check")).out.split("\n")[3], `       - ${remark}`);
  });
}

test("checking one folder never reports another, and a new folder's hooks are ADDED", async () => {
  const box = world({ [SETTINGS]: hook("a"), "~/b/.claude/settings.json": hook("b") });
  await box.run("check");
  assert.deepEqual(
    (await box.json("check", "~/b")).changes.map(({ change, entry }) => [change, entry.line]),
    [["ADDED", "b"]],
  );
  await box.run("accept", "~/b");
  assert.equal((await box.json("check")).status, "match");
});

test("with or without a named folder, the parents up to the work tree's root are read", async () => {
  const box = world({
    "~/.git/HEAD": "",
    "/home/.claude/settings.json": hook("above the root"),
    ".git/not-a-repository": "",
  });
  assert.deepEqual((await box.json("list")).scopes, ["user", "/home/dev", "/home/dev/app"]);
  assert.deepEqual((await box.json("list", ".")).scopes, ["user", "/home/dev", "/home/dev/app"]);
});

test("when the home folder is scanned as a project, files that are also user settings belong to the user scope", async () => {
  const box = world({
    "~/.claude/settings.json": hook("x"),
    "~/.codex/hooks.json": hook("x"),
    "~/.mcp.json": { mcpServers: { s: { command: "x" } } },
    "~/.vscode/mcp.json": { servers: { s: { command: "x" } } },
  });
  assert.deepEqual(
    (await box.entries("~", "--deep")).map(({ scope }) => scope),
    ["user", "user", "user", "/home/dev"],
  );
});

test("an accepted CLAUDE_CONFIG_DIR is still scanned after the variable is unset, until forget removes it", async () => {
  const box = world({ "/opt/c/settings.json": hook("a") }, { env: { CLAUDE_CONFIG_DIR: "/opt/c" } });
  await box.run("check");
  delete box.env.CLAUDE_CONFIG_DIR;
  assert.deepEqual(await box.after({ "/opt/c/settings.json": hook("b") }), ["CHANGED SessionStart"]);
  await box.run("forget", "/opt/c");
  assert.equal((await box.json("check")).status, "match");
});

test("--deep is stored for each scope, and a new scope inherits it from the user scope", async () => {
  const server = { mcpServers: { s: { command: "x" } } };
  const box = world({ [SETTINGS]: hook("x"), ".mcp.json": server, "~/b/.mcp.json": server });
  const changes = async (...args) =>
    (await box.json("check", ...args)).changes.map(({ change, entry }) => `${change} ${entry.event}`);
  await box.run("check");
  assert.deepEqual(await changes("--deep"), ["ADDED mcpServer"]);
  assert.deepEqual(await changes(), []);
  await box.run("accept", "--deep");
  assert.deepEqual(await changes("~/b"), ["ADDED mcpServer"]);
  box.write({ ".mcp.json": null });
  assert.deepEqual(await changes("--no-deep"), []);
  assert.deepEqual(await changes(), ["REMOVED mcpServer"]);
  await box.run("accept", "--no-deep");
  assert.deepEqual([await changes(), await changes("~/b"), await changes("--deep")], [[], [], []]);
});

test("--deep on the first check is stored in the baseline", async () => {
  const box = world();
  await box.run("check", "--deep");
  assert.equal((await box.json("list")).deep, true);
});

test("a hook cannot pose as an unreadable file to get its command printed by doctor", async () => {
  const box = world({ [SETTINGS]: { hooks: { unreadable: [{ type: "unreadable", command: "the command" }] } } });
  assert.doesNotMatch((await box.run("doctor")).out, /the command/);
});

test("of two hooks with the same matcher, an edited hook is paired with the one that has the same line", async () => {
  const stop = (...handlers) => ({ [SETTINGS]: { hooks: { Stop: handlers } } });
  for (const [kept, gone] of ["ab", "ba"]) {
    const box = world(stop({ command: "a" }, { command: "b" }));
    await box.after(stop({ command: kept, cwd: "elsewhere" }));
    const { changes } = await box.json("check");
    assert.deepEqual(changes.map(({ change, entry, before }) => `${change} ${entry.line} ${before?.line}`).sort(), [
      `CHANGED ${kept} ${kept}`,
      `REMOVED ${gone} undefined`,
    ]);
  }
});
