// Counts how many git processes a command starts.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";

/** Runs a command in a `scratch()`. The result also has `starts`, the number of times that git was started. */
export function runCountingGitStarts(box, ...args) {
  const realGit = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const log = box.path("~/git-starts");
  box.write({ "~/counting/git": `#!/bin/sh\nprintf x >> '${log}'\nexec '${realGit}' "$@"\n` });
  chmodSync(box.path("~/counting/git"), 0o755);
  writeFileSync(log, "");
  const result = box.runWith({ env: { PATH: `${box.path("~/counting")}:${box.env.PATH}` } }, ...args);
  return { ...result, starts: readFileSync(log).length };
}
