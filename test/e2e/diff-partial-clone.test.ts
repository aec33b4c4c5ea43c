// Tests `diff` and `log` in partial and sparse clones, where the contents of some files are missing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { link } from "../support/scratch.ts";

const MISSING_FILE_ERROR = /not in this clone.*--filter.*actions\/checkout.*filter and sparse-checkout/;

/** Commits `before` and then `after`, and clones the repository to `../ci` without any blob. */
function cloneWithoutBlobs(before, after) {
  const repo = repository(before);
  repo.commit(after);
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("clone", "--filter=blob:none", "--no-checkout", `file://${repo.project}`, "../ci");
  return repo;
}

/**
 * Makes a sparse clone as actions/checkout does, and returns a function that runs `diff HEAD~` in it. The clone has
 * both commits' blobs for README and the paths in `sparse`, and no others.
 */
function sparseClone(before, after, ...sparse) {
  const repo = cloneWithoutBlobs({ README: "one", ...before }, { README: "two", ...after });
  repo.git("-C", "../ci", "sparse-checkout", "set", "--no-cone", "/README", ...sparse);
  for (const revision of ["main~", "main"]) repo.git("-C", "../ci", "checkout", revision);
  return (...args) => repo.run("diff", "-C", "../ci", "HEAD~", ...args);
}

const UNCHANGED = {
  [SETTINGS]: hook("root"),
  [TASKS]: task("root task"),
  ".vscode/settings.json": {},
  "a/.gitattributes": "*.json text\n",
  "a/.cursor/hooks.json": hook("nested"),
  "b/.claude": link("../.claude"),
};

test("diff of an ordinary commit works without the unchanged settings, attributes and symlinks", () => {
  const diff = sparseClone(UNCHANGED, { "a/main.js": "" });
  for (const { code, out, err } of [diff("HEAD"), diff()]) assert.deepEqual([code, out, err], [0, "", ""]);
  assert.match(diff("HEAD", "--deep").err, MISSING_FILE_ERROR);
});

test("diff reports a changed hook even if other settings, or a symlink that leads to it, are missing", () => {
  const { code, out } = sparseClone(UNCHANGED, { [SETTINGS]: hook("edited") }, "/.claude")("HEAD");
  assert.equal(code, 1);
  assert.deepEqual(out.match(/^\w+ .*/gm), [
    `CHANGED start SessionStart  ${SETTINGS}`,
    `CHANGED start SessionStart  b/${SETTINGS}`,
  ]);
});

test("a change to .gitattributes does not require an unchanged settings file that it does not affect", () => {
  assert.equal(
    sparseClone({ [SETTINGS]: hook("a") }, { ".gitattributes": "*.png binary\n" }, "/.gitattributes")("HEAD").code,
    0,
  );
});

const MANUAL_TASK = { tasks: [{ label: "a", command: "a" }] };
const CODEX_CONFIG = { ".codex/config.toml": '[agents.a]\nconfig_file = "../roles/a.toml"\n' };

for (const [name, before, after, ...sparse] of [
  ["a changed file", UNCHANGED, { [SETTINGS]: hook("edited") }],
  ["a file that new attributes rewrite", UNCHANGED, { ".gitattributes": "*.json ident\n" }, "/.gitattributes"],
  ["tasks that a changed workspace may depend on", UNCHANGED, { "w.code-workspace": {} }, "/w.code-workspace"],
  ["a file that a new link leads to", UNCHANGED, { "c/.claude": link("../.claude") }, "/c"],
  [
    "a link whose target cannot be determined",
    { ".claude": link("x/../conf") },
    { "conf/settings.json": hook("a") },
    "/conf",
  ],
  [
    "settings that may start a changed manual task",
    { [TASKS]: {}, ".vscode/settings.json": { a: 1 } },
    { [TASKS]: MANUAL_TASK },
    `/${TASKS}`,
  ],
  ["a changed TOML file of an unknown kind", CODEX_CONFIG, { "roles/a.toml": "" }],
  ["a config that may name a manifest with a command", CODEX_CONFIG, { "a/Cargo.toml": 'notify = ["a"]\n' }, "/a"],
  ["a config that may name a changed file", CODEX_CONFIG, { "roles/a.toml": 'notify = ["a"]\n' }, "/roles"],
]) {
  test(`diff exits 2 and names the clone options to change if the clone lacks ${name}`, () => {
    const { code, out, err } = sparseClone(before, after, ...sparse)("HEAD");
    assert.deepEqual([code, out], [2, ""]);
    assert.match(err, MISSING_FILE_ERROR);
  });
}

