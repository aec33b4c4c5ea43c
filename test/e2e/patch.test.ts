// Tests the evidence shown with a change: the patch and commits from `--patch`, and the line that SARIF points at.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, installedPlugins, pluginWithScript, SETTINGS } from "../support/samples.ts";
import { link, readAllFiles, scratch } from "../support/scratch.ts";

const HOOK_FILES = { [SETTINGS]: hook("sh a.sh"), "a.sh": "first\nolden\n" };
const EXPECTED_PATCH = ["@@ -1,2 +1,2 @@", " first", "-olden", "+newer"];

function createAcceptedRepository(files = HOOK_FILES) {
  const repo = repository(files);
  repo.run("accept", "--deep");
  return repo;
}

/** Runs a command with `--patch`, asserts that there is exactly one change, and returns its evidence. */
function getEvidence(box, ...args) {
  const [{ patch, commits, uncommitted, versions }, ...others] = box.json(...args, "--patch").changes;
  assert.deepEqual(others, []);
  return { lines: patch?.lines, commits: commits?.map(({ subject }) => subject), uncommitted, ...versions };
}

test("check --patch shows the edit and the commits that made it, and stores none of it", () => {
  const repo = createAcceptedRepository();
  repo.commit({ "a.sh": "first\nmiddle\n" }, "one");
  repo.commit({ other: "" }, "unrelated");
  const hash = repo.commit({ "a.sh": "first\nnewer\n" }, "two \x1b[2K --token abc123");
  const { code, out, err } = repo.run("check", "--patch");
  assert.match(
    out,
    new RegExp(
      `- commit ${hash} by Test on \\d{4}-\\d\\d-\\d\\d: two \\\\u\\{1B\\}\\[2K --token \\[redacted\\]\n.*: one\n`,
    ),
  );
  assert.ok(out.endsWith(EXPECTED_PATCH.map((line) => `         ${line}\n`).join("")) && !out.includes("unrelated"));
  assert.deepEqual([code, err.includes("--patch"), repo.run("check").err.includes("--patch")], [1, false, true]);
  repo.run("check", "--patch", "--json");
  repo.run("accept");
  assert.doesNotMatch(readAllFiles(repo.data), /olden|newer|first\b/);
});

test("--patch marks an edit that is in no commit as uncommitted", () => {
  const repo = createAcceptedRepository();
  repo.write({ "a.sh": "first\nnewer\n" });
  assert.deepEqual(getEvidence(repo, "check"), { lines: EXPECTED_PATCH, commits: [], uncommitted: true });
  assert.deepEqual(getEvidence(repo, "diff", "HEAD", "--deep"), {
    lines: EXPECTED_PATCH,
    commits: [],
    uncommitted: true,
  });
});

test("the old text is found on another branch, in a commit that was amended away, and in the index", () => {
  const historyRewrites = [
    (repo) => [repo.git("checkout", "--orphan", "other"), repo.commit({ "a.sh": "first\nnewer\n" })],
    (repo) => [repo.write({ "a.sh": "first\nnewer\n" }), repo.git("commit", "-a", "--amend", "-m", "a commit")],
  ];
  for (const rewriteHistory of historyRewrites) {
    const repo = createAcceptedRepository();
    rewriteHistory(repo);
    assert.deepEqual(getEvidence(repo, "check"), { lines: EXPECTED_PATCH, commits: ["a commit"], uncommitted: false });
  }
  const repo = repository({});
  repo.write(HOOK_FILES);
  repo.git("add", "-A");
  repo.run("accept", "--deep");
  repo.write({ "a.sh": "first\nnewer\n" });
  assert.deepEqual(getEvidence(repo, "check").lines, EXPECTED_PATCH);
});

test("the old text is found through a symlink, despite CRLF in the working tree, and for an npm script", () => {
  const linked = createAcceptedRepository({
    [SETTINGS]: hook("sh ~/a.sh"),
    "~/a.sh": link("app/real/b.sh"),
    "real/b.sh": "first\nolden\n",
  });
  linked.commit({ "real/b.sh": "first\nnewer\n" });
  assert.deepEqual(getEvidence(linked, "check").lines, EXPECTED_PATCH);
  const crlf = repository(HOOK_FILES);
  crlf.write({ "a.sh": "first\r\nolden\r\n" });
  crlf.run("accept", "--deep");
  crlf.write({ "a.sh": "first\r\nnewer\r\n" });
  assert.deepEqual(getEvidence(crlf, "check").lines, EXPECTED_PATCH);
  const npm = createAcceptedRepository({ [SETTINGS]: hook("npm run a"), "package.json": { scripts: { a: "olden" } } });
  npm.commit({ "package.json": { scripts: { a: "newer" } } }, "edit");
  npm.commit({ "package.json": { version: "2", scripts: { a: "newer" } } }, "bump");
  assert.deepEqual(getEvidence(npm, "check"), {
    lines: ["@@ -1,1 +1,1 @@", "-olden", "+newer"],
    commits: ["edit"],
    uncommitted: false,
  });
});

