// `--under` limits `list`, `explain` and `accept` to a file, a folder or a plugin.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, installedPlugins, pluginWithScript, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const FILES = {
  [`~/${SETTINGS}`]: { ...hook("users"), enabledPlugins: { "one@m": true } },
  [SETTINGS]: hook("apps"),
  ".cursor/hooks.json": hook("cursors"),
  [`~/app2/${SETTINGS}`]: hook("others"),
  ...installedPlugins(
    ["one", "1", { "hooks/hooks.json": hook("ones") }],
    ["two", "1", { "hooks/hooks.json": hook("twos") }],
  ),
};

const CASES = [
  [".", "apps", "cursors"],
  [".cursor/hooks.json", "cursors"],
  ["home/app/.claude", "apps"],
  ["~/app2", "others"],
  ["~/.claude/settings.json", "one@m is enabled", "users"],
  ["~/.claude/plugins/cache/m/two", "twos"],
  ...["one", "one@m", "claude-plugin:one@m"].map((name) => [name, "one@m is enabled", "ones"]),
];
for (const [under, ...expected] of CASES) {
  test(`--under ${under} lists, explains and accepts ${expected}`, async () => {
    const box = world();
    await box.after(FILES, "--deep");
    const listPending = async () => (await box.json("check", ".", "~/app2")).changes.map(({ entry }) => entry.line);
    assert.deepEqual((await box.entries("--under", under)).map(({ line }) => line).sort(), expected);
    assert.deepEqual((await box.run("explain", "--under", under)).out.match(/(?<=What {6}).*/g).sort(), expected);
    const before = await listPending();
    await box.run("accept", "--under", under);
    assert.deepEqual(
      await listPending(),
      before.filter((line) => !expected.includes(line)),
    );
  });
}

test("accept --under leaves the user scope and its depth alone, also with no baseline", async () => {
  const box = world(FILES);
  await box.run("accept", "--under", ".");
  assert.deepEqual(await box.changes(), ["ADDED SessionStart users"]);
  await box.run("accept", "--deep", "--under", ".");
  assert.deepEqual(await box.changes(), ["ADDED SessionStart users"]);
});

test("a plugin that is gone can be named, and a name that is unknown or ambiguous is refused", async () => {
  const box = world(installedPlugins(["one", "1", pluginWithScript("")]));
  await box.after(installedPlugins(), "--deep");
  assert.match((await box.run("accept", "--under", "one")).out, /Accepted 2 changes/);
  assert.match(
    (await box.run("accept", "--under", "none")).err,
    /--under none matches no file, folder or scanned plugin/,
  );
  box.write({ ...FILES, "~/.cursor/plugins/local/one/hooks/hooks.json": hook("namesake") });
  const { code, err } = await box.run("accept", "--under", "one");
  assert.deepEqual([code, /could be .* or /.test(err)], [2, true]);
});
