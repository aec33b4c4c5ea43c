// Tests `accept --repo`, which keeps a baseline for each branch and shares them between worktrees.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { link, scratch } from "../support/scratch.ts";

const LOCAL_SETTINGS = ".claude/settings.local.json";
const branchFiles = (name) => ({ [SETTINGS]: hook(`sh a.sh ${name}`), "a.sh": name });
const prefixPaths = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** Creates a repository with `main` and `topic` accepted and `main` checked out. Only the project scope is deep. */
function createAcceptedBranches(more = {}) {
  const repo = repository({
    ...branchFiles("main"),
    ".gitignore": "ignored*\n",
    "~/.config/git/ignore": "*.local.json\n",
    ...more,
  });
  repo.run("accept", "--repo", "--deep", "--under", ".");
  repo.git("checkout", "-b", "topic");
  repo.commit(branchFiles("topic"));
  repo.run("accept");
  repo.git("checkout", "main");
  const checkChanges = (folder = ".") =>
    repo
      .json("check", repo.path(folder))
      .changes.map(({ change, entry }) => `${change} ${entry.source.split("/").at(-1)}`);
  return { ...repo, checkChanges };
}

test("after accept --repo, accepted content raises no alarm on any branch, even with packed refs, until --no-repo", () => {
  const repo = createAcceptedBranches();
  assert.deepEqual(repo.checkChanges(), []);
  repo.git("pack-refs", "--all");
  for (const args of [["topic"], ["-b", "fresh"], ["--detach", "main"]]) {
    repo.git("checkout", ...args);
    assert.deepEqual(repo.checkChanges(), []);
  }
  assert.doesNotMatch(repo.run("explain").out, /not yet/);
  repo.run("accept", "--no-repo");
  repo.git("checkout", "topic");
  assert.deepEqual(repo.checkChanges(), ["CHANGED settings.json", "CHANGED a.sh"]);
});

test("a worktree inherits acceptance and depth, reports an edit with its patch, and shares what it accepts with the main checkout", () => {
  for (const folder of ["~/work", ".claude/worktrees/work"]) {
    const repo = createAcceptedBranches({ ".codex/hooks.json": hook("codex") });
    repo.git("worktree", "add", repo.path(folder), "topic");
    assert.deepEqual(repo.checkChanges(folder), []);
    repo.write({ [`${folder}/a.sh`]: "edited" });
    assert.deepEqual(repo.checkChanges(folder), ["CHANGED a.sh"]);
    assert.match(repo.run("check", "--all", "--patch").out, /work\/a\.sh\n.*-topic\n +\+edited/s);
    repo.run("accept", repo.path(folder));
    repo.write(branchFiles("topic"));
    assert.deepEqual(repo.checkChanges(), ["CHANGED settings.json", "CHANGED a.sh"]);
    repo.write({ "a.sh": "edited" });
    repo.git("commit", "--all", "-m", "The same edit");
    assert.deepEqual([repo.checkChanges(), repo.checkChanges(folder)], [[], []]);
    repo.write({ ".codex/hooks.json": hook("planted") });
    assert.ok(repo.checkChanges(folder).some((change) => change.endsWith("hooks.json")));
  }
});

test("a folder with a copied, linked or forged .git file shares no acceptance with the repository", () => {
  const repo = createAcceptedBranches();
  repo.git("worktree", "add", repo.path("~/work"), "topic");
  const gitFiles = [
    readFileSync(repo.path("~/work/.git")),
    link("../work/.git"),
    link("../app/.git"),
    `gitdir: ${repo.path(".git")}`,
  ];
  for (const gitFile of gitFiles) {
    repo.write(prefixPaths("~/stranger", { ...branchFiles("topic"), ".git": gitFile }));
    assert.deepEqual(repo.checkChanges("~/stranger"), ["ADDED settings.json"]);
  }
  repo.write(prefixPaths("~/stranger", { ...branchFiles("theirs"), ".git": gitFiles[0] }));
  repo.run("accept", "--repo", "--deep", repo.path("~/stranger"));
  repo.write(branchFiles("theirs"));
  assert.equal(repo.checkChanges().length, 2);
});

test("a mix of two branch baselines raises an alarm, within a folder and across folders", () => {
  const repo = createAcceptedBranches();
  repo.write({ "a.sh": "topic" });
  assert.deepEqual(repo.checkChanges(), ["CHANGED a.sh"]);
  const inner = { cwd: repo.path("inner") };
  for (const name of ["main", "topic"]) {
    repo.git("checkout", "--force", name);
    repo.commit(prefixPaths("inner", branchFiles(name)));
    repo.runWith(inner, "accept");
  }
  repo.write(prefixPaths("inner", branchFiles("main")));
  assert.equal(repo.runWith(inner, "check").code, 1);
});

