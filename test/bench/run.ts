// npm run bench [-- --runs N] [--only NAME] [--source NODE]… [--against CHECKOUT]
// Times whole processes, in alternating runs and an empty environment. --source also times the given Node binary on
// the unbuilt source. --against also times the build of another checkout, which gets a baseline of its own.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { pruneScanCache } from "../../src/store/data-files.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { LAUNCHER, ROOT, scratch, temporaryFolder } from "../support/scratch.ts";
import { BAD_FILES, BAD_SCRIPTS } from "./bad-files.ts";
import { REALISTIC_WORKLOADS } from "./plugins.ts";
import { SEARCHES } from "./searches.ts";
import { measureWatch } from "./watch.ts";
import { WORKLOADS } from "./workloads.ts";

const { values } = parseArgs({
  options: {
    runs: { type: "string", default: "31" },
    only: { type: "string" },
    against: { type: "string" },
    source: { type: "string", multiple: true, default: [] },
  },
});
const probeFolder = temporaryFolder();
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const formatVerdict = (figure, target, unit) =>
  target ? ` (target ${target}${unit}: ${figure <= target ? "met" : "MISSED"})` : "";

const getEnvironment = (box) => ({ PATH: process.env.PATH, HOME: box.home, GLEDACH_SNARE_DATA: box.data });

/** Runs a command without the tests' preload script, so the real system-wide settings are read. */
function launch(box, [program, ...args]) {
  return spawnSync(program, args, { cwd: box.project, env: getEnvironment(box), maxBuffer: 1 << 28 });
}

function timeCommand(box, command, expected = 0) {
  const start = performance.now();
  const { status, stdout } = launch(box, command);
  const elapsed = performance.now() - start;
  assert.equal(status, expected, command.join(" "));
  if (expected === 0 && command.includes("check")) assert.equal(stdout.length, 0, "a timed check must be quiet");
  return elapsed;
}

/** Measures peak memory in separate runs. On Linux it reads /proc, because getrusage includes the parent's peak. */
function measurePeakMiB(box, [node, ...args], expected, before) {
  const [probe, result] = [join(probeFolder, "peak.cjs"), join(probeFolder, "peak")];
  const peak = `process.platform === "linux" ? /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status"))[1] : process.resourceUsage().maxRSS`;
  writeFileSync(
    probe,
    `const fs = require("fs"); process.on("exit", () => fs.writeFileSync(${JSON.stringify(result)}, String(${peak})));`,
  );
  return median(
    [0, 1, 2].map(() => {
      before?.(box);
      timeCommand(box, [node, "--require", probe, ...args], expected);
      return Number(readFileSync(result, "utf8")) / 1024;
    }),
  );
}

function prepare({ files, setUp, first }) {
  const box = scratch();
  box.write(files(box.home));
  setUp?.(box);
  assert.equal(launch(box, [process.execPath, LAUNCHER, ...first]).status, 0);
  return box;
}

/** Records the baseline of the --against checkout, and returns the command that starts that checkout. */
function prepareOtherCheckout(box, first) {
  if (!values.against) return undefined;
  const words = [process.execPath, resolve(values.against, "bin/snare.mjs"), "--data-dir", join(box.root, "other")];
  assert.equal(launch(box, [...words, ...first]).status, 0);
  return words;
}

function measure(box, commands, expected = 0, before = undefined) {
  const samples = commands.map(() => []);
  for (let run = -2; run < Number(values.runs); run++) {
    for (const [index, command] of commands.entries()) {
      if (command?.includes("check") || command?.includes("accept")) before?.(box);
      const elapsed = command ? timeCommand(box, command, expected) : Number.NaN;
      if (run >= 0) samples[index].push(elapsed);
    }
  }
  return samples.map(median);
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}; medians of ${values.runs} runs\n`);
const bareNodeCommand = (node) => [node, "-e", "0"];
// This script is a lower bound for any launcher that is an ES module and computes a hash.
const floor = join(probeFolder, "floor.mjs");
writeFileSync(floor, 'process.getBuiltinModule("node:crypto");');

/** Times a command, and prints it next to the same command in the --against checkout. */
function compareRuns(box, name, [command, other], expected, before) {
  const [ms, otherMs] = measure(box, [command, other], expected, before);
  const against = other
    ? `; ${(ms / otherMs).toFixed(2)}× the other's ${otherMs.toFixed(1)} ms, ${measurePeakMiB(box, other, expected, before).toFixed(1)} MiB`
    : "";
  console.log(
    `  ${name}: ${ms.toFixed(1)} ms, ${measurePeakMiB(box, command, expected, before).toFixed(1)} MiB${against}`,
  );
  return ms;
}

