// Tests that accepting or approving an entry in one location does not hide a change in another.
import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";

const checkChanges = (box, ...args) =>
  box.json("check", ...args).changes.map(({ change, entry }) => `${change} ${entry.source.split("/").at(-1)}`);

test("an approvals file cannot approve a script inside .git", () => {
  const repo = repository({ [SETTINGS]: hook("sh tools/a.sh; sh .git/b.sh"), "tools/a.sh": "a", ".git/b.sh": "b" });
  repo.run("accept", "--deep");
  // `export` omits the script in .git, so the test builds its approval from the baseline.
  const approvals = JSON.parse(repo.run("export").out);
  const stored = {};
  JSON.parse(readFileSync(join(repo.data, "baseline.json"), "utf8"), (_name, value) => {
    if (value?.key && value.source?.endsWith(".git/b.sh")) Object.assign(stored, value);
    return value;
  });
  const template = approvals.entries.find(({ source }) => source === "tools/a.sh");
  approvals.entries.push({ ...template, source: ".git/b.sh", key: stored.key, line: stored.line });
  repo.write({ "approved.json": approvals, [repo.data]: null });
  assert.deepEqual(checkChanges(repo, "--approved", "approved.json"), ["ADDED b.sh"]);
});

test("check in a worktree reports a hook that is added next to an accepted one in the main checkout", () => {
  const codexHooks = ".codex/hooks.json";
  const repo = repository({ [codexHooks]: hook("on main") });
  repo.run("accept", "--repo");
  repo.git("checkout", "-b", "topic");
  repo.commit({ [codexHooks]: hook("on topic") });
  repo.run("accept");
  repo.git("checkout", "main");
  repo.git("worktree", "add", "../work", "topic");
  assert.deepEqual(checkChanges(repo, "../work"), []);
  repo.write({ [codexHooks]: { hooks: { ...hook("on main").hooks, ...hook("planted", "Stop").hooks } } });
  assert.match(repo.run("check", "../work").out, /ADDED .*\n +planted/);
});

test("a removed git hook is reported when it comes back, even on a branch where it was once accepted", () => {
  const repo = repository({ [SETTINGS]: hook("main") });
  const install = () => {
    repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\n" });
    chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
  };
  install();
  repo.run("accept", "--repo", "--deep");
  repo.git("checkout", "-b", "topic");
  repo.commit({ [SETTINGS]: hook("topic"), ".git/hooks/pre-commit": null });
  repo.run("accept");
  repo.git("checkout", "main");
  assert.deepEqual(checkChanges(repo), []);
  install();
  assert.ok(checkChanges(repo).includes("ADDED pre-commit"));
});

test("check reports a settings file that reverts to an older version, even if that version was accepted from a subfolder", () => {
  const server = (command) => ({ ".mcp.json": { mcpServers: { s: { command } } } });
  const repo = repository({ ...server("older"), "sub/file": "" });
  repo.run("accept", "--deep", "sub");
  assert.deepEqual(checkChanges(repo, "--deep"), []);
  repo.write(server("newer"));
  repo.run("accept", "--deep");
  repo.write(server("older"));
  assert.deepEqual(checkChanges(repo), ["CHANGED .mcp.json"]);
});
