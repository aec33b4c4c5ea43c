// For tests that need a program which not every machine has. Only git and sh are taken for granted.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

function skipOrFail(t, reason) {
  assert.ok(!process.env.CI, `${reason}, and CI must run this test`);
  t.skip(reason);
  return true;
}

/**
 * Skips the test unless all of `programs` are on PATH: `if (skipWithout(t, "python3")) return;`.
 * When CI is set the test fails instead, so that a build cannot pass by leaving tests out.
 */
export function skipWithout(t, ...programs) {
  const missing = programs.find((program) => spawnSync("/bin/sh", ["-c", `command -v ${program}`]).status !== 0);
  return missing !== undefined && skipOrFail(t, `${missing} is not installed`);
}

/** A Node that runs TypeScript without a build: this one, or else the one that the variable NODE_24 names. */
export const TYPESCRIPT_NODE = process.features.typescript ? process.execPath : process.env.NODE_24;

/** Like `skipWithout`, for a test that needs `TYPESCRIPT_NODE`. */
export function skipWithoutTypeScriptNode(t) {
  return !TYPESCRIPT_NODE && skipOrFail(t, "this Node cannot run TypeScript, and NODE_24 does not name one that can");
}
