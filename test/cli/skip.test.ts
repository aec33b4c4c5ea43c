// `--skip` leaves scripts out of a deep scan.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { link } from "../support/scratch.ts";
import { summariseWatched } from "../support/watched-scripts.ts";
import { world } from "../support/world.ts";

const sources = Array.from({ length: 30 }, (_, i) => `src/in/${i}.js`);
/** A project whose hook reaches all of its own source, so that any edit raises an alarm. */
const NOISY_PROJECT = {
  [SETTINGS]: hook("node tools/run.js"),
  "tools/run.js": 'require("../src/main")',
  "src/main.js": `${sources.map((path) => `require("../${path}");`).join("")}require("../lib/x")`,
  "lib/x.js": "",
  ...Object.fromEntries(sources.map((path) => [path, ""])),
};

test("a pattern is suggested, stored, counted and cleared, and the files that skipped files load are still watched", async () => {
  const box = world(NOISY_PROJECT);
  await box.after({ "src/in/1.js": "1" }, "--deep");
  assert.match((await box.run("check")).err, /One hook reaches 31 files in src\/.* add --skip 'src\/\*\*' to accept/);
  assert.equal(
    (await box.run("accept", "--skip", "src/**")).out,
    "Nothing new to accept.\n--skip src/** leaves out 31 files in /home/dev/app.\n",
  );
  assert.deepEqual(await box.after({ "src/in/1.js": "2", "src/in/2.js": null }), []);
  assert.deepEqual(await box.after({ "lib/x.js": "1" }), ["CHANGED script"]);
  assert.doesNotMatch((await box.run("check")).err, /--skip/);
  await box.run("accept", "--skip", "./lib", "--skip", "none/*.js");
  assert.match(
    (await box.run("doctor")).out,
    /src\/\*\* +leaves out 30 files .*\n +lib +leaves out 1 file .*\n +none\/\*.js +leaves out 0 files/,
  );
  assert.match((await box.run("accept", "--no-skip")).out, /Accepted 31 changes/);
  assert.deepEqual(await box.after({ "src/in/1.js": "3" }), ["CHANGED script"]);
});

test("`**` hides no hook, server, switch or variable, and none of the user's scripts", async () => {
  const box = world({
    ...NOISY_PROJECT,
    "~/.claude/settings.json": hook("sh ~/mine.sh"),
    "~/mine.sh": "",
    ".claude/a.sh": "",
  });
  await box.run("accept", "--deep", "--skip", "**");
  box.write({
    [SETTINGS]: { ...hook("$F .claude/a.sh"), enableAllProjectMcpServers: true, env: { F: "sh" } },
    ".mcp.json": { s: { command: "x" } },
    "~/mine.sh": "1",
  });
  assert.deepEqual((await box.json("check")).changes.map(({ entry }) => entry.event).sort(), [
    "SessionStart",
    "enableAllProjectMcpServers",
    "env",
    "mcpServer",
    "script",
  ]);
});

test("a relative pattern starts from the current folder, and a pattern that starts with ~ applies in every scope", async () => {
  const box = world({
    ".git/HEAD": "",
    [SETTINGS]: hook("sh src/a.sh; sh sub/src/a.sh"),
    "src/a.sh": "",
    "sub/src/a.sh": "",
    "~/.claude/settings.json": hook("sh ~/h/a.sh"),
    "~/h/a.sh": "",
  });
  box.machine.cwd = () => "/home/dev/app/sub";
  await box.run("accept", "--deep", "--skip", "src/**", "--skip", "~/h/*.sh");
  assert.deepEqual(summariseWatched(await box.entries()), ["src/a.sh"]);
});

test("a pattern removes files from a watched folder, and a link into a skipped folder is still watched", async () => {
  const box = world({
    [SETTINGS]: hook("node t/m.js; sh l.sh"),
    "t/m.js": "require(x)",
    "t/a.js": "",
    "t/gen/b.js": "",
    "l.sh": link("t/gen/c.sh"),
    "t/gen/c.sh": "",
  });
  await box.run("accept", "--deep", "--skip", "**/gen/**");
  assert.deepEqual(summariseWatched(await box.entries()), ["l.sh", "t/m.js", "t/{a.js}"]);
});

for (const [flags, message] of [
  [["--skip", "!src"], /cannot be negated/],
  [["--skip", "../other/**"], /outside all the scanned folders/],
  [["--skip", "src", "--under", "."], /cannot be changed with --under/],
])
  test(`accept ${flags.join(" ")} is refused`, async () => {
    const { code, err } = await world(NOISY_PROJECT).run("accept", ...flags);
    assert.equal(code, 2);
    assert.match(err, message);
  });

test("a pattern for a scope that is not deep is reported as having no effect", async () =>
  assert.match(
    (await world(NOISY_PROJECT).run("accept", "--skip", "src")).out,
    /--skip src has no effect without --deep/,
  ));

test("diff's patterns start from the repository's root, and it uses no stored ones", () => {
  const box = repository(NOISY_PROJECT);
  box.run("accept", "--deep", "--skip", "src/**");
  box.commit({ "src/in/1.js": "1" });
  const diff = (...more) => box.run("diff", "HEAD^", "HEAD", "--deep", ...more);
  assert.deepEqual([diff().code, diff("--skip", "lib/**", "--skip", "src/**").code], [1, 0]);
  assert.deepEqual([diff("--skip", join(box.project, "src")).code, diff("--skip", "/src").code], [0, 2]);
  assert.match(diff().err, /add --skip 'src\/\*\*'\.\n/);
  box.commit({ [SETTINGS]: hook("other") });
  assert.equal(diff("--skip", "**").code, 1);
});

test("a worktree of a repository accepted with --repo uses the same patterns", () => {
  const box = repository(NOISY_PROJECT);
  box.run("accept", "--deep", "--repo", "--skip", "src/**");
  box.git("worktree", "add", "../other");
  box.write({ "../other/src/in/1.js": "1" });
  assert.equal(box.run("check", join(box.project, "../other")).code, 0);
});
