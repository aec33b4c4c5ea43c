// Tests that a script, hook, folder or plugin that exhausts its analysis budget does not affect the others.
import assert from "node:assert/strict";
import { test } from "node:test";
import { costlyScript, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const stopHooks = (...commands) => ({ hooks: { Stop: commands.map((command) => ({ command })) } });
const CHEAP_COMMANDS = Array.from({ length: 2000 }, (_, i) => `echo ${i}`);
const listSources = (entries, wanted) => entries.filter(({ type }) => type === wanted).map(({ source }) => source);

test("hooks that exhaust the budget in one folder do not reduce the next folder's budget", async () => {
  const box = world({
    [`~/a/${SETTINGS}`]: stopHooks(...Array.from({ length: 8 }, (_, i) => `sh greedy.sh ${i}`)),
    "~/a/greedy.sh": costlyScript(4e6),
    [`~/b/${SETTINGS}`]: stopHooks("sh long.sh", ...CHEAP_COMMANDS),
    "~/b/long.sh": `${costlyScript(1e6)}sh last.sh`,
    "~/b/last.sh": "",
  });
  const entries = await box.entries("--deep", "~/a", "~/b");
  assert.deepEqual(listSources(entries, "unreadable"), []);
  assert.deepEqual(listSources(entries, "script"), ["home/a/greedy.sh", "home/b/last.sh", "home/b/long.sh"]);
});

test("hooks that exhaust their budgets do not affect the hooks before or after them", async () => {
  const box = world({
    [SETTINGS]: stopHooks(
      "sh long.sh before",
      "sh greedy.sh 1",
      "sh greedy.sh 2",
      "sh greedy.sh 3",
      "sh long.sh after",
      ...CHEAP_COMMANDS,
    ),
    "greedy.sh": costlyScript(4e6),
    "long.sh": `${costlyScript(2e6)}sh "$1.sh"`,
    "before.sh": "",
    "after.sh": "",
  });
  assert.deepEqual(
    listSources(await box.entries("--deep"), "script"),
    ["after.sh", "before.sh", "greedy.sh", "long.sh"].map((name) => `home/app/${name}`),
  );
});

test("a hook is still followed after 50 others have exhausted their budgets", async () => {
  const greedy = Array.from({ length: 50 }, (_, i) => `sh greedy.sh ${i}`);
  const box = world({
    [SETTINGS]: stopHooks(...greedy, "sh long.sh"),
    "greedy.sh": costlyScript(4e6),
    "long.sh": `${costlyScript(1e5)}sh last.sh`,
    "last.sh": "",
  });
  assert.ok(listSources(await box.entries("--deep"), "script").includes("home/app/last.sh"));
});

test("after a script that nearly exhausts the budget, the rest of its hook is still followed", async () => {
  const imports = Array.from({ length: 2000 }, (_, i) => `require("./missing${i}.js");`).join("");
  const box = world({
    [SETTINGS]: stopHooks("sh nearly.sh; node a.js"),
    "nearly.sh": costlyScript(2_950_000),
    "a.js": `${imports}require("./last.js");`,
    "last.js": "",
  });
  const entries = await box.entries("--deep");
  assert.deepEqual(listSources(entries, "unreadable"), []);
  assert.deepEqual(listSources(entries, "script"), ["home/app/a.js", "home/app/last.js", "home/app/nearly.sh"]);
});

test("a plugin with too many files does not keep the next plugin from being read", async () => {
  const plugins = { "a@m": { installPath: "/a" }, "b@m": { installPath: "/b" } };
  const box = world({
    "~/.claude/plugins/installed_plugins.json": { plugins },
    "/a/skills/keep": "",
    "/b/skills/s/SKILL.md": "!`seen`",
  });
  const { files } = box.machine;
  box.machine.files = {
    ...files,
    kind: (path) => (path.startsWith("/a/skills/") ? "file" : files.kind(path)),
    list: (path) => (path === "/a/skills" ? Array.from({ length: 50_001 }, (_, i) => `${i}`) : files.list(path)),
  };
  assert.deepEqual(await box.lines("--deep"), [
    "start unreadable more than 50,000 files to follow",
    "event inlineShell seen",
  ]);
});
