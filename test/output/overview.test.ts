// Tests the short form of an alarm on a terminal, on changes whose risk and evidence are given.
import assert from "node:assert/strict";
import { test } from "node:test";
import { formatOverview } from "../../src/output/overview/overview.ts";
import { formatHighRiskItems } from "../../src/output/signals.ts";
import { formatChanges } from "../../src/output/text.ts";

const STYLE = { colour: false, verbose: false };
const CONTACTS = { kind: "contacts-host", risk: "medium", sentence: "contacts api.example.invalid" };
const READS = {
  kind: "reads-credentials",
  risk: "high",
  sentence: "reads ~/.npmrc",
  line: "cat ~/.npmrc",
  lineNumber: 3,
};

const commit = (hash, date) => ({ hash, author: "Ann", date, subject: `about ${hash}` });
const history = (more) => ({ commits: [], moreCommits: 0, isUncommitted: false, ...more });
const withSignals = (...signals) => ({ assessment: { risk: signals[0].risk, signals } });
const range = (count) => Array.from({ length: count }, (_unused, index) => index);

function changed(fields, oldLine, more = {}) {
  const now = { isScanned: true, when: "event", matcher: null, name: null, hash: fields.source, ...fields };
  const old = { ...now, line: oldLine };
  return { change: "CHANGED", entry: now, now, old, assessment: { risk: "low", signals: [] }, ...more };
}

function script(name, more = {}, fields = {}) {
  const entry = { type: "script", event: "script", source: `app/${name}`, line: "2 bytes, sha256 bb", ...fields };
  return changed(entry, "1 bytes, sha256 aa", { evidence: { lineCounts: { added: 10, removed: 2 } }, ...more });
}

const command = (event, line, oldLine, fields = {}) =>
  changed({ type: "command", event, source: "app/settings.json", line, ...fields }, oldLine);
const scripts = (count) => range(count).map((index) => script(`s${index}.sh`));
const format = (changes) => formatOverview([{ name: "app", changes }], STYLE);

test("a project's scripts are one group, with commits, files, lines and no claim of safety", () => {
  const changes = scripts(8);
  changes[0].evidence.history = history({ commits: [commit("a1", "2026-01-01")] });
  changes[1].evidence.history = history({ commits: [commit("b2", "2026-01-02"), commit("a1", "2026-01-01")] });
  changes[7].evidence.history = history({ isUncommitted: true });
  assert.equal(
    format(changes),
    `app: 8 changes; 1 not committed; 2 commits, the latest is commit b2 by Ann on 2026-01-02: about b2
CHANGED event scripts  app/  8 files, 80 lines added, 16 removed
         s7.sh, s0.sh, s1.sh, s2.sh, s3.sh, s4.sh, s5.sh, s6.sh
       - no new capability found
Some scripts are only counted; --verbose shows every script.
`,
  );
});

test("a group names each new signal with its file, and counts a watched folder's files", () => {
  const files = { changed: ["a.js"], added: ["b.js"], removed: ["c.js"] };
  const folder = script("lib/", { files, evidence: {}, ...withSignals({ ...CONTACTS, file: "b.js" }) });
  const text = format([...scripts(7), folder]);
  assert.match(text, /10 files \(1 added, 8 changed, 1 removed\), at least 70 lines added/);
  assert.match(text, /- new: contacts api\.example\.invalid \(lib\/b\.js\)\n/);
  assert.doesNotMatch(text, /no new capability/);
});

test("a group keeps the warnings about a plugin's version and an earlier release", () => {
  const evidence = { history: history({ versions: { from: "1", to: "1" } }) };
  const assessment = { risk: "medium", signals: [CONTACTS], mayNotBeNew: true };
  const text = format([
    ...scripts(6),
    ...["a", "b"].map((name) => script(name, { evidence, assessment, newlyWatched: true })),
  ]);
  assert.match(text, /^app: 8 changes; changed without a plugin update.*- 2 of them: newly watched/s);
  assert.equal(text.match(/stored nothing to compare with/g).length, 1);
});

for (const [name, change, expected] of [
  ["a command", command("Stop", "new words", "old words"), /new words\n +was old words/],
  ["an npm script", script("package.json", {}, { name: "prepare" }), /package\.json {2}npm script prepare/],
  ["an unreadable file", command("unreadable", "not JSON", "", { type: "unreadable" }), /not JSON/],
  ["a script of high risk", script("bad.sh", withSignals(READS)), /app\/bad\.sh\n.*\n +- high risk: reads/],
]) {
  test(`${name} is never folded`, () => {
    const text = format([...scripts(20), change]);
    assert.match(text, expected);
    assert.match(text, / {2}20 files/);
  });
}

