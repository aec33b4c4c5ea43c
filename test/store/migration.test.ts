// Tests reading a baseline in format 1, and converting it to format 2 without losing anything.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readJson, upgradedWorld } from "../support/released-baselines.ts";
import { hook, SECRETS } from "../support/samples.ts";
import { readAllFiles } from "../support/scratch.ts";

const FULL_FIXTURE = "baseline-v1-all";

const SHALLOW_HOOKS = "/srv/shallow/.cursor/hooks.json";
const SILENT_SUCCESS = { code: 0, out: "", err: "" };
const listBackups = (box) => readdirSync(box.data).filter((name) => name.startsWith("baseline.format-1-"));
const editBaseline = (box, change) => writeFileSync(box.path, change(readFileSync(box.path, "utf8")));

/** Converts a stored entry from format 2 to format 1, and drops the fields that only format 2 has. */
function toFormat1Entry(
  scope,
  {
    key,
    signals,
    lines,
    blocks,
    noun,
    rules,
    held,
    plugin,
    sets,
    outline,
    if: condition,
    fields,
    digests,
    accepted,
    reachedBy,
    ...rest
  },
) {
  return {
    ...rest,
    fields: scope.fields[fields].map((name, index) => [name, digests.slice(8 * index, 8 * index + 8)]),
    accepted: scope.accepted[accepted],
    ...(rest.type === "script" && { reachedBy: scope.reachedBy[reachedBy].map((hookIndex) => scope.hooks[hookIndex]) }),
    ...(rest.via !== undefined && { via: scope.via[rest.via] }),
  };
}

/** Returns each scope's id, depth and entries in the shape of format 1, so that the two formats can be compared. */
function normalizeScopes({ version, scopes }) {
  return scopes.map((scope) => {
    const entries = scope.entries.map((entry) => (version === 1 ? entry : toFormat1Entry(scope, entry)));
    return { id: scope.id, deep: scope.deep, entries };
  });
}

test("a baseline in format 1 raises no alarm, and check, explain and doctor do not rewrite it", async () => {
  const box = upgradedWorld("baseline-v1");
  const text = readFileSync(box.path, "utf8");
  assert.deepEqual([await box.run("check", "--all"), await box.run("check")], [SILENT_SUCCESS, SILENT_SUCCESS]);
  assert.deepEqual((await box.json("check", "--all")).scopes.sort(), box.released.scopes.map(({ id }) => id).sort());
  assert.doesNotMatch((await box.run("explain", "--all")).out, /not yet/);
  assert.match((await box.run("doctor")).out, /healthy: .*in format 1 until the next accept/);
  assert.deepEqual([readFileSync(box.path, "utf8"), listBackups(box)], [text, []]);
});

test("the first accept converts format 1 to format 2, and keeps exactly one backup", async () => {
  const box = upgradedWorld("baseline-v1");
  const text = readFileSync(box.path, "utf8");
  const { out, err } = await box.run("accept");
  assert.deepEqual([out, readJson(box.path).version], ["Nothing new to accept.\n", 2]);
  assert.deepEqual(await box.run("check", "--all"), SILENT_SUCCESS);
  assert.equal((await box.run("accept", "--all")).err, "");
  assert.deepEqual(await box.run("check", "--all"), SILENT_SUCCESS);
  const [copy, ...others] = listBackups(box);
  assert.deepEqual([readFileSync(join(box.data, copy), "utf8"), others], [text, []]);
  assert.ok(err.includes(copy));
});

