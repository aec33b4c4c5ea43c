// Tests how bin/ chooses between the build and the source, and what each bundle needs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skipWithoutTypeScriptNode, TYPESCRIPT_NODE } from "../support/required-programs.ts";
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
    assert.match(
      err,
      process.features.typescript ? /^gledach-snare: UNKNOWN COMMAND/ : /or run: node ".*\/\.ci\/build\.mjs"\n$/,
    );
  });
}

/** Runs one of the package's scripts in a clone that has no dev dependencies, and cannot install them. */
function runScriptWithoutNpm(name, node, env = {}) {
  const { clone } = createClone(scratch());
  const { scripts } = JSON.parse(readFileSync(join(clone, "package.json"), "utf8"));
  const options = { cwd: clone, env: { PATH: clone, ...env }, encoding: "utf8" };
  return spawnSync(node, scripts[name].split(" ").slice(1), options);
}

test("an install that cannot build succeeds only if Node can run the source, and packing always fails", (t) => {
  if (skipWithoutTypeScriptNode(t)) return;
  assert.equal(runScriptWithoutNpm("prepare", TYPESCRIPT_NODE).status, 0);
  assert.equal(runScriptWithoutNpm("prepack", TYPESCRIPT_NODE).status, 1);
  const { status, stderr } = runScriptWithoutNpm("prepare", TYPESCRIPT_NODE, {
    NODE_OPTIONS: "--no-experimental-strip-types",
  });
  assert.equal(status, 1);
  assert.match(stderr, /Cannot build gledach-snare/);
});

test("a global install from git fails if npm would leave a broken link", () => {
  const env = { _PACOTE_NO_PREPARE_: "git+https://example.invalid/a.git", npm_config_global: "true" };
  const advises = (more) => /--install-links/.test(runScriptWithoutNpm("prepare", process.execPath, more).stderr);
  assert.deepEqual([advises(env), advises({ ...env, npm_config_install_links: "true" })], [true, false]);
});

for (const [kind, folder, hasBuild] of [
  ["an unpacked tarball", "package", true],
  ["a built copy under node_modules", "node_modules/gledach-snare", true],
  ["a copy under node_modules with no build", "node_modules/gledach-snare", false],
]) {
  test(`${kind} runs, and keeps its baseline in the home folder`, (t) => {
    if (!hasBuild && skipWithoutTypeScriptNode(t)) return;
    const node = hasBuild ? process.execPath : TYPESCRIPT_NODE;
    const box = scratch({ [SETTINGS]: hook("a") });
    const copy = join(box.root, folder);
    cpSync(createClone(box, ...(hasBuild ? ["dist"] : [])).clone, copy, { recursive: true });
    if (folder === "package") rmSync(join(copy, "dist/sources.json"));
    const check = () =>
      spawnSync(node, [join(copy, "bin/snare.cjs"), "check"], {
        cwd: box.project,
        env: { ...box.env, GLEDACH_SNARE_DATA: "" },
        encoding: "utf8",
      });
    assert.match(check().stdout, new RegExp(`^First run: recorded 1 entry .* in ${box.home}/`));
    const { status, stdout, stderr } = check();
    assert.deepEqual([status, stdout, stderr, existsSync(join(copy, "data"))], [0, "", "", false]);
  });
}

test("the launcher refuses each Node that lacks something it calls", () => {
  const box = scratch();
  const runAs = (version) => {
    box.write({ "~/fake.cjs": `Object.defineProperty(process.versions, "node", { value: "${version}" });` });
    return box.runWith({ node: ["--require", box.path("~/fake.cjs")] }, "--version");
  };
  for (const version of ["18.20.0", "20.11.1", "21.0.0", "21.6.2"]) {
    const { code, err } = runAs(version);
    assert.deepEqual([code, err.includes(`this is ${version}`)], [2, true]);
  }
  for (const version of ["20.12.0", "21.7.0", "22.0.0"]) assert.equal(runAs(version).code, 0);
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
  assert.equal(box.runWith({ launcher }, "guard", "--", "a prompt", "--help").code, 0);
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