test("a small edit shows its lines and its commit in place of two hashes", () => {
  const evidence = { smallEdit: ["-echo 1", "+echo 2"], history: history({ commits: [commit("a1", "2026-01-01")] }) };
  assert.equal(
    format([script("a.sh", { evidence })]),
    `CHANGED event script  app/a.sh
         -echo 1
         +echo 2
       - commit a1 by Ann on 2026-01-01: about a1
       - no new capability found
`,
  );
});

test("the same replacement in several commands is shown once, with each new command in full", () => {
  const same = ["Stop", "Setup", "Notification"].map((event) =>
    command(event, `tool run ${event}`, `go main.go run ${event}`),
  );
  const text = format([...same, command("Other", "tool run x; planted", "go main.go run x")]);
  assert.equal(
    text,
    `app: 4 changes
CHANGED 3 commands in the same way  app/settings.json
         tool …
     was go main.go …
           tool run Stop          event Stop
           tool run Setup         event Setup
           tool run Notification  event Notification
CHANGED event Other  app/settings.json
         tool run x; planted
     was go main.go run x
`,
  );
});

test("the same command in several files and events is shown once, unless something else differs", () => {
  const changes = ["de", "es"].flatMap((folder) =>
    ["Stop", "Setup"].map((event) => command(event, "new", "old", { source: `app/${folder}/SKILL.md` })),
  );
  const text = format([...changes, command("Stop", "new", "old", { condition: "Bash(git *)" })]);
  assert.match(
    text,
    /^CHANGED event Stop, event Setup {2}app\/\{de,es\}\/SKILL\.md\n +new\n +was old\nCHANGED.*only if/ms,
  );
});

test("two scripts of a group are folded, unless one has a small edit to show", () => {
  const commands = [command("Stop", "a", "b"), command("Stop", "c", "d")];
  assert.match(format([...commands, ...scripts(2)]), / {2}2 files, 20 lines added/);
  const small = script("small.sh", { evidence: { smallEdit: ["+echo 2"] } });
  assert.match(format([...commands, ...scripts(1), small]), /app\/small\.sh\n +\+echo 2\n/);
});

test("a group gives a change's first new note and counts the others, and a short alarm gives them all", () => {
  const noted = command("Setup", "a", "b", { notes: ["known", "first", "second"] });
  noted.old.notes = ["known"];
  assert.match(format([noted, ...scripts(7)]), /was b\n +- first \(and 1 more note\)\nCHANGED/);
  assert.match(format([noted]), /- known\n +- first\n +- second\n$/);
});

test("two scripts with the same counts of lines are not taken for the same edit", () => {
  assert.equal(format(scripts(2)).match(/^CHANGED/gm).length, 2);
});

test("a long list of reaching hooks is given once, and only by its events in a group", () => {
  const reachedBy = range(12).map((index) => ({ id: "", event: `LongEventName${index}`, source: "app/settings.json" }));
  const text = format(["a.sh", "b.sh"].map((name) => script(name, {}, { reachedBy })));
  const inGroup = format([
    script("a.sh", {}, { reachedBy }),
    ...range(3).map((index) => command("Stop", `${index}`, "x")),
  ]);
  assert.match(inGroup, /- reached by LongEventName0, LongEventName1, LongEventName2 and 9 more\n/);
  assert.match(text, /a\.sh\n.*reached by LongEventName0.*b\.sh\n.*reached by the same hooks as app\/a\.sh\n/s);
});

test("in full, a change's signals are capped and counted, unless everything is asked for", () => {
  const hosts = range(9).map((index) => ({
    ...CONTACTS,
    sentence: "contacts a host",
    host: `h${index}.example.invalid`,
  }));
  const change = script("a.sh", withSignals(READS, ...hosts));
  const text = formatChanges([change], STYLE);
  assert.match(text, /- high risk: reads ~\/\.npmrc \(line 3\): cat ~\/\.npmrc\n +- now contacts a host \(h0\./);
  assert.match(text, /h4\.example\.invalid\)\n +- and 4 more signals; --verbose lists them\n$/);
  assert.match(formatChanges([change], { ...STYLE, showsAll: true }), /h8\.example\.invalid\)\n$/);
});

test("many changes of high risk take three lines each, which still name their other signals", () => {
  const items = range(8).map((index) =>
    script(
      `s${index}.sh`,
      withSignals({ ...READS, lineNumber: index + 1 }, { ...READS, sentence: "opens a shell", line: "nc" }),
    ),
  );
  const lines = formatHighRiskItems(items);
  assert.deepEqual(
    [lines.length, ...lines.slice(0, 3)],
    [24, "  event script  app/s0.sh", "    reads ~/.npmrc; elsewhere opens a shell", "      line 1: cat ~/.npmrc"],
  );
  assert.equal(formatHighRiskItems(items, true).length, 40);
});

test("changes of high risk share their evidence if it is the same", () => {
  assert.equal(formatHighRiskItems(["a", "b", "c"].map((name) => script(name, withSignals(READS)))).length, 5);
});
