// Tests `watch` as a real process: the changes that it reports, its journal, and how it copes with failures.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { addToJournal } from "../../src/store/journal.ts";
import { hook, SECRETS, SETTINGS, TASKS, task } from "../support/samples.ts";
import { LAUNCHER, link, readAllFiles, scratch } from "../support/scratch.ts";
import { attachToWatch } from "../support/watch-process.ts";

/** A polling interval so long that only a file event can trigger a rescan. */
const EVENTS_ONLY = ["--interval", "3600"];

/** Writes each file by a rename, so that `watch` never sees a half-written file. */
function writeAtomically(box, files) {
  for (const [name, content] of Object.entries(files)) {
    box.write({ [join(box.root, "staged")]: content });
    mkdirSync(dirname(box.path(name)), { recursive: true });
    renameSync(join(box.root, "staged"), box.path(name));
  }
}

async function acceptAndWatch(t, files, { accept = [], flags = EVENTS_ONLY } = {}) {
  const box = scratch(files);
  assert.equal(box.run("accept", ...accept).code, 0);
  return { box, watch: await attachToWatch(t, box.start("watch", "--json", ...flags)) };
}

test("watch reports and journals a hook that appears in a new folder and then disappears", async (t) => {
  const box = scratch();
  box.run("accept");
  const watch = await attachToWatch(t, box.start("watch", ...EVENTS_ONLY));
  writeAtomically(box, { [TASKS]: task("node planted.js") });
  await watch.until(() => watch.seen.out.includes("planted"));
  box.write({ ".vscode": null });
  await watch.until(() => /went away\n.*\n.*\n/.test(watch.seen.out));
  assert.equal(await watch.stop(), 0);
  const expected = [
    "TIME  1 change appeared",
    "ADDED   start folderOpen  home/app/.vscode/tasks.json  task t",
    "         node planted.js",
    "TIME  1 change went away",
    "  ADDED   start folderOpen  home/app/.vscode/tasks.json  task t",
    "           node planted.js",
    "",
  ];
  assert.deepEqual(watch.seen.out.replace(/^\d{4}-\S+Z/gm, "TIME").split("\n"), expected);
  assert.equal(box.run("report", "--journal").out, watch.seen.out);
  const lines = box.run("report", "--journal", "--json").out.trim().split("\n").map(JSON.parse);
  assert.deepEqual(
    lines.map(({ state }) => state),
    ["appeared", "gone"],
  );
  assert.deepEqual(box.run("check"), { code: 0, signal: null, out: "", err: "" });
});

test("watch follows a file that is repeatedly saved by rename", async (t) => {
  const { box, watch } = await acceptAndWatch(t, { "~/.claude/settings.json": hook("one") });
  writeAtomically(box, { "~/.claude/settings.json": hook("two") });
  await watch.next("appeared CHANGED two");
  writeAtomically(box, { "~/.claude/settings.json": hook("three") });
  await watch.next("gone CHANGED two", "appeared CHANGED three");
  writeAtomically(box, { "~/.claude/settings.json": hook("one") });
  await watch.next("gone CHANGED three");
});

for (const operands of [[], ["~/app"]]) {
  test(`watch keeps working after its ${operands.length > 0 ? "named" : "current"} folder is deleted, or a settings folder is swapped`, async (t) => {
    const { box, watch } = await acceptAndWatch(t, {}, { flags: [...EVENTS_ONLY, ...operands] });
    for (const round of ["one", "two"]) {
      writeAtomically(box, { [SETTINGS]: hook(round) });
      await watch.next(`appeared ADDED ${round}`);
      box.write({ "~/app": null });
      await watch.next(`gone ADDED ${round}`);
    }
    writeAtomically(box, { "~/.claude/settings.json": hook("user") });
    await watch.next("appeared ADDED user");
    writeAtomically(box, { [SETTINGS]: hook("three") });
    await watch.next("appeared ADDED three");
    // Swap in a folder with the same contents. No probe's result changes, but the new folder must be watched.
    box.write({ "~/copy/settings.json": hook("three") });
    renameSync(box.path(".claude"), box.path("~/old"));
    renameSync(box.path("~/copy"), box.path(".claude"));
    writeAtomically(box, { "~/.claude/settings.json": {} });
    await watch.until(() => watch.events().at(-1).state === "gone" && watch.events().at(-1).entry.line === "user");
    writeAtomically(box, { [SETTINGS]: hook("four") });
    await watch.until(() => watch.seen.out.includes('"four"'));
  });
}

