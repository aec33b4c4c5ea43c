import assert from "node:assert/strict";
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

test("a submodule that nothing leads into stays quiet", () => {
  const repo = withSubmodule("vendor/lib", { [SETTINGS]: hook("one") });
  repo.bump({ [SETTINGS]: hook("two") });
  assert.deepEqual(repo.changes("HEAD~", "HEAD", "--deep"), []);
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
