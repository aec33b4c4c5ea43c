// Tests how bin/ chooses between the build and the source, and what each bundle needs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hook, SETTINGS } from "../support/samples.ts";
import { fixtureScratch, ROOT, scratch } from "../support/scratch.ts";

function createClone(box, ...extra) {
  const clone = join(box.root, "clone");
  for (const name of ["bin", "src", ".ci", "package.json", ...extra])
    cpSync(join(ROOT, name), join(clone, name), { recursive: true });
  return { clone, options: { launcher: join(clone, "bin/snare.mjs"), env: { GLEDACH_SNARE_DATA: "" } } };
}

test("a clone keeps its data beside its source, whatever the current folder", () => {
  const box = scratch();
  const { clone, options } = createClone(box, "dist");
  assert.equal(box.runWith(options, "check").code, 0);
  assert.ok(existsSync(join(clone, "data/baseline.json")));
});

for (const [condition, extra] of [
  ["stale", ["dist"]],
  ["missing", []],
]) {
  test(`with a ${condition} build the source runs, or the message names the fix`, () => {
    const box = scratch();
    const { clone, options } = createClone(box, ...extra);
    const main = join(clone, "src/cli/main.ts");
    writeFileSync(main, readFileSync(main, "utf8").replace("unknown command", "UNKNOWN COMMAND"));
    const { code, err } = box.runWith(options, "nonsense");
    assert.equal(code, 2);
    assert.match(err, process.features.typescript ? /^gledach-snare: UNKNOWN COMMAND/ : /Run "npm ci"/);
  });
}

test("without dev dependencies prepare succeeds, and the build that packing needs fails", () => {
  const { clone } = createClone(scratch());
  const { scripts } = JSON.parse(readFileSync(join(clone, "package.json"), "utf8"));
  const runScript = (name) =>
    spawnSync(process.execPath, scripts[name].split(" ").slice(1), { cwd: clone, env: {} }).status;
  assert.deepEqual([runScript("prepare"), runScript("prepack")], [0, 1]);
});

test("under Node's permission model, check works with writes only in the data directory and no child process", () => {
  const box = fixtureScratch();
  const model = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  box.write({ [join(box.data, "keep")]: "" });
  const node = [model, "--no-warnings", "--allow-fs-read=*", `--allow-fs-write=${box.data}`];
  const run = (...args) => box.runWith({ node }, ...args);
  assert.match(run("check", "--deep").out, /^First run: recorded 7 entries/);
  assert.deepEqual(run("check"), { code: 0, signal: null, out: "", err: "" });
  box.write({ [SETTINGS]: hook("new") });
  assert.deepEqual([run("check").code, run("accept").code, run("check").code], [1, 0, 0]);
  for (const refused of [run("accept", "--data-dir", "elsewhere"), run("diff")]) {
    assert.equal(refused.code, 2);
    assert.match(refused.err, /^gledach-snare: cannot .*permission model/);
  }
});

test("a check that the scan cache answers needs only the small bundle", () => {
  const box = fixtureScratch();
  const launcher = box.install();
  const check = (...flags) => box.runWith({ launcher }, "check", ...flags).code;
  const variants = [[], ["--all"], ["-r"], ["--json"], ["--patch"]];
  check();
  for (const flags of variants) assert.equal(check(...flags), 0);
  rmSync(join(launcher, "../../dist/main.cjs"));
  for (const flags of variants) assert.equal(check(...flags), 0, flags.join(" "));
  assert.equal(check("--fresh"), 2);
  box.write({ [SETTINGS]: hook("new") });
  assert.equal(check(), 2);
});

test("a cached check still warns when it cannot write its report", () => {
  const box = fixtureScratch();
  box.run("accept");
  box.run("check", "--json");
  rmSync(join(box.data, "latest.json"));
  mkdirSync(join(box.data, "latest.json"));
  const { code, out, err } = box.runProcess({}, "check", "--json");
  assert.deepEqual([code, JSON.parse(out).status], [0, "match"]);
  assert.match(err, /^gledach-snare: cannot write .*latest\.json.*\n$/);
});

test("the small bundle contains no scanner, redaction or output code", () => {
  const bundle = readFileSync(join(ROOT, "dist/cached-check.cjs"), "utf8");
  const folders = new Set([...bundle.matchAll(/^\/\/ src\/([\w-]+)\//gm)].map(([, name]) => name));
  assert.deepEqual([...folders].sort(), ["cache", "cli", "machine", "parsers", "store", "workflows"]);
  assert.ok(bundle.length < 90_000, `the bundle has ${bundle.length} characters`);
});
