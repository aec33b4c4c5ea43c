// Tests that a failure of git is reported, and never taken to mean "no" or "nothing found".
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { readAllFiles } from "../support/scratch.ts";
import { withWrappedGit } from "../support/wrapped-git.ts";

const FATAL = "echo 'fatal: out of order' >&2; echo 'Some advice.' >&2; exit 128";

/** Returns a function that runs commands with a git that fails whenever its arguments contain `words`. */
const withFailingGit = (repo, words, failure = FATAL) =>
  withWrappedGit(repo, `case "$*" in *'${words}'*) ${failure};; esac`);

function assertGitError({ code, out, err }, reason = "out of order") {
  assert.deepEqual([code, out], [2, ""]);
  assert.match(err, new RegExp(`^gledach-snare: git cannot .*: ${reason}\n$`));
}

test("export and accept --repo exit 2 when git fails to report which files are ignored or tracked", () => {
  const repo = repository({
    ".gitignore": ".mcp.json\n",
    ".mcp.json": { mcpServers: { private: { command: "my-server" } } },
    ".claude/settings.local.json": hook("tracked"),
  });
  repo.run("accept", "--deep");
  assertGitError(withFailingGit(repo, "check-ignore")("export"));
  assertGitError(withFailingGit(repo, "check-ignore", "kill -9 $$")("export"), "it was killed");
  assertGitError(withFailingGit(repo, "ls-files")("export"));
  assertGitError(
    withFailingGit(repo, "", "echo 'no git is installed' >&2; exit 1")("accept", "--repo"),
    "no git is installed",
  );
});

test("a script in a submodule that is not checked out does not prevent export from classifying the other files", () => {
  const repo = repository({ ".gitignore": "z.sh\n", [SETTINGS]: hook("sh sub/a.sh; sh z.sh"), "z.sh": "private" });
  repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.git("rev-parse", "HEAD")},sub`);
  repo.write({ "sub/a.sh": "shared" });
  assert.equal(repo.run("accept", "--deep", "--repo").code, 0);
  const { out, err } = repo.run("export");
  assert.deepEqual(
    JSON.parse(out).entries.map(({ source }) => source),
    [SETTINGS],
  );
  assert.match(err, /1 entry from files that git ignores.*1 entry that a scan of HEAD does not find/);
});

test("diff prints git's own error when git fails, and reports an unknown revision only when it is unknown", () => {
  const repo = repository({ "sub/file": "" });
  repo.commit({ [SETTINGS]: hook("planted") });
  for (const words of ["--show-toplevel", "--verify", "merge-base"])
    assertGitError(withFailingGit(repo, words)("diff", "-C", "sub", "HEAD~...HEAD"));
  for (const revision of ["absent", "HEAD@{99}", "HEAD:sub/file"])
    assert.match(repo.run("diff", revision).err, /unknown revision/);
});

test("when git fails during --patch, the alarm reports the failure and does not call the change uncommitted", () => {
  const repo = repository({ [SETTINGS]: hook("sh a.sh"), "a.sh": "olden\n" });
  repo.run("accept", "--deep");
  repo.commit({ "a.sh": "newer\n", ".codex/hooks.json": hook("planted") });
  for (const words of ["rev-list", "--batch-check", "cat-file --batch"]) {
    const { code, out } = withFailingGit(repo, words)("check", "--patch");
    assert.equal(code, 1);
    assert.equal(
      out.match(/the file's history could not be read in full: git cannot .*: out of order/g)?.length,
      2,
      words,
    );
    assert.match(out, /\+newer/);
    assert.doesNotMatch(out, /not committed/);
  }
  assert.match(
    withFailingGit(repo, "--max-count=300")("diff", "HEAD~", "HEAD", "--patch").out,
    /planted.*out of order/s,
  );
});

/**
 * Returns a repository that keeps its refs in a reftable, and a wrapper script for git. If git cannot migrate to
 * a reftable, one is imitated: there is a `reftable` folder, and each worktree's HEAD is a stub except while git runs.
 */
function reftableRepository(files) {
  const repo = repository(files);
  try {
    repo.git("refs", "migrate", "--ref-format=reftable");
    return { repo, script: "" };
  } catch {
    repo.write({ ".git/reftable/tables.list": "" });
    const heads = `for head in '${repo.project}'/.git/worktrees/*/HEAD; do [ -f "$head" ] &&`;
    const script = `${heads} [ -f "$head.real" ] && cp "$head.real" "$head"; done
      "$GIT" "$@"; code=$?
      ${heads} cp "$head" "$head.real" && echo 'ref: refs/heads/.invalid' > "$head"; done
      exit $code`;
    return { repo, script };
  }
}

test("with a reftable, a git that cannot list the branches exits 2, raises no alarm and keeps the branch baselines", () => {
  const { repo } = reftableRepository({ [SETTINGS]: hook("main") });
  repo.run("accept", "--repo");
  repo.git("checkout", "-b", "topic");
  repo.commit({ [SETTINGS]: hook("topic") });
  repo.run("accept");
  const stored = readAllFiles(repo.data);
  const runWithOldGit = withFailingGit(
    repo,
    "",
    "printf 'fatal: unknown repository extension found:\\n\\trefstorage\\n' >&2; exit 128",
  );
  assertGitError(runWithOldGit("accept"), "unknown repository extension found: refstorage");
  assert.equal(readAllFiles(repo.data), stored);
  repo.git("checkout", "main");
  assertGitError(runWithOldGit("check"), "unknown repository extension found: refstorage");
  assert.equal(repo.run("check").code, 0);
});

test("with a reftable, a detached worktree's baseline survives an accept in another checkout", () => {
  const { repo, script } = reftableRepository({ [SETTINGS]: hook("main") });
  const run = withWrappedGit(repo, script);
  run("accept", "--repo");
  repo.git("worktree", "add", "--detach", "../work");
  repo.write({ [`~/work/${SETTINGS}`]: hook("detached") });
  run("accept", "../work");
  repo.write({ [SETTINGS]: hook("edited") });
  run("accept");
  assert.equal(run("check", "../work").code, 0);
});
