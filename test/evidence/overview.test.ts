// Tests the evidence that a terminal shows in place of two hashes: line counts, small edits, commits and versions.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { searchRecentCommits } from "../../src/evidence/recent-commits.ts";
import { sha256 } from "../../src/machine/sha256.ts";
import { computeScriptHash } from "../../src/scan/entries/script-digests.ts";
import { runFullCheck } from "../../src/workflows/check/full-check.ts";
import { createHost } from "../../src/workflows/host.ts";
import { repository } from "../support/repository.ts";
import { hook, installedPlugins, pluginWithScript, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const lines = (count, word = "old") => Array.from({ length: count }, (_, index) => `echo ${word} ${index}\n`).join("");

/** Accepts `files`, writes `edit`, and returns the overview of each changed script by its last name. */
async function getOverviews(files, edit, editAfterScan = {}) {
  const box = world(files);
  await box.run("accept", "--deep");
  box.write(edit);
  const result = await runFullCheck(
    createHost(box.machine, { namedDataDirectory: box.data }),
    { scopes: { folders: [] }, reportProducer: { version: "0.0.0" } },
    { baselineBytes: readFileSync(`${box.data}/baseline.json`) },
    OBSERVER,
  );
  box.write(editAfterScan);
  const { changes } = await result.addEvidence({ patch: false, firstLine: false, extent: "long", overview: true });
  const scripts = changes.filter(({ entry }) => entry.type === "script");
  return Object.fromEntries(
    scripts.map(({ entry, evidence }) => [entry.source.split("/").findLast(Boolean), evidence]),
  );
}

const OBSERVER = new Proxy({}, { get: () => () => ({ show() {}, clear() {} }) });

test("a plugin's update has its versions and line counts, and the redacted lines of a small edit", async () => {
  const version = (name, script) => installedPlugins(["p", name, pluginWithScript(script)]);
  const getUpdate = async (script) => (await getOverviews(version("1", lines(9)), version("2", script)))["run.sh"];
  const { lineCounts, smallEdit, history } = await getUpdate(lines(9).replace("echo old 4", "run --token abc123"));
  assert.deepEqual(
    [lineCounts, smallEdit, history.versions],
    [{ added: 1, removed: 1 }, ["-echo old 4", "+run --token [redacted]"], { from: "1", to: "2" }],
  );
  for (const [added, count] of [
    [lines(7, "new"), 7],
    [`echo ${"ab ".repeat(80)}\n`, 1],
  ]) {
    const large = await getUpdate(lines(9) + added);
    assert.deepEqual([large.lineCounts, large.smallEdit], [{ added: count, removed: 0 }, undefined]);
  }
});

test("without the old text, lines are counted by their digests, and nothing is claimed if there are none", async () => {
  const overviews = await getOverviews(
    {
      [SETTINGS]: hook("sh a.sh; sh gone.sh; sh new.sh; . ./.env"),
      "a.sh": lines(9),
      "gone.sh": lines(8),
      ".env": "A=1\n",
    },
    { "a.sh": lines(9).replace("old 4", "new"), "gone.sh": null, "new.sh": lines(7), ".env": "A=2\n" },
  );
  assert.deepEqual(overviews["a.sh"].smallEdit, ["~ 1 line removed", "+echo new"]);
  assert.deepEqual(
    ["a.sh", "gone.sh", "new.sh", ".env"].map((name) => overviews[name].lineCounts),
    [{ added: 1, removed: 1 }, { added: 0, removed: 8 }, { added: 7, removed: 0 }, undefined],
  );
});

test("a small edit hides the values of a sourced file that is not in git", async () => {
  const overviews = await getOverviews({ [SETTINGS]: hook(". ./vars.sh") }, { "vars.sh": "DB=otter\necho ready\n" });
  assert.deepEqual(overviews["vars.sh"].smallEdit, ["+DB=[not shown]", "+echo ready"]);
});

test("a script that changes again after the scan is marked as stale, and not measured", async () => {
  const { "a.sh": overview } = await getOverviews(
    { [SETTINGS]: hook("sh a.sh") },
    { "a.sh": "1\n" },
    { "a.sh": "2\n" },
  );
  assert.deepEqual([overview.isStale, overview.lineCounts], [true, undefined]);
});

test("a watched folder's counts are the sums over its changed, added and removed files", async () => {
  const version = (name, files) =>
    installedPlugins([
      "p",
      name,
      {
        "hooks/hooks.json": hook("node ${CLAUDE_PLUGIN_ROOT}/lib/main.js"),
        "lib/main.js": "require(`./${process.argv[2]}`)",
        ...files,
      },
    ]);
  const { "claude-plugin:p@m": lib } = await getOverviews(
    version("1", { "lib/a.js": "a()\n", "lib/b.js": "b()\nb()\n" }),
    version("2", { "lib/a.js": "a()\nx()\n", "lib/c.js": "c()\nc()\nc()\n" }),
  );
  assert.deepEqual([lib.lineCounts, lib.smallEdit], [{ added: 4, removed: 2 }, undefined]);
});

test("one search of a repository finds each script's old text and only the commits that changed it", () => {
  const repo = repository({ "a.sh": "a0", "b.sh": "b0", "gone.sh": "g0", "dirty.sh": "d0" });
  repo.commit({ "a.sh": "a1" }, "accepted");
  repo.git("checkout", "-b", "side");
  repo.commit({ "b.sh": "b1", "gone.sh": null }, "side");
  repo.git("checkout", "main");
  for (const step of [2, 3, 4, 5]) repo.commit({ "a.sh": `a${step}` }, `a${step}`);
  repo.git("merge", "side", "-m", "merge");
  repo.commit({ "new.sh": "n0" }, "new");
  const toEntry = (text) => text && { name: null, hash: computeScriptHash(sha256(text)), fields: { names: [] } };
  const expected = [
    ["a.sh", "a1", "a5", { text: "a1", commits: "a5 a4 a3 a2", isUncommitted: false }],
    ["b.sh", "b0", "b1", { text: "b0", commits: "merge", isUncommitted: false }],
    ["gone.sh", "g0", undefined, { text: "g0", commits: "merge", isUncommitted: false }],
    ["new.sh", undefined, "n0", { text: undefined, commits: "new", isUncommitted: false }],
    ["dirty.sh", "d0", "d1", { text: "d0", commits: "", isUncommitted: true }],
    ["a.sh", "never committed", "a5", { text: undefined, commits: "a5", isUncommitted: false }],
  ];
  const scripts = expected.map(([repoPath, old, now]) => ({
    repoPath,
    change: { entry: toEntry(now ?? old), old: toEntry(old), now: toEntry(now) },
  }));
  assert.deepEqual(
    searchRecentCommits(repo.project, scripts).map(({ text, history: { commits, isUncommitted } }) => ({
      text: text?.toString(),
      commits: commits.map(({ subject }) => subject).join(" "),
      isUncommitted,
    })),
    expected.map((row) => row[3]),
  );
});
