import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tool as cursor } from "../../src/readers/cursor/index.ts";
import { readJson, upgraded } from "../support/released.ts";
import { hook, SECRETS, SETTINGS } from "../support/samples.ts";
import { everythingIn } from "../support/scratch.ts";

const ALL = "baseline-v1-all";
const CACHE = "~/.codex/plugins/cache/market/notes";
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

for (const name of ["baseline-v1", ALL]) {
  test(`${name} opens quietly, and only accept and forget rewrite it`, async () => {
    const box = upgraded(name);
    const text = readFileSync(box.path, "utf8");
    assert.deepEqual([await box.run("check", "--all"), await box.run("check")], [QUIET, QUIET]);
    assert.deepEqual((await box.json("check", "--all")).scopes.sort(), box.released.scopes.map(({ id }) => id).sort());
    assert.doesNotMatch((await box.run("explain", "--all")).out, /not yet/);
    assert.match((await box.run("doctor")).out, /healthy: .*in format 1 until the next accept/);
    assert.deepEqual([readFileSync(box.path, "utf8"), copiesIn(box)], [text, []]);
  });

  test(`the first accept of ${name} writes format 2 and keeps one copy`, async () => {
    const box = upgraded(name);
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
}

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
    assert.deepEqual(now, then);
  }
});

test("forget carries every other scope over whole, and they are still compared by their own rules", async () => {
  const box = upgraded(ALL);
  await box.run("forget", "/srv/shallow");
  assert.deepEqual(
    contentsOf(readJson(box.path)),
    contentsOf(box.released).filter(({ id }) => id !== "/srv/shallow"),
  );
  assert.equal(copiesIn(box).length, 1);
  assert.deepEqual(await box.run("check", "--all"), QUIET);
});

test("a retired finding is never shown, and accept drops the entry that it left", async () => {
  const box = upgraded(ALL);
  const names = (entries) =>
    entries.map(({ when, event, source, id }) => `${event === "script" ? "a" : when} ${event} ${source} ${id}`).sort();
  const stored = (baseline) => names(baseline.scopes.flatMap(({ entries }) => entries));
  const listed = names(await box.entries("--all"));
  await box.run("accept", "--all");
  const kept = stored(readJson(box.path));
  const dropped = stored(box.released).filter((name) => !kept.includes(name));
  assert.deepEqual(
    dropped.map((name) => name.slice(0, -17)),
    [
      "a script codex-plugin:notes@market/nine.sh",
      "event Stop codex-plugin:notes@market/hooks/hooks.json",
      "event mcpServers home/app/.factory/hooks.json",
      "event statusLine home/app/.factory/hooks.json",
    ],
  );
  assert.ok(!dropped.some((name) => listed.includes(name)));
});

test("what a gap hid before the upgrade is still there when it closes", async () => {
  const box = upgraded(ALL);
  await box.run("accept");
  box.write({ ".claude/settings.local.json": hook("node scripts/local.js", "Stop") });
  assert.match((await box.changes()).join(), /^REMOVED unreadable [^,]*, column \d+$/);
});

test("an edit made before the upgrade is CHANGED after it, and names its field", async () => {
  const box = upgraded(ALL);
  box.write({ [SHALLOW]: { hooks: { stop: [{ command: "./done.sh", env: { A: "2" } }] } }, "scripts/b.sh": "edited" });
  assert.deepEqual(
    (await box.json("check", "--all")).changes.map(({ change, differs }) => [change, differs]),
    [
      ["CHANGED", ["contents"]],
      ["CHANGED", ["env"]],
    ],
  );
});

test("a removal made before the upgrade speaks, beside an accepted limit too, and a task is still a task", async () => {
  const box = upgraded(ALL);
  const { Odd, ...hooks } = box.files[SETTINGS].hooks;
  box.write({ [SETTINGS]: { ...box.files[SETTINGS], hooks }, "~/lib": null });
  assert.deepEqual((await box.run("check")).out.match(/^\S.*/gm), [
    "REMOVED start folderOpen  home/lib/.vscode/tasks.json  task lib",
    `REMOVED event Odd  home/app/${SETTINGS}`,
  ]);
});

