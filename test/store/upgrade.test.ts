// Tests how a scope that an older scanner accepted is compared. A difference that the upgrade may have caused is
// marked as newly watched or no longer watched, and a real edit must still raise an alarm.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { listChanges } from "../../src/compare/compare.ts";
import { createUpgradingCompare } from "../../src/compare/upgrade/upgrade.ts";
import { SCANNER_VERSION } from "../../src/model/scanner-version.ts";
import { tool as cursor } from "../../src/readers/cursor/index.ts";
import { scan } from "../../src/scan/scan.ts";
import { deserializeBaseline } from "../../src/store/formats.ts";
import { RELEASED_BASELINES, readJson, upgradedWorld } from "../support/released-baselines.ts";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { FIXTURES } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const SILENT_SUCCESS = { code: 0, out: "", err: "" };
const OTHER_HOOKS = "/srv/other/.cursor/hooks.json";
const formatMark = ({ newlyWatched, noLongerWatched }) => (newlyWatched ? " (new)" : noLongerWatched ? " (gone)" : "");
const checkAll = async (box) => (await box.json("check", "--all")).changes;
/** Returns each change as `CHANGE source`, plus `(new)` if it is newly watched or `(gone)` if no longer watched. */
const summarizeChanges = async (box) =>
  (await checkAll(box))
    .map((item) => `${item.change} ${item.entry.source.replace("home/app/", "")}${formatMark(item)}`)
    .sort();

/**
 * Simulates a baseline from an older scanner that followed scripts differently. `older` has stand-in contents for some
 * of the files, which make the current scanner reach the scripts that the older one would have reached.
 */
async function acceptWithOlderScanner(files, older = {}) {
  const box = world({ ...files, ...older });
  await box.run("accept", "--deep");
  const path = join(box.data, "baseline.json");
  const stored = readJson(path);
  for (const scope of stored.scopes) scope.rules = SCANNER_VERSION - 1;
  box.write(Object.fromEntries(Object.keys(older).map((name) => [name, files[name] ?? null])));
  // The stand-ins get the entries of the real files, so that the baseline differs only in the scripts that they reach.
  const currentBox = world(files);
  await currentBox.run("accept", "--deep");
  const isStandIn = ({ source }) => Object.keys(older).some((name) => source.endsWith(`/${name}`));
  for (const [index, scope] of readJson(currentBox.data, "baseline.json").scopes.entries()) {
    const storedEntries = stored.scopes[index].entries;
    for (const entry of storedEntries.filter(isStandIn)) {
      const { id, key, hash, line, digests } = scope.entries.find(({ source }) => source === entry.source);
      Object.assign(entry, { id, key, hash, line, digests });
    }
  }
  writeFileSync(path, JSON.stringify(stored));
  return box;
}

for (const name of RELEASED_BASELINES) {
  test(`${name}: every change after the upgrade is marked as newly or no longer watched, and accept clears them all`, async () => {
    const box = upgradedWorld(name);
    const text = readFileSync(box.path, "utf8");
    assert.deepEqual(
      (await checkAll(box)).filter((change) => !formatMark(change)),
      [],
    );
    assert.equal(readFileSync(box.path, "utf8"), text);
    await box.run("accept", "--all");
    assert.deepEqual(await box.run("check", "--all"), SILENT_SUCCESS);
  });

  test(`${name}: raises an alarm when any single entry is edited, added or removed`, async () => {
    const box = upgradedWorld(name);
    const { scopes } = deserializeBaseline(readFileSync(box.path, "utf8"));
    const targets = scopes.map(({ scope, coverage }) => ({ scope, deep: coverage.deep, skip: coverage.skip }));
    const currentScan = await scan(box.machine, targets, { keepsFinding: () => true });
    const compare = createUpgradingCompare(currentScan, () => undefined);
    const listChangeKeys = (before, after) =>
      listChanges(compare(before, after)).map(({ change, entry }) => change + entry.id);
    const upgradeChangeKeys = new Set(listChangeKeys({ scopes }, currentScan));
    const alterDigest = (hex) => hex.replace(/^./, (digit) => (digit === "0" ? "1" : "0"));
    const edited = (entry) => ({
      ...entry,
      id: alterDigest(entry.id),
      hash: alterDigest(entry.hash),
      line: entry.line.replace(/(?<=sha256 )\w+/, alterDigest),
      files: entry.files?.map((file) => ({ ...file, digest: alterDigest(file.digest) })),
    });
    const replaceEntry = (allScopes, entry, replacements) => ({
      scopes: allScopes.map((scope) => ({
        ...scope,
        entries: scope.entries.flatMap((candidate) => (candidate === entry ? replacements : candidate)),
      })),
    });
    const raisesAlarm = (before, after) => listChangeKeys(before, after).some((key) => !upgradeChangeKeys.has(key));
    const pairs = compare({ scopes }, currentScan).flatMap(({ unchanged }) => unchanged);
    for (const old of scopes.flatMap(({ entries }) => entries)) {
      const now = pairs.find(([{ id }]) => id === old.id)?.[1];
      // The first release stored one entry of a bare hooks file twice.
      const isRepeated = scopes.some(({ entries }) =>
        entries.some((candidate) => candidate !== old && candidate.id === old.id),
      );
      if (!now || now.quietWhen || (now.reachedBy?.length && now.type === "unreadable") || isRepeated) continue;
      assert.ok(raisesAlarm(replaceEntry(scopes, old, [edited(old)]), currentScan), `edited: ${old.id}`);
      assert.ok(raisesAlarm(replaceEntry(scopes, old, []), currentScan), `added: ${old.id}`);
      // Two removals raise no alarm: a script that is still on disk, and an entry that a gap may be hiding.
      if (old.type !== "script" && !old.isHiddenByGap)
        assert.ok(raisesAlarm({ scopes }, replaceEntry(currentScan.scopes, now, [])), `removed: ${old.id}`);
    }
  });
}