const msAboveStartup = {};
for (const [name, workload] of Object.entries({ ...WORKLOADS, ...REALISTIC_WORKLOADS })) {
  if (values.only && !name.includes(values.only)) continue;
  const box = prepare(workload);
  const snare = [process.execPath, LAUNCHER, ...workload.args];
  const other = prepareOtherCheckout(box, workload.first)?.concat(workload.args);
  const linked = [process.execPath, join(ROOT, "bin/snare.cjs"), ...workload.args];
  const installed = [process.execPath, box.install(), ...workload.args];
  const commands = [bareNodeCommand(process.execPath), snare, [process.execPath, floor], installed, linked];
  const [nodeMs, cloneMs, floorMs, installedMs, linkedMs] = measure(box, commands, 0, workload.beforeEach);
  const [nodeMiB, snareMiB] = [measurePeakMiB(box, bareNodeCommand(process.execPath)), measurePeakMiB(box, snare)];
  const baseline = join(box.data, "baseline.json");
  const entries = JSON.parse(readFileSync(baseline, "utf8")).scopes.flatMap((scope) => scope.entries);
  const size = statSync(baseline).size / 2 ** 20;
  console.log(`${name}: ${entries.length} entries, ${size.toFixed(2)} MiB`);
  const printRow = (label, ms, description) =>
    console.log(
      `  ${label} ${ms.toFixed(1)} ms, ${(ms / nodeMs).toFixed(2)}×${formatVerdict(ms / nodeMs, workload.ratio, "×")}: ${description}`,
    );
  console.log(`  start   ${nodeMs.toFixed(1)} ms: node -e 0`);
  printRow("package", installedMs, "the installed command");
  printRow("linked ", linkedMs, "the command of a clone, which first checks that its build is fresh");
  printRow("clone  ", cloneMs, "node bin/snare.mjs");
  console.log(`  floor   ${(floorMs / nodeMs).toFixed(2)}× for an ES module that only loads node:crypto`);
  console.log(`  memory  ${snareMiB.toFixed(1)} MiB; Node's ${nodeMiB.toFixed(1)} MiB`);
  if (other) compareRuns(box, "quiet", [snare, other], 0, workload.beforeEach);
  const fresh = [snare, other].map((command) => command?.concat("--fresh"));
  msAboveStartup[name] = compareRuns(box, "--fresh", fresh, 0, workload.beforeEach) - nodeMs;
  if (workload.first.includes("--deep")) {
    const unused = join(box.root, "unused");
    const first = [process.execPath, LAUNCHER, "--data-dir", unused, "accept", ...workload.first.slice(1)];
    compareRuns(box, "a first deep scan", [first, undefined], 0, () =>
      rmSync(unused, { recursive: true, force: true }),
    );
  }
  for (const [label, edit] of Object.entries(workload.changes ?? {})) {
    const undo = Object.keys(edit).map((path) => [
      path,
      existsSync(box.path(path)) ? readFileSync(box.path(path)) : null,
    ]);
    box.write(edit);
    compareRuns(box, `a changed ${label}`, [snare, other], 1, workload.beforeEach);
    box.write(Object.fromEntries(undo));
  }
  const dropAll = () => [pruneScanCache(box.data), other && pruneScanCache(join(box.root, "other"))];
  if (workload.changes) compareRuns(box, "filling the scan cache", [snare, other], 0, dropAll);
  const growth = msAboveStartup[name] / msAboveStartup[workload.tenTimes];
  if (growth)
    console.log(
      `  growth  ${growth.toFixed(1)}× the work above start-up, with --fresh, of ${workload.tenTimes}${formatVerdict(growth, 12, "×")}`,
    );
  for (const source of workload.ratio ? values.source : []) {
    for (const part of ["bin", "src", "package.json"])
      cpSync(join(ROOT, part), join(probeFolder, "clone", part), { recursive: true });
    const unbuilt = [source, join(probeFolder, "clone/bin/snare.mjs"), ...workload.args];
    const [start, asSource, built] = measure(box, [bareNodeCommand(source), unbuilt, [source, ...snare.slice(1)]]);
    const version = spawnSync(source, ["--version"], { encoding: "utf8" }).stdout.trim();
    const formatFigures = (ms) => `${ms.toFixed(1)} ms, ${(ms / start).toFixed(2)}×`;
    console.log(
      `  ${version}  built ${formatFigures(built)}; no install ${formatFigures(asSource)}, ${measurePeakMiB(box, unbuilt).toFixed(0)} MiB`,
    );
  }
}