test("without git, --patch notes that the old text was not found, and shows the whole script if it has no digests", () => {
  const [plain, repo] = [scratch(HOOK_FILES), createAcceptedRepository()];
  plain.run("accept", "--deep");
  for (const box of [plain, repo]) {
    box.write({ "a.sh": "first\nnewer\n" });
    const { code, out } = box.runWith({ env: { PATH: box.home } }, "check", "--patch");
    assert.equal(code, 1);
    assert.match(out, /the old text was not found/);
    assert.match(out, box === repo ? /\+first\n +\+newer\n$/ : / first\n +~ 1 line removed\n +\+newer\n$/);
  }
});

test("a plugin's patch is made from its old version's folder, and both versions are named even if that folder is gone", () => {
  const box = scratch(
    installedPlugins(["p", "0.9.0", pluginWithScript("older\n")], ["p", "1.0.0", pluginWithScript("first\nolden\n")]),
  );
  box.run("accept", "--deep");
  box.write(installedPlugins(["p", "1.1.0", pluginWithScript("first\nnewer\n")]));
  assert.deepEqual(getEvidence(box, "check"), {
    lines: EXPECTED_PATCH,
    commits: [],
    uncommitted: false,
    from: "1.0.0",
    to: "1.1.0",
  });
  box.write({ "~/.claude/plugins/cache/m/p/1.0.0": null });
  assert.match(box.run("check", "--patch").out, /went from 1\.0\.0 to 1\.1\.0\n.*not found/);
});

test("--patch lists the commits that changed a hook, and not other commits to the same file", () => {
  const repo = createAcceptedRepository({ [SETTINGS]: hook("gone", "Stop") });
  const both = { hooks: { ...hook("gone", "Stop").hooks, ...hook("planted").hooks } };
  repo.commit({ [SETTINGS]: both }, "plant");
  repo.commit({ [SETTINGS]: { ...both, model: "a" } }, "other");
  repo.commit({ [SETTINGS]: { ...hook("planted"), model: "a" } }, "remove");
  repo.commit({ [SETTINGS]: { ...hook("planted"), model: "b" } }, "other");
  for (const args of [["check"], ["diff", "HEAD~4", "HEAD"]]) {
    const { changes } = repo.json(...args, "--patch");
    assert.deepEqual(
      changes.map(({ change, commits }) => [change, ...commits.map(({ subject }) => subject)]),
      [
        ["ADDED", "plant"],
        ["REMOVED", "remove"],
      ],
    );
  }
});

test("a change in the truncated part of a line also shows the old text if git has it", () => {
  const longHook = (end) => ({ [SETTINGS]: hook(`echo ${"word ".repeat(60)}; ${end}`) });
  const repo = createAcceptedRepository(longHook("node olden.js"));
  repo.commit(longHook("node newer.js"));
  for (const args of [["check"], ["diff", "HEAD~", "HEAD"]])
    assert.match(
      repo.run(...args).out,
      /the truncated part now has: ….*; node newer\.js\n.*the truncated part had: ….*; node olden\.js\n$/,
    );
});

test("in Markdown, a patch or commit subject cannot break out of its code block", () => {
  const repo = repository(HOOK_FILES);
  repo.commit({ "a.sh": "first\n````\n<img src=x>\n" }, "@team `x`");
  const { out } = repo.run("diff", "HEAD~", "HEAD", "--deep", "--patch", "--format", "markdown");
  assert.ok(
    out.includes(
      ": `` @team `x` ``\n\n  `````diff\n  @@ -1,2 +1,3 @@\n   first\n  -olden\n  +````\n  +<img src=x>\n  `````\n",
    ),
    out,
  );
});

test("SARIF points at the first line that differs, in a script and in a hook", () => {
  const files = (word) => ({
    [SETTINGS]: hook("sh a.sh", "Stop", { args: ["a", word] }),
    ".codex/hooks.json": hook("sh a.sh", "Stop", {}, word),
    "a.sh": `${"same\n".repeat(29)}${word}\nend\n`,
  });
  const repo = createAcceptedRepository(files("olden"));
  repo.commit(files("newer"));
  for (const args of [["check"], ["diff", "HEAD~", "HEAD", "--deep"]]) {
    const { results } = JSON.parse(repo.run(...args, "--format", "sarif").out).runs[0];
    const positions = results.map(
      ({ locations: [{ physicalLocation: location }] }) =>
        `${location.artifactLocation.uri}:${location.region.startLine}`,
    );
    assert.deepEqual(positions, [`${SETTINGS}:11`, ".codex/hooks.json:5", "a.sh:30"]);
  }
});
