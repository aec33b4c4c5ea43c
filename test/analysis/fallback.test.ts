// Tests the fallback for code that is too long or too complex to analyse within its budget: its folder is watched, and
// the files and commands that it names literally are still followed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { costlyScript, hook, SETTINGS } from "../support/samples.ts";
import { listWatchedCode, summariseWatched } from "../support/watched-scripts.ts";
import { world } from "../support/world.ts";

/** Builds about `bytes` bytes of minified code, full of path-like and command-like strings, and appends `tail`. */
function bundle(bytes, tail) {
  const piece = (i) => `function f${i}(a){return a==="git status ${i}"?"src/${i}":require("child_process").exec(a)}`;
  return `${Array.from({ length: bytes / 90 }, (_, i) => piece(i)).join(";")};${tail}`;
}

const pluginFiles = (files) => ({
  "~/.claude/plugins/installed_plugins.json": { plugins: { "p@m": { installPath: "/p" } } },
  ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`/p/${name}`, content])),
});

for (const command of ["$(".repeat(500), `a=x;${"a=$a$a;".repeat(60)}sh $a`, `${"env ".repeat(500)}node a.js`]) {
  test(`a command over the limits is partly followed, and files that it names are watched: ${command.slice(0, 20)}`, async () => {
    assert.deepEqual(await listWatchedCode(`node b.js; ${command}`, { "b.js": "" }), ["?command", "b.js"]);
  });
}

test("a script over its budget has its folder watched, and files that it names elsewhere are followed", async () => {
  const files = {
    "hooks/a.sh": `${"env ".repeat(70)}sh tools/far.sh\n${"env ".repeat(70)}true; npm run go\n`,
    "hooks/beside.sh": "",
    "tools/far.sh": "node tools/further.js",
    "tools/further.js": "",
    "tools/unrelated.js": "",
    "package.json": { scripts: { go: "true", other: "true" } },
  };
  assert.deepEqual(await listWatchedCode("sh hooks/a.sh", files), [
    "?hooks/a.sh",
    "hooks/a.sh",
    "hooks/{beside.sh}",
    "package.json#go",
    "tools/far.sh",
    "tools/further.js",
  ]);
});

test("a plugin's script over its budget has all the plugin's code watched, with no unreadable entry", async () => {
  const box = world(
    pluginFiles({
      "hooks/hooks.json": hook('sh "${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"'),
      "hooks/a.sh": costlyScript(4e6),
      "lib/deep/b.py": "1",
      "README.md": "1",
    }),
  );
  assert.ok(!(await box.entries("--deep")).some(({ type }) => type === "unreadable"));
  assert.deepEqual(await box.after({ "/p/README.md": "2" }, "--deep"), []);
  assert.deepEqual(await box.after({ "/p/lib/deep/b.py": "2" }), ["CHANGED neighbourhood"]);
});

for (const bytes of [300_000, 2_000_000]) {
  test(`a bundle of ${bytes} bytes is watched with its imports and the files that it names`, async () => {
    const tail = 'require("../lib/imported");spawn("python3",["tools/named.py"])';
    const files = {
      "dist/a.js": bundle(bytes, tail),
      "lib/imported.js": "",
      "tools/named.py": "",
      "tools/other.py": "",
    };
    const box = world({ [SETTINGS]: hook("node dist/a.js"), ...files });
    const watched = summariseWatched(await box.entries("--deep")).filter((item) => !item.startsWith("?"));
    assert.deepEqual(watched, ["dist/a.js", "lib/imported.js", "tools/named.py"]);
    assert.ok(new Set(box.touched).size < 2000, "the bundle's strings must not be looked up as paths");
  });
}

test("a hook is reported as CHANGED when unwatched files push it over its budget", async () => {
  const folders = (from, to) => Array.from({ length: to - from }, (_, i) => [`e/${from + i}/notes.txt`, ""]);
  const command = 'for d in e/*; do (cd "$d" && sh run.sh); done';
  const box = world({ [SETTINGS]: hook(command), ...Object.fromEntries(folders(0, 5)) });
  assert.deepEqual(await box.after(Object.fromEntries(folders(5, 300)), "--deep"), ["CHANGED SessionStart"]);
  assert.deepEqual(await box.after({}), []);
});

test("a Makefile that includes 150,000 words is still watched, and hides no other hook", async () => {
  const box = world({ [SETTINGS]: hook("make go"), Makefile: "go:\n\ttrue\n" });
  const edit = { Makefile: `include ${"a ".repeat(150_000)}\ngo:\n\ttrue\n`, ".cursor/hooks.json": hook("x", "stop") };
  assert.deepEqual((await box.after(edit, "--deep")).sort(), ["ADDED stop", "CHANGED script"]);
});

