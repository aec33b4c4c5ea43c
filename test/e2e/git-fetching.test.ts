import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { withWrappedGit } from "../support/wrapped-git.ts";

test("a partial clone cannot make an older git run a program, whatever it calls its protocol", () => {
  const repo = repository({ [SETTINGS]: hook("first") });
  repo.commit({ [SETTINGS]: hook("second") });
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("clone", "--no-checkout", "--filter=blob:none", `file://${repo.project}`, "../partial");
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
