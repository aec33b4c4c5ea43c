// Tests `diff`: its operands, what it reads from a revision, its errors, and that it never runs or fetches anything.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { link } from "../support/scratch.ts";

/** Creates a repository where `main` and `topic` have each added a hook since they diverged. */
function createDivergedBranches() {
  const repo = repository({ README: "" });
  repo.git("checkout", "-b", "topic");
  repo.commit({ [`packages/x/${SETTINGS}`]: hook("theirs") });
  repo.git("checkout", "main");
  repo.commit({ [TASKS]: task("ours") });
  return repo;
}
const TOPIC_CHANGE = `ADDED packages/x/${SETTINGS}: theirs`;

test("A B, A..B, A...B and no operand select the same revisions as in git", () => {
  const repo = createDivergedBranches();
  const both = [`REMOVED ${TASKS}: ours`, TOPIC_CHANGE];
  assert.deepEqual([repo.changes("main", "topic"), repo.changes("main..topic")], [both, both]);
  assert.deepEqual([repo.changes("main...topic"), repo.changes("...topic")], [[TOPIC_CHANGE], [TOPIC_CHANGE]]);
  repo.git("branch", "--set-upstream-to", "topic");
  assert.deepEqual(repo.run("diff"), {
    code: 1,
    signal: null,
    err: "",
    out: `ADDED   start SessionStart  packages/x/${SETTINGS}\n         theirs\n`,
  });
  assert.deepEqual(repo.run("diff", "topic", "topic"), { code: 0, signal: null, out: "", err: "" });
  assert.ok(!existsSync(repo.data) && !existsSync(repo.path("packages")));
});

test("a single revision is compared with the tracked files of the working tree", () => {
  const repo = repository({ [SETTINGS]: hook("a"), [TASKS]: task("t") });
  repo.write({
    [SETTINGS]: hook("b"),
    [TASKS]: null,
    ".cursor/hooks.json": hook("untracked"),
    ".codex/hooks.json": hook("staged"),
    "~/.claude/settings.json": hook("user"),
  });
  repo.git("add", ".codex");
  assert.deepEqual(repo.changes("HEAD"), [
    `CHANGED ${SETTINGS}: b`,
    "ADDED .codex/hooks.json: staged",
    `REMOVED ${TASKS}: t`,
  ]);
});

test("-C, a subfolder, a bare repository and a hook's GIT_DIR all find the same changes", () => {
  const repo = createDivergedBranches();
  repo.git("clone", "--bare", ".", "../bare.git");
  assert.deepEqual(repo.changes("-C", "../bare.git", "main...topic"), [TOPIC_CHANGE]);
  assert.deepEqual(repo.changes("-C", ".vscode", "main...topic"), [TOPIC_CHANGE]);
  assert.equal(repo.runWith({ cwd: repo.home, env: { GIT_DIR: ".git" } }, "diff", "-C", "app", "main...topic").code, 1);
  assert.match(repo.run("diff", "-C", "../bare.git", "main").err, /no working tree/);
});

test("--deep follows scripts in the revision, not on the disk", () => {
  const repo = repository({
    [SETTINGS]: hook("node $CLAUDE_PROJECT_DIR/a.js; sh ~/outside.sh"),
    "a.js": "require('./lib/b')",
    "lib/b.js": "1",
    "~/outside.sh": "",
  });
  repo.commit({ "lib/b.js": "22" });
  repo.write({ "lib/b.js": "333" });
  assert.deepEqual(repo.changes("HEAD~", "HEAD"), []);
  assert.match(repo.changes("HEAD~", "HEAD", "--deep").join(), /^CHANGED lib\/b\.js: 2 bytes[^,]*,[^,]*$/);
});

test("a workspace file is read in a folder that has no other settings", () => {
  const repo = repository({ README: "" });
  repo.commit({ "packages/x/a.code-workspace": { tasks: task("nested") } });
  assert.deepEqual(repo.changes("HEAD~", "HEAD"), ["ADDED packages/x/a.code-workspace: nested"]);
});

test("CRLF line endings in the working tree are not reported as a change", () => {
  const repo = repository({ [SETTINGS]: hook("sh a.sh"), "a.sh": "a\nb\n" });
  repo.write({ "a.sh": "a\r\nb\r\n" });
  assert.deepEqual(repo.changes("HEAD", "--deep"), []);
});