test("when a field becomes cosmetic, an old entry is compared by the rule it was hashed with", async (t) => {
  const { harmless } = cursor;
  cursor.harmless = [{ since: 2, cosmetic: ["env"] }];
  t.after(() => Object.assign(cursor, { harmless }));
  const box = upgraded("baseline-v1");
  const write = (command, A) => box.write({ [SHALLOW]: { hooks: { stop: [{ command, env: { A } }] } } });
  const differs = async () => (await box.json("check", "--all")).changes.map((change) => change.differs);
  assert.deepEqual(await differs(), []);
  assert.doesNotMatch((await box.run("explain", "/srv/shallow")).out, /not yet/);
  await box.run("accept", ".");
  assert.deepEqual(await differs(), [], "in format 2, and not yet read again");
  write("./other.sh", "1");
  assert.deepEqual(await differs(), [["command"]]);
  write("./done.sh", "2");
  assert.deepEqual(await differs(), [["env"]]);
  write("./done.sh", "1");
  assert.match((await box.run("accept", "--all")).out, /^Nothing new/);
  write("./done.sh", "2");
  assert.deepEqual(await differs(), []);
});

test("a harmless field that is added before the first accept is quiet too", async () => {
  const box = upgraded("baseline-v1");
  box.write({ [SHALLOW]: { hooks: { stop: [{ command: "./done.sh", env: { A: "1" }, _comment: "a" }] } } });
  assert.deepEqual(await box.run("check", "--all"), QUIET);
});

const flagsOf = async (box) =>
  (await box.json("check")).changes.map(({ change, entry, newlyWatched }) => [change, entry.source, newlyWatched]);

test("what only this release watches is ADDED and says so, until it is accepted", async () => {
  const box = upgraded(ALL);
  box.write({ [`${CACHE}/1.0.0-rc.10/both.sh`]: "other", ".cursor/hooks.json": hook("planted", "stop") });
  const script = ["ADDED", "codex-plugin:notes@market/both.sh", true];
  assert.deepEqual(await flagsOf(box), [script, ["ADDED", "home/app/.cursor/hooks.json", undefined]]);
  for (const format of ["text", "markdown", "sarif"]) {
    const { code, out } = await box.run("check", "--format", format);
    assert.deepEqual([code, out.match(/may have been there before/g).length], [1, format === "sarif" ? 2 : 1]);
  }
  await box.run("accept", "--only", (await box.json("check")).changes[1].entry.id);
  assert.deepEqual(await flagsOf(box), [script]);
  await box.run("accept");
  box.write({ [`${CACHE}/1.0.0-rc.10/.mcp.json`]: { s: { command: "x" } } });
  assert.deepEqual(await flagsOf(box), [["ADDED", "codex-plugin:notes@market/.mcp.json", undefined]]);
});

test("so is a script that another hook's budget kept from being followed, and the old limit goes quietly", async () => {
  assert.deepEqual(await flagsOf(upgraded("baseline-v1-starved")), [["ADDED", "home/app/guard.sh", true]]);
});

test("so are a file that is only named and a neighbourhood, while an edit to what was watched is CHANGED", async () => {
  const box = upgraded("baseline-v1-named");
  const found = [
    ["ADDED", "home/app/.claude/hooks/", true],
    ["ADDED", "home/app/tools/named.sh", true],
  ];
  assert.deepEqual((await flagsOf(box)).sort(), found);
  box.write({ ".claude/hooks/load.js": `${box.files[".claude/hooks/load.js"]}console.log(2);\n` });
  assert.deepEqual((await flagsOf(box)).sort(), [...found, ["CHANGED", "home/app/.claude/hooks/load.js", undefined]]);
});

test("a stored line is redacted by today's rules when it is shown and when it is written", async () => {
  const { text, secret } = SECRETS[5];
  for (const isUpgraded of [false, true]) {
    const box = upgraded(ALL);
    if (isUpgraded) await box.run("accept", "--all");
    edit(box, (stored) => stored.replace('"./done.sh"', `"./done.sh ${text}"`).replace("A shallow folder.", text));
    assert.match((await box.run("explain", "/srv/shallow")).out, /because: \[redacted\]/);
    box.write({ [SHALLOW]: null });
    assert.deepEqual(await box.changes("--all"), ["REMOVED stop ./done.sh [redacted]"]);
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
  assert.match((await box.run("doctor")).out, /Scopes kept.*\n {2}FUTURE_HOME=\/opt\/codex/);
  await box.run("forget", "/opt/codex");
  assert.doesNotMatch(readFileSync(box.path, "utf8"), /FUTURE_HOME/);
  assert.match(everythingIn(box.data), /FUTURE_HOME/);
});
