// Tests how the baseline is stored: permissions, atomic writes, locking, and recovery from corruption.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { asOrdinaryUser } from "../support/ordinary-user.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { LAUNCHER, scratch } from "../support/scratch.ts";

const USUAL_FILES = ["baseline.json", "latest.json", "marker.json", "secret"];

function createWithBaseline(command = "old") {
  const box = scratch({ [SETTINGS]: hook(command) });
  box.run("check");
  const path = join(box.data, "baseline.json");
  return { box, path, text: readFileSync(path, "utf8") };
}

test("only the owner can read the data files, and a long command is stored truncated", () => {
  const { box, path, text } = createWithBaseline(`${"x".repeat(200)} the-tail`);
  assert.deepEqual(
    [box.data, path, join(box.data, "latest.json")].map((file) => statSync(file).mode & 0o777),
    [0o700, 0o600, 0o600],
  );
  assert.ok(!text.includes("the-tail"));
  assert.deepEqual(readdirSync(box.data), USUAL_FILES);
});

/** A preload script that kills the process after `STEPS` file operations, counted from the first `mkdirSync`. */
const KILL_SCRIPT = `
const fs = require("node:fs");
let left = Number(process.env.STEPS);
let armed = false;
for (const name of ["mkdirSync", "openSync", "writeFileSync", "fsyncSync", "closeSync", "renameSync", "unlinkSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    armed ||= name === "mkdirSync";
    if (armed && left-- === 0) {
      if (name === "writeFileSync") real(args[0], args[1].slice(0, 20));
      process.kill(process.pid, "SIGKILL");
    }
    return real(...args);
  };
}`;

test("killing accept at any step leaves the old baseline or the new one, and does not block the next accept", () => {
  const { box, path, text } = createWithBaseline();
  box.write({ [SETTINGS]: hook("new"), "kill.cjs": KILL_SCRIPT });
  const outcomes = new Set();
  for (let steps = 0; ; steps++) {
    writeFileSync(path, text);
    if (!box.runWith({ node: ["--require", "./kill.cjs"], env: { STEPS: steps } }, "accept").signal) break;
    outcomes.add(readFileSync(path, "utf8") === text ? "old" : box.json("check").status);
    assert.equal(box.run("accept").code, 0);
    assert.deepEqual(readdirSync(box.data), USUAL_FILES);
  }
  assert.deepEqual([...outcomes], ["old", "match"]);
});

test("a stale lock does not block accept, even if its process id is in use again", () => {
  const { box } = createWithBaseline();
  const lock = join(box.data, `baseline.${process.pid}-x.lock`);
  writeFileSync(lock, "");
  utimesSync(lock, 0, 0);
  assert.equal(box.runProcess({}, "accept").code, 0);
});

/** Runs a command with the node:fs function `name` replaced by `body`, which can use `real`, `args` and `calls`. */
function runWithPatchedFs(box, name, body, ...args) {
  const source = `const fs = require("node:fs"); const real = fs.${name}; let calls = 0;
    fs.${name} = (...args) => { calls++; ${body} };`;
  box.write({ "patch.cjs": source });
  return box.runWith({ node: ["--require", "./patch.cjs"] }, ...args);
}

const DELETE_LOCKS = `const data = process.env.GLEDACH_SNARE_DATA;
  for (const name of fs.readdirSync(data)) if (name.endsWith(".lock")) fs.unlinkSync(data + "/" + name);`;

test("accept changes nothing if its lock is removed while it writes", () => {
  const { box, path, text } = createWithBaseline();
  box.write({ [SETTINGS]: hook("new") });
  const { code, err } = runWithPatchedFs(box, "fsyncSync", DELETE_LOCKS, "accept");
  assert.deepEqual([code, readFileSync(path, "utf8")], [2, text]);
  assert.match(err, /another run took over the baseline; nothing was changed/);
  assert.deepEqual(readdirSync(box.data), USUAL_FILES);
});

test("the whole new baseline is flushed while the old one is still in place", () => {
  const { box, path, text } = createWithBaseline();
  box.write({ [SETTINGS]: hook("a new and longer command") });
  const printSizes = `console.error(fs.fstatSync(args[0]).size, fs.statSync(${JSON.stringify(path)}).size);`;
  const { err } = runWithPatchedFs(box, "fsyncSync", printSizes, "accept");
  assert.equal(err, `${statSync(path).size} ${text.length}\n`);
});

