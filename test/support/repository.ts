// A `scratch()` whose project is a real git repository.
import { execFileSync } from "node:child_process";
import { scratch } from "./scratch.ts";

/**
 * Creates the repository, with `files` as the first commit on `main`. It adds these methods to `scratch()`:
 * - `git(...args)` runs git in the project and returns its trimmed output.
 * - `commit(files, subject)` writes the files, commits everything, and returns the first 8 digits of the commit's hash.
 * - `changes(...args)` runs `diff`, and returns each change as `CHANGE source: line`.
 */
export function repository(files) {
  const box = scratch({
    "~/.gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n",
  });
  const git = (...args) =>
    execFileSync("git", args, { cwd: box.project, env: box.env, encoding: "utf8", stdio: "pipe" }).trim();
  const commit = (more, subject = "a commit") => {
    box.write(more);
    git("add", "-A");
    git("-c", "maintenance.auto=false", "commit", "--allow-empty", "-m", subject);
    return git("rev-parse", "HEAD").slice(0, 8);
  };
  git("init");
  commit(files);
  const changes = (...args) =>
    box.json("diff", ...args).changes.map(({ change, entry }) => `${change} ${entry.source}: ${entry.line}`);
  return { ...box, git, commit, changes };
}
