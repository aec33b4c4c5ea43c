// Tests the basics of the command line: the format of an alarm, hints, usage errors, help and exit codes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skipWithout } from "../support/required-programs.ts";
import { hook, SECRETS, SETTINGS, TASKS } from "../support/samples.ts";
import { FIXTURES, fixtureScratch, ROOT, scratch } from "../support/scratch.ts";

test("the first check records a baseline, the second prints nothing, and an added hook prints the documented two-line alarm", () => {
  const box = fixtureScratch();
  const first = box.run("check");
  assert.equal(first.code, 0);
  assert.ok(
    first.out.startsWith(`First run: recorded 7 entries (3 start, 2 auto, 2 event) in ${box.data}/baseline.json\n`),
  );
  assert.match(first.out, /npm run watch.*guard\.sh/s);
  assert.doesNotMatch(first.out, /npm publish/);
  assert.deepEqual(box.run("check"), { code: 0, signal: null, out: "", err: "" });

  cpSync(join(FIXTURES, "added"), box.home, { recursive: true });
  const { code, out, err } = box.run("check");
  assert.equal(code, 1);
  assert.equal(
    out,
    "ADDED   start SessionStart  home/.claude/settings.json  matcher startup\n         node C:/Fixtures/gledach-snare/added-hook.mjs\n",
  );
  assert.match(err, /^To trust these changes, run: .* accept\n$/);
  assert.equal(box.run("check").code, 1);
  assert.ok(box.run("accept").out.startsWith(out));
  assert.equal(box.run("check").code, 0);
});

test("CHANGED and REMOVED alarms have the documented layout, with entries that run at start first", () => {
  const box = fixtureScratch();
  box.write({ "../../srv/.claude/settings.json": hook("./guard.sh", "PreToolUse", {}, "Bash") });
  const folders = [".", "../../srv"];
  box.run("check", ...folders);
  box.write({
    "../../srv/.claude/settings.json": null,
    [TASKS]: readFileSync(box.path(TASKS), "utf8").replace("run watch", "run watch:all"),
  });
  assert.deepEqual(box.run("check", ...folders).out.split("\n"), [
    "CHANGED start folderOpen  home/app/.vscode/tasks.json  task watch",
    "         npm run watch:all",
    "     was npm run watch",
    `REMOVED event PreToolUse  ${box.root}/srv/.claude/settings.json  matcher Bash`,
    "         ./guard.sh",
    "       - removes a hook that can block",
    "",
  ]);
});

test("the suggested accept command runs as printed, even if the folder's name has shell or control characters", (t) => {
  if (skipWithout(t, "bash")) return;
  const name = "it's $(touch pwned) \x1b[31m\n";
  const box = scratch({ [`${name}/${SETTINGS}`]: hook("x") });
  const flags = ["--data-dir", "other data", "--deep"];
  box.run("check", ...flags);
  const { err } = box.run("check", ...flags, name);
  assert.ok(!err.includes("\x1b") && err.split("\n").length === 2);
  spawnSync("bash", ["-c", err.slice(err.indexOf("run: ") + 5).replace("node", process.execPath)], {
    cwd: box.project,
    env: box.env,
  });
  assert.equal(box.run("check", ...flags, name).code, 0);
  assert.ok(!existsSync(box.path("pwned")) && !existsSync(box.data));
});

test("a hint shows a folder name that only resembles a secret, but never a real token", () => {
  const [name, token] = ["sk-learn-demo", SECRETS[5]];
  const box = scratch({ [`${name}/${SETTINGS}`]: hook("x"), [`${token.text}/${SETTINGS}`]: hook("x") });
  box.run("check");
  assert.match(box.run("check", name).err, /, run: .* accept sk-learn-demo\n$/);
  assert.equal(
    box.run("check", token.text).err,
    "To trust these changes, run accept with the same folders and flags\n",
  );
  box.run("accept", name, token.text);
  box.write({ [name]: null, [token.text]: null });
  const { err } = box.run("check", "--all");
  assert.ok(
    err.includes(`forget ${box.path(name)}\n`) && err.includes(`run forget on ${box.path("[redacted]")}\n`),
    err,
  );
});

