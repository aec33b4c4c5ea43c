// Tests that a settings file which is unreadable, malformed or huge is reported, and does not stop the scan.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { asOrdinaryUser } from "../support/ordinary-user.ts";
import { skipWithout } from "../support/required-programs.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { link, scratch } from "../support/scratch.ts";

/** Each case has the cause that `check` prints, a function that breaks the file, and any programs that it needs. */
const BAD_FILES = [
  ["a FIFO, not a regular file", (box) => execFileSync("mkfifo", [box.path(SETTINGS)]), "mkfifo"],
  ["a device, not a regular file", (box) => box.write({ [SETTINGS]: link("/dev/zero") })],
  ["a loop of links", (box) => box.write({ [SETTINGS]: link("settings.json") })],
  ["a folder, not a regular file", (box) => mkdirSync(box.path(SETTINGS))],
  ["larger than 16 MiB", (box) => [writeFileSync(box.path(SETTINGS), ""), truncateSync(box.path(SETTINGS), 1 << 30)]],
  ["nested more than 200 deep at line 1, column 201", (box) => box.write({ [SETTINGS]: "[".repeat(1e6) })],
  ["stray symbol at line 2, column 6", (box) => box.write({ [SETTINGS]: '{\n"a": hunter2 }' })],
];
for (const [cause, breakFile, ...programs] of BAD_FILES) {
  test(`a bad settings file is reported as unreadable, and other files are still scanned: ${cause}`, (t) => {
    if (skipWithout(t, ...programs)) return;
    const box = scratch({ [SETTINGS]: hook("guard", "Stop") });
    box.run("check");
    box.write({ [SETTINGS]: null, ".cursor/hooks.json": hook("other", "stop") });
    breakFile(box);
    const { code, out } = box.run("check");
    assert.equal(code, 1);
    assert.equal(
      out,
      `ADDED   start unreadable  home/app/${SETTINGS}\n         ${cause}\nADDED   event stop  home/app/.cursor/hooks.json\n         other\n`,
    );
    box.run("accept");
    assert.equal(box.run("check").code, 0);
  });
}

test("a file without read permission is reported, and so is a later change to it", (t) => {
  const box = scratch({ [SETTINGS]: hook("x") });
  const run = asOrdinaryUser(t, box);
  if (!run) return;
  chmodSync(box.path(SETTINGS), 0o200);
  assert.match(run("check").out, /start unreadable .*\n +permission denied/);
  assert.equal(run("check").code, 0);
  writeFileSync(box.path(SETTINGS), "{}");
  assert.match(run("check").out, /^CHANGED start unreadable/);
});

test("a file is reported as unreadable if a matcher shared by many hooks expands to more than 64 MiB", () => {
  const box = scratch({
    [SETTINGS]: { hooks: { Stop: [{ matcher: "m".repeat(4e6), hooks: Array(5000).fill({ command: "x" }) }] } },
  });
  assert.match(box.runProcess({}, "list").out, /^start unreadable .*\n +more than 64 MiB of hooks/);
});

test("a file with a million hooks is reported as unreadable", () => {
  const box = scratch({ [SETTINGS]: JSON.stringify({ hooks: { Stop: Array(1e6).fill(1) } }) });
  assert.match(box.runProcess({}, "list").out, /^start unreadable .*\n +more than 64 MiB of hooks/);
});