test("when two first runs race, the later one compares with the baseline that the earlier one recorded", () => {
  const box = scratch({ [SETTINGS]: hook("planted"), "~/other/.claude/settings.json": hook("other") });
  // The other run happens after this run has found no baseline, but before it takes the lock.
  const otherRun = `if (calls === 1) require("node:child_process").execFileSync(process.execPath, [process.argv[1], "check", "~/other"]);
    return real(...args);`;
  const { code, out } = runWithPatchedFs(box, "mkdirSync", otherRun, "check");
  assert.deepEqual([code, out], [1, `ADDED   start SessionStart  home/app/${SETTINGS}\n         planted\n`]);
  assert.equal(box.run("check", "~/other").code, 0);
});

/** Returns a replacement body for an fs function whose first `times` calls fail with the error `code`. */
const failFirstCalls = (code, times) =>
  `if (calls <= ${times}) throw Object.assign(new Error(), { code: "${code}" }); return real(...args);`;

for (const code of ["EPERM", "EACCES", "EBUSY"]) {
  test(`a rename that briefly fails with ${code} is retried`, () => {
    const { box } = createWithBaseline();
    box.write({ [SETTINGS]: hook("new") });
    assert.equal(runWithPatchedFs(box, "renameSync", failFirstCalls(code, 2), "accept").code, 0);
    assert.equal(runWithPatchedFs(box, "renameSync", failFirstCalls(code, 2), "check").err, "");
    assert.equal(box.json("report").status, "match");
  });
}

test("accept gives up on a rename that keeps failing, or if it loses its lock between retries", () => {
  const { box, path, text } = createWithBaseline();
  box.write({ [SETTINGS]: hook("new") });
  assert.match(
    runWithPatchedFs(box, "renameSync", failFirstCalls("EPERM", 1e9), "accept").err,
    /permission denied; nothing was changed/,
  );
  assert.match(
    runWithPatchedFs(box, "renameSync", DELETE_LOCKS + failFirstCalls("EPERM", 1), "accept").err,
    /another run took over/,
  );
  assert.equal(readFileSync(path, "utf8"), text);
});

test("rewritten data files keep their mode and group", () => {
  const { box, path } = createWithBaseline();
  const files = [path, join(box.data, "latest.json")];
  const group = process.getuid() === 0 ? 4321 : process.getgroups().at(-1);
  for (const file of files) {
    chownSync(file, process.getuid(), group);
    chmodSync(file, 0o664);
  }
  for (const args of [["accept"], ["check"], ["forget", "."]]) assert.equal(box.run(...args).code, 0);
  for (const { mode, gid } of files.map((file) => statSync(file)))
    assert.deepEqual([mode & 0o777, gid], [0o664, group]);
});

test("twenty concurrent accepts of different folders all reach the baseline", async () => {
  const folders = Array.from({ length: 20 }, (_, i) => `f${i}`);
  const box = scratch(Object.fromEntries(folders.map((folder) => [`${folder}/${SETTINGS}`, hook(folder)])));
  const codes = await Promise.all(folders.map((folder) => once(box.start("accept", folder), "exit")));
  assert.deepEqual(new Set(codes.map(([code]) => code)), new Set([0]));
  const { status, entries } = box.json("check", "--all");
  assert.deepEqual([status, entries.length], ["match", 20]);
});

test("a write that fails leaves the old baseline and exits 2", () => {
  const { box, path, text } = createWithBaseline();
  box.write({ [SETTINGS]: hook("new") });
  const runWithZeroFileLimit = (command) =>
    spawnSync("sh", ["-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, LAUNCHER, command], {
      cwd: box.project,
      env: box.env,
      encoding: "utf8",
    });
  const { status, stderr } = runWithZeroFileLimit("accept");
  assert.equal(status, 2);
  assert.match(stderr, /cannot write .*baseline\.json: .*nothing was changed\n$/);
  assert.equal(readFileSync(path, "utf8"), text);
  assert.deepEqual(readdirSync(box.data), USUAL_FILES);
  assert.equal(runWithZeroFileLimit("check").status, 1);
  assert.equal(box.run("report").code, 2);
});

test("check still works with a read-only data directory, and prints a warning", (t) => {
  const box = scratch({ [SETTINGS]: hook("old") });
  const run = asOrdinaryUser(t, box);
  if (!run) return;
  run("check");
  run("check");
  chmodSync(box.data, 0o500);
  t.after(() => chmodSync(box.data, 0o700));
  for (const flags of [[], ["--no-deep"]]) {
    const quiet = run("check", ...flags);
    assert.deepEqual([quiet.code, quiet.out], [0, ""]);
    assert.match(quiet.err, /^[^\n]*cannot write .*latest\.json: permission denied[^\n]*\n$/);
  }
  box.write({ [SETTINGS]: hook("new") });
  const { code, out, err } = run("check");
  assert.deepEqual([code, out.slice(0, 7)], [1, "CHANGED"]);
  assert.match(err, /cannot write .*latest\.json: permission denied/);
  assert.equal(run("accept").code, 2);
  assert.match(run("doctor").out, /cannot be written: permission denied/);
});

