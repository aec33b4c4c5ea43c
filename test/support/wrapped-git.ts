// A git on PATH that stands in for another version, or for one that fails.
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";

/** Gives a function that runs a command with a git that first runs `script`, in which `$GIT` is the real one. */
export function withWrappedGit(box, script) {
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  return (...args) => {
    box.write({ "~/wrapped/git": `#!/bin/sh\nGIT='${real}'\n${script}\nexec "$GIT" "$@"\n` });
    chmodSync(box.path("~/wrapped/git"), 0o755);
    return box.runWith({ env: { PATH: `${box.path("~/wrapped")}:${box.env.PATH}` } }, ...args);
  };
}
