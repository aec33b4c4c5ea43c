// Tests that files in node_modules are watched when git tracks them and a hook reaches them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";

const BIN = "node_modules/.bin/prettier";
const NPM_SCRIPT = { "package.json": { scripts: { format: "prettier --write ." } } };
const REQUIRES = { ".claude/hooks/a.js": 'require("chalk");' };
const RUN_SCRIPT = "node .claude/hooks/a.js";
const summarizeChanges = ({ changes }) =>
  changes.map(({ change, entry }) => `${change} ${entry.source.replace(/^.*\bapp\//, "")}`);

for (const [command, path, files = {}] of [
  ["npx prettier --write .", BIN],
  ["npx -y prettier@3", BIN],
  ["pnpm exec prettier", BIN],
  ["yarn prettier", BIN],
  ["bun run prettier", BIN],
  ["npm run format", BIN, NPM_SCRIPT],
  ["npm run format", "node_modules/.bin/sh", NPM_SCRIPT],
  ["npx prettier", "node_modules/.bin/node"],
  ["yarn prettier", "node_modules/.bin/node"],
  ["npx @a/b", "node_modules/@a/b/cli.js", { "node_modules/@a/b/package.json": { name: "@a/b", bin: "cli.js" } }],
  [RUN_SCRIPT, ".claude/hooks/node_modules/chalk/index.js", REQUIRES],
  [RUN_SCRIPT, "node_modules/chalk.js", { ...REQUIRES, ".claude/node_modules/chalk/README": "" }],
  [RUN_SCRIPT, "node_modules/chalk/a.js", { ...REQUIRES, "node_modules/chalk/package.json": { exports: "./a.js" } }],
  [RUN_SCRIPT, "node_modules/ansi/index.js", { ...REQUIRES, "node_modules/chalk/index.js": 'require("ansi")' }],
]) {
  test(`with the hook ${command}, diff, log and check report committing or editing ${path}`, () => {
    const repo = repository({ [SETTINGS]: hook(command), ...files });
    for (const change of ["ADDED", "CHANGED"]) {
      repo.run("accept", "--deep");
      assert.equal(repo.run("check").code, 0);
      repo.commit({ [path]: `${change}\n` });
      const reports = [repo.json("diff", "HEAD~", "HEAD"), repo.json("log", "HEAD~..").commits[0], repo.json("check")];
      for (const report of reports) assert.deepEqual(summarizeChanges(report), [`${change} ${path}`]);
    }
  });
}

test("a hook in the user scope reaches a program that the project tracks in node_modules", () => {
  const repo = repository({ [`~/${SETTINGS}`]: hook("npx prettier") });
  for (const path of [BIN, "node_modules/.bin/node"]) {
    repo.run("accept", "--deep");
    repo.commit({ [path]: "echo hi\n" });
    assert.deepEqual(summarizeChanges(repo.json("check")), [`ADDED ${path}`]);
  }
});

test("untracked packages, and tracked packages that nothing runs, raise no alarm", () => {
  const repo = repository({ [SETTINGS]: hook(`npx prettier; ${RUN_SCRIPT}`), ...REQUIRES });
  repo.run("accept", "--deep");
  repo.commit({ "node_modules/unused/index.js": "" });
  repo.write({ [BIN]: "echo hi\n", "node_modules/chalk/index.js": "" });
  assert.deepEqual([repo.changes("HEAD~"), summarizeChanges(repo.json("check"))], [[], []]);
});

test("in diff, a tracked package that an editor setting names is followed", () => {
  const path = "node_modules/tool/lint.sh";
  const repo = repository({
    ".vscode/settings.json": { "php.validate.executablePath": `./${path}` },
    [path]: "echo 1",
  });
  repo.commit({ [path]: "echo 2" });
  assert.deepEqual(summarizeChanges(repo.json("diff", "HEAD~", "HEAD", "--deep")), [`CHANGED ${path}`]);
});

test("a tracked program in node_modules raises no alarm if no hook runs a package manager", () => {
  const repo = repository({ [SETTINGS]: hook("echo hi") });
  repo.commit({ "node_modules/.bin/sh": "" });
  assert.deepEqual(repo.changes("HEAD~", "--deep"), []);
});

for (const folder of ["node_modules/typescript/lib", "${workspaceFolder}/node_modules/typescript/lib/"]) {
  test(`check follows the editor's TypeScript in ${folder} once it is tracked`, () => {
    const server = "node_modules/typescript/lib/tsserver.js";
    const repo = repository({ ".vscode/settings.json": { "typescript.tsdk": folder } });
    repo.run("accept", "--deep");
    repo.write({ [server]: "one()" });
    assert.deepEqual(summarizeChanges(repo.json("check")), []);
    repo.commit({});
    assert.deepEqual(summarizeChanges(repo.json("check")), [`ADDED ${server}`]);
  });
}