// The watch benchmark takes ten minutes, so it runs only with `--only watch`.
for (const [name, changes] of values.only === "watch"
  ? [
      ["quiet", 10_000],
      ["deep", 100],
      ["1000 folders", 100],
    ]
  : []) {
  const {
    args,
    changes: { hook },
  } = WORKLOADS[name];
  const box = prepare(WORKLOADS[name]);
  const { delays, idlePercent, MiB } = await measureWatch(
    box,
    getEnvironment(box),
    args.slice(1),
    Object.keys(hook)[0],
    changes,
  );
  console.log(`watch, ${name}: ${idlePercent.toFixed(2)}% of a core when idle`);
  console.log(`  delay   ${median(delays).toFixed(0)} ms, at most ${Math.max(...delays).toFixed(0)} ms`);
  console.log(`  memory  ${MiB.join(", ")} MiB, after each tenth of ${changes} changes`);
}

for (const [name, fill] of Object.entries(SEARCHES)) {
  if (values.only && values.only !== "searches" && !name.includes(values.only)) continue;
  const box = scratch();
  const { command, reference, referenceName, ratio } = fill(box);
  const [ms, otherMs] = measure(box, [command, reference]);
  console.log(
    `${name}: ${ms.toFixed(0)} ms, ${measurePeakMiB(box, command).toFixed(0)} MiB; ${referenceName} ${otherMs.toFixed(0)} ms`,
  );
  console.log(`  ratio   ${(ms / otherMs).toFixed(2)}×${formatVerdict(ms / otherMs, ratio, "×")}`);
}

for (const [name, writeBadFile] of Object.entries(BAD_FILES)) {
  if (values.only && values.only !== "bad") continue;
  const box = scratch();
  box.run("check");
  const other = prepareOtherCheckout(box, ["check"])?.concat("check");
  writeBadFile(box);
  const check = [process.execPath, LAUNCHER, "check"];
  const [[ms, otherMs], MiB] = [measure(box, [check, other], 1), measurePeakMiB(box, check, 1)];
  console.log(
    `${name}: ${ms.toFixed(0)} ms${formatVerdict(ms, 1000, " ms")}, ${MiB.toFixed(0)} MiB${formatVerdict(MiB, 150, " MiB")}`,
  );
  if (other) console.log(`  against ${otherMs.toFixed(0)} ms`);
}

for (const [name, files] of Object.entries(BAD_SCRIPTS)) {
  if (values.only && values.only !== "bad") continue;
  const box = scratch({ [SETTINGS]: hook("make go; sh a.sh; node a.js") });
  box.run("accept", "--deep");
  box.write(files);
  const check = [process.execPath, LAUNCHER, "check"];
  const [ms, MiB] = [timeCommand(box, check, 1), measurePeakMiB(box, check, 1)];
  console.log(
    `${name}: ${ms.toFixed(0)} ms${formatVerdict(ms, 10_000, " ms")}, ${MiB.toFixed(0)} MiB${formatVerdict(MiB, 1500, " MiB")}`,
  );
}
