// Tests how `diff` and `log` read the settings and scripts in submodules.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";

/**
 * Creates a repository with a submodule at `path`. `commitInside` commits in the submodule only, and `bump` also
 * records that commit in the outer repository. Both return the submodule's new commit.
 */
function withSubmodule(path, inside, outside = {}) {
  const [repo, source] = [repository(outside), repository(inside)];
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--name", "shared/one", source.project, path);
  repo.commit({});
  const commitInside = (files) => {
    repo.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${path}/${name}`, text])));
    repo.git("-C", path, "add", "-A");
    repo.git("-C", path, "commit", "-m", "inside");
    return repo.git("-C", path, "rev-parse", "HEAD").slice(0, 8);
  };
  const bump = (files) => {
    const id = commitInside(files);
    repo.commit({});
    return id;
  };
  return { ...repo, source, first: source.git("rev-parse", "HEAD").slice(0, 8), commitInside, bump };
}

const bothCommitsPattern = (newCommit, oldCommit) =>
  new RegExp(`CHANGED .*\\.claude\n.*at commit ${newCommit}\n.*at commit ${oldCommit}\n$`);

test("diff reads a submodule's settings at both commits, whether or not it is checked out", () => {
  const repo = withSubmodule(".claude", { "settings.json": hook("one") });
  repo.bump({ "notes.md": "" });
  assert.deepEqual(repo.changes("HEAD~", "HEAD"), []);
  repo.bump({ "settings.json": hook("two") });
  assert.deepEqual(repo.changes("HEAD~", "HEAD"), [`CHANGED ${SETTINGS}: two`]);
  assert.match(repo.run("log", "HEAD~2..").out, /CHANGED .*settings\.json\n +two/);
  repo.git("submodule", "deinit", "--all");
  assert.deepEqual([repo.changes("HEAD~", "HEAD"), repo.changes("HEAD")], [[`CHANGED ${SETTINGS}: two`], []]);
});

test("a diff against the working tree reads the submodule's files from disk", () => {
  const repo = withSubmodule(".claude", { "settings.json": hook("one") });
  assert.deepEqual(repo.changes("HEAD"), []);
  repo.commitInside({ "settings.json": hook("two") });
  assert.deepEqual(repo.changes("HEAD"), [`CHANGED ${SETTINGS}: two`]);
  repo.write({ [SETTINGS]: hook("three") });
  assert.deepEqual(repo.changes("HEAD"), [`CHANGED ${SETTINGS}: three`]);
});

test("a hook's script in a submodule is followed and has a patch", () => {
  const repo = withSubmodule(
    "lib",
    { "a.js": "require('./b')", "b.js": "one()\n" },
    { [SETTINGS]: hook("node lib/a.js") },
  );
  repo.bump({ "b.js": "two()\n" });
  assert.match(repo.run("diff", "HEAD~", "HEAD", "--deep", "--patch").out, /^CHANGED .*lib\/b\.js.*-one.*\+two/s);
});

test("diff reads git hooks that are in a submodule", () => {
  const repo = withSubmodule(".husky", { "pre-push": "echo one\n" });
  repo.bump({ "pre-push": "echo two\n" });
  assert.match(repo.changes("HEAD~", "HEAD", "--deep").join(), /^CHANGED \.husky\/pre-push/);
});

test("a changed submodule is searched for settings like a folder, and the alarm names its commits", () => {
  const repo = withSubmodule("pkg/app", { [`web/${TASKS}`]: task("same") });
  assert.match(
    repo.run("log").out,
    new RegExp(`ADDED .*tasks\\.json.*\n.*\n.*new submodule pkg/app, at commit ${repo.first}`),
  );
  const second = repo.commitInside({ [SETTINGS]: hook("new") });
  const alarm = new RegExp(`ADDED .* pkg/app/${SETTINGS}\n +new\n.*submodule pkg/app.* ${repo.first} to ${second}\n$`);
  assert.match(repo.run("diff", "HEAD").out, alarm);
  repo.commit({});
  for (const args of [
    ["diff", "HEAD~", "HEAD"],
    ["diff", "HEAD~", "HEAD", "--deep"],
    ["diff", "HEAD~"],
    ["log", "HEAD~.."],
  ])
    assert.match(repo.run(...args).out, alarm);
  assert.deepEqual(repo.changes("HEAD~", "HEAD"), [`ADDED pkg/app/${SETTINGS}: new`]);
  assert.match(repo.json("diff", "HEAD~").changes[0].entry.facts[0], /went from commit/);
});

test("a nested submodule is searched too", () => {
  const repo = withSubmodule("a", { README: "" });
  const inner = repository({ [SETTINGS]: hook("inner") });
  repo.git("-C", "a", "-c", "protocol.file.allow=always", "submodule", "add", inner.project, "b");
  repo.bump({});
  assert.deepEqual(repo.changes("HEAD~", "HEAD"), [`ADDED a/b/${SETTINGS}: inner`]);
});

test("log does not attribute a submodule change from a merged branch to the merge commit", () => {
  const repo = withSubmodule("app", { README: "" });
  repo.git("checkout", "-b", "topic");
  repo.bump({ [SETTINGS]: hook("new") });
  repo.git("checkout", "main");
  repo.git("merge", "--no-ff", "-m", "merge", "topic");
  const { out } = repo.run("log", "HEAD~..");
  assert.equal(out.match(/ADDED/g).length, 2);
  assert.doesNotMatch(out, /merge commit itself/);
});

test("a submodule update raises no alarm if its settings are unchanged, or if it is absent and no hook reaches into it", () => {
  const repo = withSubmodule("lib", { [SETTINGS]: hook("one") });
  const assertQuiet = (...args) => {
    const { code, out, err } = repo.run("diff", "HEAD~", "HEAD", "--deep", ...args);
    assert.deepEqual([code, out, err], [0, "", ""]);
  };
  repo.bump({ "main.c": "" });
  assertQuiet();
  repo.bump({ [SETTINGS]: hook("two") });
  repo.git("clone", ".", "../ci");
  assertQuiet("-C", "../ci");
});

test("git is not started in an unchanged submodule", () => {
  const repo = withSubmodule("lib", { [SETTINGS]: hook("one") });
  repo.git("-C", "lib", "checkout", "--detach");
  repo.commit({ README: "" });
  const countGitStarts = (name) => {
    const env = { GIT_TRACE: repo.path(`~/${name}`) };
    for (const args of [
      ["diff", "HEAD~"],
      ["log", "HEAD~.."],
    ])
      assert.equal(repo.runWith({ env }, ...args).code, 0);
    return readFileSync(env.GIT_TRACE, "utf8").match(/built-in: git/g).length;
  };
  const withCheckout = countGitStarts("with");
  repo.git("submodule", "deinit", "--all");
  assert.equal(withCheckout, countGitStarts("without"));
});

test("if only a submodule's new commit is available and it contains settings, the alarm shows both commits", () => {
  for (const [files, lines] of [
    [{ "main.c": "" }, 0],
    [{ [SETTINGS]: hook("new") }, 3],
  ]) {
    const repo = withSubmodule("app", { README: "" });
    const second = repo.bump(files);
    repo.git("clone", ".", "../ci");
    repo.git("clone", "--depth=1", `file://${repo.path("app")}`, "../ci/app");
    for (const depth of ["--no-deep", "--deep"]) {
      const { out } = repo.run("diff", "-C", "../ci", "HEAD~", "HEAD", depth);
      assert.equal(out.split("\n").length - 1, lines, out);
      if (lines > 0) assert.match(out, new RegExp(`^CHANGED .* app\n.*${second}\n.*${repo.first}\n$`));
    }
  }
});

