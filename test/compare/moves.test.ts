// Tests that a script which only moved is one CHANGED, and that a move hides nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const LOOP = { [SETTINGS]: hook("sh a/run.sh; sh a/other.sh; sh b/run.sh; sh b/other.sh") };
const BEFORE = { ...LOOP, "a/run.sh": "echo one\n" };
const MOVE = { "a/run.sh": null, "b/run.sh": "echo one\n" };

const summarize = ({ changes }) =>
  changes.map(({ change, entry, before }) =>
    [change, before?.source, entry.source].filter(Boolean).join(" ").replaceAll("home/app/", ""),
  );

async function createAccepted(files = BEFORE) {
  const box = world(files);
  await box.run("accept", "--deep");
  return box;
}

test("a moved script is one CHANGED that says so, until it is accepted", async () => {
  const box = await createAccepted();
  box.write(MOVE);
  const { code, out } = await box.run("check", "--patch");
  assert.equal(code, 1);
  assert.match(
    out,
    /^CHANGED .*b\/run\.sh\n.*\n.*\n +- moved from home\/app\/a\/run\.sh, with the same contents\n.*reached by.*\n$/,
  );
  await box.run("accept");
  assert.equal((await box.run("check")).code, 0);
  box.write({ "a/run.sh": "echo one\n" });
  assert.deepEqual(summarize(await box.json("check")), ["ADDED a/run.sh"]);
});

test("a script that moved and was edited is REMOVED and ADDED, and so is a second copy", async () => {
  const box = await createAccepted();
  box.write({ ...MOVE, "b/run.sh": "echo two\n" });
  assert.deepEqual(summarize(await box.json("check")), ["REMOVED a/run.sh", "ADDED b/run.sh"]);
  box.write({ ...MOVE, "b/other.sh": "echo one\n" });
  assert.deepEqual(summarize(await box.json("check")), ["ADDED b/other.sh", "CHANGED a/run.sh b/run.sh"]);
});

test("accept does not take a move of which only the addition was shown", async () => {
  const box = await createAccepted();
  box.write({ "b/run.sh": "echo one\n" });
  await box.run("check");
  box.write(MOVE);
  assert.equal((await box.run("accept")).code, 1);
  assert.deepEqual(summarize(await box.json("check")), ["CHANGED a/run.sh b/run.sh"]);
});

test("a script that a gap hides is not taken to have moved", async () => {
  const box = await createAccepted();
  box.write({ ...MOVE, [SETTINGS]: "{", ".claude/settings.local.json": hook("sh b/run.sh") });
  assert.ok(summarize(await box.json("check")).includes("ADDED b/run.sh"));
});

test("diff and log report a move with its commit", () => {
  const repo = repository(BEFORE);
  repo.commit(MOVE, "move it");
  const report = repo.json("diff", "HEAD~", "HEAD", "--deep", "--patch");
  assert.deepEqual(summarize(report), ["CHANGED a/run.sh b/run.sh"]);
  assert.deepEqual(
    report.changes[0].commits.map(({ subject }) => subject),
    ["move it"],
  );
  assert.match(repo.run("log", "HEAD~..HEAD", "--deep").out, /moved from a\/run\.sh/);
});

test("an approval of the new path does not silence a move, which also removes a script", () => {
  const repo = repository(BEFORE);
  repo.commit(MOVE);
  repo.run("accept", "--deep");
  repo.write({ "~/approved.json": repo.run("export").out });
  const diff = () => repo.run("diff", "HEAD~", "HEAD", "--deep", "--approved", repo.path("~/approved.json"));
  assert.match(diff().out, /moved from/);
  repo.commit({ "b/run.sh": null });
  repo.commit(MOVE);
  assert.equal(diff().code, 0);
});
