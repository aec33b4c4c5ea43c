// Puts a wrapper around git on PATH, to simulate another version of git or a failure.
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";

/**
 * Returns a function like `box.run` for a `scratch()`. Each call to git first runs the shell code `script`, and then
 * the real git unless `script` exits. In `script`, `$GIT` is the real git.
 */
export function withWrappedGit(box, script) {
  const realGit = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  return (...args) => {
    box.write({ "~/wrapped/git": `#!/bin/sh\nGIT='${realGit}'\n${script}\nexec "$GIT" "$@"\n` });
    chmodSync(box.path("~/wrapped/git"), 0o755);
    return box.runWith({ env: { PATH: `${box.path("~/wrapped")}:${box.env.PATH}` } }, ...args);
  };
}
