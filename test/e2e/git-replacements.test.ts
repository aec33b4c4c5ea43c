// Tests the warnings about replace refs and grafts, which can hide commits, and the errors when git fails.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";

const COMMANDS = [["diff", "HEAD~", "HEAD"], ["log"], ["find", "--branches", "planted"]];

function withHook() {
  const repo = repository({ README: "" });
  repo.commit({ [SETTINGS]: hook("planted") });
  return repo;
}

test("a replace ref that hides a commit is honoured, with a warning", () => {
  const repo = withHook();
  for (const args of COMMANDS) assert.equal(repo.run(...args).err, "");
  repo.git("replace", "HEAD", repo.git("commit-tree", "HEAD~^{tree}", "-p", "HEAD~", "-m", "nothing"));
  assert.equal(repo.run("diff", "HEAD~", "HEAD").code, 0);
  for (const args of COMMANDS)
    assert.match(repo.run(...args).err, /has 1 ref under refs\/replace, which can hide.*GIT_NO_REPLACE_OBJECTS=1/);
  for (const args of COMMANDS) {
    const { out, err } = repo.runWith({ env: { GIT_NO_REPLACE_OBJECTS: "1" } }, ...args);
    assert.match(out, /planted/);
    assert.equal(err, "");
  }
});

test("grafts cause a warning, in a worktree too", () => {
  const repo = withHook();
  repo.git("worktree", "add", "../second");
  repo.write({ ".git/info/grafts": "# none\n" });
  assert.equal(repo.run("log").err, "");
  repo.write({ ".git/info/grafts": `${repo.git("rev-parse", "HEAD~")}\n` });
  for (const args of [...COMMANDS, ["log", "-C", "../second"]])
    assert.match(repo.run(...args).err, /has grafts, which can hide.*info\/grafts/);
});

test("a failed git call exits 2 instead of giving an empty result", () => {
  const repo = withHook();
  const realGit = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const runWithFailingGit = (word, ...args) => {
    const fail = `case "$*" in *${word}*) echo "fatal: out of memory" >&2; exit 128;; esac`;
    repo.write({ "~/bin/git": `#!/bin/sh\n${fail}\nexec '${realGit}' "$@"\n` });
    chmodSync(repo.path("~/bin/git"), 0o755);
    return repo.runWith({ env: { PATH: `${repo.path("~/bin")}:${repo.env.PATH}` } }, ...args);
  };
  for (const { code, err } of [
    runWithFailingGit("--git-common-dir", "find", "--branches", "absent"),
    runWithFailingGit("cat-file", "diff", "HEAD~", "HEAD"),
  ]) {
    assert.equal(code, 2);
    assert.match(err, /out of memory/);
  }
});
