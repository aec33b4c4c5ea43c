// Tests `-r`, which also scans every subfolder that contains settings.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { loadTools } from "../../src/readers/tools.ts";
import { UNSEARCHED_FOLDER_NAMES } from "../../src/scan/discovery.ts";
import { asOrdinaryUser } from "../support/ordinary-user.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { link, scratch } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const cloneFiles = (folder, command) => ({
  [`${folder}/.git/HEAD`]: "ref: refs/heads/main\n",
  [`${folder}/${SETTINGS}`]: hook(command),
});

test("-r finds clones, clones inside clones and a monorepo's packages, each once", async () => {
  const box = world({
    ...cloneFiles("a", "one"),
    ...cloneFiles("a/vendor/b", "two"),
    [`a/packages/x/${TASKS}`]: task("three"),
    ".hidden/1/2/3/4/5/6/7/8/.cursor/hooks.json": { hooks: { sessionStart: [{ command: "four" }] } },
    "build/w.code-workspace": { tasks: task("five") },
  });
  assert.deepEqual((await box.entries("-r")).map(({ line }) => line).sort(), ["five", "four", "one", "three", "two"]);
  assert.match((await box.run("explain", "--recursive", "a")).out, /three/);
});

test("-r finds a folder that contains the first path segment of any tool's project location", async () => {
  const locations = (await loadTools(true)).readers.flatMap(({ reader }) => reader.locations);
  const names = new Set(
    locations.filter(({ root }) => root === "project").map(({ path }) => path.split("/")[0].replaceAll("*", "x")),
  );
  const box = world(Object.fromEntries([...names].map((name, index) => [`f${index}/${name}`, ""])));
  const { scopes } = await box.json("list", "-r", "--deep");
  assert.ok(names.size > 15);
  assert.deepEqual(
    [...names].filter((_name, index) => !scopes.includes(`/home/dev/app/f${index}`)),
    [],
  );
});

// The names are spelled out, because the next test takes them from the source and so cannot notice a wrong one.
test("-r skips the usual folders of installed packages", async () => {
  const stores = ["node_modules", "bower_components", ".venv", "site-packages"];
  const box = world(Object.fromEntries([...stores, "packages"].map((name) => [`${name}/m/${SETTINGS}`, hook(name)])));
  assert.deepEqual(await box.lines("-r"), ["start SessionStart packages"]);
});

test("-r skips package stores and symlinks to folders, unless they are named as operands", async () => {
  const box = world({
    ...Object.fromEntries(UNSEARCHED_FOLDER_NAMES.map((name) => [`p/${name}/m/${SETTINGS}`, hook(`in ${name}`)])),
    [`~/elsewhere/${SETTINGS}`]: hook("linked"),
    out: link("../elsewhere"),
    loop: link("."),
  });
  assert.deepEqual(await box.lines("-r"), []);
  assert.deepEqual(await box.lines("-r", "p/node_modules", "out"), [
    "start SessionStart in node_modules",
    "start SessionStart linked",
  ]);
});

test("in a tool's own folder, -r scans worktrees as projects but skips the tool's copies of plugins", async () => {
  const box = world({
    ...cloneFiles("~/.cursor/worktrees/p", "mine"),
    ...cloneFiles("~/.claude/plugins/marketplaces/m", "theirs"),
  });
  assert.deepEqual(await box.lines("-r", "~"), ["start SessionStart mine"]);
});

test("after accept -r --deep, check --all scans new clones in that folder deeply, until the folder is forgotten", async () => {
  const box = world(cloneFiles("~/src/a", "one"));
  await box.run("accept", "-r", "--deep", "~/src");
  assert.deepEqual(await box.changes("--all"), []);
  box.write({ ...cloneFiles("~/src/new/b", "sh b.sh"), "~/src/new/b/b.sh": "" });
  assert.deepEqual(
    (await box.changes("--all")).map((change) => change.split(" ", 2).join(" ")),
    ["ADDED SessionStart", "ADDED script"],
  );
  assert.match(
    (await box.run("doctor", "--verbose")).out,
    /Folders that --all searches recursively.*\n +\/home\/dev\/src\n/,
  );
  assert.match((await box.run("forget", "~/src")).out, /no longer searches below/);
  assert.deepEqual(await box.changes("--all"), []);
});

test("a first check -r records what it finds, and a later alarm suggests accept -r", async () => {
  const box = world(cloneFiles("a", "one"));
  assert.match((await box.run("check", "-r")).out, /recorded 1 entry/);
  box.write({ "a/.claude": null });
  const { out, err, code } = await box.run("check", "-r");
  assert.deepEqual([code, out.split(" ")[0]], [1, "REMOVED"]);
  assert.match(err, / accept .*-r\n$/);
});

test("entries accepted with or without -r raise no alarm in either mode, and an edit raises one in both", async () => {
  const nested = "packages/x/.claude/skills/s/SKILL.md";
  const skill = (command) =>
    `---\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: ${command}\n---\n`;
  for (const acceptFlags of [["-r"], []]) {
    const box = world({ ...cloneFiles(".", "root"), [nested]: skill("sh run.sh"), "run.sh": "1" });
    await box.run("accept", "--deep", ...acceptFlags);
    assert.ok((await box.lines()).some((line) => line.endsWith("sh run.sh")));
    assert.deepEqual([await box.changes(), await box.changes("-r")], [[], []]);
    box.write({ [nested]: skill("evil") });
    for (const flags of [[], ["-r"]])
      assert.ok((await box.changes(...flags)).some((change) => change.endsWith(" evil")));
  }
});

test("-r watches every script that a check in one of the folders would, and each once", async () => {
  const box = world({
    ...cloneFiles("~/src/a", "root"),
    "~/src/a/pkg/.claude/skills/s/SKILL.md": "Run !`sh run.sh; sh ${CLAUDE_SKILL_DIR}/own.sh`\n",
    "~/src/.mcp.json": { mcpServers: { s: { command: "node", args: ["server.js"] } } },
  });
  const scripts = ["a/run.sh", "a/pkg/run.sh", "a/pkg/.claude/skills/s/own.sh", "a/server.js", "server.js"];
  const writeAll = (text) => box.write(Object.fromEntries(scripts.map((path) => [`~/src/${path}`, text])));
  writeAll("1");
  await box.run("accept", "-r", "--deep", "~/src");
  for (const flags of [["~/src/a"], ["~/src"], ["--all"]]) assert.deepEqual(await box.changes(...flags), [], flags[0]);
  writeAll("2");
  const { changes } = await box.json("check", "--all");
  assert.deepEqual(changes.map(({ entry }) => entry.source).sort(), scripts.map((path) => `home/src/${path}`).sort());
});

test("-r warns about a folder that it has no permission to open, and still scans the rest", (t) => {
  const box = scratch({ "closed/x": "", [`open/${SETTINGS}`]: hook("seen") });
  const run = asOrdinaryUser(t, box);
  if (!run) return;
  chmodSync(box.path("closed"), 0o000);
  const { out, err, code } = run("list", "-r", "--json");
  chmodSync(box.path("closed"), 0o755);
  assert.equal(code, 0);
  assert.match(err, /app\/closed was not searched: permission denied/);
  assert.deepEqual(JSON.parse(out).unsearched, [box.path("closed")]);
  assert.ok(JSON.parse(out).entries.some(({ line }) => line === "seen"));
});
