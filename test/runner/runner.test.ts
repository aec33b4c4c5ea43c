// Tests that the test runner cannot report success when a test has failed or has not run.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, temporaryFolder, writeFiles } from "../support/scratch.ts";

function runTestFile(body) {
  const folder = temporaryFolder();
  writeFiles({ "a.test.ts": `import { test } from "node:test";\n${body}\n` }, (name) => join(folder, name));
  const options = { env: { PATH: process.env.PATH }, encoding: "utf8" };
  return spawnSync(process.execPath, [join(ROOT, "test/run.mjs"), folder], options);
}

for (const [title, body, status, output] of [
  ["passes a passing test", 'test("a", () => {});', 0, /1 passed, 0 failed/],
  ["names the line of a failing test", 'test("a", () => { throw new Error("no"); });', 1, /FAILED a .*a\.test\.ts:2:/],
  ["fails if a test ends the process", 'test("a", () => process.exit(0));', 1, /ended before.*\n.*a\.test\.ts/],
  ["fails if there is no test", "", 1, /0 passed/],
]) {
  test(`the runner ${title}`, () => {
    const result = runTestFile(body);
    assert.match(result.stdout, output);
    assert.equal(result.status, status);
  });
}
