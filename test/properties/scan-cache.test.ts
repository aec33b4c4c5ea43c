// Tests that after any edit, a check that may use the scan cache has the same output, exit code and stored files as
// `check --fresh`.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseProbe, RESULT_ENCODERS } from "../../src/cache/probes.ts";
import { countRounds, createRandom } from "../support/random.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { filterCachedProbes, runTrackedCheck } from "../support/scan-cache.ts";
import { link } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const ROUNDS = countRounds({ quick: 6, full: 100 });
const server = (command) => ({ mcpServers: { s: { command } } });
const skill = (command) => `---\nname: s\n---\n!\`${command}\`\n`;
const hookVariants = (...commands) => commands.map((command) => hook(command));

/** The possible contents of each path. The first is the initial content, and null means that the path is absent. */
const CONTENTS = {
  "~/.claude/settings.json": [
    ...hookVariants("sh ~/user.sh; sh ./own.sh; sh ~/shared/absent.sh", "sh ~/user.sh; sh ./two.sh"),
    "{",
    null,
  ],
  "~/.claude.json": [{ n: 1, ...server("a") }, { n: 22, ...server("a") }, { n: 1, ...server("b") }, '{"n": 1', null],
  "~/user.sh": ["echo 1", "echo 2", "sh ~/shared/lib.sh", null],
  "~/.claude/skills/s/SKILL.md": [null, skill("echo 1"), skill("echo 2")],
  "~/.cursor/hooks.json": [null, { hooks: { stop: [{ command: "echo 1" }] } }],
  "~/moved/.codex/hooks.json": hookVariants("echo 3"),
  "~/moved/hooks.json": hookVariants("echo 1", "echo 2"),
  "~/shared/lib.sh": ["echo 1", "echo 2", 'sh "$1"', null],
  "~/shared/absent.sh": [null, "echo 1"],
  "~/shared/twin.sh": ["echo 1", "echo 2"],
  "~/shared/main.js": ['require("./part")', "require(process.argv[2])"],
  "~/shared/part.js": [null, "1", "2"],
  [SETTINGS]: [
    ...hookVariants("sh tool.sh; sh ~/shared/lib.sh; npm run go", "sh tool.sh; sh ~/shared/lib.sh a", "sh pkg/x.sh"),
    null,
  ],
  "tool.sh": [link("../shared/twin.sh"), link("../shared/lib.sh"), link("../nowhere"), "echo 1", null],
  "own.sh": [null, "echo 1", 'sh "$X"'],
  ".git/hooks/pre-commit": ["#!/bin/sh\necho 1", "#!/bin/sh\necho 2", null],
  "notes.txt": [null, "a"],
  "package.json": [
    { version: "1", scripts: { go: "true" } },
    { version: "2", scripts: { go: "true" } },
    { scripts: { go: "sh own.sh" } },
    "{",
    null,
  ],
  "pkg/x.sh": ["echo 1", "echo 2"],
  [`pkg/${SETTINGS}`]: [...hookVariants("sh x.sh", "sh ../tool.sh"), null],
  "pkg/inner/.claude/skills/s/SKILL.md": [null, skill("echo 1")],
  "pkg/inner": [null],
  [`~/b/${SETTINGS}`]: [...hookVariants("sh ~/shared/lib.sh; node ~/shared/main.js", "sh ~/shared/lib.sh x.sh"), null],
  [`~/b/${TASKS}`]: [
    null,
    task("echo 1"),
    task("echo 2"),
    task("echo 1", { options: { shell: { executable: "zsh" } } }),
  ],
  "~/b/w.code-workspace": [null, { tasks: task("echo 1") }],
  [`~/c/${SETTINGS}`]: [
    ...hookVariants(
      "node ~/shared/main.js; sh up/../twin.sh",
      "sh up/../later.sh",
      "sh later.sh",
      "sh ~/shared/lib.sh",
    ),
    link(`../../b/${SETTINGS}`),
  ],
  "~/c/up": [null, link("../shared/deeper")],
  "~/shared/deeper/file": [""],
  "~/c/later.sh": [null, "echo 1"],
  [`~/d/${SETTINGS}`]: hookVariants("echo 1", "echo 2"),
  "~/d/own.sh": [null, 'sh "$X"'],
  "~/empty/.cursor/hooks.json": [null, { hooks: { stop: [{ command: "echo 1" }] } }],
  "~/empty/file": ["a"],
  [`~/empty/new/${SETTINGS}`]: [null, hook("echo 1")],
  "~/empty/new": [null],
  "~/.mcp.json": [null, server("a"), server("b")],
  "~/alias": [link("b"), link("d"), link("empty")],
};
const FOLDERS = ["~/app", "~/app/pkg", "~/b", "~/c", "~/d"];

