// Tests the shared sets that record which hooks reach a script.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHookSetLister, createHookSetMerger } from "../../src/scan/reach/hook-sets.ts";

const hooks = Array.from({ length: 10_000 }, (_, i) => ({ entry: { id: `${i}`.padStart(5, "0"), when: "event" } }));

test("after five million hook-script pairs, a script lists only its first 20 hooks and is marked truncated", () => {
  const [list, all] = [createHookSetLister(), { hooks }];
  const lists = Array.from({ length: 501 }, () => list(all));
  const shape = ({ reachedBy, isTruncated }) => [reachedBy.length, reachedBy[0].id, isTruncated];
  assert.deepEqual(lists.slice(-2).map(shape), [
    [10_000, "00000", false],
    [20, "00000", true],
  ]);
});

test("merging hook sets keeps the earliest hook first, and returns the same object for the same inputs", () => {
  const merge = createHookSetMerger();
  const [late, early] = [{ hooks: hooks.slice(2, 4) }, { hooks: hooks.slice(0, 3) }];
  const merged = merge([late, early]);
  assert.deepEqual(merged.hooks, hooks.slice(0, 4));
  assert.ok(merge([late, early]) === merged && merge([late, merged]) === merged);
});
