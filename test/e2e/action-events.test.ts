// Tests which revisions the GitHub Action compares for each trigger, and the checkouts that it refuses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertError, hostedRepository, listPlaces, NO_COMMIT } from "../support/action-runner.ts";
import { skipWithoutTypeScriptNode } from "../support/required-programs.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";

const HOOK = { [SETTINGS]: hook("make") };
const TASK = { [TASKS]: task("make") };
const summarize = ({ code, commands }) => [code, commands.flatMap(({ file }) => file ?? []).sort()];

test("pull_request fails for an edit to a script that the base started to run after the branch was made", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository({ "x.sh": "echo 1\n" });
  box.commitTo("pr", { "x.sh": "curl example.invalid\n" });
  assert.equal(box.runJob(box.pullRequest(), {}, { depth: 2 }).code, 0);
  box.commitTo("main", { [SETTINGS]: hook("sh x.sh") });
  const result = box.runJob(box.pullRequest(), {}, { depth: 2 });
  assert.deepEqual(summarize(result), [1, ["x.sh"]]);
  assert.match(result.summary, /\+curl example\.invalid/);
});

test("pull_request names the commit that made a change, and no other if the checkout lacks that one", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository({});
  box.commitTo("pr", HOOK, "Add a hook");
  const listSubjects = (depth) => box.runJob(box.pullRequest(), {}, { depth }).log.match(/(?<=commit \w+ by .*: ).*/g);
  assert.deepEqual(listSubjects(2), ["Add a hook"]);
  box.commitTo("pr", { "a.txt": "" }, "Fix a typo");
  assert.deepEqual([listSubjects(0), listSubjects(2)], [["Add a hook"], null]);
});

test("pull_request refuses a checkout of the head, even one that is a merge, or of another branch", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository({});
  box.commitTo("pr", HOOK);
  box.commitTo("main", { "a.txt": "" });
  box.git("checkout", "pr");
  box.git("merge", "--no-edit", "main");
  const event = box.pullRequest();
  for (const branch of ["pr", "main"]) {
    box.checkOut({ sha: box.id(branch), ref: `refs/heads/${branch}` });
    assertError(box.runAction(event), /lacks GitHub's merge of this pull request.*remove the ref/);
  }
  assertError(box.runAction({ ...event, sha: box.id("pr") }), /is not a merge of the pull request's last commit/);

  box.checkOut(event);
  box.inWorkspace("checkout", "origin/main");
  assert.deepEqual(summarize(box.runAction(event)), [1, [SETTINGS]]);
});

test("pull_request refuses a merge that was made before the last push", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository({});
  box.commitTo("pr", { "a.txt": "" });
  const { sha } = box.pullRequest();
  box.commitTo("pr", HOOK);
  assertError(box.runJob({ ...box.pullRequest(), sha }), /GitHub's merge may be out of date/);
});

test("a missing, shallow, partial or sparse checkout is an error that names the setting to change", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository({ "web/package.json": {}, "docs/a.txt": "" });
  box.commitTo("pr", { "web/package.json": { scripts: { postinstall: "make" } } });
  const event = box.pullRequest();
  assertError(box.runAction(event), /no git repository; run actions\/checkout before this step/);
  assertError(box.runJob(event, {}, { depth: 1 }), /too shallow.*set fetch-depth: 2 in actions\/checkout/);
  for (const options of [{ filter: "blob:none" }, { filter: "tree:0" }, { sparse: "docs" }])
    assertError(
      box.runJob(event, {}, options),
      /remove the filter and sparse-checkout settings from actions\/checkout/,
    );
});

test("merge_group compares all the group's commits with its base, and fails only if fail-on is set", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository({});
  box.commitTo("queue", HOOK);
  box.commitTo("queue", TASK);
  const event = box.mergeGroup("queue");
  assertError(box.runJob(event, {}, { depth: 2 }), /set fetch-depth: 0 in actions\/checkout/);
  const result = box.runJob(event);
  assert.deepEqual(summarize(result), [0, [SETTINGS, TASKS]]);
  assert.match(result.commands[0].message, /a merge queue does not fail unless fail-on is set/);
  assert.equal(box.runAction(event, { "fail-on": "any" }).code, 1);
});