test("a submodule that git cannot open raises an alarm if it is a settings folder, and otherwise only a warning", () => {
  const [settings, other] = [".claude", "lib"].map((path) => {
    const repo = withSubmodule(path, { "settings.json": hook("one") });
    const second = repo.bump({ "settings.json": hook("two") });
    rmSync(repo.path(".git/modules"), { recursive: true });
    assert.equal(repo.run("diff", "HEAD", "HEAD").code, 0);
    return { ...repo.run("diff", "HEAD~"), commits: [second, repo.first] };
  });
  assert.match(settings.out, bothCommitsPattern(...settings.commits));
  assert.deepEqual([settings.code, settings.err, other.code, other.out], [1, "", 0, ""]);
  assert.match(other.err, /submodule lib was not searched/);
});

test("in a clone without the submodule, or with only one of its commits, the alarm shows both commits", () => {
  const repo = withSubmodule(".claude", { "settings.json": hook("one") });
  const second = repo.bump({ "settings.json": hook("two") });
  repo.git("clone", ".", "../ci");
  const collectOutputs = () => [
    repo.run("diff", "-C", "../ci", "HEAD~", "HEAD").out,
    repo.run("diff", "-C", "../ci", "HEAD~").out,
    repo.run("log", "-C", "../ci", "HEAD~..").out,
  ];
  for (const out of collectOutputs()) assert.match(out, bothCommitsPattern(second, repo.first));
  repo.git("clone", "--depth=1", `file://${repo.path(".claude")}`, "../ci/.claude");
  for (const out of collectOutputs()) assert.match(out, bothCommitsPattern(second, repo.first));
});

test("diff reports a removed submodule, despite what it leaves behind in .git", () => {
  const repo = withSubmodule(".claude", { "settings.json": hook("one") });
  repo.git("rm", ".claude");
  repo.commit({ [TASKS]: task("new") });
  const { code, out, err } = repo.run("diff", "HEAD~", "HEAD");
  assert.deepEqual([code, err], [1, ""]);
  assert.match(out, /REMOVED .*\.claude/);
});

test("a replace ref in a submodule causes a warning", () => {
  const repo = withSubmodule(".claude", { "settings.json": hook("one") });
  repo.bump({ "settings.json": hook("two") });
  repo.git("-C", ".claude", "replace", "HEAD:settings.json", "HEAD~:settings.json");
  assert.match(repo.run("diff", "HEAD~", "HEAD").err, /\.claude has 1 ref under refs\/replace/);
});
