// Tests that the GIT_* variables of the calling shell or git hook change no result, and repositories with no commit.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { LAUNCHER } from "../support/scratch.ts";

test("GIT_* variables neither make export include an ignored entry nor make --patch lose a script's old text", () => {
  const repo = repository({
    "~/.config/git/ignore": ".mcp.json\n",
    ".mcp.json": { mcpServers: { private: { command: "my-server" } } },
    [SETTINGS]: hook("sh a.sh"),
    "a.sh": "olden\n",
  });
  repo.run("accept", "--deep");
  repo.commit({ "a.sh": "newer\n" });
  const collectOutputs = (env) => [["export"], ["check", "--patch"]].map((args) => repo.runWith({ env }, ...args).out);
  const expected = collectOutputs({});
  assert.doesNotMatch(expected[0], /my-server/);
  assert.match(expected[1], /-olden/);
  for (const env of [
    ...["LITERAL", "GLOB", "NOGLOB", "ICASE"].map((kind) => ({ [`GIT_${kind}_PATHSPECS`]: "1" })),
    { GIT_CONFIG_PARAMETERS: "'core.excludesFile'='/dev/null'" },
    { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.excludesFile", GIT_CONFIG_VALUE_0: "/dev/null" },
    { GIT_OBJECT_DIRECTORY: repo.path("~/.config") },
  ])
    assert.deepEqual(collectOutputs(env), expected, JSON.stringify(env));
});

test("GIT_* variables cannot hide a commit or the repository from log", () => {
  const repo = repository({ "sub/file": "" });
  repo.commit({ [SETTINGS]: hook("planted") });
  repo.commit({});
  repo.write({ "~/grafts": `${repo.git("rev-parse", "HEAD")}\n` });
  const expected = repo.run("log", "-C", "sub").out;
  for (const env of [{ GIT_GRAFT_FILE: repo.path("~/grafts") }, { GIT_CEILING_DIRECTORIES: repo.project }])
    assert.equal(repo.runWith({ env }, "log", "-C", "sub").out, expected);
});

test("a safe.* git setting that is passed in a variable still applies", () => {
  const repo = repository({});
  repo.git("clone", "--bare", ".", "../bare.git");
  repo.git("config", "--global", "safe.bareRepository", "explicit");
  const diffExitCode = (env) => repo.runWith({ env }, "diff", "-C", "../bare.git", "HEAD", "HEAD").code;
  assert.equal(diffExitCode({ GIT_CONFIG_PARAMETERS: "'a.b'='it'\\''s' 'safe.bareRepository'='all'" }), 0);
  assert.equal(
    diffExitCode({ GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "safe.bareRepository", GIT_CONFIG_VALUE_0: "all" }),
    0,
  );
  assert.equal(diffExitCode({ GIT_DIR: repo.path(".git") }), diffExitCode({}));
});

test("diff in a pre-receive hook rejects a push that adds a hook, even with safe.bareRepository=explicit", () => {
  const repo = repository({});
  repo.git("clone", "--bare", ".", "../server:1.git");
  repo.git("config", "--global", "safe.bareRepository", "explicit");
  const script = `#!/bin/sh\nread old new ref\nexec '${process.execPath}' '${LAUNCHER}' diff $old $new\n`;
  repo.write({ "~/server:1.git/hooks/pre-receive": script });
  chmodSync(repo.path("~/server:1.git/hooks/pre-receive"), 0o755);
  repo.commit({ harmless: "" });
  repo.git("push", repo.path("~/server:1.git"), "main");
  repo.commit({ [SETTINGS]: hook("planted") });
  assert.throws(() => repo.git("push", repo.path("~/server:1.git"), "main"), /ADDED.*planted.*declined/s);
});

for (const format of ["sha1", "sha256"]) {
  test(`before the first commit, diff HEAD reports every tracked entry as added (${format})`, () => {
    const repo = repository({});
    repo.write({ ".git": null });
    repo.git("init", `--object-format=${format}`);
    assert.deepEqual([repo.run("diff", "HEAD").code, repo.run("log").code], [0, 0]);
    repo.write({ [SETTINGS]: hook("planted") });
    repo.git("add", "-A");
    assert.deepEqual(repo.changes("HEAD"), [`ADDED ${SETTINGS}: planted`]);
    assert.equal(repo.run("diff", "HEAD", "--patch").code, 1);
  });
}

test("a damaged branch is an error, not a branch without commits", () => {
  const repo = repository({ [SETTINGS]: hook("planted") });
  repo.write({ ".git/refs/heads/main": "damaged\n" });
  assert.deepEqual([repo.run("diff", "HEAD").code, repo.run("log").code], [2, 2]);
});