const CORRUPTIONS = [
  () => "",
  () => "{}",
  () => "[]",
  () => "null",
  () => '{"version": 1, "scopes": []}',
  (text) => text.slice(0, 200),
  (text) => text.replace('"hash"', '"gone"'),
  (text) => text.replace('"start"', "7"),
  (text) => text.replace('"digests"', '"via":0,"digests"'),
  (text) => text.replace('"digests":"', '"digests":"0'),
  (text) => text.replace(/"rules": (\d+)/, '"rules": "$1"'),
  (text) => text.replace('"id": "/', '"id": "relative/'),
];
for (const [index, corrupt] of CORRUPTIONS.entries()) {
  test(`corrupt baseline ${index} stops check, and accept replaces it and keeps a copy`, () => {
    const { box, path, text } = createWithBaseline();
    writeFileSync(path, corrupt(text));
    const { code, err } = box.run("check");
    assert.deepEqual([code, readFileSync(path, "utf8")], [2, corrupt(text)]);
    assert.ok(err.includes(`${path} is corrupt`));
    assert.match(box.run("doctor").out, /Baseline +not usable/);
    const copy = /other folders are forgotten\. A copy is in (.*)/.exec(box.run("accept").err)[1];
    assert.equal(readFileSync(copy, "utf8"), corrupt(text));
    assert.equal(box.run("check").code, 0);
  });
}

for (const [depthFlag, corrupt, isDeep, message] of [
  ["--deep", (text) => text.slice(0, 80), true, /the corrupt baseline was deep, and so is the new one\n$/],
  ["--deep", () => "", false, /cannot tell whether the user scope was accepted with --deep.*run accept --deep\n$/],
  ["--no-deep", (text) => text.slice(0, -9), false, /A copy is in \S+\n$/],
  ["--no-deep", (text) => text.slice(0, 80), false, /cannot tell whether \S+app was accepted with --deep/],
]) {
  test(`replacing a corrupt baseline keeps its depth, or warns that the depth is unknown: ${message.source}`, () => {
    const { box, path } = createWithBaseline();
    box.run("accept", depthFlag);
    writeFileSync(path, corrupt(readFileSync(path, "utf8")));
    assert.match(box.run("accept").err, message);
    assert.equal(box.json("check").deep, isDeep);
  });
}

test("a baseline from a newer release is refused and never overwritten", () => {
  const { box, path } = createWithBaseline();
  writeFileSync(path, '{"version": 3}');
  for (const args of [["check"], ["accept"], ["forget", "."]]) {
    const { code, err } = box.run(...args);
    assert.deepEqual([code, err.includes("newer release"), readFileSync(path, "utf8")], [2, true, '{"version": 3}']);
  }
});

test("a failed check neither counts as evidence of an earlier baseline, nor erases the evidence that an older release left", () => {
  const fresh = scratch();
  fresh.run("check", "nowhere");
  assert.equal(fresh.run("check").err, "");
  const { box, path } = createWithBaseline();
  for (const file of [path, join(box.data, "marker.json")]) rmSync(file);
  box.run("check", "nowhere");
  assert.match(box.run("check").err, /baseline\.json is gone/);
});

test("control characters read from the data directory are escaped in the output", () => {
  const { box, path, text } = createWithBaseline("PAYLOAD");
  const payload = JSON.stringify("a\x1b[2K\nADDED\u202e\x9b").slice(1, -1);
  writeFileSync(path, text.replace("PAYLOAD", payload).replace("SessionStart", payload));
  box.write({ [SETTINGS]: null });
  const escaped = "a\\u{1B}[2K\\nADDED\\u{202E}\\u{9B}";
  assert.equal(box.run("check").out, `REMOVED start ${escaped}  home/app/${SETTINGS}\n         ${escaped}\n`);
  writeFileSync(join(box.data, "latest.json"), `{"status": "${payload}", "entries": []}`);
  assert.match(box.run("report").out, /^[ -~\n]+$/);
});

test("an installed package keeps its data in the user's state folder, never the current one", () => {
  const box = scratch();
  const options = { launcher: box.install(), env: { GLEDACH_SNARE_DATA: "" } };
  assert.ok(
    box
      .runWith(options, "check")
      .out.includes(
        process.platform === "darwin"
          ? "Application Support/gledach-snare/"
          : `${box.home}/.local/state/gledach-snare/`,
      ),
  );
  assert.match(box.runWith({ env: { GLEDACH_SNARE_DATA: "relative" } }, "check").err, /must be an absolute path/);
});