/** Each scenario has a seed, a number of edits, the arguments for `accept`, and argument lists for `check`. */
const SCENARIOS = {
  "one deep folder": { seed: 10, edits: 2 * ROUNDS, accept: ["--deep"], checkArgs: [[], ["--json"]] },
  "several deep folders": {
    seed: 7,
    edits: 2 * ROUNDS,
    accept: ["--deep", ...FOLDERS],
    checkArgs: [["--all"]],
  },
  "several shallow folders": {
    seed: 15,
    edits: 10 * ROUNDS,
    accept: FOLDERS,
    checkArgs: [["--all", "--json"], ["--all", "."], ["~/alias"]],
  },
  "a deep recursive scan": {
    seed: 8,
    edits: 2 * ROUNDS,
    accept: ["--deep", "-r", "~"],
    checkArgs: [["--all"]],
  },
  "a shallow recursive scan": {
    seed: 16,
    edits: 4 * ROUNDS,
    accept: ["-r", "~"],
    checkArgs: [["-r", "~"]],
  },
};

const withoutTime = (text) => text.replace(/"generatedAt": "[^"]*"/, "");

/**
 * Makes random edits, and after each compares a normal check with `check --fresh`. Returns the first difference
 * (if any) and counts of the checks that used the cache and that raised an alarm. `only` limits the kinds of edit.
 * `keeps` damages the cache on purpose: only the probes that pass it are kept.
 */