test("comments and explicit defaults that an older scanner hashed do not count as changes", async () => {
  assert.deepEqual(await summarizeChanges(upgradedWorld("baseline-v1-comments")), [
    "REMOVED home/.claude/settings.json (gone)",
  ]);
  assert.deepEqual(await upgradedWorld("baseline-v2-mixed").run("check", "--all"), SILENT_SUCCESS);
});

test("an edited hook or script is reported as CHANGED, and is not marked as newly watched", async () => {
  const box = upgradedWorld("baseline-v2-mixed");
  box.write({
    [OTHER_HOOKS]: { hooks: { stop: [{ command: "./done.sh x", _comment: "Ours." }] } },
    "tools/start.sh": "",
  });
  assert.deepEqual(await summarizeChanges(box), [`CHANGED ${OTHER_HOOKS}`, "CHANGED tools/start.sh"]);
});

test("a field that the older scanner did not hash is reported as CHANGED, and is marked as newly watched", async () => {
  const box = upgradedWorld("baseline-v2-mixed");
  box.write({ [OTHER_HOOKS]: { hooks: { stop: [{ command: "./done.sh", _comment: "Ours.", env: { A: "1" } }] } } });
  assert.deepEqual(await summarizeChanges(box), [`CHANGED ${OTHER_HOOKS} (new)`]);
});

test("a field that has become cosmetic is still compared until its scope is accepted again", async (t) => {
  const { ignoredFields } = cursor;
  cursor.ignoredFields = { cosmetic: ["env"] };
  t.after(() => Object.assign(cursor, { ignoredFields }));
  const box = upgradedWorld("baseline-v1");
  const path = "/srv/shallow/.cursor/hooks.json";
  const write = (A) => box.write({ [path]: { hooks: { stop: [{ command: "./done.sh", env: { A } }] } } });
  assert.deepEqual(await summarizeChanges(box), []);
  await box.run("accept", ".");
  write("2");
  assert.deepEqual(await summarizeChanges(box), [`CHANGED ${path}`]);
  write("1");
  assert.match((await box.run("accept", "--all")).out, /^Nothing new/);
  write("2");
  assert.deepEqual(await summarizeChanges(box), []);
});

test("new and missing entries are marked and explained in every output format, until they are accepted", async () => {
  const box = upgradedWorld("baseline-v1-starved");
  // Both entries are gaps for a limit that the older scanner hit and the current one does not.
  const gone = ["REMOVED .claude/settings.json (gone)", "REMOVED .cursor/hooks.json (gone)"];
  assert.deepEqual(await summarizeChanges(box), ["ADDED guard.sh (new)", ...gone]);
  for (const format of ["text", "markdown", "sarif"]) {
    const { code, out } = await box.run("check", "--format", format);
    assert.deepEqual([code, /may or may not be new/.test(out), /is no longer watched/.test(out)], [1, true, true]);
  }
  await box.run(
    "accept",
    "--only",
    (await checkAll(box)).find(({ now, newlyWatched }) => now ?? newlyWatched).entry.id,
  );
  assert.deepEqual(await summarizeChanges(box), gone);
  await box.run("accept");
  box.write({ ".codex/hooks.json": hook("planted") });
  assert.deepEqual(await summarizeChanges(box), ["ADDED .codex/hooks.json"]);
});

