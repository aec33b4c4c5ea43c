// Tests the lifecycle scripts and native builds of a project's own packages, which --deep reads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyFiles, listHooks, listScripts } from "../../support/agent-worlds.ts";
import { gitWorld } from "../../support/git-world.ts";
import { repository } from "../../support/repository.ts";
import { DOWNLOAD, rankEdit, worldFromPartialFixture } from "../../support/startup-files.ts";
import { world } from "../../support/world.ts";

const INSTALLS = { scripts: { postinstall: "a" } };
const gyp = (keys) => ({ "package.json": {}, "binding.gyp": `{'targets': [{'target_name': 'a', ${keys}}]}` });
const listSources = async (box, ...args) => (await box.entries("--deep", ...args)).map(({ source }) => source);

test("reads the install scripts and native builds of a project and its workspaces, only with --deep", async () => {
  const box = worldFromPartialFixture("install-scripts");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await listHooks(box), [
    "gyp node include.js",
    "gyp python <@(_inputs)",
    "install node-gyp rebuild",
    "postinstall node tools/setup.js",
  ]);
  assert.deepEqual(await listScripts(box), [
    "app/packages/native/generate.py",
    "app/packages/native/include.js",
    "app/tools/setup.js",
  ]);
  assert.match((await box.run("explain", "--deep")).out, /Runs +each time you install the project's packages/);
});

for (const name of "preinstall install postinstall prepublish preprepare prepare postprepare dependencies pnpm:devPreinstall".split(
  " ",
))
  test(`a new ${name} script raises an alarm`, async () => {
    assert.deepEqual(await world().after({ "package.json": { scripts: { [name]: "a" } } }, "--deep"), [
      `ADDED ${name}`,
    ]);
  });

for (const [title, edit] of [
  ["a version and a dependency", { "package.json": { ...INSTALLS, version: "2.0.0", dependencies: { a: "2" } } }],
  ["other scripts", { "package.json": { scripts: { test: "b", prepublishOnly: "c", postinstall: "a" } } }],
  [
    "a byte-order mark and CRLF",
    { "package.json": `\ufeff${JSON.stringify(INSTALLS, null, 1).replaceAll("\n", "\r\n")}` },
  ],
  ["a dependency's script", { "node_modules/a/package.json": INSTALLS }],
  ["a package that is no workspace", { "test/sample/package.json": INSTALLS }],
])
  test(`${title} raises no alarm`, async () => {
    assert.deepEqual(await world({ "package.json": INSTALLS }).after(edit, "--deep"), []);
  });

for (const [root, expected] of [
  [{ "package.json": { workspaces: ["./a/", "b/*"] } }, ["a", "b/c"]],
  [{ "package.json": { workspaces: { packages: ["{a,b/c}"] } } }, ["a", "b/c"]],
  [{ "package.json": { workspaces: ["**", "!b/**", "b/c"] } }, ["a", "b/c"]],
  [{ "pnpm-workspace.yaml": "packages:\n  - 'b/**' # all\n" }, ["b/c/d", "b/c"]],
  [{ "package.json": { workspaces: ["b"] }, "b/package.json": { workspaces: ["c"] } }, ["b/c"]],
])
  test(`${JSON.stringify(root)} has the workspaces ${expected}`, async () => {
    const packages = ["a", "b/c", "b/c/d", "b/node_modules/e"].map((folder) => [`${folder}/package.json`, INSTALLS]);
    const sources = await listSources(world({ ...Object.fromEntries(packages), ...root }));
    assert.deepEqual(
      sources,
      expected.map((folder) => `home/app/${folder}/package.json`),
    );
  });

test("a workspace's script is listed once, from inside it and in a search", async () => {
  const box = gitWorld({
    "package.json": { workspaces: ["a"] },
    "a/package.json": INSTALLS,
    "a/.vscode/settings.json": {},
  });
  for (const args of [["a"], ["-r", "."]])
    assert.deepEqual(await listSources(box, ...args), ["home/app/a/package.json"]);
});

test("a search finds a project by its package.json, and not the samples inside it or installed extensions", async () => {
  const box = world({ "web/package.json": INSTALLS, "web/test/sample/package.json": INSTALLS });
  box.write({ "~/.editor/extensions/a/package.json": INSTALLS, "~/Library/a/package.json": INSTALLS });
  assert.deepEqual(await listSources(box, "-r", "/home/dev"), ["home/app/web/package.json"]);
});