async function compareWithFresh(name, { only, keeps } = {}) {
  const { seed, edits, accept, checkArgs } = SCENARIOS[name];
  const { below, pick } = createRandom(seed);
  const initialFiles = Object.entries(CONTENTS).flatMap(([path, [content]]) =>
    content === null ? [] : [[path, content]],
  );
  const box = world({
    ...Object.fromEntries(initialFiles),
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/objects/x": "",
    ".git/refs/x": "",
  });
  const currentContents = new Map(initialFiles);
  const dataPath = (file) => join(box.data, file);
  const readStored = (file) => (existsSync(dataPath(file)) ? readFileSync(dataPath(file), "utf8") : undefined);
  const writeStored = (file, text) =>
    text === undefined ? rmSync(dataPath(file), { force: true }) : writeFileSync(dataPath(file), text, { mode: 0o600 });
  const baselines = [];
  const acceptAll = async () => {
    // Changes that the last alarm did not show need a second accept.
    for (const args of [accept, ["--all"]])
      if ((await box.run("accept", ...args)).code === 1) await box.run("accept", ...args);
    baselines.push(readStored("baseline.json"));
  };

  /** Writes a file but keeps its timestamps, so that the cache cannot rely on them. */
  const set = (path, content) => {
    const before = statSync(box.place(path), { throwIfNoEntry: false });
    box.write({ [path]: content });
    if (before && existsSync(box.place(path))) utimesSync(box.place(path), before.atime, before.mtime);
    currentContents.set(path, content);
  };
  /** Sets a value, and returns a function that restores the previous one. */
  const swap = (get, assign, value) => {
    const before = get();
    assign(value);
    return () => assign(before);
  };
  const setFile = (path) =>
    swap(
      () => currentContents.get(path) ?? null,
      (content) => set(path, content),
      pick(CONTENTS[path]),
    );
  const setMode = (mode) =>
    existsSync(box.place(".git/hooks/pre-commit")) && chmodSync(box.place(".git/hooks/pre-commit"), mode);
  const setStored = (file, text) =>
    swap(
      () => readStored(file),
      (content) => writeStored(file, content),
      text,
    );
  // Each function makes an edit, and returns a function that undoes it.
  const editors = {
    ...Object.fromEntries(Object.keys(CONTENTS).map((path) => [path, () => setFile(path)])),
    mode: () => swap(() => 0o644, setMode, 0o755),
    variable: () =>
      swap(
        () => box.env.CODEX_HOME,
        (to) => Object.assign(box.env, { CODEX_HOME: to }),
        pick([undefined, "~/moved"]),
      ),
    cd: () =>
      swap(
        box.machine.cwd,
        (to) => Object.assign(box.machine, { cwd: () => to }),
        `/home/dev/${pick(["app", "app/pkg", "moved"])}`,
      ),
    baseline: () =>
      setStored(
        "baseline.json",
        pick([pick(baselines), "{", undefined, readStored("baseline.json")?.replace(/"hash":"./, '"hash":"0')]),
      ),
    checked: () => setStored("folders.json", pick([undefined, "[", '{"folders": ["/home/dev/empty"]}'])),
  };

  const counts = { cacheHits: 0, alarms: 0 };
  const files = ["baseline.json", "folders.json", "latest.json", "alarms.json"];
  const runCheck = async (args) => {
    const { scanned, code, out, err } = await runTrackedCheck(box, ...args);
    const written = [readStored("folders.json"), readStored("alarms.json"), withoutTime(readStored("latest.json"))];
    return { scanned, seen: [code, withoutTime(out), err, ...written] };
  };
  const fillCache = async (args) => {
    await box.run("check", ...args);
    if (keeps) filterCachedProbes(box.data, keeps);
  };
  await acceptAll();
  let args = checkArgs[0];
  await fillCache(args);
  // With `keeps`, the loop ends at the expected difference, so even the quick run can afford up to 200 edits.
  const maxEdits = keeps ? Math.max(edits, 200) : edits;
  for (let edit = 0; edit < maxEdits; edit++) {
    const undo = editors[pick(only ?? Object.keys(editors))]();
    const before = files.map(readStored);
    const fresh = await runCheck([...args, "--fresh"]);
    for (const [index, file] of files.entries()) writeStored(file, before[index]);
    const cached = await runCheck(args);
    if (keeps) filterCachedProbes(box.data, keeps);
    if (JSON.stringify(cached.seen) !== JSON.stringify(fresh.seen))
      return { counts, edit, cached: cached.seen, fresh: fresh.seen };
    if (!cached.scanned) counts.cacheHits++;

    if (cached.seen[0] !== 0) {
      counts.alarms++;
      const choice = below(10);
      // Usually undo the change, sometimes accept it, and one time in ten leave it pending.
      if (choice < 7) undo();
      else if (choice < 9) {
        await acceptAll();
        await fillCache(args);
      }
    }
    if (below(20) === 0) {
      args = pick(checkArgs);
      await acceptAll();
      await fillCache(args);
    }
  }
  return { counts };
}

for (const [name, { edits }] of Object.entries(SCENARIOS)) {
  test(`for ${name}, a cached check equals a fresh one after each of ${edits} edits`, async () => {
    const { counts, edit, cached, fresh } = await compareWithFresh(name);
    assert.deepEqual({ edit, seen: cached }, { edit, seen: fresh });
    assert.ok(counts.cacheHits > edits / 20 && counts.alarms > edits / 20, JSON.stringify(counts));
  });
}

/** For each kind of probe: a scenario that depends on it, and the edit that shows soonest that it is missing. */
const SCENARIO_BY_PROBE = {
  kind: ["several shallow folders", "~/.cursor/hooks.json"],
  real: ["several shallow folders", "~/alias"],
  read: ["several shallow folders", `~/d/${SETTINGS}`],
  part: ["one deep folder", "~/.claude.json"],
  digest: ["one deep folder", "~/user.sh"],
  list: ["several shallow folders", "~/b/w.code-workspace"],
  browse: ["a shallow recursive scan", `~/empty/new/${SETTINGS}`],
  subfolders: ["one deep folder", "pkg/inner/.claude/skills/s/SKILL.md"],
  executable: ["one deep folder", "mode"],
  marked: ["one deep folder", "~/shared/absent.sh"],
  variable: ["several shallow folders", "variable"],
};
for (const kind of Object.keys(RESULT_ENCODERS)) {
  test(`a cached check differs from a fresh one if the "${kind}" probes are removed from the cache`, async () => {
    const [name, ...only] = SCENARIO_BY_PROBE[kind];
    const { edit } = await compareWithFresh(name, { only, keeps: (probe) => parseProbe(probe)[0] !== kind });
    assert.notEqual(edit, undefined);
  });
}