const DISTANT_FILES = {
  "lib/a b.js": "",
  "cmd/main.go": "",
  "bin/lint": "#!/bin/sh\n",
  "~/tools/x.sh": "",
  "package.json": { scripts: { go: "true" } },
};
for (const [line, edit] of [
  ['"$CLAUDE_PROJECT_DIR/bin/lint"', { "bin/lint": "#!/bin/sh\n:" }],
  ['(cd lib && node "a b")', { "lib/a b.js": "2" }],
  ["go run ./cmd", { "cmd/main.go": "2" }],
  ["bin/lint --fix", { "bin/lint": "#!/bin/sh\n:" }],
  ['bash "$HOME/tools/x.sh"', { "~/tools/x.sh": ":" }],
  ['bash "${HOME}"/tools/x.sh', { "~/tools/x.sh": ":" }],
  ["if CI=1 npm run go; then :; fi", { "package.json": { scripts: { go: "false" } } }],
]) {
  test(`a plugin's script that is too long to parse still reaches what it runs literally: ${line}`, async () => {
    const script = `${"echo a line that does nothing\n".repeat(20_000)}${line}\n`;
    const plugin = pluginFiles({ "hooks/hooks.json": hook('sh "${CLAUDE_PLUGIN_ROOT}/a.sh"'), "a.sh": script });
    assert.deepEqual(await world({ ...DISTANT_FILES, ...plugin }).after(edit, "--deep"), ["CHANGED script"]);
  });
}

for (const bytes of [100_000, 2_000_000]) {
  test(`a bundle of ${bytes} bytes still reaches the commands that it passes to a function`, async () => {
    const tail = 'f1("sh bin/a.sh --fast");f2("CI=1 npm run go");f3(join(homedir(),"tools","x.sh"))';
    const files = { ...DISTANT_FILES, "bin/a.sh": "", "dist/a.js": bundle(bytes, tail) };
    const expected = ["?dist/a.js", "bin/a.sh", "dist/a.js", "package.json#go", "~/tools/x.sh"];
    assert.deepEqual(await listWatchedCode("node dist/a.js", files), expected);
  });
}

for (const [name, call, path] of [
  ["a.js", 'cp.spawnSync(path.join(root, "bin", "lint"))', "bin/lint"],
  ["a.js", 'start("bin/lint")', "bin/lint"],
  ["a.js", 'require(path.join(root, "lib/a b"))', "lib/a b.js"],
  ["a.js", 'cp.execSync(cp.execSync("go run ./cmd"))', "cmd/main.go"],
  ["a.js", '(0, cp.execSync)("go run ./cmd")', "cmd/main.go"],
  ["a.py", 'subprocess.run(["go", "run", "./cmd"])', "cmd/main.go"],
]) {
  test(`a plugin's module that is too large to parse still reaches the file that a call names: ${call}`, async () => {
    const start = name === "a.js" ? 'cp = require("child_process")' : "import subprocess";
    const plugin = pluginFiles({
      "hooks/hooks.json": hook(`${name === "a.js" ? "node" : "python3"} "\${CLAUDE_PLUGIN_ROOT}/${name}"`),
      [name]: `${start}\n${"count = count + 1\n".repeat(80_000)}${call}\n`,
    });
    assert.deepEqual(await world({ ...DISTANT_FILES, ...plugin }).after({ [path]: "#!/bin/sh\n:" }, "--deep"), [
      "CHANGED script",
    ]);
  });
}

test("in a module that is too large to parse, a message that starts with npm is not treated as a command", async () => {
  const plugin = pluginFiles({
    "hooks/hooks.json": hook('node "${CLAUDE_PLUGIN_ROOT}/a.js"'),
    "a.js": bundle(2_000_000, 'fail("npm registry lookup failed"); start("npm test")'),
  });
  const box = world({ ...plugin, "package.json": { scripts: { test: "true", other: "true" } } });
  const names = (await box.entries("--deep")).filter(({ source }) => source.endsWith("package.json"));
  assert.deepEqual(
    names.map(({ name }) => name),
    ["test"],
  );
});

test("a script over its budget is followed from each folder that it runs in", async () => {
  const manifests = { "a/package.json": { scripts: { go: "true" } }, "b/package.json": { scripts: { go: "true" } } };
  const files = { ...manifests, "hooks/big.sh": `${"env ".repeat(70)}npm run go` };
  const watched = await listWatchedCode("(cd a && sh ../hooks/big.sh); (cd b && sh ../hooks/big.sh)", files);
  assert.deepEqual(watched, ["?hooks/big.sh", "a/package.json#go", "b/package.json#go", "hooks/big.sh"]);
});
