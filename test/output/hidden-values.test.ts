// Tests that no report contains a digest with which its reader could verify a guess at a redacted value.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sha256 } from "../../src/machine/sha256.ts";
import { upgradedWorld } from "../support/released-baselines.ts";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { readAllFiles } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const server = (more) => ({ ".mcp.json": { mcpServers: { s: { command: "sh", args: ["a.sh"], ...more } } } });
/** Ways for settings to contain a hidden value. Each function returns the files for a given value. */
const HIDDEN_VALUE_CASES = {
  "a password in the line": (value) => ({ [SETTINGS]: hook(`sh a.sh --password=${value}`) }),
  "a password in the truncated part": (value) => ({
    [SETTINGS]: hook(`sh a.sh ${"word ".repeat(40)} --password=${value}`),
  }),
  "a password in another field": (value) => ({ [SETTINGS]: hook("sh a.sh", "Stop", { password: value }) }),
  "a server's variable": (value) => server({ env: { PLAIN: value } }),
  "a setting's variable": (value) => ({ [SETTINGS]: { env: { BASH_ENV: "a.sh", HTTPS_PROXY: value } } }),
};

const storedEntries = (box) =>
  JSON.parse(readFileSync(join(box.data, "baseline.json"), "utf8")).scopes.flatMap(({ entries }) => entries);
const listDigests = (entries) => entries.flatMap(({ id, hash, key }) => [id, hash, key]);

for (const [name, buildFiles] of Object.entries(HIDDEN_VALUE_CASES)) {
  test(`${name}: no output has a digest that confirms a guess, and the printed ids work with --only`, async () => {
    const files = (value) => ({ ...buildFiles(value), "a.sh": "echo\n" });
    // Compute the digests that a reader would get by trying the correct values on their own machine.
    const guessed = [];
    for (const value of ["summer24", "winter25"]) {
      const readersWorld = world(files(value));
      await readersWorld.run("accept", "--deep");
      guessed.push(...listDigests(storedEntries(readersWorld).filter(({ type }) => type !== "script")));
    }
    const box = world(files("summer24"));
    let output = (await box.run("list", "--deep", "--json")).out + (await box.run("check", "--deep", "--verbose")).out;
    const runs = [
      ...["json", "sarif", "text"].map((format) => ["check", "--verbose", "--format", format]),
      ...[["report"], ["list", "--json"], ["explain"], ["find", "a.sh", "--json"], ["accept", "--verbose"]],
    ];
    for (const edit of [files("winter25"), { [SETTINGS]: null, ".mcp.json": null }]) {
      box.write(edit);
      for (const args of runs) output += (await box.run(...args)).out;
    }
    assert.deepEqual(
      guessed.filter((digest) => output.includes(digest)),
      [],
    );

    box.write(files("summer24"));
    const { entries, changes } = await box.json("check");
    const ids = changes.map(({ entry }) => entry.id);
    assert.deepEqual(
      (await box.entries()).map(({ id }) => id),
      entries.map(({ id }) => id),
    );
    assert.ok(entries.flatMap(({ reachedBy = [] }) => reachedBy).every(({ id }) => ids.includes(id)));
    assert.equal((await box.run("explain", "--only", ...ids)).code, 0);
    box.write(files("winter25"));
    assert.equal((await box.run("accept", "--only", ...ids)).code, 2);
    box.write(files("summer24"));
    await box.run("accept", "--only", ...ids);
    assert.deepEqual(await box.changes(), []);
  });
}

test("each data directory keys digests with its own secret, but only for entries that hide a value", async () => {
  const files = {
    ...HIDDEN_VALUE_CASES["a password in the line"]("summer24"),
    ...server({ cwd: "sub" }),
    "a.sh": "echo\n",
  };
  const [firstWorld, secondWorld] = [world(files), world(files)];
  const [first, second] = [await firstWorld.json("check", "--deep"), await secondWorld.json("check", "--deep")];
  const isSame = first.entries.map(({ event, hash }, index) => [event, hash === second.entries[index].hash]);
  assert.deepEqual(Object.fromEntries(isSame), { SessionStart: false, mcpServer: true, script: true });
  assert.ok(!JSON.stringify(first).includes(readFileSync(join(firstWorld.data, "secret"), "utf8").trim()));
});

