// Tests that `check` and `diff` find git hooks and git config commands in real repositories.
import assert from "node:assert/strict";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { link } from "../support/scratch.ts";

const SH = "#!/bin/sh\n";

function writeExecutables(box, files: Record<string, string>): void {
  box.write(files);
  for (const name of Object.keys(files)) chmodSync(box.path(name), 0o755);
}

const diffSources = (box, ...args: string[]): string[] =>
  box.json("diff", "--deep", ...args).changes.map(({ change, entry }) => `${change} ${entry.source}`);

test("with husky installed, everyday git commands raise no alarm, but an edit to a hook script does", () => {
  const box = repository({ ".husky/pre-commit": "echo ran >> ../log\n", ".gitignore": ".husky/_\n" });
  const stub = '#!/usr/bin/env sh\n. "$(dirname "$0")/h"';
  writeExecutables(box, {
    ".husky/_/h": 'script="$(dirname "$0")/../$(basename "$0")"\nif [ -f "$script" ]; then sh -e "$script"; fi\n',
    ".husky/_/pre-commit": stub,
    ".husky/_/post-checkout": stub,
  });
  box.git("config", "core.hooksPath", ".husky/_");
  box.git("clone", "--bare", ".", "../origin.git");
  assert.equal(box.run("accept", "--deep").code, 0);
  for (const step of [
    () => box.commit({ a: "a" }),
    () => box.git("remote", "add", "--fetch", "origin", "../origin.git"),
    () => box.git("switch", "--create", "topic", "--track", "origin/main"),
    () => box.commit({ b: "b" }),
    () => box.git("rebase", "main"),
  ]) {
    step();
    const { code, out } = box.run("check");
    assert.equal(code, 0, out);
  }
  assert.equal(readFileSync(box.path("~/log"), "utf8"), "ran\nran\n");
  box.write({ ".husky/pre-commit": "echo other\n" });
  const { code, out } = box.run("check");
  assert.equal(code, 1);
  assert.match(out, /CHANGED .*\.husky\/pre-commit/);
  assert.deepEqual(diffSources(box, "HEAD"), ["CHANGED .husky/pre-commit"]);
});

test("diff also reads the tracked files that this clone's hooks and config lead to", () => {
  const files = (word: string) => ({
    "lefthook.yml": `pre-push:\n  commands:\n    a:\n      run: echo ${word}\n`,
    "shared.gitconfig": `[core]\npager = ${word}\n`,
    "tools/merged.sh": `${SH}echo ${word}\n`,
  });
  const box = repository(files("one"));
  box.commit(files("two"));
  assert.deepEqual(diffSources(box, "HEAD~", "HEAD"), ["CHANGED lefthook.yml"]);
  writeExecutables(box, { ".git/hooks/pre-push": `${SH}# LEFTHOOK\n` });
  chmodSync(box.path("tools/merged.sh"), 0o755);
  box.write({ ".git/hooks/post-merge": link("../../tools/merged.sh") });
  box.git("config", "include.path", "../shared.gitconfig");
  assert.deepEqual(
    diffSources(box, "HEAD~", "HEAD").sort(),
    Object.keys(files("")).map((path) => `CHANGED ${path}`),
  );
});

test("diff reports a tracked hook that becomes executable", () => {
  const box = repository({ ".githooks/post-merge": SH });
  box.git("config", "core.hooksPath", box.path(".githooks"));
  chmodSync(box.path(".githooks/post-merge"), 0o755);
  box.commit({});
  assert.deepEqual(new Set(diffSources(box, "HEAD~", "HEAD")), new Set(["CHANGED .githooks/post-merge"]));
});

test("diff reports the hooks and config commands of an embedded bare repository", () => {
  const box = repository({ "a/config": "[core]\nfsmonitor = echo watch\n" });
  writeExecutables(box, { "a/hooks/post-checkout": SH });
  box.commit({ "b/config": "[core]\npager = echo page\n" });
  box.commit({ "a/HEAD": "ref: refs/heads/main\n", "a/objects/.keep": "", "a/refs/.keep": "" });
  assert.deepEqual(
    new Set(diffSources(box, "HEAD~", "HEAD")),
    new Set(["ADDED a/config", "ADDED a/hooks/post-checkout"]),
  );
  box.commit({ "c/HEAD": "ref: refs/heads/main\n", "c/commondir": "../b\n" });
  assert.deepEqual(diffSources(box, "HEAD~", "HEAD"), ["ADDED b/config"]);
});