test("accept replaces the current branch's baseline, and a deleted branch's baseline is dropped", () => {
  const repo = createAcceptedBranches();
  repo.commit(branchFiles("second"));
  repo.run("accept");
  repo.write(branchFiles("main"));
  assert.equal(repo.checkChanges().length, 2);
  repo.commit(branchFiles("topic"));
  assert.deepEqual(repo.checkChanges(), []);
  repo.git("branch", "-D", "topic");
  assert.equal(repo.checkChanges().length, 2);
  repo.git("reset", "--hard", "HEAD~");
  repo.run("accept");
  assert.doesNotMatch(readFileSync(`${repo.data}/baseline.json`, "utf8"), /topic/);
});

test("local and ignored files belong to no branch baseline, and are compared entry by entry", () => {
  const repo = createAcceptedBranches({ "own.sh": "1" });
  repo.write({
    [LOCAL_SETTINGS]: hook("sh own.sh", "Stop"),
    "ignored.code-workspace": { settings: { "task.allowAutomaticTasks": "on" } },
  });
  repo.run("accept");
  repo.git("checkout", "topic");
  assert.deepEqual(repo.checkChanges(), []);
  repo.git("worktree", "add", repo.path("~/work"), "main");
  assert.deepEqual(repo.checkChanges("~/work"), []);
  repo.write({ "~/work/own.sh": "3" });
  assert.deepEqual(repo.checkChanges("~/work"), ["ADDED own.sh"]);
  repo.write({ [`~/work/${LOCAL_SETTINGS}`]: hook("sh own.sh", "Stop"), "own.sh": "2" });
  assert.deepEqual(
    [repo.checkChanges(), repo.checkChanges("~/work")],
    [["CHANGED own.sh"], ["ADDED settings.local.json", "ADDED own.sh"]],
  );
  repo.write({ [LOCAL_SETTINGS]: null });
  assert.deepEqual(repo.checkChanges(), ["REMOVED settings.local.json", "REMOVED own.sh"]);
});

test("a worktree reports the main checkout's local settings only until they are accepted there", () => {
  const repo = createAcceptedBranches();
  repo.git("worktree", "add", repo.path("~/work"), "topic");
  repo.write({ [LOCAL_SETTINGS]: hook("planted", "Stop") });
  assert.deepEqual(repo.checkChanges("~/work"), ["ADDED settings.local.json"]);
  repo.run("accept");
  assert.deepEqual(repo.checkChanges("~/work"), []);
  repo.write({ [LOCAL_SETTINGS]: hook("edited", "Stop") });
  assert.deepEqual(repo.checkChanges("~/work"), ["ADDED settings.local.json"]);
});

test("forget removes the branch baselines, and accept --repo fails outside a repository", () => {
  const repo = createAcceptedBranches();
  repo.run("forget", ".");
  assert.deepEqual(repo.checkChanges(), ["ADDED settings.json"]);
  const { code, err } = scratch().run("accept", "--repo");
  assert.deepEqual([code, err], [2, "gledach-snare: --repo needs a folder in a git repository\n"]);
});

test("a worktree is scanned deeply if any branch was accepted with --deep", () => {
  const repo = repository(branchFiles("main"));
  repo.run("accept", "--repo");
  repo.git("checkout", "-b", "topic");
  repo.run("accept", "--deep");
  repo.git("worktree", "add", repo.path("~/work"), "main");
  repo.write({ "~/work/a.sh": "edited" });
  assert.equal(repo.run("check", repo.path("~/work")).code, 1);
});

test("check reports a local hook's script that is rolled back to the version accepted on another branch", () => {
  const repo = createAcceptedBranches();
  repo.write({ [LOCAL_SETTINGS]: hook("sh own.sh", "Stop"), "own.sh": "old" });
  repo.run("accept");
  repo.git("checkout", "-b", "fresh");
  repo.write({ [LOCAL_SETTINGS]: hook("sh own.sh --new", "Stop"), "own.sh": "new" });
  repo.run("accept");
  repo.write({ "own.sh": "old" });
  assert.deepEqual(repo.checkChanges(), ["CHANGED own.sh"]);
});

test("a branch baseline that never covered a folder does not hide a removal in that folder", () => {
  const repo = createAcceptedBranches({ [`inner/${SETTINGS}`]: hook("guard") });
  repo.git("checkout", "-b", "fresh");
  repo.run("accept", "inner");
  repo.write({ inner: null, "inner/other": "" });
  assert.deepEqual(repo.checkChanges("inner"), ["REMOVED settings.json"]);
  assert.equal(repo.run("accept", "--repo", "--under", "~/.gitconfig").code, 2);
});

test("a git directory inside a folder named worktrees is not mistaken for a linked worktree", () => {
  const repo = repository({ ...branchFiles("main"), "~/worktrees/.keep": "" });
  repo.git("init", "--separate-git-dir", repo.path("~/worktrees/app.git"));
  repo.run("accept", "--repo");
  repo.git("checkout", "-b", "topic");
  repo.commit(branchFiles("topic"));
  repo.run("accept");
  repo.git("checkout", "main");
  assert.equal(repo.run("check").code, 0);
});
