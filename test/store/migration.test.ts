import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readJson, upgraded } from "../support/released.ts";
import { hook, SECRETS } from "../support/samples.ts";
import { everythingIn } from "../support/scratch.ts";

const ALL = "baseline-v1-all";

const SHALLOW = "/srv/shallow/.cursor/hooks.json";
const QUIET = { code: 0, out: "", err: "" };
const copiesIn = (box) => readdirSync(box.data).filter((name) => name.startsWith("baseline.format-1-"));
const edit = (box, change) => writeFileSync(box.path, change(readFileSync(box.path, "utf8")));

/** An entry of format 2 as format 1 spells it, without what format 2 adds. */
function spelledOut(
  scope,
  { key, noun, rules, held, plugin, sets, outline, if: condition, fields, digests, accepted, reachedBy, ...rest },
) {
  return {
    ...rest,
    fields: scope.fields[fields].map((name, index) => [name, digests.slice(8 * index, 8 * index + 8)]),
    accepted: scope.accepted[accepted],
    ...(rest.type === "script" && { reachedBy: scope.reachedBy[reachedBy].map((place) => scope.hooks[place]) }),
    ...(rest.via !== undefined && { via: scope.via[rest.via] }),
  };
}

/** Each scope's depth and entries, whichever format they are in. */
function contentsOf({ version, scopes }) {
  return scopes.map((scope) => {
    const entries = scope.entries.map((entry) => (version === 1 ? entry : spelledOut(scope, entry)));
    return { id: scope.id, deep: scope.deep, entries };
  });
}

test("format 1 opens quietly, and only accept and forget rewrite it", async () => {
  const box = upgraded("baseline-v1");
  const text = readFileSync(box.path, "utf8");
  assert.deepEqual([await box.run("check", "--all"), await box.run("check")], [QUIET, QUIET]);
  assert.deepEqual((await box.json("check", "--all")).scopes.sort(), box.released.scopes.map(({ id }) => id).sort());
  assert.doesNotMatch((await box.run("explain", "--all")).out, /not yet/);
  assert.match((await box.run("doctor")).out, /healthy: .*in format 1 until the next accept/);
  assert.deepEqual([readFileSync(box.path, "utf8"), copiesIn(box)], [text, []]);
});

test("the first accept of format 1 writes format 2 and keeps one copy", async () => {
  const box = upgraded("baseline-v1");
  const text = readFileSync(box.path, "utf8");
  const { out, err } = await box.run("accept");
  assert.deepEqual([out, readJson(box.path).version], ["Nothing new to accept.\n", 2]);
  assert.deepEqual(await box.run("check", "--all"), QUIET);
  assert.equal((await box.run("accept", "--all")).err, "");
  assert.deepEqual(await box.run("check", "--all"), QUIET);
  const [copy, ...others] = copiesIn(box);
  assert.deepEqual([readFileSync(join(box.data, copy), "utf8"), others], [text, []]);
  assert.ok(err.includes(copy));
});

test("notes, dates, depth and every entry survive, read or not", async () => {
  for (const args of [
    ["accept", "/srv/shallow"],
    ["accept", "--all"],
  ]) {
    const box = upgraded("baseline-v1");
    await box.run(...args);
    const [now, then] = [readJson(box.path), box.released].map(contentsOf);
    // A script that is read again no longer repeats in `via` what `reachedBy` says.
    // Its notes, and the hooks that may load it at a hole, are today's.
    for (const entry of [...now, ...then].flatMap(({ entries }) => entries))
      if (entry.reachedBy && args[1] === "--all") for (const key of ["via", "notes", "reachedBy"]) delete entry[key];
      else if (entry.reachedBy) delete entry.via;
    // A variable that loads code no longer needs --deep, and format 1 did not note hidden values.
    for (const entry of [...now, ...then].flatMap(({ entries }) => entries))
      for (const key of ["hidden", ...(entry.type === "env" ? ["deep"] : [])]) delete entry[key];
    assert.deepEqual(now, then);
  }
});

test("forget carries every other scope over whole, and they are still compared as an older scanner's", async () => {
  const box = upgraded(ALL);
  const { changes } = await box.json("check", "--all");
  await box.run("forget", "/srv/shallow");
  assert.deepEqual(
    contentsOf(readJson(box.path)),
    contentsOf(box.released).filter(({ id }) => id !== "/srv/shallow"),
  );
  assert.equal(copiesIn(box).length, 1);
  assert.deepEqual((await box.json("check", "--all")).changes, changes);
});

test("what a gap hid before the upgrade is still there when it closes", async () => {
  const box = upgraded(ALL);
  await box.run("accept");
  box.write({ ".claude/settings.local.json": hook("node scripts/local.js", "Stop") });
  assert.match((await box.changes()).join(), /^REMOVED unreadable [^,]*, column \d+$/);
});

test("a stored line is redacted by today's rules when it is shown and when it is written", async () => {
  const { text, secret } = SECRETS[5];
  for (const isUpgraded of [false, true]) {
    const box = upgraded(ALL);
    if (isUpgraded) await box.run("accept", "--all");
    edit(box, (stored) => stored.replace('"./done.sh"', `"./done.sh ${text}"`).replace("A shallow folder.", text));
    assert.match((await box.run("explain", "/srv/shallow")).out, /because: \[redacted\]/);
    box.write({ [SHALLOW]: null });
    assert.ok((await box.changes("--all")).includes("REMOVED stop ./done.sh [redacted]"));
    await box.run("accept", ".");
    assert.ok(!readFileSync(box.path, "utf8").includes(secret));
    writeFileSync(join(box.data, "latest.json"), JSON.stringify({ status: "match", entries: [{ line: text }] }));
    assert.deepEqual((await box.json("report")).entries, [{ line: "[redacted]" }]);
  }
});

test("redacting it again does not eat the command after a line break", async () => {
  const box = upgraded(ALL);
  box.write({ "~/.claude/settings.json": null });
  assert.ok((await box.changes()).some((line) => line.startsWith("REMOVED Notification TOKEN=[redacted]\\necho long")));
});

test("the scope of a variable that no tool has is carried along, and can be forgotten", async () => {
  const box = upgraded("baseline-v1");
  edit(box, (text) => text.replace("CODEX_HOME=", "FUTURE_HOME="));
  const scopeIn = (baseline) => contentsOf(baseline).find(({ id }) => id === "FUTURE_HOME=/opt/codex");
  const before = scopeIn(readJson(box.path));
  assert.deepEqual(await box.run("check", "--all"), QUIET);
  await box.run("accept", "--all", "--no-deep");
  assert.deepEqual([scopeIn(readJson(box.path)), before.entries.length], [before, 1]);
  assert.match((await box.run("doctor")).out, /Scopes in the baseline with nothing to scan.*\n {2}FUTURE_HOME=\/opt\/codex/);
  await box.run("forget", "/opt/codex");
  assert.doesNotMatch(readFileSync(box.path, "utf8"), /FUTURE_HOME/);
  assert.match(everythingIn(box.data), /FUTURE_HOME/);
});
