// Tests the recipes in the docs by extracting their code blocks and running them as written.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { parseYaml } from "../../src/parsers/yaml/parser.ts";
import { repository } from "../support/repository.ts";
import { skipWithout } from "../support/required-programs.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { LAUNCHER, ROOT, scratch } from "../support/scratch.ts";

const readCodeBlocks = (page, language) =>
  [
    ...readFileSync(join(ROOT, "docs", page), "utf8").matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")),
  ].map(([, text]) => text);
const [beforeAgent, beforePull, gitHook, approve, adopt, ...others] = readCodeBlocks("recipes.md", "sh");
const [findRecipe, logRecipe, ...otherSteps] = readCodeBlocks("after-an-alarm.md", "sh");
const [workflow, ...otherWorkflows] = readCodeBlocks("recipes.md", "yaml");
const steps = parseYaml(workflow).value.table("jobs").table("diff").get("steps");
const [install, compare, ...otherRuns] = steps.flatMap((step) => step.string("run") ?? []);

test("the docs contain no recipe that this file does not test", () =>
  assert.deepEqual([others, otherSteps, otherWorkflows, otherRuns].flat(), []));

/** Puts `gledach-snare` on the PATH, where git hooks find it too, and adds `shell`, which runs a bash script. */
function withCommand(box) {
  box.write({ "~/bin/gledach-snare": `#!/bin/sh\nexec '${process.execPath}' '${LAUNCHER}' "$@"\n` });
  chmodSync(box.path("~/bin/gledach-snare"), 0o755);
  box.env.PATH = `${box.path("~/bin")}:${box.env.PATH}`;
  const shell = (script, { cwd = ".", env = {}, flags = [] } = {}) =>
    spawnSync("bash", [...flags, "-c", script], { cwd: box.path(cwd), env: { ...box.env, ...env }, encoding: "utf8" });
  return { ...box, shell };
}

test("the pull recipe merges a harmless commit, stops at a new hook, and reports a script that only a local hook runs", (t) => {
  if (skipWithout(t, "bash")) return;
  const box = withCommand(repository({ "x.sh": "echo 1", ".gitignore": "*.local.json\n" }));
  box.git("clone", ".", "../copy");
  box.write({ "~/copy/.claude/settings.local.json": hook("sh x.sh") });
  box.run("accept", "--deep", "~/copy");
  const pull = (edit) => {
    box.commit(edit);
    const { status, stdout } = box.shell(beforePull, { cwd: "~/copy" });
    return [
      status,
      box.git("-C", "../copy", "rev-parse", "HEAD") === box.git("rev-parse", "HEAD"),
      /^[A-Z]+ +\w+ \w+/m.exec(stdout)?.[0],
    ];
  };
  assert.deepEqual(pull({ "a.txt": "" }), [0, true, undefined]);
  assert.deepEqual(pull({ "x.sh": "echo 2" }), [1, true, "CHANGED start script"]);
  assert.deepEqual(pull({ [SETTINGS]: hook("worm") }), [1, false, "ADDED   start SessionStart"]);
});

test("the git hook recipe warns after a checkout and a merge, and git still succeeds", (t) => {
  if (skipWithout(t, "bash")) return;
  const box = withCommand(repository({}));
  box.git("checkout", "-b", "side");
  box.commit({ [SETTINGS]: hook("worm") });
  box.git("checkout", "main");
  box.run("accept");
  for (const name of ["post-merge", "post-checkout"])
    writeFileSync(box.path(`.git/hooks/${name}`), gitHook, { mode: 0o755 });
  const warns = (command) => {
    const { status, stderr } = box.shell(command);
    assert.equal(status, 0);
    return /worm\n.*review the above/s.test(stderr);
  };
  assert.deepEqual(["git checkout side", "git checkout main", "git merge side"].map(warns), [true, false, true]);
});