test("after a burst of writes, watch has the same pending changes as check", async (t) => {
  const { box, watch } = await acceptAndWatch(t, { [SETTINGS]: {} });
  for (let index = 0; index <= 2000; index++) writeFileSync(box.path(SETTINGS), JSON.stringify(hook(`step ${index}`)));
  await watch.until(() => watch.events().at(-1)?.entry.line === "step 2000");
  const pendingIds = new Set();
  for (const { state, entry } of watch.events()) pendingIds[state === "appeared" ? "add" : "delete"](entry.id);
  assert.deepEqual(
    [...pendingIds],
    box.json("check").changes.map(({ entry }) => entry.id),
  );
});

test("watch picks up an accept by another process, including its depth", async (t) => {
  const { box, watch } = await acceptAndWatch(t, { "x.sh": "echo 1" });
  writeAtomically(box, { [SETTINGS]: hook("sh x.sh") });
  await watch.next("appeared ADDED sh x.sh");
  box.run("accept", "--deep");
  await watch.next("accepted ADDED sh x.sh");
  writeAtomically(box, { "x.sh": "echo 2" });
  await watch.next("appeared CHANGED home/app/x.sh");
});

test("a deep watch follows a retargeted symlink, and notices a missing script being created", async (t) => {
  const files = {
    [SETTINGS]: hook("sh x.sh; sh a/b/later.sh"),
    "x.sh": link("../store/x.sh"),
    "~/store": link("v1"),
    "~/v1/x.sh": "1",
    "~/v2/x.sh": "1",
  };
  const { box, watch } = await acceptAndWatch(t, files, { accept: ["--deep"] });
  writeAtomically(box, { "~/store": link("v2") });
  writeAtomically(box, { "a/b/later.sh": "1" });
  await watch.next("appeared ADDED home/app/a/b/later.sh");
  writeAtomically(box, { "~/v2/x.sh": "2" });
  await watch.next("appeared CHANGED home/app/x.sh");
});

test("watch -r finds a new clone, and watch --all finds a folder that has just been checked", async (t) => {
  const { box, watch } = await acceptAndWatch(t, { "a/file": "" }, { flags: [...EVENTS_ONLY, "-r"] });
  writeAtomically(box, { [`a/b/c/${SETTINGS}`]: hook("below") });
  await watch.next("appeared ADDED below");
  const watchAll = await attachToWatch(t, box.start("watch", "--json", "--all", ...EVENTS_ONLY));
  // `--all` includes this folder because the first watch raised an alarm in it.
  await watchAll.next("appeared ADDED below");
  box.write({ "~/other/file": "" });
  box.run("check", "~/other");
  writeAtomically(box, { [`~/other/${SETTINGS}`]: hook("other") });
  await watchAll.next("appeared ADDED other");
});

test("watch -r finds one new clone after another, even in a folder that was swapped for another", async (t) => {
  const { box, watch } = await acceptAndWatch(t, { "clones/file": "" }, { flags: [...EVENTS_ONLY, "-r"] });
  for (const name of ["one", "two"]) {
    writeAtomically(box, { [`clones/${name}/${SETTINGS}`]: hook(name) });
    await watch.next(`appeared ADDED ${name}`);
  }
  box.write({ [`~/other/three/${SETTINGS}`]: hook("three") });
  renameSync(box.path("clones"), box.path("~/old"));
  renameSync(box.path("~/other"), box.path("clones"));
  await watch.until(() => watch.seen.out.includes('"three"'));
});

test("watch reports a hook that is written after its folder is scanned but before that folder is watched", async (t) => {
  const box = scratch({ [SETTINGS]: {} });
  box.run("accept");
  box.write({
    "~/planted.json": hook("planted"),
    "~/race.cjs": `
      const fs = require("node:fs");
      const { watch } = fs;
      fs.watch = (path, ...rest) => {
        if (String(path) === ${JSON.stringify(box.path(".claude"))})
          fs.copyFileSync(__dirname + "/planted.json", path + "/settings.json");
        return watch(path, ...rest);
      };`,
  });
  box.env.NODE_OPTIONS += ` --require ${JSON.stringify(box.path("~/race.cjs"))}`;
  const watch = await attachToWatch(t, box.start("watch", "--json", ...EVENTS_ONLY));
  await watch.next("appeared ADDED planted");
});

test("a change in one folder does not affect the pending changes of another", async (t) => {
  const folders = ["~/a", "~/b", "~/c"];
  const files = Object.fromEntries(folders.map((folder) => [`${folder}/${SETTINGS}`, {}]));
  const { box, watch } = await acceptAndWatch(t, files, { accept: folders, flags: [...EVENTS_ONLY, ...folders] });
  writeAtomically(box, { [`~/b/${SETTINGS}`]: hook("b") });
  await watch.next("appeared ADDED b");
  writeAtomically(box, { [`~/c/${SETTINGS}`]: hook("c") });
  await watch.next("appeared ADDED c");
  writeAtomically(box, { [`~/b/${SETTINGS}`]: {} });
  await watch.next("gone ADDED b");
});

