// Tests the scan cache, which lets `check` skip the scan when nothing that the last scan read has changed.
import assert from "node:assert/strict";
import { once } from "node:events";
import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MAX_CACHE_FILES } from "../../src/cache/cache-file.ts";
import { asOrdinaryUser } from "../support/ordinary-user.ts";
import { createRandom } from "../support/random.ts";
import { repository } from "../support/repository.ts";
import { hook, SECRETS, SETTINGS } from "../support/samples.ts";
import { filterCachedProbes, listScanCacheFiles, runTrackedCheck } from "../support/scan-cache.ts";
import { link, readAllFiles, scratch } from "../support/scratch.ts";
import { world } from "../support/world.ts";

/**
 * Accepts the files and runs `check` once, which fills the cache. The added `check` method returns the exit code and
 * the folders that were scanned, or null in their place on a cache hit.
 */
async function createCachedWorld(files, acceptArgs = [], args = [], options = undefined) {
  const box = world(files, options);
  assert.equal((await box.run("accept", ...acceptArgs)).code, 0);
  assert.equal((await box.run("check", ...args)).code, 0);
  const check = async (...more) => {
    const { code, scanned } = await runTrackedCheck(box, ...args, ...more);
    return [code, scanned];
  };
  return Object.assign(box, { check });
}
const CACHE_HIT = [0, null];
const readProbeText = (path) => readFileSync(path, "utf8").split("\n{\n")[0];
const readLatestReport = ({ data }) => JSON.parse(readFileSync(join(data, "latest.json"), "utf8"));

for (const platform of ["linux", "darwin", "win32"]) {
  test(`on ${platform}, check does not scan when nothing has changed, unless --fresh is given`, async () => {
    const box = await createCachedWorld(
      { [SETTINGS]: hook("npm run build:all -- later.sh; sh later.sh") },
      ["--deep"],
      [],
      {
        platform,
      },
    );
    assert.deepEqual([await box.check(), await box.check("--fresh")], [CACHE_HIT, [0, ["~/app"]]]);
    box.write({ "later.sh": "" });
    assert.deepEqual(await box.check(), [1, ["~/app"]]);
  });
}

test("the cache is written only when check finds no change, and is deleted when the baseline changes", async () => {
  const box = world();
  await box.run("check");
  box.write({ [SETTINGS]: hook("new") });
  assert.deepEqual([(await box.run("check")).code, listScanCacheFiles(box.data)], [1, []]);
  await box.run("accept");
  await box.run("check", "--fresh");
  assert.deepEqual(listScanCacheFiles(box.data), []);
  await box.run("check");
  assert.equal(listScanCacheFiles(box.data).length, 1);
  await box.run("forget", ".");
  assert.deepEqual(listScanCacheFiles(box.data), []);
});

test("a change to an unrelated file is a cache hit, and a change to a probed file rescans every folder", async () => {
  const folders = ["~/a", "~/b", "~/c"];
  const files = folders.flatMap((folder) => [
    [`${folder}/${SETTINGS}`, hook("sh x.sh")],
    [`${folder}/x.sh`, "1"],
  ]);
  const box = await createCachedWorld(Object.fromEntries(files), ["--deep", ...folders], ["--all"]);
  box.write({ "~/b/notes.txt": "" });
  assert.deepEqual(await box.check(), CACHE_HIT);
  box.write({ "~/c/x.sh": "2" });
  assert.deepEqual(await box.check(), [1, [...folders, "~/app"].sort()]);
});

test("a change to the scripts in package.json invalidates the cache, and a change to its version does not", async () => {
  const manifest = (version, go) => ({ "package.json": { version, scripts: { go } } });
  const box = await createCachedWorld({ [SETTINGS]: hook("npm run go"), ...manifest("1.0.0", "true") }, ["--deep"]);
  box.write(manifest("1.0.1", "true"));
  assert.deepEqual(await box.check(), CACHE_HIT);
  box.write(manifest("1.0.1", "false"));
  assert.equal((await box.check())[0], 1);
});

