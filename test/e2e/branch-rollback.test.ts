// Tests that, with `accept --repo`, another branch's baseline does not hide a rollback.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { link } from "../support/scratch.ts";

const checkChanges = (repo) => repo.json("check").changes.map(({ change, entry }) => `${change} ${entry.event}`);

/** Creates a repository with `main` and `topic` accepted and `main` checked out. */
function createAcceptedBranches(main, topic) {
  const repo = repository(main);
  repo.run("accept", "--repo", "--deep");
  repo.git("checkout", "-b", "topic");
  repo.commit(topic);
  repo.run("accept");
  repo.git("checkout", "main");
  return repo;
}

test("a rollback to a branch's replaced baseline raises an alarm, committed or not, but not on a branch that still has that baseline", () => {
  const bad = { [SETTINGS]: hook("bad") };
  const repo = createAcceptedBranches(bad, {});
  for (const command of ["mended", "mended again"]) {
    repo.commit({ [SETTINGS]: hook(command) });
    repo.run("accept");
  }
  repo.write(bad);
  assert.deepEqual(checkChanges(repo), ["CHANGED SessionStart"]);
  repo.commit({});
  assert.deepEqual(checkChanges(repo), ["CHANGED SessionStart"]);
  repo.git("checkout", "topic");
  assert.deepEqual(checkChanges(repo), []);
  repo.git("checkout", "main");
  repo.run("accept");
  assert.deepEqual(checkChanges(repo), []);
});

test("a rollback raises an alarm even if the baseline was replaced before --deep, and another branch accepted it with --deep", () => {
  const bad = { [SETTINGS]: hook("sh bad.sh"), "bad.sh": "1" };
  const repo = repository(bad);
  repo.run("accept", "--repo");
  repo.git("branch", "old");
  repo.commit({ [SETTINGS]: null });
  repo.run("accept");
  repo.git("checkout", "old");
  repo.run("accept", "--deep");
  repo.git("checkout", "main");
  repo.commit(bad);
  assert.deepEqual(checkChanges(repo), ["ADDED SessionStart", "ADDED script"]);
});

const GUARDED = { [SETTINGS]: hook("sh guard.sh", "PreToolUse"), "guard.sh": "echo a\n", "weak.sh": "echo b\n" };
const EDITS = {
  "deleted hooks": { ".claude": null },
  "an edited script": { "guard.sh": "echo b\n" },
  "a script replaced by a symlink": { "guard.sh": link("weak.sh") },
  "an added file": { ".cursor/hooks.json": hook("more", "stop") },
};
for (const [name, edit] of Object.entries(EDITS)) {
  test(`a change that was accepted on another branch raises an alarm unless it is committed: ${name}`, () => {
    const repo = createAcceptedBranches(GUARDED, edit);
    repo.write(edit);
    assert.notDeepEqual(checkChanges(repo), []);
    repo.commit({});
    repo.write({ "unrelated.txt": "x" });
    for (let round = 0; round < 3; round++) assert.deepEqual(checkChanges(repo), []);
    repo.git("reset", "--soft", "HEAD~");
    assert.notDeepEqual(checkChanges(repo), []);
  });
}
