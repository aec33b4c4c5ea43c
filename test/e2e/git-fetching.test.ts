// Tests that a malicious partial clone cannot make git fetch or run anything, even if git ignores GIT_NO_LAZY_FETCH.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { withWrappedGit } from "../support/wrapped-git.ts";

/** Creates a repository and a clone of it, `~/partial`, that has none of the files' contents. */
function partialClone() {
  const repo = repository({ [SETTINGS]: hook("first") });
  repo.commit({ [SETTINGS]: hook("second") });
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("clone", "--no-checkout", "--filter=blob:none", `file://${repo.project}`, "../partial");
  return repo;
}

test("a partial clone cannot make an older git run a program, whatever protocol its remote names", () => {
  const repo = partialClone();
  const [marker, allowed] = [repo.path("~/marker"), repo.path("~/allowed")];
  const run = withWrappedGit(repo, `unset GIT_NO_LAZY_FETCH; printf %s "$GIT_ALLOW_PROTOCOL" > '${allowed}'`);
  run("diff", "-C", "../partial", "HEAD~", "HEAD");

  for (const protocol of ["none", "", readFileSync(allowed, "utf8")]) {
    repo.git("-C", "../partial", "config", "remote.origin.url", `${protocol}::example.invalid`);
    repo.write({
      "~/partial/.git/config": `${readFileSync(repo.path("~/partial/.git/config"))}[alias]\nremote-${protocol} = "!touch ${marker} #"\n`,
    });
    for (const args of [["diff", "HEAD~", "HEAD"], ["log"]]) {
      const { code, err } = run(...args, "-C", "../partial");
      assert.deepEqual([code, existsSync(marker)], [2, false], `${args[0]} with the protocol "${protocol}"`);
      assert.match(err, /nothing is ever fetched/);
    }
  }
});

// Git before 2.40 ignores `fetch.bundleURI`, so the test also checks that git sees an empty value for it.
test("a partial clone cannot make git unpack a bundle into the repository", () => {
  const repo = partialClone();
  repo.git("bundle", "create", "../all.bundle", "--all");
  repo.git("-C", "../partial", "config", "fetch.bundleURI", repo.path("~/all.bundle"));
  const listFiles = () => readdirSync(repo.path("~/partial"), { recursive: true }).sort();
  const [before, setting] = [listFiles(), repo.path("~/setting")];
  const run = withWrappedGit(
    repo,
    `unset GIT_NO_LAZY_FETCH
    options=$(echo "$*" | sed 's/ rev-parse .*//')
    case "$*" in *rev-parse*) "$GIT" $options config fetch.bundleURI > '${setting}';; esac`,
  );
  assert.equal(run("diff", "-C", "../partial", "HEAD~", "HEAD").code, 2);
  assert.deepEqual([listFiles(), readFileSync(setting, "utf8")], [before, "\n"]);
});
