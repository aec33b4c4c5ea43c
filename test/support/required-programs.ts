// For tests that need a program which not every machine has. Only git and sh are taken for granted.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

/** Programs that may be missing even in CI. */
const OPTIONAL = ["zsh", "fish"];

/**
 * Skips the test unless all of `programs` are on PATH: `if (skipWithout(t, "python3")) return;`.
 * When CI is set the test fails instead, so that a build cannot pass by leaving tests out.
 */
export function skipWithout(t, ...programs) {
  const missing = programs.find((program) => spawnSync("/bin/sh", ["-c", `command -v ${program}`]).status !== 0);
  if (!missing) return false;
  assert.ok(!process.env.CI || OPTIONAL.includes(missing), `${missing} is not installed, and CI must run this test`);
  t.skip(`${missing} is not installed`);
  return true;
}
