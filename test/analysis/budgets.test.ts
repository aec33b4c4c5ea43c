// Tests that a script, hook, folder or plugin that exhausts its analysis budget does not affect the others.
import assert from "node:assert/strict";
import { test } from "node:test";
import { costly, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const stop = (...commands) => ({ hooks: { Stop: commands.map((command) => ({ command })) } });
const crowd = Array.from({ length: 2000 }, (_, i) => `echo ${i}`);
const sourcesOf = (entries, wanted) => entries.filter(({ type }) => type === wanted).map(({ source }) => source);

test("hooks that exhaust the budget in one folder do not reduce the next folder's budget", async () => {
  const box = world({
    [`~/a/${SETTINGS}`]: stop(...Array.from({ length: 8 }, (_, i) => `sh greedy.sh ${i}`)),
    "~/a/greedy.sh": costly(4e6),
    [`~/b/${SETTINGS}`]: stop("sh long.sh", ...crowd),
    "~/b/long.sh": `${costly(1e6)}sh last.sh`,
    "~/b/last.sh": "",
  });
  const entries = await box.entries("--deep", "~/a", "~/b");
  assert.deepEqual(sourcesOf(entries, "unreadable"), []);
  assert.deepEqual(sourcesOf(entries, "script"), ["home/a/greedy.sh", "home/b/last.sh", "home/b/long.sh"]);
});

test("hooks that exhaust their budgets do not affect the hooks before or after them", async () => {
  const box = world({
    [SETTINGS]: stop(
      "sh long.sh before",
      "sh greedy.sh 1",
      "sh greedy.sh 2",
      "sh greedy.sh 3",
      "sh long.sh after",
      ...crowd,
    ),
    "greedy.sh": costly(4e6),
    "long.sh": `${costly(2e6)}sh "$1.sh"`,
    "before.sh": "",
    "after.sh": "",
  });
  assert.deepEqual(
    sourcesOf(await box.entries("--deep"), "script"),
    ["after.sh", "before.sh", "greedy.sh", "long.sh"].map((name) => `home/app/${name}`),
  );
});

test("a hook is still followed after 50 others have exhausted their budgets", async () => {
  const greedy = Array.from({ length: 50 }, (_, i) => `sh greedy.sh ${i}`);
  const box = world({
    [SETTINGS]: stop(...greedy, "sh long.sh"),
    "greedy.sh": costly(4e6),
    "long.sh": `${costly(1e5)}sh last.sh`,
    "last.sh": "",
  });
  assert.ok(sourcesOf(await box.entries("--deep"), "script").includes("home/app/last.sh"));
});

test("after a script that nearly exhausts the budget, the rest of its hook is still followed", async () => {
  const imports = Array.from({ length: 2000 }, (_, i) => `require("./missing${i}.js");`).join("");
  const box = world({
    [SETTINGS]: stop("sh nearly.sh; node a.js"),
    "nearly.sh": costly(2_950_000),
    "a.js": `${imports}require("./last.js");`,
    "last.js": "",
  });
  const entries = await box.entries("--deep");
  assert.deepEqual(sourcesOf(entries, "unreadable"), []);
  assert.deepEqual(sourcesOf(entries, "script"), ["home/app/a.js", "home/app/last.js", "home/app/nearly.sh"]);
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
