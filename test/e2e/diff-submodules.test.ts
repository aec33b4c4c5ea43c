import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";

/** `bump` commits in the submodule and then in the repository, and gives the submodule's commit. */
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

const bothCommits = (now, old) => new RegExp(`CHANGED .*\\.claude\n.*at commit ${now}\n.*at commit ${old}\n$`);

test("a submodule's settings are read at its two commits, checked out or not", () => {
  const repo = withSubmodule(".claude", { "settings.json": hook("one") });
  repo.bump({ "notes.md": "" });
  assert.deepEqual(repo.changes("HEAD~", "HEAD"), []);
  repo.bump({ "settings.json": hook("two") });
  assert.deepEqual(repo.changes("HEAD~", "HEAD"), [`CHANGED ${SETTINGS}: two`]);
  assert.match(repo.run("log", "HEAD~2..").out, /CHANGED .*settings\.json\n +two/);
  repo.git("submodule", "deinit", "--all");
  assert.deepEqual([repo.changes("HEAD~", "HEAD"), repo.changes("HEAD")], [[`CHANGED ${SETTINGS}: two`], []]);
});

test("on the working tree's side, a submodule is read as it is on disk", () => {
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

test("a submodule of git hooks is read", () => {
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

test("a submodule in a submodule is searched too", () => {
  const repo = withSubmodule("a", { README: "" });
  const inner = repository({ [SETTINGS]: hook("inner") });
  repo.git("-C", "a", "-c", "protocol.file.allow=always", "submodule", "add", inner.project, "b");
  repo.bump({});
  assert.deepEqual(repo.changes("HEAD~", "HEAD"), [`ADDED a/b/${SETTINGS}: inner`]);
});

test("a merge is not blamed for what a branch's submodule brought", () => {
  const repo = withSubmodule("app", { README: "" });
  repo.git("checkout", "-b", "topic");
  repo.bump({ [SETTINGS]: hook("new") });
  repo.git("checkout", "main");
  repo.git("merge", "--no-ff", "-m", "merge", "topic");
  const { out } = repo.run("log", "HEAD~..");
  assert.equal(out.match(/ADDED/g).length, 2);
  assert.doesNotMatch(out, /merge itself/);
});

test("a bump stays quiet if no settings change in it, or if the submodule is not there and nothing leads into it", () => {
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
  const startsOfGit = (name) => {
    const env = { GIT_TRACE: repo.path(`~/${name}`) };
    for (const args of [
      ["diff", "HEAD~"],
      ["log", "HEAD~.."],
    ])
      assert.equal(repo.runWith({ env }, ...args).code, 0);
    return readFileSync(env.GIT_TRACE, "utf8").match(/built-in: git/g).length;
  };
  const withCheckout = startsOfGit("with");
  repo.git("submodule", "deinit", "--all");
  assert.equal(withCheckout, startsOfGit("without"));
});

test("with only a submodule's new commit, the alarm shows both commits if that one holds settings", () => {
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

test("a checkout that git cannot open is not read", () => {
  const [settings, other] = [".claude", "lib"].map((path) => {
    const repo = withSubmodule(path, { "settings.json": hook("one") });
    const second = repo.bump({ "settings.json": hook("two") });
    rmSync(repo.path(".git/modules"), { recursive: true });
    assert.equal(repo.run("diff", "HEAD", "HEAD").code, 0);
    return { ...repo.run("diff", "HEAD~"), commits: [second, repo.first] };
  });
  assert.match(settings.out, bothCommits(...settings.commits));
  assert.deepEqual([settings.code, settings.err, other.code, other.out], [1, "", 0, ""]);
  assert.match(other.err, /submodule lib was not searched/);
});

test("in a clone without the submodule, or with only one of its commits, the alarm shows both commits", () => {
  const repo = withSubmodule(".claude", { "settings.json": hook("one") });
  const second = repo.bump({ "settings.json": hook("two") });
  repo.git("clone", ".", "../ci");
  const show = () => [
    repo.run("diff", "-C", "../ci", "HEAD~", "HEAD").out,
    repo.run("diff", "-C", "../ci", "HEAD~").out,
    repo.run("log", "-C", "../ci", "HEAD~..").out,
  ];
  for (const out of show()) assert.match(out, bothCommits(second, repo.first));
  repo.git("clone", "--depth=1", `file://${repo.path(".claude")}`, "../ci/.claude");
  for (const out of show()) assert.match(out, bothCommits(second, repo.first));
});

test("what a removed submodule leaves behind stops no answer", () => {
  const repo = withSubmodule(".claude", { "settings.json": hook("one") });
  repo.git("rm", ".claude");
  repo.commit({ [TASKS]: task("new") });
  const { code, out, err } = repo.run("diff", "HEAD~", "HEAD");
  assert.deepEqual([code, err], [1, ""]);
  assert.match(out, /REMOVED .*\.claude/);
});

test("a replacement in a submodule gets a warning", () => {
  const repo = withSubmodule(".claude", { "settings.json": hook("one") });
  repo.bump({ "settings.json": hook("two") });
  repo.git("-C", ".claude", "replace", "HEAD:settings.json", "HEAD~:settings.json");
  assert.match(repo.run("diff", "HEAD~", "HEAD").err, /\.claude has 1 ref under refs\/replace/);
});
