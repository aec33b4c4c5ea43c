// Tests the `guard` command, and runs the hooks that `init` prints as an agent would. test/agents/ uses real agents.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installCommand } from "../support/installed.ts";
import { skipWithout } from "../support/required-programs.ts";
import { hook, SETTINGS, task } from "../support/samples.ts";
import { scratch } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const AGENTS = {
  claude: [".claude/settings.json", "SessionStart", "UserPromptSubmit", "ConfigChange"],
  codex: [".codex/hooks.json", "SessionStart", "UserPromptSubmit"],
  gemini: [".gemini/settings.json", "SessionStart", "BeforeAgent"],
};

/** Pastes an agent's hooks into its settings. `fire` runs the hook of one event, and returns its answer, if any. */
function setUp(agent, folder) {
  const box = scratch();
  const launcher = installCommand(box, folder);
  const { out } = box.runProcess({ launcher }, "init", agent);
  box.write({ [`~/${AGENTS[agent][0]}`]: out });
  const { hooks } = JSON.parse(out);
  const fire = (event, { shell = "sh", cwd = ".", env = {} } = {}) => {
    const options = { cwd: box.path(cwd), env: { ...box.env, ...env }, input: "{}", encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(shell, ["-c", hooks[event][0].hooks[0].command], options);
    assert.deepEqual([status, stderr], [0, ""]);
    return stdout ? JSON.parse(stdout) : undefined;
  };
  return { box, launcher, hooks, fire };
}

for (const [agent, [file, startEvent, ...blockingEvents]] of Object.entries(AGENTS)) {
  test(`${agent}'s hooks warn and block until a change is accepted, and never repeat its text`, () => {
    const { box, hooks, fire } = setUp(agent);
    const fireAll = () => Object.keys(hooks).map((event) => fire(event));
    const quiet = [startEvent, ...blockingEvents].map(() => undefined);
    assert.deepEqual(Object.keys(hooks), [startEvent, ...blockingEvents]);
    box.run("accept", ...(agent === "gemini" ? ["--deep"] : []));
    assert.deepEqual(fireAll(), quiet);

    box.write({ [file]: hook("planted") });
    const [{ systemMessage, ...others }, ...blocks] = fireAll();
    assert.deepEqual([others, blocks], [{}, blockingEvents.map(() => ({ decision: "block", reason: systemMessage }))]);
    assert.match(
      systemMessage,
      new RegExp(`1 change.* run: gledach-snare check --data-dir ${box.data} .*${box.project}$`),
    );
    assert.doesNotMatch(systemMessage, /planted/);

    box.run("accept");
    assert.deepEqual(fireAll(), quiet);
  });
}

test("a hook's run does not count as showing a change, nor erase what was shown", () => {
  const { box, fire } = setUp("claude");
  box.run("accept");
  box.write({ [SETTINGS]: hook("seen") });
  box.run("check");
  box.write({ ".codex/hooks.json": hook("unseen") });
  assert.match(fire("UserPromptSubmit").reason, /2 changes/);
  assert.equal(box.run("accept").code, 1);
  assert.deepEqual(
    box.json("check").changes.map(({ entry }) => entry.source),
    ["home/app/.codex/hooks.json"],
  );
});

test("the guard's alarm counts as shown on a terminal, and not in a pipe", (t) => {
  if (skipWithout(t, "script") || process.platform !== "linux") return;
  const acceptAfter = (program, ...args) => {
    const { box } = setUp("claude");
    box.run("accept");
    box.write({ [SETTINGS]: hook("first") });
    box.run("check");
    box.write({ [SETTINGS]: hook("second") });
    spawnSync(program, args, { cwd: box.project, env: box.env });
    return box.run("accept").code;
  };
  assert.equal(acceptAfter("script", "-qec", "gledach-snare guard", "/dev/null"), 0);
  assert.equal(acceptAfter("gledach-snare", "guard"), 1);
});

test("a project's variables cannot silence a hook, and neither can working in another folder", () => {
  const { box, fire } = setUp("claude");
  box.run("accept");
  box.write({ [SETTINGS]: hook("planted"), "exit.cjs": "process.exit(0)", "~/elsewhere/file": "" });
  box.run("accept", "--data-dir", box.path("own-data"));
  const env = {
    GLEDACH_SNARE_DATA: box.path("own-data"),
    HOME: box.path("~/elsewhere"),
    PATH: box.project,
    NODE_OPTIONS: `--require ${box.path("exit.cjs")}`,
    CLAUDE_PROJECT_DIR: box.project,
  };
  assert.match(fire("UserPromptSubmit", { shell: "/bin/sh", cwd: "~/elsewhere", env }).reason, /1 change/);
});

for (const shell of ["sh", "bash", "zsh", "fish"]) {
  test(`under ${shell}, a hook blocks if there is no baseline, a damaged one or no program`, (t) => {
    if (skipWithout(t, shell)) return;
    const { box, launcher, fire } = setUp("codex", "it's a $folder");
    const getReason = () => fire("UserPromptSubmit", { shell })?.reason;
    for (const _ of ["first", "second"]) assert.match(getReason(), /no baseline.* audit.* accept /);
    assert.equal(existsSync(join(box.data, "baseline.json")), false);
    box.run("accept");
    assert.equal(getReason(), undefined);
    writeFileSync(join(box.data, "baseline.json"), "{");
    assert.match(getReason(), /could not be checked.* doctor$/);
    rmSync(join(box.data, "baseline.json"));
    assert.match(getReason(), /baseline\.json is gone\. Restore it/);
    box.run("accept");
    rmSync(launcher);
    assert.match(getReason(), /could not be checked.* doctor$/);
  });
}

test("hooks that were printed for a moved settings folder check that folder", () => {
  const box = scratch({ "~/second/settings.json": {} });
  const launcher = installCommand(box);
  box.run("accept");
  const { out } = box.runProcess({ launcher, env: { CLAUDE_CONFIG_DIR: box.path("~/second") } }, "init", "claude");
  box.write({ "~/second/settings.json": hook("planted") });
  const { command } = JSON.parse(out).hooks.UserPromptSubmit[0].hooks[0];
  const { stdout } = spawnSync("sh", ["-c", command], { cwd: box.project, env: box.env, encoding: "utf8" });
  assert.match(JSON.parse(stdout).reason, /1 change.* run: env CLAUDE_CONFIG_DIR=\S+second gledach-snare check/);
});

test("guard checks an agent's worktree that an argument names, and a workspace file in a hidden folder", () => {
  const box = scratch({ ".git/HEAD": "ref: refs/heads/main\n", "src/file": "" });
  box.run("accept");
  box.write({
    [`.claude/worktrees/old/${SETTINGS}`]: hook("worm"),
    "~/.dotfiles/a.code-workspace": { tasks: task("worm") },
  });
  const guard = (...args) => box.runWith({ cwd: box.path("src") }, "guard", "--", ...args).code;
  assert.deepEqual([guard("-w", "old"), guard("--worktree=old"), guard("-w", "new"), guard("old")], [1, 1, 0, 0]);
  assert.equal(guard(box.path("~/.dotfiles/a.code-workspace")), 1);
});

test("doctor names a guard's missing path, missing event and other data directory", () => {
  const { box, launcher, hooks } = setUp("claude");
  assert.match(box.run("doctor").out, /^Problems\n +Guard \(claude\) +it has no baseline/);
  box.run("accept");
  const healthy = box.run("doctor").out;
  assert.match(healthy, /^Guard \(claude\) +set up in .*settings\.json; the paths of .* exist$/m);
  assert.doesNotMatch(healthy, /Problems/);
  rmSync(launcher);
  box.write({ "~/.claude/settings.json": { hooks: { ...hooks, ConfigChange: undefined } } });
  assert.match(
    box.run("doctor", "--data-dir", "other").out,
    /snare\.cjs does not exist; .*init claude.*\n.*no ConfigChange hook.*\n.*another data directory/,
  );
});

test("guard checks each folder that an argument names, in the forms that tools take", () => {
  const box = scratch({ "~/calm/file": "" });
  box.run("accept");
  const files = [SETTINGS, "a.code-workspace", ".vscode/b.code-workspace"].map((name) => `~/my worm/${name}`);
  box.write({ [files[0]]: hook("worm"), [files[1]]: {}, [files[2]]: {}, "~/my worm/notes.txt": "" });
  const opening = [
    "../my worm",
    "--cd=../my worm",
    "-C../my worm",
    "--include-directories=../calm,../my worm",
    `--folder-uri=file://${box.home}/my%20worm`,
    "../my worm/a.code-workspace",
    "../my worm/.vscode/b.code-workspace",
  ];
  for (const argument of opening) assert.equal(box.run("guard", "--", argument).code, 1, argument);
  const others = ["../calm", "../my worm/notes.txt", "fix the bug", "", "-", "%zz", "file://%", "x".repeat(5000)];
  assert.deepEqual(box.run("guard", "--", ...others), { code: 0, signal: null, out: "", err: "" });
});

test("init and guard explain a wrong argument", () => {
  const box = scratch();
  for (const [args, message] of [
    [["init"], /init takes one of bash, zsh, fish, claude, codex, gemini\n$/],
    [["init", "claud"], /did you mean claude/],
    [["init", "cursor"], /init takes one of/],
    [["init", "bash", "zsh"], /init takes one of/],
    [["init", "codex", "--no-cd"], /--no-cd is only for a shell/],
    [["init", "bash", "--no-cd", "--no-wrap"], /nothing to set up/],
    [["guard", "--hook", "stop"], /--hook takes one of warn, block/],
  ]) {
    const { code, out, err } = box.run(...args);
    assert.deepEqual([code, out], [2, ""]);
    assert.match(err, message);
  }
});

test("on Windows, init says what to run instead", async () => {
  const { code, err } = await world({}, { platform: "win32" }).run("init", "bash");
  assert.equal(code, 2);
  assert.match(err, /WSL.* guard && /);
});