test("list, doctor, explain and report write nothing, and doctor shows no command", () => {
  const box = fixtureScratch();
  const { status, changes, entries } = box.json("list");
  assert.deepEqual([status, changes, entries.length], ["listed", [], 7]);
  assert.match(
    box.run("list").out,
    /^event PreToolUse {2}home\/\.claude\/settings\.json {2}matcher Bash\n {9}\.\/guard\.sh$/m,
  );
  const doctor = box.run("doctor", "--verbose").out;
  assert.match(doctor, /none yet.*home\/\.codex\/config\.toml.*Locations with no file.*home\/\.codex\/hooks\.json/s);
  for (const { line } of entries) assert.ok(!doctor.includes(line));
  assert.equal(box.run("explain").code, 0);
  assert.match(box.run("report").out, /no report yet.* check\n/);
  assert.ok(!existsSync(box.data));
  box.run("check", "--deep");
  assert.match(box.run("doctor").out, /Baseline +healthy: 7 entries in 2 scopes, deep/);
});

test("report prints the last check's report, which is an error if that check failed", () => {
  const box = fixtureScratch();
  box.run("check");
  for (const badArgs of [["no-such-folder"], ["--no-such-flag"]]) {
    box.run("check");
    assert.equal(box.run("report").out, readFileSync(join(box.data, "latest.json"), "utf8"));
    assert.equal(box.json("report").status, "match");
    assert.equal(box.run("check", ...badArgs).code, 2);
    assert.equal(box.json("report").status, "error");
  }
});

const USAGE_ERRORS = [
  [["chekc"], "unknown command chekc; did you mean check?"],
  [["frobnicate"], "unknown command frobnicate; --help lists the commands"],
  [["check", "--depe"], "check has no flag --depe; did you mean --deep?"],
  [["check", "--format", "xml"], "--format takes one of text, json, sarif, markdown, not xml"],
  [["check", "--data-dir"], "--data-dir needs a value"],
  [["check", "--deep", "--no-deep"], "--deep and --no-deep cannot be used together"],
  [["list", "nowhere"], "nowhere: no such folder"],
  [["list", TASKS], `${TASKS}: a file, not a folder`],
  [["accept", "--only", "abc"], "abc is not an id: an id is 16 hex digits, as check --verbose shows them"],
  [["accept", "--note", "--olny"], "--note needs a value"],
  [["accept", "--note", "--only=1"], "--note needs a value"],
  [["diff", "-C", "--deep"], "-C needs a value"],
  [["check", "-deep"], "check has no flag -deep; did you mean --deep?"],
  [["check", "--deep=yes"], "--deep takes no value"],
  [["report", "."], "report takes no folder"],
  [["forget"], "forget needs a folder"],
];
for (const [args, message] of USAGE_ERRORS) {
  test(`${args.join(" ")} exits 2 with a usage message`, () =>
    assert.deepEqual(fixtureScratch().run(...args), {
      code: 2,
      signal: null,
      out: "",
      err: `gledach-snare: ${message}\n`,
    }));
}

test("--version prints the version, and --help describes each command", () => {
  const box = scratch();
  assert.equal(box.run("--version").out, `${JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version}\n`);
  const { out, code } = box.run("--help");
  assert.deepEqual([code, box.run().code], [0, 2]);
  const names = out.match(/(?<=^ {2})[a-z]+/gm);
  assert.deepEqual([names.slice(0, 5), names.length], [["audit", "accept", "init", "check", "review"], 16]);
  for (const name of names)
    assert.match(
      box.run(name, "--help").out,
      new RegExp(`^Usage: gledach-snare ${name}.*\nExamples?\n[^\n]*gledach-snare ${name}`, "s"),
    );
});

test("check does not crash on a closed pipe, and still exits 1 for a change", async () => {
  const box = scratch();
  box.run("check");
  box.write({ [SETTINGS]: { hooks: { Stop: Array.from({ length: 3000 }, (_, i) => ({ command: `run ${i}` })) } } });
  const child = box.start("check");
  child.stdout.destroy();
  const [err, [code]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  assert.equal(code, 1);
  assert.match(err.join(""), /^To trust[^\n]*\n$/);
});

test("a crash exits 2, without a stack trace", () => {
  const box = scratch({ "break.cjs": 'require("node:fs").readdirSync = () => { throw new TypeError("boom"); };' });
  const { code, err } = box.runWith({ node: ["--require", "./break.cjs"] }, "check");
  assert.deepEqual([code, err], [2, "gledach-snare: internal error, so there is no answer: boom\n"]);
});

test("these tests read system-wide settings from the scratch folder, not from the real machine", () => {
  const managed = ["etc/claude-code", "Library/Application Support/ClaudeCode"];
  const box = scratch(Object.fromEntries(managed.map((path) => [`../../${path}/managed-settings.json`, hook("ours")])));
  assert.deepEqual(
    box.json("list").entries.map(({ scope, line }) => [scope, line]),
    [["user", "ours"]],
  );
});