test("polling detects a change that causes no file event, such as a write through a hard link", async (t) => {
  const { box, watch } = await acceptAndWatch(t, { [SETTINGS]: hook("one") }, { flags: ["--interval", "0.2"] });
  linkSync(box.path(SETTINGS), join(box.root, "other"));
  writeFileSync(join(box.root, "other"), JSON.stringify(hook("two"), null, 2), { flag: "r+" });
  await watch.next("appeared CHANGED two");
});

test("when the system's limit on file watches is reached, watch warns once and falls back to polling", async (t) => {
  const box = scratch();
  box.run("accept");
  const refuse =
    'require("fs").watch = () => { throw Object.assign(new Error(), { code: "ENOSPC" }); }; require("module").syncBuiltinESMExports();';
  box.write({ "~/refuse.cjs": refuse });
  const args = ["--require", box.path("~/refuse.cjs"), LAUNCHER, "watch", "--json", "--interval", "0.2"];
  const watch = await attachToWatch(t, spawn(process.execPath, args, { cwd: box.project, env: box.env }));
  writeAtomically(box, { [SETTINGS]: hook("one") });
  await watch.next("appeared ADDED one");
  assert.equal(watch.seen.err.match(/limit on watching is reached.* every 0.2 seconds/g).length, 1);
});

test("watch reports every entry as new without a baseline, and keeps using the last baseline if it is corrupted or deleted", async (t) => {
  const box = scratch({ [SETTINGS]: hook("one") });
  const watch = await attachToWatch(t, box.start("watch", "--json", ...EVENTS_ONLY));
  await watch.next("appeared ADDED one");
  assert.match(watch.seen.err, /no baseline yet/);
  assert.match(box.run("report", "--journal").out, /^\S+ {2}1 change already pending when watch started\n/);
  box.run("accept");
  await watch.next("accepted ADDED one");
  writeAtomically(box, { [join(box.data, "baseline.json")]: "{" });
  await watch.until(() => watch.seen.err.includes("is corrupt"));
  box.write({ [box.data]: null });
  await watch.until(() => watch.seen.err.includes("has vanished"));
  writeAtomically(box, { [SETTINGS]: hook("two") });
  await watch.next("appeared CHANGED two");
});

test("watch exits 0 when its output pipe is closed", async (t) => {
  const box = scratch();
  box.run("accept");
  const child = box.start("watch", "--json", ...EVENTS_ONLY);
  const watch = await attachToWatch(t, child);
  child.stdout.destroy();
  writeAtomically(box, { [SETTINGS]: hook("one") });
  assert.deepEqual(await watch.ended, [0, null]);
  assert.match(box.run("report", "--journal").out, /one/);
});

test("watch exits 2 for a missing folder, a bad interval or a corrupt baseline", () => {
  const box = scratch();
  const getError = (...args) => {
    const { code, err } = box.run("watch", ...args);
    return code === 2 && err;
  };
  assert.match(getError("nowhere"), /nowhere: no such folder/);
  for (const interval of ["0", "soon", "1e9"]) assert.match(getError("--interval", interval), /number of seconds/);
  box.write({ [join(box.data, "baseline.json")]: "{" });
  assert.match(getError(), /is corrupt/);
});

test("neither the output nor the journal contains a secret, and only the owner can read the journal", async (t) => {
  const { box, watch } = await acceptAndWatch(t, {});
  const hooks = SECRETS.map(({ text }) => ({ type: "command", command: `tool ${text}` }));
  writeAtomically(box, { [SETTINGS]: { hooks: { Stop: [{ hooks }] } } });
  await watch.until(() => watch.events().length === SECRETS.length);
  // `watch` writes alarms.json after it prints, so the data directory is complete only once it has exited.
  assert.equal(await watch.stop(), 0);
  for (const { secret } of SECRETS) assert.ok(!(watch.seen.out + readAllFiles(box.data)).includes(secret), secret);
  assert.equal(statSync(join(box.data, "journal.jsonl")).mode & 0o777, 0o600);
});