test("list does not create a missing data directory, and its ids still work in explain", async () => {
  const box = world(HIDDEN_VALUE_CASES["a password in the line"]("summer24"));
  const [{ id }] = await box.entries();
  assert.deepEqual([(await box.run("explain", "--only", id)).code, existsSync(box.data)], [0, false]);
});

test("a report whose patch hides a value omits the script's plain digest", async () => {
  const text = "mysql --password=summer24\n";
  const box = world({ [SETTINGS]: hook("sh a.sh") });
  await box.run("accept", "--deep");
  box.write({ "a.sh": text });
  const [{ entry }] = (await box.json("check")).changes;
  assert.ok(entry.line.includes(sha256(text).slice(0, 16)));
  const { out } = await box.run("check", "--patch", "--json");
  assert.deepEqual(
    [entry.line.slice(-16), ...listDigests([entry])].filter((digest) => out.includes(digest)),
    [],
  );
  assert.equal((await box.run("accept", "--only", JSON.parse(out).changes[0].entry.id)).code, 0);
});

test("diff and log print plain digests for committed files, and diff prints keyed ones for uncommitted edits", () => {
  const repo = repository({});
  repo.commit(HIDDEN_VALUE_CASES["a password in the line"]("summer24"));
  repo.run("accept");
  const [{ hash, key }] = storedEntries(repo);
  const reports = [repo.json("diff", "HEAD~", "HEAD"), repo.json("diff", "HEAD~"), repo.json("log").commits[0]];
  for (const { changes } of reports) assert.deepEqual([changes[0].entry.hash, changes[0].entry.key], [hash, key]);
  repo.write(HIDDEN_VALUE_CASES["a password in the line"]("winter25"));
  repo.run("accept");
  const { out } = repo.run("diff", "HEAD", "--json");
  assert.deepEqual([out.includes(hash), out.includes(storedEntries(repo)[0].hash)], [true, false]);
});

test("new and existing backups of a format 1 baseline are redacted by the current rules, and otherwise unchanged", async () => {
  const box = upgradedWorld("baseline-v1");
  const original = readFileSync(box.path, "utf8");
  const withValue = (value) => original.replace('"line":"loads ./r.js"', `"line":"mysql -u dev -p${value}"`);
  writeFileSync(box.path, withValue("summer24"));
  cpSync(box.path, join(box.data, "baseline.format-1-earlier.json"));
  await box.run("accept");
  const copies = readdirSync(box.data).filter((name) => name.startsWith("baseline.format-1-"));
  const expected = withValue("[redacted]");
  assert.deepEqual(
    copies.map((name) => readFileSync(join(box.data, name), "utf8")),
    [expected, expected],
  );
  assert.ok(!readAllFiles(box.data).includes("summer24"));
});

for (const [name, text, flags] of [
  [".env", "\ufeff# ours\r\nPLAIN=summer24\r\n", []],
  ["vars.sh", "export PLAIN=summer24\n", []],
  ["setup.sh", "PLAIN=summer24\necho ready\n", ["--patch"]],
]) {
  test(`the digest of a sourced ${name} is keyed${flags.length > 0 ? " beside its patch" : " in every report"}`, async () => {
    const box = world({ [SETTINGS]: hook(`. ./${name}`), [name]: text });
    await box.run("accept");
    let output = (await box.run("check", "--deep", ...flags)).out;
    for (const args of flags.length > 0 ? [] : [["report"], ["accept", "--deep"], ["list", "--json"]])
      output += (await box.run(...args)).out;
    assert.deepEqual([output.includes("keyed sha256"), output.includes(sha256(text).slice(0, 16))], [true, false]);
  });
}
