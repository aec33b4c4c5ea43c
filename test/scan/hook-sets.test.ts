import assert from "node:assert/strict";
import { test } from "node:test";
import { createHookSetLister, createHookSetMerger } from "../../src/scan/reach/hook-sets.ts";

const hooks = Array.from({ length: 10_000 }, (_, i) => ({ entry: { id: `${i}`.padStart(5, "0"), when: "event" } }));

test("past five million pairs, a script names its first hooks and says that there are more", () => {
  const [list, all] = [createHookSetLister(), { hooks }];
  const lists = Array.from({ length: 501 }, () => list(all));
  const shape = ({ reachedBy, isTruncated }) => [reachedBy.length, reachedBy[0].id, isTruncated];
  assert.deepEqual(lists.slice(-2).map(shape), [
    [10_000, "00000", false],
    [20, "00000", true],
  ]);
});

test("merging keeps the earliest hook first, and gives the same set for the same parts", () => {
  const merge = createHookSetMerger();
  const [late, early] = [{ hooks: hooks.slice(2, 4) }, { hooks: hooks.slice(0, 3) }];
  const merged = merge([late, early]);
  assert.deepEqual(merged.hooks, hooks.slice(0, 4));
  assert.ok(merge([late, early]) === merged && merge([late, merged]) === merged);
});