test("a package inside another is read if it has its own lockfile, and so is a pnpmfile that the workspace names", async () => {
  const box = world({ "package.json": {}, "web/package.json": INSTALLS, "web/yarn.lock": "\n" });
  assert.deepEqual(await listSources(box), ["home/app/web/package.json"]);
  box.write({ "pnpm-workspace.yaml": "pnpmfile: tools/a.cjs\n", "tools/a.cjs": "\n" });
  assert.deepEqual(await box.after({ "tools/a.cjs": "1\n" }, "--deep"), ["CHANGED script"]);
});

test("check reads an outermost package in a subfolder, and not a sample inside it", async () => {
  const box = world({ "web/package.json": INSTALLS, "web/sample/package.json": INSTALLS });
  assert.deepEqual(await listSources(box), ["home/app/web/package.json"]);
});

test("diff reports the script of an outermost package, and not that of a sample inside it", () => {
  const box = repository({ "web/package.json": {} });
  box.commit({ "web/package.json": INSTALLS, "web/test/sample/package.json": INSTALLS });
  const { changes } = box.json("diff", "--deep", "HEAD~1", "HEAD");
  assert.deepEqual(
    changes.map(({ entry }) => entry.source),
    ["web/package.json"],
  );
});

for (const [title, files] of [
  ["another script", { "package.json": { scripts: { prepare: "npm run b", b: "node a.js" } } }],
  ["the Node options in .npmrc", { "package.json": INSTALLS, ".npmrc": "node-options=--require ./a.js" }],
  ["a pnpmfile", { "package.json": {}, ".pnpmfile.cjs": "require('./a.js')" }],
  ["pnpm's package.yaml", { "package.yaml": "scripts:\n  install: node a.js\n" }],
  ["a GYP variable", gyp("'variables': {'tool%': 'a.js'}, 'sources': ['<!@(node <(module_root_dir)/<(tool))']")],
  ["a GYP command that is a list", gyp(`'sources': ['<!(["node", "a.js"])']`)],
  ["an included GYP file", { ...gyp("'includes': ['b/c.gypi']"), "b/c.gypi": "{'defines': ['>!(node ../a.js)']}" }],
  ["common.gypi", { ...gyp(""), "common.gypi": "{'make_global_settings': [['CC', 'node a.js']]}" }],
])
  test(`follows an install to a script through ${title}`, async () => {
    assert.ok((await listScripts(world({ ...files, ...emptyFiles("a.js") }))).includes("app/a.js"));
  });

for (const [keys, changes] of [
  [`'sources': ['a.cc'], # b\r\n 'cflags': ['-I<(x)', '$(FLAGS)'], 'conditions': [['OS in ("a", "b")', {}]]`, []],
  [`'sources': ['\\x3c' "!(a)"]`, ["ADDED gyp"]],
  ["'cflags': ['`a`']", ["ADDED gyp"]],
  [`'conditions': [["().__class__", {}]]`, ["ADDED gyp"]],
  ["'sources': [a for a in ()]", ["ADDED unreadable"]],
])
  test(`${JSON.stringify(keys)} in binding.gyp gives ${changes.join() || "no alarm"}`, async () => {
    assert.deepEqual(await world(gyp("")).after(gyp(keys), "--deep"), changes);
  });

test("a GYP command changes with the variable that it runs", async () => {
  const build = (value) => gyp(`'variables': {'a': '<(b)', 'b': '${value}'}, 'sources': ['<!(<(a))']`);
  assert.deepEqual(await world(build("x")).after(build("y"), "--deep"), ["CHANGED gyp"]);
});

for (const manifest of [{ gypfile: false }, { scripts: { preinstall: "a" } }])
  test(`with ${JSON.stringify(manifest)}, npm implies no build`, async () => {
    assert.ok(!(await listHooks(world({ ...gyp(""), "package.json": manifest }))).includes("install node-gyp rebuild"));
  });

for (const [title, files, risk] of [
  ["a download that a script runs", { "package.json": { scripts: { preinstall: DOWNLOAD } } }, "high"],
  ["a download that binding.gyp runs", gyp(`'sources': ['<!(${DOWNLOAD})']`), "high"],
  ["a download in a compiler flag", gyp(`'cflags': ['$(shell ${DOWNLOAD})']`), "high"],
  ["husky", { "package.json": { scripts: { prepare: "husky" } } }, "medium"],
])
  test(`ranks ${title} as ${risk}`, async () => {
    assert.equal(await rankEdit(world(), files), risk);
  });