test("staging or committing unrelated files and creating a branch are cache hits, but committing a skill in a subfolder is not", () => {
  const box = repository({ [SETTINGS]: hook("sh x.sh"), "x.sh": "", "build/a/notes.txt": "" });
  box.run("accept", "--deep");
  const withoutScanner = box.install();
  assert.equal(box.runWith({ launcher: withoutScanner }, "check").code, 0);
  const scanner = join(withoutScanner, "../../dist/main.cjs");
  renameSync(scanner, `${scanner}.away`);
  box.write({ "notes.txt": "", "build/a/more.txt": "" });
  box.git("add", "-A");
  assert.equal(box.runWith({ launcher: withoutScanner }, "check").code, 0);
  box.git("checkout", "-b", "topic");
  box.commit({ "notes.txt": "2" });
  assert.equal(box.runWith({ launcher: withoutScanner }, "check").code, 0);
  renameSync(`${scanner}.away`, scanner);
  box.commit({ "build/a/.claude/skills/s/SKILL.md": "!`planted`" });
  assert.match(box.runWith({ launcher: withoutScanner }, "check").out, /planted/);
});

test("only relevant keys in ~/.claude.json invalidate the cache, but any edit does if the file does not parse", async () => {
  const claudeJson = (more, command = "a") => ({
    "~/.claude.json": { ...more, projects: { "/p": { ...more, mcpServers: { s: { command } } } } },
  });
  const box = await createCachedWorld(claudeJson({ count: 1 }), ["--deep"]);
  box.write(claudeJson({ count: 2, history: ["a", "b"] }));
  assert.deepEqual(await box.check(), CACHE_HIT);
  box.write(claudeJson({ count: 2 }, "b"));
  assert.equal((await box.check())[0], 1);
  box.write({ "~/.claude.json": '{"count": 1' });
  await box.check();
  await box.run("accept");
  assert.deepEqual([(await box.check())[0], await box.check()], [0, CACHE_HIT]);
  box.write({ "~/.claude.json": '{"count": 2' });
  assert.equal((await box.check())[0], 1);
});

test("a cache hit rewrites latest.json for the current run, whatever ran in between", async () => {
  const box = await createCachedWorld({ [SETTINGS]: hook("one"), "~/other/file": "" });
  const first = readLatestReport(box);
  await box.run("check", "~/other");
  await box.run("check", "nowhere");
  const start = new Date().toISOString();
  assert.deepEqual(await box.check(), CACHE_HIT);
  const { generatedAt } = readLatestReport(box);
  assert.deepEqual([readLatestReport(box), generatedAt >= start], [{ ...first, generatedAt }, true]);
});

test("check puts a forgotten folder back in folders.json, even if it had a cache", async () => {
  const box = await createCachedWorld({ "~/other/file": "" }, [], ["~/other"]);
  assert.deepEqual(await box.check(), CACHE_HIT);
  await box.run("forget", "~/other");
  await box.check();
  box.write({ [`~/other/${SETTINGS}`]: hook("new") });
  assert.equal((await box.run("check", "--all")).code, 1);
});

test("the warning about a deleted folder is printed on every run", async () => {
  const box = world({ [`~/a/${SETTINGS}`]: hook("a") });
  await box.run("accept", ".", "~/a");
  box.write({ "~/a": null });
  for (let run = 0; run < 3; run++)
    assert.match((await box.run("check", "--all")).err, /a folder in the baseline no longer exists/);
});

test("no cache is written if a file changes during the scan", async () => {
  const box = world({ [SETTINGS]: hook("one") });
  await box.run("accept");
  const { kind } = box.machine.files;
  let probeCount = 0;
  box.machine.files.kind = (path) => (path.endsWith("/app/.git") ? [undefined, "other"][probeCount++ % 2] : kind(path));
  box.write({ "sub/file": "" });
  await box.run("check", "--deep");
  assert.deepEqual([probeCount > 2, listScanCacheFiles(box.data)], [true, []]);
});