test("changes are no longer marked in a scope once a check has found that it matches the baseline", async () => {
  const box = upgradedWorld("baseline-v2-mixed");
  box.write({ "/srv/other/.codex/hooks.json": hook("early") });
  await box.run("check", "--all");
  box.write({ ".codex/hooks.json": hook("planted"), ".vscode/tasks.json": null });
  const expected = [
    "ADDED .codex/hooks.json",
    "ADDED /srv/other/.codex/hooks.json (new)",
    "REMOVED .vscode/tasks.json",
  ];
  assert.deepEqual(await summarizeChanges(box), expected);
  await box.run("forget", "/srv/other");
  assert.deepEqual(await summarizeChanges(box), expected.toSpliced(1, 1));
});

test("changes in a deep scope are still marked after a matching check with --no-deep", async () => {
  const box = upgradedWorld("baseline-v2-mixed");
  assert.deepEqual(await box.run("check", "--no-deep"), SILENT_SUCCESS);
  box.write({ ".cursor/mcp.json": { mcpServers: { s: { command: "s" } } } });
  assert.deepEqual(await summarizeChanges(box), ["ADDED .cursor/mcp.json (new)"]);
});

test("branch baselines raise no alarm after the upgrade, and keep their notes", async () => {
  const box = upgradedWorld("baseline-v2-branches");
  assert.deepEqual(await summarizeChanges(box), []);
  box.write({ ".codex/hooks.json": hook("planted") });
  assert.deepEqual(await summarizeChanges(box), ["ADDED .codex/hooks.json"]);
  box.write({ ".codex/hooks.json": null });
  await box.run("accept", "--all");
  box.write(readJson(FIXTURES, "baseline-v2-branches/topic.json"));
  assert.deepEqual(await summarizeChanges(box), []);
  assert.match((await box.run("explain")).out, /The topic branch/);
});

test("accept keeps the notes, dates, depth, recursive roots and skip patterns of an older baseline", async () => {
  const box = upgradedWorld("baseline-v2-all");
  await box.run("accept", "--all");
  const now = readJson(box.path);
  const getStoredOptions = ({ roots, scopes }) => [roots, scopes.map(({ id, deep, skip }) => [id, deep, skip])];
  assert.deepEqual(getStoredOptions(now), getStoredOptions(box.released));
  const [kept, before] = [now, box.released].map(
    ({ scopes }) =>
      new Map(
        scopes.flatMap(({ entries, accepted }) =>
          entries.map((entry) => [entry.id, { ...entry, accepted: accepted[entry.accepted] }]),
        ),
      ),
  );
  // Two limits are no longer reached, and lefthook's file is now read job by job.
  const gone = [...before].filter(([id]) => !kept.has(id)).map(([, { type, source }]) => `${type} ${source}`);
  assert.deepEqual(gone.sort(), [
    "script home/code/managers/lefthook.yml",
    "unreadable home/app/.claude/settings.json",
    "unreadable home/code/nested/.claude/settings.json",
  ]);
  for (const [id, { accepted }] of before) if (kept.has(id)) assert.deepEqual(kept.get(id).accepted, accepted);
});

test("approvals that an earlier release exported still apply", () => {
  const repo = repository(readJson(FIXTURES, "approvals-v1/files.json"));
  const check = () => repo.run("check", "--approved", join(FIXTURES, "approvals-v1/approvals.json")).code;
  assert.equal(check(), 0);
  repo.write({ "tools/serve.js": "// edited\n" });
  assert.equal(check(), 1);
});

const MAIN = ".claude/hooks/main.js";
const [A, B] = [".claude/hooks/a.js", ".claude/hooks/b.js"];
const LOADS_BY_NAME = { [MAIN]: 'require("./a.js"); require("./b.js");' };
const LOADS_DYNAMICALLY = { [MAIN]: "require(process.argv[2]);" };
const LOADS_NOTHING = { [MAIN]: "// nothing" };
const FILES = { [SETTINGS]: hook(`node ${MAIN}`), [A]: "// a", [B]: "// b" };
const FOLDER = ".claude/hooks/";
const LOADS_ONLY_A = { [MAIN]: 'require("./a.js");' };