test("conversion keeps notes, dates, depth and every entry, whether or not its scope was scanned", async () => {
  for (const args of [
    ["accept", "/srv/shallow"],
    ["accept", "--all"],
  ]) {
    const box = upgradedWorld("baseline-v1");
    await box.run(...args);
    const [converted, original] = [readJson(box.path), box.released].map(normalizeScopes);
    // A rescanned script no longer repeats its `reachedBy` hooks in `via`, so `via` is not compared. With --all, its
    // notes and the hooks that may reach it through a dynamic load also come from the current scanner.
    for (const entry of [...converted, ...original].flatMap(({ entries }) => entries))
      if (entry.reachedBy && args[1] === "--all") for (const key of ["via", "notes", "reachedBy"]) delete entry[key];
      else if (entry.reachedBy) delete entry.via;
    // A variable that loads code no longer needs --deep, and format 1 did not record hidden values.
    for (const entry of [...converted, ...original].flatMap(({ entries }) => entries))
      for (const key of ["hidden", ...(entry.type === "env" ? ["deep"] : [])]) delete entry[key];
    assert.deepEqual(converted, original);
  }
});

test("forget keeps all other scopes intact, and they are still compared as accepted by an older scanner", async () => {
  const box = upgradedWorld(FULL_FIXTURE);
  const { changes } = await box.json("check", "--all");
  await box.run("forget", "/srv/shallow");
  assert.deepEqual(
    normalizeScopes(readJson(box.path)),
    normalizeScopes(box.released).filter(({ id }) => id !== "/srv/shallow"),
  );
  assert.equal(listBackups(box).length, 1);
  assert.deepEqual((await box.json("check", "--all")).changes, changes);
});

test("an entry that a gap hid before the upgrade is still accepted when its file is readable again", async () => {
  const box = upgradedWorld(FULL_FIXTURE);
  await box.run("accept");
  box.write({ ".claude/settings.local.json": hook("node scripts/local.js", "Stop") });
  assert.match((await box.changes()).join(), /^REMOVED unreadable [^,]*, column \d+$/);
});

test("stored text is redacted with the current rules, both when it is shown and when it is written", async () => {
  const { text, secret } = SECRETS[5];
  for (const isUpgraded of [false, true]) {
    const box = upgradedWorld(FULL_FIXTURE);
    if (isUpgraded) await box.run("accept", "--all");
    editBaseline(box, (stored) =>
      stored.replace('"./done.sh"', `"./done.sh ${text}"`).replace("A shallow folder.", text),
    );
    assert.match((await box.run("explain", "/srv/shallow")).out, /because: \[redacted\]/);
    box.write({ [SHALLOW_HOOKS]: null });
    assert.ok((await box.changes("--all")).includes("REMOVED stop ./done.sh [redacted]"));
    await box.run("accept", ".");
    assert.ok(!readFileSync(box.path, "utf8").includes(secret));
    writeFileSync(join(box.data, "latest.json"), JSON.stringify({ status: "match", entries: [{ line: text }] }));
    assert.deepEqual((await box.json("report")).entries, [{ line: "[redacted]" }]);
  }
});

test("redacting a stored line again keeps the command that follows an escaped line break", async () => {
  const box = upgradedWorld(FULL_FIXTURE);
  box.write({ "~/.claude/settings.json": null });
  assert.ok((await box.changes()).some((line) => line.startsWith("REMOVED Notification TOKEN=[redacted]\\necho long")));
});

test("the scope of a variable that no tool uses is kept in the baseline, and forget removes it", async () => {
  const box = upgradedWorld("baseline-v1");
  editBaseline(box, (text) => text.replace("CODEX_HOME=", "FUTURE_HOME="));
  const findFutureScope = (baseline) => normalizeScopes(baseline).find(({ id }) => id === "FUTURE_HOME=/opt/codex");
  const before = findFutureScope(readJson(box.path));
  assert.deepEqual(await box.run("check", "--all"), SILENT_SUCCESS);
  await box.run("accept", "--all", "--no-deep");
  assert.deepEqual([findFutureScope(readJson(box.path)), before.entries.length], [before, 1]);
  assert.match(
    (await box.run("doctor")).out,
    /Scopes in the baseline with nothing to scan.*\n {2}FUTURE_HOME=\/opt\/codex/,
  );
  await box.run("forget", "/opt/codex");
  assert.doesNotMatch(readFileSync(box.path, "utf8"), /FUTURE_HOME/);
  assert.match(readAllFiles(box.data), /FUTURE_HOME/);
});
