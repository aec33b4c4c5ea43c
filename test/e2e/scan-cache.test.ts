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
import { checkIn, footprintsIn, narrowFootprints } from "../support/footprints.ts";
import { asOrdinaryUser } from "../support/ordinary-user.ts";
import { random } from "../support/random.ts";
import { repository } from "../support/repository.ts";
import { hook, SECRETS, SETTINGS } from "../support/samples.ts";
import { everythingIn, link, scratch } from "../support/scratch.ts";
import { world } from "../support/world.ts";

/** Accepted, and checked once. */
async function settled(files, accept = [], args = [], options = undefined) {
  const box = world(files, options);
  assert.equal((await box.run("accept", ...accept)).code, 0);
  assert.equal((await box.run("check", ...args)).code, 0);
  const check = async (...more) => {
    const { code, scanned } = await checkIn(box, ...args, ...more);
    return [code, scanned];
  };
  return Object.assign(box, { check });
}
const REPLAYED = [0, null];
const questionsIn = (path) => readFileSync(path, "utf8").split("\n{\n")[0];
const latestOf = ({ data }) => JSON.parse(readFileSync(join(data, "latest.json"), "utf8"));

for (const platform of ["linux", "darwin", "win32"]) {
  test(`on ${platform} a quiet check does not scan, unless it is --fresh`, async () => {
    const box = await settled({ [SETTINGS]: hook("npm run build:all -- later.sh; sh later.sh") }, ["--deep"], [], {
      platform,
    });
    assert.deepEqual([await box.check(), await box.check("--fresh")], [REPLAYED, [0, ["~/app"]]]);
    box.write({ "later.sh": "" });
    assert.deepEqual(await box.check(), [1, ["~/app"]]);
  });
}

test("a footprint is kept only for a match, and goes with the baseline that it was for", async () => {
  const box = world();
  await box.run("check");
  box.write({ [SETTINGS]: hook("new") });
  assert.deepEqual([(await box.run("check")).code, footprintsIn(box.data)], [1, []]);
  await box.run("accept");
  await box.run("check", "--fresh");
  assert.deepEqual(footprintsIn(box.data), []);
  await box.run("check");
  assert.equal(footprintsIn(box.data).length, 1);
  await box.run("forget", ".");
  assert.deepEqual(footprintsIn(box.data), []);
});

test("a file that was not asked about costs no scan, and one that was has every folder scanned", async () => {
  const folders = ["~/a", "~/b", "~/c"];
  const files = folders.flatMap((folder) => [
    [`${folder}/${SETTINGS}`, hook("sh x.sh")],
    [`${folder}/x.sh`, "1"],
  ]);
  const box = await settled(Object.fromEntries(files), ["--deep", ...folders], ["--all"]);
  box.write({ "~/b/notes.txt": "" });
  assert.deepEqual(await box.check(), REPLAYED);
  box.write({ "~/c/x.sh": "2" });
  assert.deepEqual(await box.check(), [1, [...folders, "~/app"].sort()]);
});

test("package.json counts by its scripts and the like, and not by its version", async () => {
  const manifest = (version, go) => ({ "package.json": { version, scripts: { go } } });
  const box = await settled({ [SETTINGS]: hook("npm run go"), ...manifest("1.0.0", "true") }, ["--deep"]);
  box.write(manifest("1.0.1", "true"));
  assert.deepEqual(await box.check(), REPLAYED);
  box.write(manifest("1.0.1", "false"));
  assert.equal((await box.check())[0], 1);
});