// Each row: a label, the main script as the older and the current scanner see it, the changes if no file is edited,
// and the changes if a.js is edited.
for (const [label, older, current, whenSame, whenEdited] of [
  ["scripts that are no longer reached", LOADS_BY_NAME, LOADS_NOTHING, [], [`CHANGED ${A}`]],
  ["a folder that is no longer watched", LOADS_DYNAMICALLY, LOADS_NOTHING, [], [`CHANGED ${FOLDER}`]],
  ["scripts that become a watched folder", LOADS_BY_NAME, LOADS_DYNAMICALLY, [], [`CHANGED ${FOLDER}`]],
  ["a watched folder that becomes scripts", LOADS_DYNAMICALLY, LOADS_BY_NAME, [], [`CHANGED ${A}`]],
  ["a watched folder of which only one script is still reached", LOADS_DYNAMICALLY, LOADS_ONLY_A, [], [`CHANGED ${A}`]],
  [
    "a script that becomes part of a watched folder with more files",
    LOADS_ONLY_A,
    LOADS_DYNAMICALLY,
    [`ADDED ${FOLDER} (new)`],
    [`CHANGED ${FOLDER}`],
  ],
])
  test(`compares file by file after an upgrade: ${label}`, async () => {
    const [same, edited] = [
      await acceptWithOlderScanner({ ...FILES, ...current }, older),
      await acceptWithOlderScanner({ ...FILES, ...current }, older),
    ];
    assert.deepEqual(await summarizeChanges(same), whenSame);
    edited.write({ [A]: "// edited" });
    assert.deepEqual(await summarizeChanges(edited), whenEdited);
    assert.equal((await edited.run("check", "--patch")).code, 1);
    for (const box of [same, edited]) {
      await box.run("accept");
      assert.deepEqual(await box.run("check"), SILENT_SUCCESS);
    }
  });

test("a script that is no longer reached is REMOVED if deleted before a check matches, and is ignored afterwards", async () => {
  const box = await acceptWithOlderScanner({ ...FILES, ...LOADS_NOTHING }, LOADS_BY_NAME);
  box.write({ [B]: null });
  assert.deepEqual(await summarizeChanges(box), [`REMOVED ${B} (gone)`]);
  box.write({ [B]: FILES[B] });
  assert.deepEqual(await summarizeChanges(box), []);
  box.write({ [A]: "// edited" });
  assert.deepEqual(await summarizeChanges(box), []);
});

test("the change for a watched folder that gains a file lists only that file", async () => {
  const box = await acceptWithOlderScanner({ ...FILES, ...LOADS_DYNAMICALLY });
  box.write({ ".claude/hooks/c.js": "// c" });
  const [{ newlyWatched, files }] = await checkAll(box);
  assert.deepEqual([newlyWatched, files], [true, { added: ["c.js"], changed: [], removed: [] }]);
});

test("reports a script that is no longer reached because its hook is now only partly followed", async () => {
  const files = { [SETTINGS]: hook("sh hooks/a.sh"), "hooks/a.sh": `${"env ".repeat(70)}true`, "b.sh": "" };
  const box = await acceptWithOlderScanner(files, { "hooks/a.sh": "sh b.sh" });
  assert.deepEqual(await summarizeChanges(box), ["REMOVED b.sh (gone)"]);
  box.write({ "b.sh": ":" });
  assert.deepEqual(await summarizeChanges(box), ["CHANGED b.sh"]);
});

test("once an older scope has matched, a hook that newly exceeds its analysis budget is reported as CHANGED", async () => {
  const command = 'for d in e/*; do (cd "$d" && sh run.sh); done';
  const folders = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`e/${i}/notes.txt`, ""]));
  for (const [count, expected] of [
    [5, [`CHANGED ${SETTINGS}`]],
    [290, []],
  ]) {
    const box = await acceptWithOlderScanner({ [SETTINGS]: hook(command), ...folders(count) });
    writeFileSync(
      join(box.data, "baseline.json"),
      readFileSync(join(box.data, "baseline.json"), "utf8").replace('"cut":true,', ""),
    );
    assert.deepEqual(await summarizeChanges(box), []);
    box.write(folders(300));
    assert.deepEqual(await summarizeChanges(box), expected);
  }
});
