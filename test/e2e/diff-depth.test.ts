// Tests how `diff` and `log` take their depth from the baseline when neither `--deep` nor `--no-deep` is given.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { readAllFiles } from "../support/scratch.ts";

/** Creates a repository whose last commit edits a hook's script, which only a deep scan reports. */
function withEditedScript() {
  const repo = repository({ [SETTINGS]: hook("sh a.sh"), "a.sh": "echo one", "web/README": "" });
  repo.commit({ "a.sh": "echo two" });
  return { ...repo, diff: (...args) => repo.run("diff", "HEAD~", "HEAD", ...args) };
}

test("after accept --deep, diff and log are deep unless --no-deep is given, and write nothing", () => {
  const repo = withEditedScript();
  repo.run("accept");
  assert.equal(repo.diff().code, 0);
  repo.run("accept", "--deep", "--skip", "a.sh");
  const stored = readAllFiles(repo.data);
  assert.match(repo.diff().out, /^CHANGED .* a\.sh/);
  assert.equal(repo.diff("-C", "web").code, 1);
  assert.match(repo.run("log", "HEAD~..").out, /CHANGED .* a\.sh/);
  assert.deepEqual([repo.diff("--no-deep").code, repo.run("log", "HEAD~..", "--no-deep").out], [0, ""]);
  assert.equal(readAllFiles(repo.data), stored);
});

test("diff is deep when it runs in a subfolder that was accepted with --deep", () => {
  const repo = withEditedScript();
  repo.run("accept");
  repo.run("accept", "--deep", "--under", "web", "web");
  assert.deepEqual([repo.diff().code, repo.diff("-C", "web").code], [0, 1]);
});

test("diff in a new worktree uses the depth that accept --repo stored", () => {
  const repo = withEditedScript();
  repo.run("accept", "--deep", "--repo");
  repo.write({ "~/other/README": "" });
  repo.runWith({ cwd: repo.path("~/other") }, "accept", "--no-deep");
  repo.git("worktree", "add", "../second");
  repo.git("clone", ".", "../unrelated");
  assert.deepEqual([repo.diff("-C", "../second").code, repo.diff("-C", "../unrelated").code], [1, 0]);
});

test("diff recovers the depth from a corrupt baseline if it can, and otherwise warns and runs without --deep", () => {
  const repo = withEditedScript();
  repo.run("accept", "--deep");
  const path = join(repo.data, "baseline.json");
  writeFileSync(path, readFileSync(path, "utf8").slice(0, -10));
  assert.equal(repo.diff().code, 1);
  writeFileSync(path, "{");
  const { code, err } = repo.diff();
  assert.equal(code, 0);
  assert.match(err, /cannot tell whether this folder was accepted with --deep.*is corrupt/);
  assert.equal(repo.diff("--no-deep").err, "");
});

test("diff and log still work with an unusable data directory", () => {
  const repo = withEditedScript();
  for (const GLEDACH_SNARE_DATA of ["relative", repo.path("a.sh")])
    for (const args of [["diff", "HEAD~", "HEAD"], ["log"]])
      assert.equal(repo.runWith({ env: { GLEDACH_SNARE_DATA } }, ...args).code, 0);
});

test("a Markdown report of no change mentions when the scan was shallow", () => {
  const repo = withEditedScript();
  assert.match(repo.diff("--format", "markdown").out, /no change.*shallow.*--deep/s);
  assert.doesNotMatch(repo.run("diff", "HEAD", "HEAD", "--deep", "--format", "markdown").out, /shallow/);
});
