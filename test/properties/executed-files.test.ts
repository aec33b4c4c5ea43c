// Runs generated programs for real, and compares the files that ran with the files that a deep scan watches.
// The programs are harmless: each file only records that it ran.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { countRounds, createRandom } from "../support/random.ts";
import { skipWithout } from "../support/required-programs.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { temporaryFolder } from "../support/scratch.ts";
import { world } from "../support/world.ts";
import { generateProgram, UNKNOWN_PROGRAMS } from "./program-generator.ts";

const ROUNDS = countRounds({ quick: 8, full: 50 });
/** Files that nothing runs, and that must therefore not be watched. */
const UNUSED_FILES = ["src/app.js", "src/app.py", "release.sh"];

/** Creates a folder for PATH with python3, node and the wrappers that the scanner does not know. */
function createBinFolder() {
  const bin = temporaryFolder();
  const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  symlinkSync(python, join(bin, "python3"));
  symlinkSync(process.execPath, join(bin, "node"));
  for (const [name, text] of Object.entries(UNKNOWN_PROGRAMS)) writeFileSync(join(bin, name), text, { mode: 0o755 });
  return bin;
}

/** Writes the program into the world, runs it, and returns the paths of the files that ran. */
function runProgram(box, { command, files, env }, bin) {
  const scratch = temporaryFolder();
  const marks = join(scratch, "marks");
  writeFileSync(marks, "");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(join(box.place(path), ".."), { recursive: true });
    writeFileSync(box.place(path), text, { mode: 0o755 });
  }
  const isolatedEnv = {
    PATH: `${bin}:/usr/bin:/bin`,
    HOME: scratch,
    TMPDIR: scratch,
    MARKS: marks,
    PYTHONDONTWRITEBYTECODE: "1",
  };
  spawnSync("bash", ["-c", command], {
    cwd: box.place("."),
    env: { ...env, ...isolatedEnv },
    stdio: "ignore",
    timeout: 60_000,
  });
  return new Set(readFileSync(marks, "utf8").split("\n").filter(Boolean));
}

test("every file that runs is watched, unless one of its callers is reported as partly followed", async (t) => {
  if (skipWithout(t, "bash", "python3")) return;
  const rng = createRandom(50);
  const bin = createBinFolder();
  const counts = { ran: 0, watched: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const program = generateProgram(rng, 2 + rng.below(7));
    const box = world({
      [SETTINGS]: hook(program.command),
      ...Object.fromEntries(UNUSED_FILES.map((path) => [path, ""])),
    });
    const ran = runProgram(box, program, bin);
    const entries = await box.entries("--deep");
    const toProjectPath = (text) => text.replace("home/app/", "");
    const watched = new Set(
      entries.flatMap(({ source, files = [""] }) => files.map((name) => toProjectPath(source) + name)),
    );
    const notes = entries.flatMap(({ notes = [] }) => notes);
    const partlyFollowed = notes.flatMap(
      (note) => /^partly followed: (its command|\S+)/.exec(toProjectPath(note))?.[1] ?? [],
    );
    const hasPartlyFollowedCaller = (path) => {
      const caller = program.callers.get(path);
      return caller === "hook"
        ? partlyFollowed.includes("its command")
        : partlyFollowed.includes(caller) || hasPartlyFollowedCaller(caller);
    };
    const missed = [...ran].filter((path) => !watched.has(path) && !hasPartlyFollowedCaller(path));
    const describeRound = () =>
      `round ${round}: ${program.command}\n${Object.entries(program.files).flat().join("\n")}\n${notes.join("\n")}`;
    if (missed.length > 0) assert.fail(`${missed} ran but is not watched in ${describeRound()}`);
    if (UNUSED_FILES.some((path) => watched.has(path)))
      assert.fail(`a file that nothing runs is watched in ${describeRound()}`);
    assert.deepEqual(
      entries.filter(({ type }) => type === "unreadable"),
      [],
    );
    counts.ran += ran.size;
    counts.watched += [...ran].filter((path) => watched.has(path)).length;
  }
  t.diagnostic(`${counts.ran} files ran, and ${counts.watched} were watched`);
  // Guard against passing trivially: the programs must really run, and "partly followed" must be the exception.
  assert.ok(counts.ran > 3 * ROUNDS && counts.watched > 0.85 * counts.ran);
});