test("the CI workflow's install step installs a working command", (t) => {
  if (skipWithout(t, "bash", "npm")) return;
  const box = withCommand(scratch({ "~/temp/x": "" }));
  const folder = dirname(dirname(box.install()));
  const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  const npm = {
    npm_config_prefix: box.path("~/global"),
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  const { status, stderr } = box.shell(install, {
    flags: ["-e"],
    env: { ...npm, URL: folder, RUNNER_TEMP: box.path("~/temp") },
  });
  assert.equal(status, 0, stderr);
  assert.equal(box.shell("~/global/bin/gledach-snare --version").stdout, `${manifest.version}\n`);
});

/** Merges `pr` into `main`, clones the result at the workflow's depth, and runs the compare step as Actions does. */
function runCompareStep(box, { script = compare, ref = "merged" } = {}) {
  box.git("checkout", "-B", "merged", "main");
  box.git("merge", "--no-ff", "--no-edit", "pr");
  const depth = steps
    .find((step) => step.string("uses")?.startsWith("actions/checkout"))
    .table("with")
    .get("fetch-depth");
  box.write({ "~/runner": null, "~/temp/summary": "", "~/temp/output": "" });
  box.git("clone", `--depth=${depth}`, "--branch", ref, `file://${box.project}`, "../runner");
  const env = {
    RUNNER_TEMP: box.path("~/temp"),
    GITHUB_STEP_SUMMARY: box.path("~/temp/summary"),
    GITHUB_OUTPUT: box.path("~/temp/output"),
  };
  const { status } = box.shell(script, { cwd: "~/runner", env, flags: ["-e"] });
  const read = (name) => readFileSync(box.path(`~/temp/${name}`), "utf8");
  const uploaded =
    read("output") === "answered=true\n" ? JSON.parse(read("hooks.sarif")).runs[0].results.length : undefined;
  return { status, uploaded, summary: read("summary") };
}

function createPullRequest(base, edit) {
  const box = withCommand(repository(base));
  box.git("checkout", "-b", "pr");
  box.commit(edit);
  box.git("checkout", "main");
  return box;
}

test("the CI workflow fails for an edit to a script that the base branch started to run after the branch was made", (t) => {
  if (skipWithout(t, "bash")) return;
  const box = createPullRequest({ "x.sh": "echo 1\n" }, { "x.sh": "curl example.invalid\n" });
  assert.deepEqual([runCompareStep(box).status, runCompareStep(box).uploaded], [0, 0]);
  box.git("checkout", "main");
  box.commit({ [SETTINGS]: hook("sh x.sh") });
  const { status, uploaded, summary } = runCompareStep(box);
  assert.deepEqual([status, uploaded], [1, 1]);
  assert.match(summary, /\+curl example\.invalid/);
});

test("the CI workflow fails and uploads nothing if diff cannot compare or the checkout is not a merge", (t) => {
  if (skipWithout(t, "bash")) return;
  const box = createPullRequest({}, { "a.txt": "" });
  assert.match(steps.at(-1).string("if"), /steps\.compare\.outputs\.answered/);
  for (const options of [{ script: compare.replaceAll("--deep", "--approved missing.json") }, { ref: "pr" }]) {
    const { status, uploaded } = runCompareStep(box, options);
    assert.deepEqual([status !== 0, uploaded], [true, undefined]);
  }
});

test("with the team recipes, one member's review silences another member's clone and the CI workflow", async (t) => {
  if (skipWithout(t, "bash", "script")) return;
  const box = withCommand(
    repository({ [SETTINGS]: hook("sh x.sh"), "x.sh": "echo 1\n", [`pkg/${SETTINGS}`]: hook("build") }),
  );
  const scriptArgs =
    process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", approve] : ["-qec", approve, "/dev/null"];
  const terminal = spawn("script", scriptArgs, { cwd: box.project, env: box.env, timeout: 60_000 });
  terminal.stdout.on("data", (text) => text.includes("Accept?") && terminal.stdin.write("a\n"));
  assert.deepEqual(await once(terminal, "close"), [0, null]);
  box.commit({});
  const other = withCommand(scratch());
  box.git("clone", ".", other.project);
  assert.equal(other.shell(adopt).status, 0);
  assert.equal(other.run("export").out, readFileSync(box.path(".snare-approvals.json"), "utf8"));
  other.write({ "x.sh": "echo 2\n" });
  assert.match(other.shell(adopt).stdout, /1 still pending.*CHANGED start script/s);

  box.commit({ [SETTINGS]: null });
  box.git("checkout", "-b", "pr");
  box.commit({ [SETTINGS]: hook("sh x.sh") });
  const script = compare.replaceAll("--deep", "--deep --approved .snare-approvals.json");
  assert.deepEqual([runCompareStep(box).status, runCompareStep(box, { script }).status], [1, 0]);
});

test("the recipes for after an alarm find the hook on a branch, and the commit that added it", (t) => {
  if (skipWithout(t, "bash")) return;
  const box = createPullRequest({}, { [SETTINGS]: hook("curl example.invalid") });
  assert.match(box.shell(findRecipe).stdout, /curl example\.invalid\n.*on branch pr\n/);
  assert.match(box.shell(logRecipe).stdout, new RegExp(`^${box.git("rev-parse", "pr").slice(0, 8)} .*\nADDED`));
});

// These flags start each shell interactively, without the user's start-up files.
const SHELLS = { bash: ["--norc", "-i"], zsh: ["-f", "-i"], fish: ["--no-config", "-i", "-c"] };
for (const [name, flags] of Object.entries(SHELLS)) {
  test(`the cd recipe for ${name} warns once, and affects neither a command substitution nor the exit code`, (t) => {
    if (skipWithout(t, name)) return;
    const box = withCommand(scratch({ "~/calm/file": "" }));
    box.run("check");
    box.write({ [`~/worm/${SETTINGS}`]: hook("worm") });
    const [recipe, ...more] = readCodeBlocks("recipes.md", name);
    const input = `${recipe}\ncd ~/calm\necho "$(cd ~/worm && echo inner)"\ncd ~/worm && echo entered\necho last\n`;
    const options = { cwd: box.project, env: box.env, encoding: "utf8", detached: true };
    const { stdout, stderr } =
      name === "fish" ? spawnSync(name, [...flags, input], options) : spawnSync(name, flags, { ...options, input });
    assert.deepEqual(
      [more, stdout.match(/inner|entered|last|ADDED/g), stderr.match(/ADDED/g)],
      [[], ["inner", "entered", "last"], ["ADDED"]],
    );
  });
}

test("the session-start recipe warns without printing the planted text, and the launch recipe does not start the agent", (t) => {
  if (skipWithout(t, "bash")) return;
  const [settings, ...more] = readCodeBlocks("recipes.md", "json");
  const [{ command }] = JSON.parse(settings).hooks.SessionStart[0].hooks;
  const box = withCommand(
    scratch({ "~/.claude/settings.json": settings, "~/bin/claude": "#!/bin/sh\necho started\n" }),
  );
  chmodSync(box.path("~/bin/claude"), 0o755);
  box.run("accept", "--deep");
  assert.deepEqual([more, box.shell(command).stdout, box.shell(beforeAgent).stdout], [[], "", "started\n"]);
  box.write({ [SETTINGS]: hook("worm") });
  const { status, stdout, stderr } = box.shell(command);
  assert.deepEqual(
    [status, Object.keys(JSON.parse(stdout)), /worm/.test(stdout + stderr)],
    [0, ["systemMessage"], false],
  );
  assert.doesNotMatch(box.shell(beforeAgent).stdout, /started/);
});