test("a commit, a new branch or a git add of another file costs no scan, and one of settings in a deep folder does", () => {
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

test("~/.claude.json counts by its servers and variables, unless it does not parse", async () => {
  const state = (more, command = "a") => ({
    "~/.claude.json": { ...more, projects: { "/p": { ...more, mcpServers: { s: { command } } } } },
  });
  const box = await settled(state({ count: 1 }), ["--deep"]);
  box.write(state({ count: 2, history: ["a", "b"] }));
  assert.deepEqual(await box.check(), REPLAYED);
  box.write(state({ count: 2 }, "b"));
  assert.equal((await box.check())[0], 1);
  box.write({ "~/.claude.json": '{"count": 1' });
  await box.check();
  await box.run("accept");
  assert.deepEqual([(await box.check())[0], await box.check()], [0, REPLAYED]);
  box.write({ "~/.claude.json": '{"count": 2' });
  assert.equal((await box.check())[0], 1);
});

test("latest.json is this run's, whatever came between", async () => {
  const box = await settled({ [SETTINGS]: hook("one"), "~/other/file": "" });
  const first = latestOf(box);
  await box.run("check", "~/other");
  await box.run("check", "nowhere");
  const start = new Date().toISOString();
  assert.deepEqual(await box.check(), REPLAYED);
  const { generatedAt } = latestOf(box);
  assert.deepEqual([latestOf(box), generatedAt >= start], [{ ...first, generatedAt }, true]);
});

test("a folder that has dropped out of folders.json is put back", async () => {
  const box = await settled({ "~/other/file": "" }, [], ["~/other"]);
  assert.deepEqual(await box.check(), REPLAYED);
  await box.run("forget", "~/other");
  await box.check();
  box.write({ [`~/other/${SETTINGS}`]: hook("new") });
  assert.equal((await box.run("check", "--all")).code, 1);
});

test("a warning is given every time", async () => {
  const box = world({ [`~/a/${SETTINGS}`]: hook("a") });
  await box.run("accept", ".", "~/a");
  box.write({ "~/a": null });
  for (let run = 0; run < 3; run++)
    assert.match((await box.run("check", "--all")).err, /a folder in the baseline no longer exists/);
});

test("a file that changes while it is being read leaves no footprint", async () => {
  const box = world({ [SETTINGS]: hook("one") });
  await box.run("accept");
  const { kind } = box.machine.files;
  let looks = 0;
  box.machine.files.kind = (path) => (path.endsWith("/app/.git") ? [undefined, "other"][looks++ % 2] : kind(path));
  box.write({ "sub/file": "" });
  await box.run("check", "--deep");
  assert.deepEqual([looks > 2, footprintsIn(box.data)], [true, []]);
});

/** A footprint that asks nothing, so that it would call anything a match if it were believed. */
async function blinded() {
  const box = await settled({ [SETTINGS]: hook("one") });
  narrowFootprints(box.data, () => false);
  box.write({ [SETTINGS]: hook("two") });
  assert.deepEqual([await box.check(), (await box.check("--fresh"))[0]], [REPLAYED, 1]);
  // An open alarm would be a reason of its own not to believe it.
  rmSync(join(box.data, "alarms.json"));
  return Object.assign(box, { path: footprintsIn(box.data)[0] });
}

const NOT_BELIEVED = {
  "of another build": (box) => Object.assign(box, { build: "two" }),
  "of another machine": (box) => Object.assign(box.machine, { hostName: () => "desktop" }),
  "of another platform": (box) => Object.assign(box.machine, { platform: "darwin" }),
  "of another baseline": (box) => appendFileSync(join(box.data, "baseline.json"), " "),
  "that more people can write than the baseline": (box) => chmodSync(box.path, 0o666),
  "that is a folder": (box) => [rmSync(box.path), mkdirSync(box.path)],
  "for other flags": async (box) => {
    const bytes = readFileSync(box.path);
    box.write({ [SETTINGS]: hook("one") });
    rmSync(box.path);
    await box.run("check", "--no-deep");
    writeFileSync(box.path, readFileSync(footprintsIn(box.data)[0]), { mode: 0o600 });
    narrowFootprints(box.data, () => false);
    box.write({ [SETTINGS]: hook("two") });
    assert.notDeepEqual(readFileSync(box.path), bytes);
  },
};
for (const [what, make] of Object.entries(NOT_BELIEVED)) {
  test(`a footprint ${what} is not believed`, async () => {
    const box = await blinded();
    await make(box);
    assert.equal((await box.check())[0], 1);
  });
}

test("nor is one that is cut short anywhere, or has any byte changed", async () => {
  const box = await blinded();
  const bytes = readFileSync(box.path);
  const { below } = random(14);
  for (const at of [
    0,
    1,
    64,
    bytes.length - 64,
    bytes.length - 1,
    ...Array.from({ length: 20 }, () => below(bytes.length)),
  ]) {
    for (const damaged of [bytes.subarray(0, at), Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1)]) {
      writeFileSync(box.path, damaged);
      assert.equal((await box.check())[0], 1, `at ${at}`);
    }
  }
});

test("it has the baseline's permissions", async () => {
  const box = await settled({});
  const modes = () => footprintsIn(box.data).map((path) => statSync(path).mode & 0o777);
  assert.deepEqual(modes(), [0o600]);
  chmodSync(join(box.data, "baseline.json"), 0o644);
  await box.check();
  assert.deepEqual([modes(), await box.check()], [[0o644], REPLAYED]);
});

test("only so many are kept", async () => {
  const box = await settled({});
  for (let index = 0; index < MAX_CACHE_FILES + 5; index++) await box.run("check", `.${"/.".repeat(index)}`);
  assert.equal(footprintsIn(box.data).length, MAX_CACHE_FILES);
});

test("no word of a command, a script or a variable is stored, though each is tried as a path", async () => {
  const box = await settled(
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
  assert.deepEqual(await box.check(), REPLAYED);
  // The report, which comes after the questions, shows the commands as any report does.
  const stored = questionsIn(footprintsIn(box.data)[0]);
  for (const secret of ["hunter5", "hunter6", "hunter7"])
    assert.ok(
      box.touched.some((path) => path.includes(secret)),
      secret,
    );
  for (const secret of ["hunter", ...SECRETS.map(({ secret }) => secret)]) assert.ok(!stored.includes(secret), secret);
  box.write({ "nowhere/hunter4": "" });
  assert.equal((await box.check())[0], 1);
});

test("a path that would be redacted is stored as a digest, and is still asked about", async () => {
  const [{ text, secret }] = SECRETS;
  const files = { [`~/a/${SETTINGS}`]: hook("a"), [`~/b/${SETTINGS}`]: hook("sh */x.sh"), [`~/b/${text}/x.sh`]: "" };
  const box = await settled(files, ["--deep", "~/a", "~/b"], ["--all"]);
  assert.deepEqual([await box.check(), everythingIn(box.data).includes(secret)], [REPLAYED, false]);
  box.write({ [`~/b/${text}/x.sh`]: "edited" });
  assert.equal((await box.check())[0], 1);
});

test("20 checks at once leave one that is good", async () => {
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

const ORDINARY = {
  "variables that are split":
    'c=$?; input=$(cat); OPTS="-q --fix"; echo $input | jq $OPTS; for f in "$X"/*; do echo $f; done; exit $c',
  "a path that climbs out of a missing folder": 'sh "$CLAUDE_PROJECT_DIR/missing/hooks/../../x.sh"; sh ~/gone/../y.sh',
  "packages, devices and temporary files":
    "npm run lint 2>/dev/null </dev/stdin; npx tool /tmp/log; python3 -m tool; make",
};
for (const [what, script] of Object.entries(ORDINARY)) {
  test(`a user's hook with ${what} has a footprint`, async () => {
    const box = await settled({ "~/.claude/settings.json": hook("sh ~/hook.sh"), "~/hook.sh": script, "x.sh": "" }, [
      "--deep",
    ]);
    assert.deepEqual(await box.check(), REPLAYED);
  });
}

test("a value with a space in it is looked for from the hook's folder, wherever check is run", async () => {
  const box = await settled({ [SETTINGS]: hook('S="my hook.sh"; sh $S'), "my hook.sh": "1" }, ["--deep"]);
  assert.deepEqual(
    box.touched.filter((path) => !path.startsWith("/")),
    [],
  );
  box.write({ "my hook.sh": "2" });
  assert.equal((await box.check())[0], 1);
});

test("a folder that may not be entered does not cost the footprint, and one that is opened is seen", (t) => {
  const box = scratch({
    [SETTINGS]: hook("sh shut/hunter2.sh"),
    "shut/hunter2.sh": "",
    ".git/HEAD": "ref: refs/heads/main",
  });
  const run = asOrdinaryUser(t, box);
  if (!run) return;
  chmodSync(box.path("shut"), 0);
  t.after(() => chmodSync(box.path("shut"), 0o755));
  assert.deepEqual([run("accept", "--deep").code, run("check").code, footprintsIn(box.data).length], [0, 0, 1]);
  assert.doesNotMatch(questionsIn(footprintsIn(box.data)[0]), /hunter/);
  chmodSync(box.path("shut"), 0o755);
  assert.equal(run("check").code, 1);
});
