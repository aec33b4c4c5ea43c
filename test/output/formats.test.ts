// Tests the text, Markdown, SARIF and JSON formats: escaping of hostile text, the schema, colour and progress.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { main } from "../../src/cli/main.ts";
import { createProgress } from "../../src/cli/printing/progress.ts";
import { upgradedWorld } from "../support/released-baselines.ts";
import { repository } from "../support/repository.ts";
import { hook, installedPlugins, pluginWithScript, SECRETS, SETTINGS, TASKS, task } from "../support/samples.ts";
import { ROOT } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const HOSTILE = "x` ``` </code><img src=x> [a](https://example.invalid) @team |\n# h \x1b[2K\u202e\u200b\r {0}";

/** Creates a world with added, changed and removed entries. A file name, event, matcher and command are hostile. */
async function worldWithChanges() {
  const box = world({ [SETTINGS]: { hooks: { ...hook("old", "Stop").hooks, ...hook("gone", "Gone").hooks } } });
  await box.after({
    [SETTINGS]: hook("new", "Stop"),
    [`${HOSTILE.replaceAll("/", "")}.code-workspace`]: "{",
    ".cursor/hooks.json": hook(HOSTILE, HOSTILE, {}, HOSTILE),
  });
  return box;
}

test("hostile text cannot add, hide or overwrite a line in the text format", async () => {
  const { out } = await (await worldWithChanges()).run("check");
  assert.match(out, /^[ -~\n]+$/);
  assert.deepEqual(
    out
      .trimEnd()
      .split("\n")
      .map((line) => line.slice(0, 8).trim()),
    [
      ...["ADDED", "", "REMOVED", "", "-", "CHANGED", "", "was", "ADDED", "", "-", "-", "-"],
      ...["", "Look fir", "event", "cont", "x`"],
    ],
  );
});

for (const command of ["check", "explain"]) {
  test(`in ${command}'s Markdown, hostile text is only ever inside a code span`, async () => {
    const { out } = await (await worldWithChanges()).run(command, "--format", "markdown");
    assert.ok(out.includes("<img"));
    const outside = out.replace(/(?<!`)(`+)(?!`)[^\n]*?(?<!`)\1(?!`)/g, "");
    assert.doesNotMatch(outside, /[`<>@[\]]|^# /m);
  });
}

test("SARIF has a result for each change, with an encoded relative path and no live link", async () => {
  const { out, code } = await (await worldWithChanges()).run("check", "--format", "sarif");
  const { results, tool } = JSON.parse(out).runs[0];
  assert.equal(code, 1);
  assert.deepEqual(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id).sort(), [
    "added",
    "added",
    "changed",
    "removed",
  ]);
  const uris = results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri);
  assert.deepEqual(uris.toSorted().slice(0, 3), [SETTINGS, SETTINGS, ".cursor/hooks.json"]);
  assert.match(uris.toSorted()[3], /^[\w%().-]+$/);
  const { text } = results[uris.indexOf(".cursor/hooks.json")].message;
  assert.ok(text.includes("\\[a\\](") && text.includes("{{0}}"));
});

test("a secret in a file's path is not in SARIF's URI", () => {
  const { text } = SECRETS[0];
  const repo = repository({});
  repo.run("accept", "-r");
  repo.commit({ [`${text}/${SETTINGS}`]: hook("planted") });
  for (const args of [
    ["check", "-r"],
    ["diff", "HEAD~", "HEAD"],
  ]) {
    const [{ locations }] = JSON.parse(repo.run(...args, "--format", "sarif").out).runs[0].results;
    const { uri } = locations[0].physicalLocation.artifactLocation;
    assert.match(decodeURIComponent(uri), /^[a-z\d-]*\[redacted\]\/\.claude\/settings\.json$/);
  }
});

