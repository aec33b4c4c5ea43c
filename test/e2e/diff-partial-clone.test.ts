import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { link } from "../support/scratch.ts";

const NAMES_OPTIONS = /not in this clone.*--filter.*actions\/checkout.*filter and sparse-checkout/;

/** As actions/checkout makes it. The clone has both commits' blobs for the paths in `sparse`, and no others. */
function sparseClone(before, after, ...sparse) {
  const repo = repository({ README: "one", ...before });
  repo.commit({ README: "two", ...after });
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("clone", "--filter=blob:none", "--no-checkout", `file://${repo.project}`, "../ci");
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

test("an ordinary commit needs no unchanged settings, attributes or links", () => {
  const diff = sparseClone(UNCHANGED, { "a/main.js": "" });
  for (const { code, out, err } of [diff("HEAD"), diff()]) assert.deepEqual([code, out, err], [0, "", ""]);
  assert.match(diff("HEAD", "--deep").err, NAMES_OPTIONS);
});

test("a changed hook is shown though other settings are missing, and through a link that is missing", () => {
  const { code, out } = sparseClone(UNCHANGED, { [SETTINGS]: hook("edited") }, "/.claude")("HEAD");
  assert.equal(code, 1);
  assert.deepEqual(out.match(/^\w+ .*/gm), [
    `CHANGED start SessionStart  ${SETTINGS}`,
    `CHANGED start SessionStart  b/${SETTINGS}`,
  ]);
});

test("attributes that change without touching an unchanged file do not make it needed", () => {
  assert.equal(
    sparseClone({ [SETTINGS]: hook("a") }, { ".gitattributes": "*.png binary\n" }, "/.gitattributes")("HEAD").code,
    0,
  );
});

const CODEX = { ".codex/config.toml": '[agents.a]\nconfig_file = "../roles/a.toml"\n' };

for (const [name, before, after, ...sparse] of [
  ["a changed file", UNCHANGED, { [SETTINGS]: hook("edited") }],
  ["a file that new attributes rewrite", UNCHANGED, { ".gitattributes": "*.json ident\n" }, "/.gitattributes"],
  ["tasks that a changed workspace may depend on", UNCHANGED, { "w.code-workspace": {} }, "/w.code-workspace"],
  ["a file that a new link leads to", UNCHANGED, { "c/.claude": link("../.claude") }, "/c"],
  [
    "a link whose target cannot be told",
    { ".claude": link("x/../conf") },
    { "conf/settings.json": hook("a") },
    "/conf",
  ],
  ["a config that may name a changed file", CODEX, { "roles/a.toml": 'notify = ["a"]\n' }, "/roles"],
]) {
  test(`without ${name} there is no answer, and the message names the options`, () => {
    const { code, out, err } = sparseClone(before, after, ...sparse)("HEAD");
    assert.deepEqual([code, out], [2, ""]);
    assert.match(err, NAMES_OPTIONS);
  });
}

test("a missing config that may name any file is mentioned", () => {
  const { code, err } = sparseClone(CODEX, {})("HEAD");
  assert.equal(code, 0);
  assert.match(err, /\.codex\/config\.toml is unchanged and not in this clone/);
});