test("symlinks inside the tree are followed, and a link out of it, a link loop and an unavailable submodule are reported", () => {
  const repo = repository({ "~/outside.json": hook("never read") });
  repo.write({
    "conf/settings.json": hook("inside"),
    ".claude": link("conf"),
    [TASKS]: link("../../outside.json"),
    ".cursor": link(repo.home),
    "a/.codex": link(".codex"),
  });
  repo.git("add", "-A");
  repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},b/.claude`);
  const expected = [
    `ADDED ${SETTINGS}: inside`,
    "ADDED .cursor: a link that leads out of the repository",
    `ADDED ${TASKS}: a link that leads out of the repository`,
    "ADDED a/.codex: a loop of links",
    "ADDED b/.claude: a submodule, which is not read, at commit 11111111",
  ];
  assert.deepEqual(repo.changes("HEAD"), expected);
  repo.git("commit", "-m", "links");
  assert.deepEqual([repo.changes("HEAD~", "HEAD"), repo.changes("HEAD")], [expected, []]);
  repo.write({ ".cursor": link(repo.root) });
  assert.match(repo.changes("HEAD").join(), /^CHANGED \.cursor/);
});

test("a settings path in a different letter case is read, as it would be on macOS", () => {
  const repo = repository({ [SETTINGS]: {} });
  repo.commit({ ".Claude/SETTINGS.json": hook("x") });
  assert.match(repo.changes("HEAD~", "HEAD").join(), /^ADDED \.claude\/settings\.json: x$/i);
});

test("diff starts git cat-file only once for a hundred settings files", () => {
  const repo = repository({});
  repo.commit(Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`p${i}/${SETTINGS}`, hook(`h${i}`)])));
  assert.equal(
    repo.runWith({ env: { GIT_TRACE: repo.path("~/trace") } }, "diff", "HEAD~", "HEAD").out.match(/ADDED/g).length,
    100,
  );
  assert.equal(readFileSync(repo.path("~/trace"), "utf8").match(/git cat-file/g).length, 1);
});

test("diff runs no program that the repository configures", () => {
  const repo = createDivergedBranches();
  const trap = repo.path("~/trap.sh");
  repo.commit({ ".gitattributes": "* filter=f diff=d\n" });
  repo.write({
    "~/trap.sh": `#!/bin/sh\ntouch ${repo.path("~/ran")}\n`,
    [TASKS]: task("edited"),
    ".git/hooks/post-index-change": link(trap),
  });
  chmodSync(trap, 0o755);
  for (const key of [
    "core.fsmonitor",
    "core.pager",
    "pager.ls-files",
    "filter.f.clean",
    "filter.f.smudge",
    "diff.d.textconv",
    "diff.external",
  ])
    repo.git("config", key, trap);
  for (const args of [["HEAD"], ["main", "topic"], ["main...topic", "--deep"]])
    assert.equal(repo.run("diff", ...args).code, 1);
  assert.ok(!existsSync(repo.path("~/ran")));
  repo.git("status");
  assert.ok(existsSync(repo.path("~/ran")), "git status should run the trap, or this test proves nothing");
});

test("diff never fetches missing files into a partial clone", () => {
  const repo = createDivergedBranches();
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("clone", "--filter=blob:none", `file://${repo.project}`, "../partial");
  repo.git("-C", "../partial", "config", "protocol.file.allow", "always");
  repo.git("-C", "../partial", "config", "remote.origin.uploadpack", `touch ${repo.path("~/ran")}; git-upload-pack`);
  const { code, err } = repo.run("diff", "-C", "../partial", "HEAD", "origin/topic");
  assert.deepEqual([code, existsSync(repo.path("~/ran"))], [2, false]);
  assert.match(err, /packages\/x\/\.claude\/settings\.json are not in this clone/);
  assert.equal(repo.run("diff", "-C", "../partial", "HEAD", "HEAD").code, 0);
});

test("each reason that diff cannot compare exits 2 with its own message", () => {
  const repo = createDivergedBranches();
  repo.git("clone", "--depth=1", "--no-single-branch", `file://${repo.project}`, "../shallow");
  const cases = [
    [repo.runWith({ env: { PATH: repo.home } }, "diff"), /needs git/],
    [repo.run("diff", "-C", ".."), /not in a git repository/],
    [repo.run("diff"), /has no upstream/],
    [repo.run("diff", "nope"), /unknown revision nope/],
    [repo.run("diff", "-C", "../shallow", "HEAD...origin/topic"), /shallow clone does not go back/],
    [repo.run("diff", "-C", "../shallow", "HEAD~1"), /not in this shallow clone/],
    [repo.run("diff", "--", "--output=x"), /cannot start with a dash/],
    [repo.run("diff", "main...--output=x"), /cannot start with a dash/],
    [repo.run("diff", "a", "b", "c"), /two revisions at most/],
  ];
  for (const [{ code, out, err }, message] of cases) {
    assert.deepEqual([code, out], [2, ""]);
    assert.match(err, message);
  }
});

test("SARIF points at the file and line in the repository", () => {
  const { results } = JSON.parse(createDivergedBranches().run("diff", "main...topic", "--format", "sarif").out).runs[0];
  assert.deepEqual(
    results.map(({ locations }) => locations[0].physicalLocation),
    [{ artifactLocation: { uri: `packages/x/${SETTINGS}` }, region: { startLine: 6 } }],
  );
});