test("the schema lists exactly the fields that a report has", async () => {
  const schema = JSON.parse(readFileSync(join(ROOT, "docs/report.schema.json"), "utf8"));
  const long = (end, A) => hook(`echo ${"word ".repeat(40)}${end}`, "Stop", { if: "Bash(*)", env: { A }, cwd: A });
  const box = repository({
    [SETTINGS]: hook("sh a.sh"),
    "a.sh": "1",
    ".codex/hooks.json": hook('sh "steps/$STEP.sh"'),
    "steps/one.sh": "",
    "~/twin/.claude/settings.json": hook("sh a.sh"),
    ".cursor/hooks.json": long("a", "1"),
    [TASKS]: task("x", { options: { shell: { executable: "sh" } } }),
    ...installedPlugins(["p", "1", pluginWithScript("1")]),
  });
  box.run("accept", "--deep");
  for (let step = 2; step < 14; step++) box.commit({ "a.sh": `${step}` });
  box.write({
    "steps/one.sh": "2",
    ".cursor/hooks.json": long("b", "2"),
    ...installedPlugins(["p", "2", pluginWithScript("2")]),
  });
  const reports = [box.json("check", "--all", "--patch", "~/twin"), box.json("check", "nowhere"), box.json("report")];
  box.write({ "~/team.json": box.run("export").out });
  box.git("checkout", "-b", "side");
  box.commit({});
  box.git("checkout", "main");
  box.git("merge", "--no-ff", "--no-commit", "side");
  box.commit({ [SETTINGS]: hook("merged") });
  const [found, log] = [box.json("find", "word", "--branches"), box.json("log")];
  reports.push(found, log, box.json("check", "--approved", "~/team.json"));
  box.write({ "~/twin/.cursor/hooks.json": hook('eval "$(tool env)"', "stop") });
  reports.push(box.json("find", "absent", "~/twin"));
  const blob = box.git("rev-parse", "HEAD:a.sh");
  rmSync(box.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  reports.push(box.json("log", "--deep"));
  const keys = (objects) => [...new Set(objects.flatMap(Object.keys))].sort();
  assert.deepEqual(keys(reports), Object.keys(schema.properties).sort());
  const entries = [reports[0], found, box.json("audit")].flatMap((report) => report.entries);
  assert.deepEqual(keys(entries), Object.keys(schema.$defs.entry.properties).sort());
  const newlyWatched = (await upgradedWorld("baseline-v1-starved").json("check")).changes;
  // risk-formats.test.ts covers these two fields.
  const rare = { moved: true, mayNotBeNew: true };
  assert.deepEqual(
    keys([...reports[0].changes, ...newlyWatched, ...log.commits[0].changes, rare]),
    Object.keys(schema.$defs.change.properties).sort(),
  );
  assert.deepEqual(keys(log.commits), Object.keys(schema.$defs.commit.properties).sort());
  for (const { product, machine } of reports) {
    assert.deepEqual(product, { name: "gledach-snare", version: box.run("--version").out.trim() });
    assert.deepEqual(machine, { hostname: hostname(), platform: process.platform });
  }
});

test("colour appears only on a terminal, and not under NO_COLOR", async () => {
  const box = await worldWithChanges();
  const isColoured = async (isTerminal) => {
    let text = "";
    const out = {
      write: (more) => {
        text += more;
      },
      isTerminal: () => isTerminal,
    };
    await main(["check", "--data-dir", box.data], { version: "", program: [] }, { out, err: out }, box.machine);
    return text.includes("\x1b[1;");
  };
  assert.deepEqual([await isColoured(true), await isColoured(false)], [true, false]);
  box.env.NO_COLOR = "1";
  assert.equal(await isColoured(true), false);
});

test("progress appears only on a terminal and after a delay, and is cleared at the end", () => {
  const captureProgress = (isTerminal, step) => {
    const written = [];
    let time = 0;
    const stream = { write: (text) => written.push(text), isTerminal: () => isTerminal };
    const progress = createProgress(
      stream,
      (done) => `Reading ${done} of 3`,
      () => time,
    );
    for (let done = 1; done <= 2; done++) {
      time += step;
      progress.show(done);
    }
    progress.clear();
    return written;
  };
  assert.deepEqual(
    [captureProgress(true, 150), captureProgress(true, 1), captureProgress(false, 150)],
    [["\r\x1b[KReading 2 of 3", "\r\x1b[K"], [], []],
  );
});

test("a JSON report that is written in chunks equals the output of JSON.stringify", async () => {
  const many = (count) => ({ hooks: { Stop: Array.from({ length: count }, (_, i) => ({ command: `sh a.sh ${i}` })) } });
  for (const count of [0, 1, 499, 500, 1200]) {
    const box = world({ "a.sh": "" });
    await box.after({ [SETTINGS]: many(count) }, "--deep");
    const { out } = await box.run("check", "--json");
    const report = JSON.parse(out);
    assert.equal(out, `${JSON.stringify(report, undefined, 2)}\n`);
    assert.equal(out, readFileSync(join(box.data, "latest.json"), "utf8"));
    assert.deepEqual([report.entries.length, report.changes.length], Array(2).fill(count && count + 1));
  }
});