test("a missing Codex config causes only a warning if no changed TOML file would run anything new", () => {
  const before = { ...CODEX_CONFIG, "a/Cargo.toml": "[package]\n", "b/role.toml": 'notify = ["b"]\n' };
  for (const [after, ...sparse] of [
    [{ "a/Cargo.toml": "[workspace]\n" }],
    [{ "a/Cargo.toml": "[workspace]\n" }, "/a"],
    [{ "b/role.toml": 'notify = ["b"]\nmodel = "x"\n' }, "/b"],
  ]) {
    const { code, err } = sparseClone(before, after, ...sparse)("HEAD");
    assert.equal(code, 0, err);
    assert.match(err, /\.codex\/config\.toml is not in this clone, so a change to a subagent's file/);
  }
  assert.equal(sparseClone(before, { "b/.codex/config.toml": 'notify = ["a"]\n' }, "/b")("HEAD").code, 1);
});

/** Makes a clone that has the settings but not .gitattributes. It skips the checkout, which would fetch both. */
function cloneWithoutAttributes(after) {
  const repo = cloneWithoutBlobs({ ".gitattributes": "* text=auto\n", [SETTINGS]: {} }, after);
  for (const revision of ["HEAD~", "HEAD"]) repo.git("-C", "../ci", "cat-file", "blob", `${revision}:${SETTINGS}`);
  return (...args) => repo.run("diff", "-C", "../ci", "HEAD~", ...args);
}

test("diff reports a change with a note if an unchanged file that could affect it is missing", () => {
  const settings = { ...UNCHANGED, ".vscode/settings.json": { a: 1 } };
  for (const [diff, missing] of [
    [sparseClone(settings, { [TASKS]: task("edited") }, `/${TASKS}`), ".vscode/settings.json"],
    [cloneWithoutAttributes({ [SETTINGS]: hook("edited") }), ".gitattributes"],
  ]) {
    const { code, out, err } = diff("HEAD");
    assert.deepEqual([code, err], [1, ""]);
    assert.match(out, new RegExp(`edited\n.*- read without ${missing}, which is not in this clone`, "s"));
  }
});

test("diff of a harmless edit to plain settings works without the unchanged .gitattributes", () => {
  const { code, err } = cloneWithoutAttributes({ [SETTINGS]: { model: "a" } })("HEAD");
  assert.equal(code, 0);
  assert.match(err, /settings\.json was read without \.gitattributes/);
  assert.match(cloneWithoutAttributes({ [SETTINGS]: { model: "$Id$" } })("HEAD").err, MISSING_FILE_ERROR);
});

/** Makes a clone that has the blobs of the checked-out commit, and no others. */
function cloneOneCommit(before, after, checkedOut = "main") {
  const repo = cloneWithoutBlobs(before, after);
  repo.git("-C", "../ci", "checkout", checkedOut);
  return {
    diff: (...args) => repo.run("diff", "-C", "../ci", "main~", "main", ...args),
    log: (...args) => repo.run("log", "-C", "../ci", "main~..main", ...args),
    run: repo.run,
  };
}

const setUpFiles = (version, more = "") => ({
  Makefile: `# ${version}\n${more}`,
  "README.md": version,
  "package.json": { version },
});

test("diff --deep needs the old version of a set-up file only if the new version installs additional hooks", () => {
  const usualInstall = "git config core.hooksPath .githooks\n";
  const hooks = { ".githooks/pre-push": "echo\n", "etc/x/pre-push": "echo\n" };
  for (const [files, more] of [[{}], [hooks, usualInstall]]) {
    const clone = cloneOneCommit({ ...files, ...setUpFiles("1", more) }, setUpFiles("2", more));
    for (const { code, out, err } of [clone.diff("--deep"), clone.log("--deep")])
      assert.deepEqual([code, out, err], [0, "", ""]);
  }
  for (const after of [
    setUpFiles("2", "git config core.hooksPath etc/x\n"),
    { "package.json": { husky: { hooks: { "pre-push": "a" } } } },
  ])
    assert.match(cloneOneCommit({ ...hooks, ...setUpFiles("1") }, after).diff("--deep").err, MISSING_FILE_ERROR);
});

test("diff --deep warns if the new Makefile is missing, and fails if the new package.json is missing", () => {
  const { code, err } = cloneOneCommit(setUpFiles("1"), { Makefile: "" }, "main~").diff("--deep");
  assert.equal(code, 0);
  assert.match(err, /lacks Makefile, so a git hook/);
  assert.match(cloneOneCommit(setUpFiles("1"), setUpFiles("2"), "main~").diff("--deep").err, MISSING_FILE_ERROR);
});

test("the error for a missing file suggests --no-deep only if the depth came from the baseline", () => {
  const clone = cloneOneCommit({ ".mcp.json": {} }, { ".mcp.json": { mcpServers: {} } });
  clone.run("accept", "--deep");
  for (const run of [clone.diff, clone.log]) {
    assert.match(run().err, /add --no-deep/);
    assert.doesNotMatch(run("--deep").err, /--no-deep/);
    assert.equal(run("--no-deep").code, 0);
  }
});
