// Tests that a huge or incomplete part of a repository is reported, and does not stop the rest from being read.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { gitWorld } from "../support/git-world.ts";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { STRESS_TEST } from "../support/strength.ts";

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Creates the branch `huge`, whose tree is `levels` folders deep with `entries` entries in each folder. */
function addHugeBranch(box, levels, entries, name = "d") {
  const git = (input, ...args) =>
    execFileSync("git", args, { cwd: box.project, env: box.env, input }).toString().trim();
  let entry = `100644 blob ${git("", "hash-object", "-w", "--stdin")}`;
  for (let level = 0; level < levels; level++)
    entry = `040000 tree ${git(range(entries, (i) => `${entry}\t${name}${i}\n`).join(""), "mktree")}`;
  box.git("branch", "huge", box.git("commit-tree", entry.split(" ")[2], "-m", "Huge"));
}

for (const [limit, ...shape] of [
  ["500,000 paths", 9, 10],
  ["64 MiB of paths", 5, 10, "n".repeat(250)],
  ["500 levels of folders", 502, 1],
]) {
  test(
    `a branch with more than ${limit} is reported as too large, and the others are still searched`,
    limit.includes("levels") ? STRESS_TEST : {},
    () => {
      const box = repository({ [SETTINGS]: hook("worm") });
      addHugeBranch(box, ...shape);
      const assertTooLarge = (args, code, printsHook) => {
        const result = box.run(...args);
        assert.deepEqual([result.code, result.out.includes("worm")], [code, printsHook], args.join(" "));
        assert.match(
          result.err,
          new RegExp(`(?:huge|${box.git("rev-parse", "huge").slice(0, 8)}).* more than ${limit}`),
        );
      };
      assertTooLarge(["find", "worm", "--branches"], 1, true);
      assertTooLarge(["find", "other", "--branches"], 2, false);
      assertTooLarge(["log", "--all"], 2, true);
      assertTooLarge(["diff", "main", "huge"], 2, false);
    },
  );
}

test("log continues past the commits whose files are missing, names them, and exits 2", () => {
  const box = repository({ [SETTINGS]: hook("first") });
  const incompleteCommit = box.commit({ [SETTINGS]: hook("second") });
  const blob = box.git("rev-parse", `HEAD:${SETTINGS}`);
  const next = box.commit({ [SETTINGS]: hook("third") });
  box.commit({ [SETTINGS]: hook("fourth") });
  rmSync(box.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  const { code, out, err } = box.run("log");
  assert.deepEqual([code, /fourth.*first/s.test(out)], [2, true]);
  assert.match(err, new RegExp(`cannot compare commit ${next}: in its parent ${incompleteCommit}, the contents`));
  assert.match(
    err,
    new RegExp(`cannot compare commit ${incompleteCommit}: the contents of ${SETTINGS} are not in this clone`),
  );
  const { status, commits, unread } = box.json("log");
  assert.deepEqual(
    [status, commits.length, unread.map((id) => id.slice(0, 8))],
    ["error", 2, [next, incompleteCommit]],
  );
});

test("config files that all include each other are each read once", async () => {
  const includes = range(30, (i) => `path = c${i}\n`).join("");
  const files = range(30, (i) => [`.git/c${i}`, `[include]\n${includes}[core]\nfsmonitor = program${i}\n`]);
  const box = gitWorld({ ".git/config": `[include]\n${includes}`, ...Object.fromEntries(files) });
  assert.equal((await box.listed()).filter((line) => line.includes("program")).length, 30);
});

test("an index that expands to more than 64 MiB of paths is reported as unreadable, and hooks are still found", async () => {
  // A version 4 index stores a path as the number of bytes to drop from the previous path, and a suffix to append.
  const entry = (dropped, rest) =>
    Buffer.from([...Array(60).fill(0), 0x0f, 0xff, dropped, ...Buffer.from(`${rest}\0`)]);
  const header = Buffer.from("DIRC\0\0\0\x04\0\0\x10\0");
  const index = Buffer.concat([header, entry(0, "a".repeat(60_000)), ...range(4095, () => entry(1, "b"))]);
  const box = gitWorld({ ".git/index": index, [SETTINGS]: hook("planted") });
  assert.deepEqual(await box.listed(), ["SessionStart: planted", "unreadable: more than 64 MiB of paths"]);
});