test("the journal is limited in size, keeps the newest events, and is escaped and redacted when printed", async (t) => {
  const { box, watch } = await acceptAndWatch(t, {});
  assert.match(box.run("report", "--journal").out, /^The journal is empty/);
  writeAtomically(box, { [SETTINGS]: hook("one") });
  await watch.next("appeared ADDED one");
  const path = join(box.data, "journal.jsonl");
  const line = readFileSync(path, "utf8");
  const withCommand = (text) => line.replace('"one"', JSON.stringify(text));
  addToJournal(
    box.data,
    Array.from({ length: 10_000 }, (_, index) => withCommand(`step ${index}`)),
  );
  assert.ok(statSync(path).size + statSync(join(box.data, "journal.old.jsonl")).size < 2.1 * 2 ** 20);
  appendFileSync(path, `${line.slice(0, 50)}${withCommand(`\x1b[2J ${SECRETS[0].text}`)}[]\n`);
  for (const flags of [[], ["--json"]]) {
    const { code, out, err } = box.run("report", "--journal", ...flags);
    const has = ["step 9999", "[2J", "step 0", "\x1b", SECRETS[0].secret].map((text) => out.includes(text));
    assert.deepEqual(
      [code, has, err.match(/journal.jsonl: line \d+ is corrupt/g).length],
      [0, [true, true, false, false, false], 2],
    );
  }
});

test("watch warns if the journal cannot be written, and does not follow a symlink in its place", async (t) => {
  const { box, watch } = await acceptAndWatch(t, { "~/victim": "" });
  symlinkSync(box.path("~/victim"), join(box.data, "journal.jsonl"));
  writeAtomically(box, { [SETTINGS]: hook("one") });
  await watch.next("appeared ADDED one");
  await watch.until(() => /cannot write .*journal.jsonl/.test(watch.seen.err));
  assert.equal(readFileSync(box.path("~/victim"), "utf8"), "");
});

test("watch distinguishes a change that was accepted, one that was undone, and one that is no longer watched", async (t) => {
  const twice = { hooks: { Stop: [{ hooks: [1, 2].map(() => ({ type: "command", command: "two" })) }] } };
  const files = { [SETTINGS]: hook("sh x.sh"), "x.sh": "1", [`~/b/${SETTINGS}`]: hook("two", "Stop"), "~/c/file": "" };
  const { box, watch } = await acceptAndWatch(t, files, {
    accept: ["--deep", ".", "~/b", "~/c"],
    flags: [...EVENTS_ONLY, "--all"],
  });
  writeAtomically(box, { [`~/c/${SETTINGS}`]: hook("two", "Stop") });
  await watch.next("appeared ADDED two");
  box.run("forget", "~/c");
  await watch.next("unwatched ADDED two");
  writeAtomically(box, { [`~/b/${SETTINGS}`]: twice });
  await watch.next("appeared ADDED two");
  writeAtomically(box, { [`~/b/${SETTINGS}`]: hook("two", "Stop") });
  await watch.next("gone ADDED two");
  writeAtomically(box, { [`~/b/${SETTINGS}`]: {} });
  await watch.next("appeared REMOVED two");
  box.run("accept", "~/b");
  await watch.next("accepted REMOVED two");
  for (const flags of [["--no-deep"], ["--skip", "x.sh"]]) {
    writeAtomically(box, { "x.sh": "1" });
    box.run("accept", "--deep");
    writeAtomically(box, { "x.sh": "2" });
    await watch.next("appeared CHANGED home/app/x.sh");
    box.run("accept", ...flags);
    await watch.next("unwatched CHANGED home/app/x.sh");
  }
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} stops watch even while nothing reads its output`, async (t) => {
    const box = scratch();
    box.run("accept");
    const child = box.start("watch", "--json", ...EVENTS_ONLY);
    await attachToWatch(t, child);
    child.stdout.pause();
    const hooks = Array.from({ length: 1500 }, (_, index) => ({ type: "command", command: `step ${index}` }));
    writeAtomically(box, { [SETTINGS]: { hooks: { Stop: [{ hooks }] } } });
    while (!box.run("report", "--journal").out.includes("step 999")) assert.equal(child.exitCode, null);
    child.kill(signal);
    assert.deepEqual(await once(child, "exit"), [0, null]);
  });
}

test("watch keeps running after a file that is crafted to break the analysis", async (t) => {
  const { box, watch } = await acceptAndWatch(
    t,
    { [SETTINGS]: hook("make go"), Makefile: "go:\n" },
    { accept: ["--deep"] },
  );
  writeAtomically(box, { Makefile: `include ${"a ".repeat(150_000)}\ngo:\n` });
  await watch.next("appeared CHANGED home/app/Makefile");
  writeAtomically(box, { ".cursor/hooks.json": hook("planted", "stop") });
  await watch.next("appeared ADDED planted");
});