test("push compares the commits before and after, and the first push compares with an empty tree", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository(TASK);
  const before = box.id("main");
  box.commit(HOOK);
  box.commit({ "a.txt": "" });
  const event = box.push("refs/heads/main", before);
  assertError(box.runJob(event, {}, { depth: 2 }), /lacks the commit before the push; set fetch-depth: 0/);
  assert.deepEqual(summarize(box.runJob(event)), [1, [SETTINGS]]);
  assert.deepEqual(summarize(box.runAction(box.push("refs/heads/main", NO_COMMIT))), [1, [SETTINGS, TASKS]]);
});

test("a new branch or tag is compared with the last commit that it shares with the default branch", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository(TASK);
  box.commitTo("side", HOOK);
  box.commitTo("side", { "a.txt": "" });
  box.commitTo("main", { [TASKS]: null });
  box.git("tag", "--annotate", "--message=release", "v1", "side");
  box.git("tag", "v2", "main");
  box.git("branch", "orphan", box.git("commit-tree", "-m", "no parent", "side^{tree}"));
  const create = (ref) => box.push(ref, NO_COMMIT);
  assertError(box.runJob(create("refs/heads/side"), {}, { depth: 2 }), /default branch, main; set fetch-depth: 0/);
  assert.deepEqual(
    ["heads/side", "tags/v1", "tags/v2", "heads/orphan"].map((ref) => summarize(box.runJob(create(`refs/${ref}`)))),
    [
      [1, [SETTINGS]],
      [1, [SETTINGS]],
      [0, []],
      [1, [SETTINGS, TASKS]],
    ],
  );
});

test("a force push is compared with the default branch and warns, and on the default branch it is an error", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository({});
  box.commitTo("side", TASK);
  const before = box.id("side");
  box.git("reset", "--hard", "main");
  box.commit(HOOK);
  const result = box.runJob(box.push("refs/heads/side", before));
  assert.deepEqual(summarize(result), [1, [SETTINGS]]);
  for (const text of [result.commands.at(-1).message, result.summary]) assert.match(text, /a force push replaced/);

  const event = box.push("refs/heads/main", before);
  assertError(box.runAction(event, { "fail-on": "never" }), new RegExp(`run gledach-snare diff ${before}`));
  box.inWorkspace("fetch", "origin", before);
  assert.deepEqual(listPlaces(box.runAction(event)), [`notice ${TASKS}:1`]);
});

test("the deletion of a branch passes, and says that nothing was compared", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository(HOOK);
  const event = box.push("refs/heads/gone", box.id("main"), NO_COMMIT);
  const { code, commands, outputs } = box.runJob(event, { sarif: "hooks.sarif" });
  assert.deepEqual([code, outputs], [0, { changes: "0", "high-risk-changes": "0" }]);
  assert.match(commands[0].message, /nothing to compare/);
});

test("pull_request_target, other events and damaged event files are errors", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  const box = hostedRepository({});
  box.commitTo("pr", {});
  const event = box.pullRequest();
  box.checkOut(event);
  for (const [edit, pattern] of [
    [{ name: "pull_request_target" }, /pull_request_target is refused.*use pull_request/],
    [{ name: "schedule" }, /schedule is not supported; use pull_request, merge_group or push/],
    [{ name: "" }, /GITHUB_EVENT_NAME is not set/],
    [{ sha: "HEAD" }, /GITHUB_SHA is not a commit id/],
    [{ payload: null }, /cannot read the event file .*event\.json/],
    [{ payload: "{" }, /event\.json is not valid JSON/],
    [{ payload: { pull_request: { head: { sha: "--all" } } } }, /has no valid pull_request\.head\.sha/],
  ])
    assertError(box.runAction({ ...event, ...edit }, { "fail-on": "never" }), pattern);
});
