// Tests `log`, which lists the commits that changed what runs automatically.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { runCountingGitStarts } from "../support/counting-git.ts";
import { repository } from "../support/repository.ts";
import { hook, SECRETS, SETTINGS, TASKS, task } from "../support/samples.ts";

const summarizeLog = (box, ...args) =>
  box
    .json("log", ...args)
    .commits.map(
      ({ subject, changes }) =>
        `${subject}: ${changes.map(({ change, entry, byMerge }) => `${change} ${entry.event}${byMerge ? " by merge" : ""}`)}`,
    );

test("log lists only the commits that added and removed a hook, newest first", () => {
  const box = repository({ "a.txt": "1" });
  const planted = box.commit({ [SETTINGS]: hook("worm") }, "Plant");
  box.commit({ "a.txt": "2" });
  const removed = box.commit({ [SETTINGS]: null }, "Tidy");
  const { out, err, code } = box.run("log");
  const body = (change) => `${change.padEnd(8)}start SessionStart  ${SETTINGS}\n         worm\n`;
  assert.deepEqual([code, err], [0, ""]);
  assert.equal(
    out.replace(/\d{4}-\d\d-\d\d/g, "DATE"),
    `${removed}  Test  DATE  Tidy\n${body("REMOVED")}\n${planted}  Test  DATE  Plant\n${body("ADDED")}`,
  );
  assert.deepEqual(summarizeLog(box, `${planted}..`), ["Tidy: REMOVED SessionStart"]);
  assert.ok(!existsSync(box.data));
});

test("log attributes a change that only a merge made to that merge, and --all includes unmerged branches", () => {
  const box = repository({ "a.txt": "1" });
  box.git("checkout", "-b", "side");
  box.commit({ [TASKS]: task("build") }, "Side");
  box.git("checkout", "main");
  assert.deepEqual([summarizeLog(box), summarizeLog(box, "--all")], [[], ["Side: ADDED folderOpen"]]);
  box.git("merge", "--no-ff", "--no-commit", "side");
  box.commit({ [SETTINGS]: hook("worm") }, "Merge");
  assert.deepEqual(summarizeLog(box), [
    "Merge: ADDED SessionStart by merge,ADDED folderOpen",
    "Side: ADDED folderOpen",
  ]);
  assert.match(box.run("log").out, /\(merge\) {2}Merge\n.*\n +worm\n +- made by the merge commit itself/);
});

test("--match searches both sides of a change deeply, and --patch shows the edit", () => {
  const box = repository({ [SETTINGS]: hook("sh a.sh"), "a.sh": "echo 1\n" });
  box.commit({ "a.sh": "curl worm.example.invalid\n", [TASKS]: task("other") }, "In");
  box.commit({ "a.sh": "echo 2\n" }, "Out");
  box.commit({ "a.sh": "echo 3\n" }, "Later");
  assert.deepEqual(summarizeLog(box, "--match", "WORM.example"), ["Out: CHANGED script", "In: CHANGED script"]);
  assert.deepEqual(summarizeLog(box, "--match", "worm.example", "--no-deep"), []);
  assert.deepEqual(summarizeLog(box, "--deep", "--skip", "a.sh", "HEAD~2.."), []);
  assert.match(box.run("log", "--deep", "--patch", "HEAD^!").out, /-echo 2\n +\+echo 3\n$/);
});

test("log warns where a shallow clone's history ends, and does not attribute existing hooks to that commit", () => {
  const box = repository({ [SETTINGS]: hook("old") });
  const oldestCommit = box.commit({ "a.txt": "1" }, "Innocent");
  box.commit({ [TASKS]: task("new") }, "New");
  box.git("clone", "--depth=2", `file://${box.project}`, "../shallow");
  const { err, code } = box.run("log", "-C", "../shallow");
  assert.equal(code, 0);
  assert.match(err, new RegExp(`history ends at ${oldestCommit}, which already has 1 entry;`));
  assert.deepEqual(summarizeLog(box, "-C", "../shallow"), ["New: ADDED folderOpen"]);
  assert.deepEqual(box.json("log", "-C", "../shallow").shallow, [box.git("rev-parse", oldestCommit)]);
  assert.deepEqual(summarizeLog(box), ["New: ADDED folderOpen", "a commit: ADDED SessionStart"]);
});

test("log escapes control characters and redacts secrets in a commit's subject and author", () => {
  const box = repository({});
  box.commit({ [SETTINGS]: hook("x") }, `\x1b[2K\u202e ${SECRETS[0].text}`);
  box.git("commit", "--amend", "--no-edit", "--date=2001-02-03T12:00", "--author=\x1b[31mEve <eve@example.invalid>");
  const { out } = box.run("log");
  assert.match(out, /^[ -~\n]+$/);
  assert.match(out, /Eve {2}2001-02-03 \(committed \d{4}-.*\[redacted\]/);
});

test("log exits 2 for a bad range, and prints nothing in a repository with no commit", () => {
  const box = repository({});
  assert.match(box.run("log", "nowhere..main").err, /unknown revision nowhere/);
  assert.equal(box.run("log", "HEAD^{tree}").code, 2);
  assert.equal(box.run("log", "--", "--output=x").code, 2);
  assert.equal(box.json("log", "-C", "~").status, "error");
  box.git("init", "../new");
  assert.deepEqual(box.run("log", "-C", "../new"), { code: 0, signal: null, out: "", err: "" });
});

test("log starts git as often for thirty commits as for three", () => {
  const box = repository({ [SETTINGS]: hook("sh a.sh") });
  const commitAndCountGitStarts = (count) => {
    for (let index = 0; index < count; index++) box.commit({ "a.sh": `echo ${count} ${index}` });
    return runCountingGitStarts(box, "log", "--deep", "--patch").starts;
  };
  const few = commitAndCountGitStarts(3);
  assert.ok(few > 0);
  assert.equal(commitAndCountGitStarts(27), few);
});
