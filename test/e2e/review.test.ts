// Tests the interactive `review` command on a pseudo-terminal.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { skipWithout } from "../support/required-programs.ts";
import { runReviewOnTerminal } from "../support/review.ts";
import { hook, installedPlugins, pluginWithScript, SETTINGS } from "../support/samples.ts";
import { scratch } from "../support/scratch.ts";

const listPendingNames = (box) =>
  box.json("check").changes.map(({ entry }) => entry.source.replace(/^.*[:/](?=\w+@|[\w.]+$)/, ""));

/** Creates six pending changes: two in the repository, of which one runs at start, and two in each of two plugins. */
function createPendingChanges() {
  const repo = repository({ [SETTINGS]: hook("sh a.sh"), "a.sh": "olden\n" });
  repo.run("accept", "--deep");
  repo.commit({ "a.sh": "newer\n", ".cursor/hooks.json": hook("later", "stop") }, "an edit");
  repo.write(installedPlugins(["one", "1", pluginWithScript("1")], ["two", "1", pluginWithScript("2")]));
  return repo;
}

test("review asks group by group, the higher risk first, shows the patch, and handles each key", async (t) => {
  if (skipWithout(t, "script")) return;
  const repo = createPendingChanges();
  const { code, text } = await runReviewOnTerminal(repo, ["?\n", "m\n", "Ours.\n", "y\n", "n\n", "a\n", "n\n", "y\n"]);
  assert.equal(code, 0);
  assert.deepEqual(text.match(/^\S+(?=: 2 changes)/gm), ["claude-plugin:one@m", "claude-plugin:two@m", repo.project]);
  assert.match(text, /an edit\n.*@@\n +-olden\n +\+newer\n\(6\/6\) Accept\?/);
  assert.match(text, /Accepted 4 changes; 2 still pending\.\n$/);
  assert.deepEqual(
    repo.json("check").changes.map(({ entry }) => entry.source),
    ["claude-plugin:one@m/run.sh", "home/app/.cursor/hooks.json"],
  );
  assert.equal(repo.run("explain").out.match(/because: Ours\./g).length, 1);
});

for (const [name, key] of Object.entries({ q: "q\n", "Ctrl-C": "\x03", "Ctrl-D": "\x04" })) {
  test(`review keeps the decisions that were made before ${name}`, async (t) => {
    if (skipWithout(t, "script")) return;
    const repo = createPendingChanges();
    const { code } = await runReviewOnTerminal(repo, ["y\n", key]);
    assert.deepEqual([code, listPendingNames(repo)], [0, ["a.sh", "hooks.json", "run.sh", "run.sh", "hooks.json"]]);
  });
}

test("if a file changes while the prompt is open, review accepts only the version that it showed", async (t) => {
  if (skipWithout(t, "script")) return;
  const repo = createPendingChanges();
  const swap = () => {
    repo.write({ "a.sh": "swapped\n", ".cursor/hooks.json": hook("swapped", "stop") });
    return "a\n";
  };
  const { text } = await runReviewOnTerminal(repo, [swap], "--under", ".");
  assert.match(
    text,
    /changed while you were reviewing, and are not accepted:\nCHANGED start script {2}home\/app\/a\.sh/,
  );
  assert.deepEqual(listPendingNames(repo).filter((name) => name === "a.sh").length, 1);
  assert.match(repo.run("check").out, /swapped\n +was later/);
  repo.git("checkout", ".");
  assert.doesNotMatch(repo.run("check").out, /home\/app/);
});

test("review exits 2 and suggests check --patch without a terminal, and asks nothing if there are no changes", async (t) => {
  if (skipWithout(t, "script")) return;
  const box = scratch({ [SETTINGS]: hook("x") });
  const { code, out, err } = box.runWith({ input: "y\n" }, "review");
  assert.deepEqual([code, out, err.includes("check --patch")], [2, "", true]);
  box.run("accept");
  assert.deepEqual(await runReviewOnTerminal(box, []), { code: 0, text: "Nothing to review.\n" });
});

test("review skips a script that changes again before its prompt", async (t) => {
  if (skipWithout(t, "script")) return;
  const repo = repository({ [SETTINGS]: hook("sh a.sh; sh b.sh"), "a.sh": "1", "b.sh": "1" });
  repo.run("accept", "--deep");
  repo.write({ "a.sh": "2", "b.sh": "2" });
  const { text } = await runReviewOnTerminal(repo, ["e\n", () => repo.write({ "b.sh": "3" }) ?? "y\n"]);
  assert.match(text, /changed again since it was read.*Accepted 1 change; 1 still pending/s);
});

test("review accepts into the branch that it scanned, even if another is checked out in the meantime", async (t) => {
  if (skipWithout(t, "script")) return;
  const repo = repository({ [SETTINGS]: hook("main") });
  repo.run("accept", "--repo");
  repo.git("checkout", "-b", "topic");
  repo.commit({ [SETTINGS]: hook("topic") });
  await runReviewOnTerminal(repo, [() => `${repo.git("checkout", "-q", "main")}y\n`]);
  assert.equal(repo.run("check").code, 0);
  repo.git("checkout", "topic");
  assert.equal(repo.run("check").code, 0);
});

for (const [flags, expectedAction] of [
  [["accept", "--deep", "--under", "a.sh"], "changed the depth of"],
  [["accept", "--skip", "b.sh", "--only"], "changed --skip for"],
  [["forget", "."], "forgotten"],
]) {
  test(`review does not undo ${flags.slice(0, 2).join(" ")} that ran while its prompt was open`, async (t) => {
    if (skipWithout(t, "script")) return;
    const repo = repository({ [SETTINGS]: hook("sh a.sh", "Stop"), "a.sh": "1" });
    repo.run("accept");
    repo.write({ ".codex/hooks.json": hook("asked about"), ".cursor/hooks.json": hook("other", "stop") });
    const id = flags.includes("--only") ? [repo.json("check").changes[1].entry.id] : [];
    const readBaseline = () => readFileSync(join(repo.data, "baseline.json"), "utf8");
    let baselineAfterOtherRun = "";
    const { code, text } = await runReviewOnTerminal(repo, [
      () => {
        assert.equal(repo.run(...flags, ...id).code, 0);
        baselineAfterOtherRun = readBaseline();
        return "y\n";
      },
    ]);
    assert.deepEqual([code, readBaseline()], [2, baselineAfterOtherRun]);
    assert.ok(text.includes(`another run has ${expectedAction} ${repo.project}`), text);
  });
}

test("accept after review accepts the changes that review showed, and nothing newer", async (t) => {
  if (skipWithout(t, "script")) return;
  const box = scratch({ [SETTINGS]: hook("one") });
  box.run("accept");
  box.write({ [SETTINGS]: hook("two") });
  await runReviewOnTerminal(box, ["n\n"]);
  box.write({ ".cursor/hooks.json": hook("newer", "stop") });
  assert.equal(box.run("accept").code, 1);
  assert.deepEqual(listPendingNames(box), ["hooks.json"]);
});