test("diff follows the clone's own hooks and config to the tracked scripts that they run", () => {
  const paths = ["a.sh", "b.sh", "c.sh", "d.js", "e.sh"].map((name) => `tools/${name}`);
  const files = (word: string) => ({
    ...Object.fromEntries([...paths, "tools/unused.sh"].map((path) => [path, `# ${word}\n`])),
    ".github/.lintstagedrc": `{"*": "echo ${word}"}`,
  });
  const box = repository(files("one"));
  box.commit(files("two"));
  writeExecutables(box, {
    ".git/hooks/post-merge": `${SH}sh tools/a.sh\n. "$(dirname "$0")/../../tools/b.sh"\nnpx lint-staged\n`,
    ".git/hooks/pre-push": '#!/usr/bin/env node\nrequire("child_process").execSync("node tools/d.js")\n',
  });
  box.git("config", "filter.a.clean", `sh ${box.path("tools/c.sh")}`);
  box.write({ "~/moved/git/config": "[core]\npager = sh tools/e.sh\n" });
  const env = { XDG_CONFIG_HOME: box.path("~/moved") };
  const { changes, entries } = JSON.parse(box.runWith({ env }, "diff", "--deep", "--json", "HEAD~", "HEAD").out);
  assert.deepEqual(changes.map(({ entry }) => entry.source).sort(), [".github/.lintstagedrc", ...paths]);
  assert.equal(entries.length, changes.length);
});

for (const [kind, initFlags, ...gitCommands] of [
  ["an ordinary index", []],
  ["an index of version 4", [], ["update-index", "--index-version", "4"]],
  ["a split index", [], ["update-index", "--split-index"]],
  ["a SHA-256 index", ["--object-format=sha256"]],
]) {
  test(`check scans a submodule that is recorded only in the index, with ${kind}`, () => {
    const box = repository({});
    rmSync(box.path(".git"), { recursive: true });
    box.write({ "lib/a": "", [`lib/${"b".repeat(200)}`]: "", "lib/c": "", "lib/inner/a": "", "other/a": "" });
    for (const folder of [".", "lib/inner", "other"]) box.git("init", ...initFlags, folder);
    box.git("-C", "lib/inner", "add", ".");
    box.git("-C", "lib/inner", "commit", "--message", "a");
    box.git("add", "--intent-to-add", "lib/a");
    box.git("add", "lib/b*", "lib/c", "lib/inner");
    for (const args of gitCommands) box.git(...args);
    box.write({ "~/.gitconfig": "[core]\nhooksPath = .githooks\n" });
    box.run("accept", "--deep");
    for (const folder of ["lib/inner", "other"]) box.git("-C", folder, "config", "core.fsmonitor", "watch");
    writeExecutables(box, { "lib/inner/.githooks/post-merge": SH });
    const sources = box.json("check").changes.map(({ entry }) => entry.source.replace(/.*\/lib\//, ""));
    assert.deepEqual(new Set(sources), new Set(["inner/.git/config", "inner/.githooks/post-merge"]));
  });
}

test("lint-staged's settings are read wherever they are tracked", () => {
  const box = repository({ "build/.lintstagedrc": '{"*": "one"}' });
  writeExecutables(box, { ".git/hooks/pre-commit": `${SH}lint-staged\n` });
  box.run("accept", "--deep");
  box.write({ "build/.lintstagedrc": '{"*": "two"}' });
  assert.match(box.run("check").out, /^CHANGED event lint-staged/);
});

test("a normally skipped subfolder such as build is scanned if git tracks a hidden folder in it", () => {
  const skill = (command: string) => ({ "packages/build/.claude/skills/a/SKILL.md": `!\`${command}\`\n` });
  const box = repository(skill("one"));
  box.run("accept", "--deep");
  box.write(skill("two"));
  assert.match(box.run("check").out, /^CHANGED event inlineShell/);
});