/** Removes every probe from the cache and then edits the hook, so `check` misses the edit if it trusts the cache. */
async function createStaleCache() {
  const box = await createCachedWorld({ [SETTINGS]: hook("one") });
  filterCachedProbes(box.data, () => false);
  box.write({ [SETTINGS]: hook("two") });
  assert.deepEqual([await box.check(), (await box.check("--fresh"))[0]], [CACHE_HIT, 1]);
  // An open alarm also disables the cache, which would mask the reason that the caller is testing.
  rmSync(join(box.data, "alarms.json"));
  return Object.assign(box, { path: listScanCacheFiles(box.data)[0] });
}

const UNTRUSTED_CACHES = {
  "from another build": (box) => Object.assign(box, { build: "two" }),
  "from another machine": (box) => Object.assign(box.machine, { hostName: () => "desktop" }),
  "from another platform": (box) => Object.assign(box.machine, { platform: "darwin" }),
  "for another baseline": (box) => appendFileSync(join(box.data, "baseline.json"), " "),
  "that more users can write than the baseline": (box) => chmodSync(box.path, 0o666),
  "that is a folder": (box) => [rmSync(box.path), mkdirSync(box.path)],
  "for other flags": async (box) => {
    const bytes = readFileSync(box.path);
    box.write({ [SETTINGS]: hook("one") });
    rmSync(box.path);
    await box.run("check", "--no-deep");
    writeFileSync(box.path, readFileSync(listScanCacheFiles(box.data)[0]), { mode: 0o600 });
    filterCachedProbes(box.data, () => false);
    box.write({ [SETTINGS]: hook("two") });
    assert.notDeepEqual(readFileSync(box.path), bytes);
  },
};
for (const [description, invalidate] of Object.entries(UNTRUSTED_CACHES)) {
  test(`a cache file ${description} is ignored`, async () => {
    const box = await createStaleCache();
    await invalidate(box);
    assert.equal((await box.check())[0], 1);
  });
}

test("a cache file that is truncated or has a changed byte is ignored", async () => {
  const box = await createStaleCache();
  const bytes = readFileSync(box.path);
  const { below } = createRandom(14);
  for (const offset of [
    0,
    1,
    64,
    bytes.length - 64,
    bytes.length - 1,
    ...Array.from({ length: 20 }, () => below(bytes.length)),
  ]) {
    for (const damaged of [bytes.subarray(0, offset), Buffer.from(bytes).fill(bytes[offset] ^ 1, offset, offset + 1)]) {
      writeFileSync(box.path, damaged);
      assert.equal((await box.check())[0], 1, `at ${offset}`);
    }
  }
});

test("a cache file has the same permissions as the baseline", async () => {
  const box = await createCachedWorld({});
  const modes = () => listScanCacheFiles(box.data).map((path) => statSync(path).mode & 0o777);
  assert.deepEqual(modes(), [0o600]);
  chmodSync(join(box.data, "baseline.json"), 0o644);
  await box.check();
  assert.deepEqual([modes(), await box.check()], [[0o644], CACHE_HIT]);
});

test("at most MAX_CACHE_FILES cache files are kept", async () => {
  const box = await createCachedWorld({});
  for (let index = 0; index < MAX_CACHE_FILES + 5; index++) await box.run("check", `.${"/.".repeat(index)}`);
  assert.equal(listScanCacheFiles(box.data).length, MAX_CACHE_FILES);
});

test("the cached probes contain no word of a command, script or variable, even though each is tried as a path", async () => {
  const box = await createCachedWorld(
    {
      [SETTINGS]: {
        ...hook("tool --password hunter2.sh; sh x.sh; node --token=a/hunter3.js; sh dangling/hunter4"),
        env: { BASH_ENV: "hunter5" },
      },
      "x.sh": `tool ../hunter6.py x.sh/hunter7.sh\n${SECRETS.map(({ text }) => `tool ${text}`).join("\n")}`,
      dangling: link("nowhere"),
    },
    ["--deep"],
  );
  assert.deepEqual(await box.check(), CACHE_HIT);
  // Only the probes are checked. The report that follows them shows the commands, as every report does.
  const stored = readProbeText(listScanCacheFiles(box.data)[0]);
  for (const secret of ["hunter5", "hunter6", "hunter7"])
    assert.ok(
      box.touched.some((path) => path.includes(secret)),
      secret,
    );
  for (const secret of ["hunter", ...SECRETS.map(({ secret }) => secret)]) assert.ok(!stored.includes(secret), secret);
  box.write({ "nowhere/hunter4": "" });
  assert.equal((await box.check())[0], 1);
});

