// Tests that large results stay readable on a terminal, and within GitHub's size limits.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, installedPlugins, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const manyHooks = (count, event, name) => ({
  [event]: Array.from({ length: count }, (_, index) => ({ command: `${name} ${index}` })),
});

test("on a terminal, a large alarm folds a plugin's scripts, and --verbose and a pipe show them all", async () => {
  const box = world();
  const names = (count, name) => Array.from({ length: count }, (_, index) => `${name}${index}.sh`);
  const hookRunning = (scripts) => [{ command: scripts.map((name) => `sh $CLAUDE_PLUGIN_ROOT/${name}`).join(";") }];
  const [early, late] = [names(8, "early"), names(29, "late")];
  const plugin = {
    "hooks/hooks.json": { hooks: { SessionStart: hookRunning(early), Stop: hookRunning(late) } },
    ...Object.fromEntries([...early, ...late].map((name) => [name, ""])),
  };
  await box.after(
    { ...installedPlugins(["p", "1", plugin]), [SETTINGS]: { hooks: manyHooks(2, "Stop", "own") } },
    "--deep",
  );
  const text = await box.onTerminal("check");
  assert.match(text, /^claude-plugin:p@m: 39 changes.*^ADDED {3}start scripts {2}claude-plugin:p@m\/ {2}37 files$/ms);
  const count = (out) => out.match(/^ADDED/gm).length;
  const piped = (await box.run("check")).out;
  assert.deepEqual([count(text), count(await box.onTerminal("check", "--verbose")), count(piped)], [5, 41, 41]);
  assert.match(piped, /^(?:ADDED .*\n {9}.*\n(?: {7}- .*\n)*)+$/);
});

test("doctor fits on one screen with problems first, and --verbose shows the rest", async () => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`skills/s${index}/SKILL.md`, ""]));
  const box = world(
    installedPlugins(...Array.from({ length: 10 }, (_, index) => [`p${index}`, "1", { ...files, ".mcp.json": "{" }])),
  );
  const lines = async (...flags) => (await box.run("doctor", "--deep", ...flags)).out.trimEnd().split("\n");
  const brief = await lines();
  assert.deepEqual([brief[0], brief[4], brief.length <= 24], ["Unreadable", "  and 7 more", true]);
  assert.equal(
    (await lines("--verbose")).filter((line) => line.endsWith("SKILL.md") && line.includes("/cache/")).length,
    400,
  );
});

test("large Markdown and SARIF reports keep what runs at startup, and count the changes that they omit", async () => {
  const box = world();
  await box.after({ [SETTINGS]: { hooks: { ...manyHooks(6000, "Stop", "é"), ...hook("echo `id` *x* <b>").hooks } } });
  const markdown = (await box.run("check", "--format", "markdown")).out;
  const [shown, more] = [
    markdown.match(/^- \*\*ADDED/gm).length,
    Number(/(\d+) more changes are left out/.exec(markdown)[1]),
  ];
  assert.deepEqual([Buffer.byteLength(markdown) < 65_536, shown + more, markdown.includes("echo")], [true, 6001, true]);
  const { results } = JSON.parse((await box.run("check", "--format", "sarif")).out).runs[0];
  assert.deepEqual(
    [results.length, results[0].message.markdown],
    [5000, "ADDED start `SessionStart`: `` echo `id` *x* <b> ``"],
  );
  assert.match(results.at(-1).message.text, /first of 1002 more changes/);
});
