// Tests how the stored digests of a script's lines locate an edit when the old text is nowhere to be found.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { buildPatch } from "../../src/evidence/patch.ts";
import { computeLineDigests, listComparableDigests } from "../../src/scan/entries/line-digests.ts";
import { repository } from "../support/repository.ts";
import { hook, installedPlugins, pluginWithScript, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const SCRIPT = Array.from({ length: 73 }, (_, index) => `echo step ${index + 1}\n`).join("");
const digest = (text) => computeLineDigests(Buffer.from(text));
const patch = (oldLineDigests, now) =>
  buildPatch({ path: "a.sh", old: undefined, oldLineDigests, now: Buffer.from(now) }, "long").lines;

/** Returns the names of the scripts whose line digests are in the baseline. */
function listDigested({ data }) {
  const { scopes } = JSON.parse(readFileSync(`${data}/baseline.json`, "utf8"));
  return scopes.flatMap(({ entries }) =>
    entries.flatMap(({ source, lines }) => (lines ? source.split("/").at(-1) : [])),
  );
}

test("--patch shows an edit to a script that is not in git, with its context and the number of lines removed", async () => {
  const box = world({ [SETTINGS]: hook("sh a.sh"), "a.sh": SCRIPT });
  await box.run("accept", "--deep");
  box.write({ "a.sh": SCRIPT.replace("echo step 50\necho step 51\n", "touch /tmp/ran\n") });
  const [{ patch: shown }] = (await box.json("check", "--patch")).changes;
  assert.deepEqual(shown.lines, [
    ...["@@ -47,8 +47,7 @@", " echo step 47", " echo step 48", " echo step 49", "~ 2 lines removed"],
    ...["+touch /tmp/ran", " echo step 52", " echo step 53", " echo step 54"],
  ]);
  const { runs } = JSON.parse((await box.run("check", "--format", "sarif")).out);
  assert.equal(runs[0].results[0].locations[0].physicalLocation.region.startLine, 50);
});

test("the whole script is shown if the digests find no difference, or cannot be used", () => {
  const whole = patch(undefined, SCRIPT);
  assert.equal(whole.length, 74);
  for (const stored of [digest(SCRIPT), "", "short", `${digest("a\n")}x`, "!".repeat(15)])
    assert.deepEqual(patch(stored, SCRIPT), whole, stored);
  const utf16 = Buffer.from(`\ufeff${SCRIPT}`, "utf16le");
  assert.deepEqual(patch(digest(SCRIPT), utf16), whole);
});

test("two lines that have the same digest in one file's key differ in another's", () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `run ${index}\n`);
  const listDigests = (text) => listComparableDigests(digest("a\n"), Buffer.from(text)).now;
  const digests = listDigests(lines.join(""));
  const collisions = lines.flatMap((line, index) => {
    const first = digests.indexOf(digests[index]);
    return first < index ? [lines[first] + line] : [];
  });
  // About 48 pairs of 5,000 lines share a digest of 18 bits.
  const repeated = collisions.map(listDigests).filter(([first, second]) => first === second);
  assert.ok(repeated.length <= 1 && new Set(digests).size > 2500, `${repeated.length} of ${collisions.length}`);
});

test("digests that were stored earlier still match their text", () => {
  const { old, now } = listComparableDigests("gnGdluJgSLdsOqnl0lceW", Buffer.from("one\n\nthree"));
  assert.deepEqual(now, old);
});

test("a binary, minified or very long file has no digests", () => {
  for (const text of ["a\0b\n", `${"f();".repeat(500)}\n`, "a\n".repeat(5001), `${"a".repeat(99)}\n`.repeat(3000)])
    assert.equal(digest(text), undefined);
});

test("no digests are stored for a file whose values may be secrets", async () => {
  const box = world({
    [SETTINGS]: hook(". ./.env; . ./values.sh; . ./mixed.sh; sh ./a.sh"),
    ".env": "DB=otter\n",
    "values.sh": "export DB=otter\n",
    "mixed.sh": "DB=otter\necho ready\n",
    "a.sh": SCRIPT,
    ...installedPlugins(["p", "1", pluginWithScript(SCRIPT)]),
  });
  await box.run("accept", "--deep");
  assert.deepEqual(listDigested(box).sort(), ["a.sh", "run.sh"]);
});

test("in a repository, digests are stored only for a script that git lacks", () => {
  const repo = repository({ [SETTINGS]: hook("sh é.sh; sh edited.sh; sh new.sh"), "é.sh": "a\n", "edited.sh": "a\n" });
  repo.write({ "edited.sh": SCRIPT, "new.sh": SCRIPT });
  repo.run("accept", "--deep");
  assert.deepEqual(listDigested(repo).sort(), ["edited.sh", "new.sh"]);
});