test("a path that contains a secret is cached as a digest, and is still probed", async () => {
  const [{ text, secret }] = SECRETS;
  const files = { [`~/a/${SETTINGS}`]: hook("a"), [`~/b/${SETTINGS}`]: hook("sh */x.sh"), [`~/b/${text}/x.sh`]: "" };
  const box = await createCachedWorld(files, ["--deep", "~/a", "~/b"], ["--all"]);
  assert.deepEqual([await box.check(), readAllFiles(box.data).includes(secret)], [CACHE_HIT, false]);
  box.write({ [`~/b/${text}/x.sh`]: "edited" });
  assert.equal((await box.check())[0], 1);
});

test("20 concurrent checks leave one valid cache file", async () => {
  const box = scratch({ [SETTINGS]: hook("one") });
  box.run("accept");
  const codes = await Promise.all(Array.from({ length: 20 }, async () => (await once(box.start("check"), "close"))[0]));
  assert.deepEqual([new Set(codes), readdirSync(box.data).length], [new Set([0]), 5]);
  const launcher = box.install();
  rmSync(join(launcher, "../../dist/main.cjs"));
  assert.deepEqual(box.runWith({ launcher }, "check"), { code: 0, signal: null, out: "", err: "" });
  box.write({ [SETTINGS]: hook("two") });
  assert.equal(box.run("check").code, 1);
});

const ORDINARY_SCRIPTS = {
  "variables that are split":
    'c=$?; input=$(cat); OPTS="-q --fix"; echo $input | jq $OPTS; for f in "$X"/*; do echo $f; done; exit $c',
  "a path that climbs out of a missing folder": 'sh "$CLAUDE_PROJECT_DIR/missing/hooks/../../x.sh"; sh ~/gone/../y.sh',
  "packages, devices and temporary files":
    "npm run lint 2>/dev/null </dev/stdin; npx tool /tmp/log; python3 -m tool; make",
};
for (const [description, script] of Object.entries(ORDINARY_SCRIPTS)) {
  test(`check is cached for a user hook with ${description}`, async () => {
    const box = await createCachedWorld(
      { "~/.claude/settings.json": hook("sh ~/hook.sh"), "~/hook.sh": script, "x.sh": "" },
      ["--deep"],
    );
    assert.deepEqual(await box.check(), CACHE_HIT);
  });
}

test("a variable's value that contains a space is resolved from the hook's folder, not the current one", async () => {
  const box = await createCachedWorld({ [SETTINGS]: hook('S="my hook.sh"; sh $S'), "my hook.sh": "1" }, ["--deep"]);
  assert.deepEqual(
    box.touched.filter((path) => !path.startsWith("/")),
    [],
  );
  box.write({ "my hook.sh": "2" });
  assert.equal((await box.check())[0], 1);
});

test("a folder without permission does not prevent caching, and check notices when it becomes readable", (t) => {
  const box = scratch({
    [SETTINGS]: hook("sh shut/hunter2.sh"),
    "shut/hunter2.sh": "",
    ".git/HEAD": "ref: refs/heads/main",
  });
  const run = asOrdinaryUser(t, box);
  if (!run) return;
  chmodSync(box.path("shut"), 0);
  t.after(() => chmodSync(box.path("shut"), 0o755));
  assert.deepEqual([run("accept", "--deep").code, run("check").code, listScanCacheFiles(box.data).length], [0, 0, 1]);
  assert.doesNotMatch(readProbeText(listScanCacheFiles(box.data)[0]), /hunter/);
  chmodSync(box.path("shut"), 0o755);
  assert.equal(run("check").code, 1);
});
