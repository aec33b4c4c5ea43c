// Under --repo, another branch's state does not make a rollback quiet.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { link } from "../support/scratch.ts";

const said = (repo) => repo.json("check").changes.map(({ change, entry }) => `${change} ${entry.event}`);

/** `main` and `topic` are accepted, and `main` is checked out. */
function branches(main, topic) {
  const repo = repository(main);
  repo.run("accept", "--repo", "--deep");
  repo.git("checkout", "-b", "topic");
  repo.commit(topic);
  repo.run("accept");
  repo.git("checkout", "main");
  return repo;
}

test("a state that a branch has replaced speaks there, committed or not, and stays quiet on the branch that still has it", () => {
  const bad = { [SETTINGS]: hook("bad") };
  const repo = branches(bad, {});
  for (const command of ["mended", "mended again"]) {
    repo.commit({ [SETTINGS]: hook(command) });
    repo.run("accept");
  }
  repo.write(bad);
  assert.deepEqual(said(repo), ["CHANGED SessionStart"]);
  repo.commit({});
  assert.deepEqual(said(repo), ["CHANGED SessionStart"]);
  repo.git("checkout", "topic");
  assert.deepEqual(said(repo), []);
  repo.git("checkout", "main");
  repo.run("accept");
  assert.deepEqual(said(repo), []);
});

test("it speaks too where the state was replaced before --deep, and the other branch has it deeply", () => {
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
  assert.deepEqual(said(repo), ["ADDED SessionStart", "ADDED script"]);
});

const GUARDED = { [SETTINGS]: hook("sh guard.sh", "PreToolUse"), "guard.sh": "echo a\n", "weak.sh": "echo b\n" };
const EDITS = {
  "hooks that are deleted": { ".claude": null },
  "a script that is edited": { "guard.sh": "echo b\n" },
  "a script that becomes a link": { "guard.sh": link("weak.sh") },
  "a file that is added": { ".cursor/hooks.json": hook("more", "stop") },
};
for (const [name, edit] of Object.entries(EDITS)) {
  test(`${name} as on another branch: quiet only while HEAD has that`, () => {
    const repo = branches(GUARDED, edit);
    repo.write(edit);
    assert.notDeepEqual(said(repo), []);
    repo.commit({});
    repo.write({ "unrelated.txt": "x" });
    for (let round = 0; round < 3; round++) assert.deepEqual(said(repo), []);
    repo.git("reset", "--soft", "HEAD~");
    assert.notDeepEqual(said(repo), []);
  });
}
