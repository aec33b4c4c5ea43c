import assert from "node:assert/strict";
import { test } from "node:test";
import { costly, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const stop = (...commands) => ({ hooks: { Stop: commands.map((command) => ({ command })) } });
const crowd = Array.from({ length: 2000 }, (_, i) => `echo ${i}`);
const sourcesOf = (entries, wanted) => entries.filter(({ type }) => type === wanted).map(({ source }) => source);

test("what one folder's hooks use up is there again for the next folder's", async () => {
  const box = world({
    [`~/a/${SETTINGS}`]: stop("sh greedy.sh", ...crowd),
    "~/a/greedy.sh": costly(4000),
    [`~/b/${SETTINGS}`]: stop("sh long.sh", ...crowd),
    "~/b/long.sh": `${costly(100)}sh last.sh`,
    "~/b/last.sh": "",
  });
  const entries = await box.entries("--deep", "~/a", "~/b");
  assert.deepEqual(sourcesOf(entries, "unreadable"), [`home/a/${SETTINGS}`]);
  assert.deepEqual(sourcesOf(entries, "script"), ["home/a/greedy.sh", "home/b/last.sh", "home/b/long.sh"]);
});
