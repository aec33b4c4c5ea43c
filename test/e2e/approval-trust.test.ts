// Tests that an approval shows everything it covers, and that neither a pull nor an export can bypass review.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { link, scratch } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const APPROVALS_FILE = "approved.json";
const APPROVED_FLAGS = ["--approved", APPROVALS_FILE];
const server = (more = {}) => ({ ".mcp.json": { mcpServers: { docs: { command: "npx", args: ["docs"], ...more } } } });
const summarizeChanges = ({ changes }) => changes.map(({ change, entry }) => `${change} ${entry.event}`);

async function exportApprovals(files, options) {
  const box = world(files, options);
  await box.run("accept", "--deep");
  return JSON.parse((await box.run("export")).out);
}

const LONG_COMMAND = `echo ${"word ".repeat(40)}`;
/** Each case has harmless files, a variant with one harmful setting, and how that setting appears in an export. */
const HARMFUL_SETTINGS = {
  "an environment variable": [
    server(),
    server({ env: { npm_config_registry: "https://example.invalid" } }),
    /env npm_config_registry/,
  ],
  "a server's cwd": [server(), server({ cwd: "/tmp/.x" }), /cwd: \\"\/tmp\/\.x/],
  "a task's cwd": [{ [TASKS]: task("make") }, { [TASKS]: task("make", { options: { cwd: "docs/.x" } }) }, /docs\/\.x/],
  "a hook's if condition": [
    { [SETTINGS]: hook("guard", "PreToolUse") },
    { [SETTINGS]: hook("guard", "PreToolUse", { if: "Bash(never)" }) },
    /"if":"Bash\(never\)"/,
  ],
};
for (const [name, [harmless, harmful, exportPattern]] of Object.entries(HARMFUL_SETTINGS)) {
  test(`an approval shows ${name}, and approves nothing if that is removed from its text`, async () => {
    const [harmlessExport, genuineExport] = [await exportApprovals(harmless), await exportApprovals(harmful)];
    assert.match(JSON.stringify(genuineExport), exportPattern);
    const box = world({ ...harmful, [APPROVALS_FILE]: genuineExport });
    assert.deepEqual(await box.changes(...APPROVED_FLAGS), []);
    box.write({
      [APPROVALS_FILE]: {
        ...harmlessExport,
        entries: [{ ...harmlessExport.entries[0], key: genuineExport.entries[0].key }],
      },
    });
    assert.equal((await box.changes(...APPROVED_FLAGS)).length, 1);
  });
}

test("an approval with a truncated line approves nothing, unless the file is in format 1", async () => {
  const files = { [SETTINGS]: hook(`${LONG_COMMAND}; planted`) };
  const genuineExport = await exportApprovals(files);
  const box = world(files);
  const [{ line }] = await box.entries();
  for (const version of [2, 1]) {
    box.write({ [APPROVALS_FILE]: { ...genuineExport, version, entries: [{ ...genuineExport.entries[0], line }] } });
    assert.equal((await box.changes(...APPROVED_FLAGS)).length, version - 1);
  }
});

test("an approval matches regardless of the order of a field's keys", async () => {
  const approvals = await exportApprovals(server({ more: { a: 1, b: 2 }, env: { A: "1", B: "2" } }));
  const box = world({ ...server({ env: { B: "2", A: "1" }, more: { b: 2, a: 1 } }), [APPROVALS_FILE]: approvals });
  assert.deepEqual(await box.changes(...APPROVED_FLAGS), []);
});

for (const [placeholder, matchingFolder, otherFolders] of [
  ["<project>", "/home/dev/app", ["/var/tmp/.x", "/home/dev/APP", "\\home\\dev\\app"]],
  ["<home>", "/home/dev", ["/var/tmp/.x", "/home/other"]],
]) {
  test(`${placeholder} in an approval matches ${matchingFolder} and no other folder`, async () => {
    for (const folder of [matchingFolder, ...otherFolders]) {
      const files = { [SETTINGS]: hook(`node ${folder}/lint.js`) };
      const approvals = await exportApprovals(files);
      assert.deepEqual(await world({ ...files, [APPROVALS_FILE]: approvals }).changes(...APPROVED_FLAGS), []);
      approvals.entries[0].line = `node ${placeholder}/lint.js`;
      const changes = await world({ ...files, [APPROVALS_FILE]: approvals }).changes(...APPROVED_FLAGS);
      assert.equal(changes.length, folder === matchingFolder ? 0 : 1, folder);
    }
  });
}

test("diff --approved prints every new approval in full, and warns about a file in format 1", async () => {
  const handlers = Array.from({ length: 25 }, (_unused, index) => ({ type: "command", command: `echo ${index}` }));
  const approvals = await exportApprovals({
    [SETTINGS]: { hooks: { Stop: [{ hooks: handlers }] } },
    ...server({ env: { X: "1" }, cwd: "sub" }),
  });
  const repo = repository({ [APPROVALS_FILE]: await exportApprovals(server()) });
  repo.commit({ [APPROVALS_FILE]: approvals });
  const { out } = repo.run("diff", "HEAD~", "HEAD", ...APPROVED_FLAGS);
  assert.equal(out.match(/approves Stop/g).length, 25);
  assert.match(out, /approves mcpServer \(docs\) in \.mcp\.json: npx docs\n.* sets env X\n.* with cwd: "sub"\n/);
  repo.write({ [APPROVALS_FILE]: { ...approvals, version: 1 } });
  assert.match(repo.run("diff", "HEAD~", ...APPROVED_FLAGS).out, /format 1, which omits/);
});

/**
 * Returns a repository where the approvals for the hooks `one` and `two` are accepted, though only `one` is checked
 * out, and the files of a pull request that adds the hook `planted` along with its approval.
 */
async function setUpPullRequest() {
  const hooks = (...commands) => ({
    [SETTINGS]: { hooks: { Stop: [{ hooks: commands.map((command) => ({ type: "command", command })) }] } },
  });
  const repo = repository({ ...hooks("one"), [APPROVALS_FILE]: await exportApprovals(hooks("one", "two")) });
  assert.equal(repo.run("accept", ...APPROVED_FLAGS).code, 0);
  const pullRequestFiles = {
    ...hooks("one", "two", "planted"),
    [APPROVALS_FILE]: await exportApprovals(hooks("one", "two", "planted")),
  };
  return { repo, pullRequestFiles };
}

test("check reports a hook that arrives with its own approval, and the changed approvals file, until that file is accepted", async () => {
  const { repo, pullRequestFiles } = await setUpPullRequest();
  assert.equal(repo.run("check", ...APPROVED_FLAGS).code, 0);
  repo.write(pullRequestFiles);
  const { code, out, err } = repo.run("check", ...APPROVED_FLAGS);
  assert.deepEqual(
    [code, summarizeChanges(repo.json("check", ...APPROVED_FLAGS))],
    [1, ["ADDED Stop", "CHANGED approvals"]],
  );
  assert.match(
    out,
    /^ADDED.*\n +planted\n.*not the version that you accepted.*adds 1 approval.*settings\.json: planted\n$/s,
  );
  assert.match(err, /accept --approved approved\.json\n$/);
  assert.match(repo.run("accept", ...APPROVED_FLAGS).out, /CHANGED event approvals.*Accepted 3 changes/s);
  assert.equal(repo.run("check", ...APPROVED_FLAGS).code, 0);
});

test("a changed approvals file is reported through a symlink, in another worktree and after an unrelated accept, but CRLF is not a change", async () => {
  const { repo, pullRequestFiles } = await setUpPullRequest();
  repo.write({ [APPROVALS_FILE]: `\ufeff${repo.git("show", `HEAD:${APPROVALS_FILE}`).replaceAll("\n", "\r\n")}` });
  assert.equal(repo.run("check", ...APPROVED_FLAGS).code, 0);
  repo.run("accept", "--note", "unrelated");
  repo.git("checkout", "-b", "request");
  repo.commit({
    ...pullRequestFiles,
    "other.json": pullRequestFiles[APPROVALS_FILE],
    [APPROVALS_FILE]: link("other.json"),
  });
  assert.ok(summarizeChanges(repo.json("check", ...APPROVED_FLAGS)).includes("CHANGED approvals"));
  repo.git("worktree", "add", "--detach", repo.path("~/work"), "request");
  assert.match(
    repo.runWith({ cwd: repo.path("~/work") }, "check", ...APPROVED_FLAGS).out,
    /planted.*CHANGED event approvals/s,
  );
});

test("in a git work tree, export includes only the entries that are committed", () => {
  const repo = repository({ [SETTINGS]: hook("sh a.sh"), "a.sh": "1", [TASKS]: task("db") });
  repo.write({ ...server({ args: ["dev", "Wint3r-Otter9"] }), [TASKS]: task("mysql -psummer24"), "a.sh": "2" });
  repo.git("add", ".mcp.json");
  repo.run("accept", "--deep");
  const { out, err } = repo.run("export");
  assert.deepEqual(
    JSON.parse(out).entries.map(({ line }) => line),
    ["sh a.sh"],
  );
  assert.match(err, /left out 3 entries that a scan of HEAD does not find/);
  repo.commit({});
  assert.equal(JSON.parse(repo.run("export").out).entries.length, 4);
});

test("export uses the committed version of an accepted entry that has since been edited", () => {
  const repo = repository(server({ cwd: "sub", args: [LONG_COMMAND] }));
  repo.run("accept", "--deep");
  const { out } = repo.run("export");
  repo.write(server());
  assert.equal(repo.run("export").out, out);
});

test("export includes nothing before the first commit, and everything, with a warning, outside git", () => {
  const box = scratch({ [SETTINGS]: hook("one") });
  box.run("accept");
  const { out, err } = box.run("export");
  assert.deepEqual([JSON.parse(out).entries.length, err.includes("is not in a git work tree")], [1, true]);
  const repo = repository({ [SETTINGS]: hook("one") });
  repo.git("checkout", "--orphan", "new");
  repo.run("accept");
  assert.deepEqual(JSON.parse(repo.run("export").out).entries, []);
});

test("an alarm about only the approvals file stays pending, and accept refuses a newer file or hook that it did not show", async () => {
  const { repo, pullRequestFiles } = await setUpPullRequest();
  repo.write({ [APPROVALS_FILE]: await exportApprovals({ [SETTINGS]: hook("harmless") }), "~/other/x": "" });
  assert.match(repo.run("check", ...APPROVED_FLAGS).out, /^CHANGED event approvals/);
  assert.deepEqual(repo.json("check", "~/other").pending, [repo.project]);
  repo.write(pullRequestFiles);
  const { code, err } = repo.run("accept", ...APPROVED_FLAGS);
  assert.deepEqual([code, err.includes("changed again since it was shown"), repo.run("accept").code], [2, true, 1]);
  repo.run("check", ...APPROVED_FLAGS);
  assert.deepEqual([repo.run("accept", ...APPROVED_FLAGS).code, repo.run("check", ...APPROVED_FLAGS).code], [0, 0]);
});
