// Tests an entry's `key`, which identifies the same hook across clones and machines, unlike its `id`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, SETTINGS } from "../support/samples.ts";
import { link } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const cloneFiles = (root) => ({
  [`${root}/.git/HEAD`]: "",
  [`${root}/${SETTINGS}`]: hook("sh a.sh; sh alias.sh"),
  [`${root}/pkg/${SETTINGS}`]: hook("sh ../b.sh"),
  [`${root}/a.sh`]: "a",
  [`${root}/b.sh`]: "b",
  [`${root}/alias.sh`]: link("a.sh"),
});
const userFiles = (plugin, codexHome) => ({
  "~/.claude/settings.json": hook("sh ~/h.sh"),
  "~/h.sh": "",
  "~/.claude/plugins/installed_plugins.json": { plugins: { "p@m": { installPath: plugin } } },
  [`${plugin}/hooks/hooks.json`]: hook("x"),
  [`${codexHome}/hooks.json`]: hook("x"),
});

test("the same hooks in another clone on another machine have the same keys but different ids", async () => {
  const here = world(
    { ...cloneFiles("~/one"), ...userFiles("/plugins/1", "/opt/a") },
    { env: { CODEX_HOME: "/opt/a" } },
  );
  const there = world(
    { ...cloneFiles("/srv/x/two"), ...userFiles("/cache/2", "/var/b") },
    { platform: "darwin", env: { CODEX_HOME: "/var/b" } },
  );
  const ours = await here.entries("--deep", "~/one", "~/one/pkg");
  const theirs = await there.entries("--deep", "/srv/x/two", "/srv/x/two/pkg");
  const keys = (entries) => entries.map(({ key }) => key).sort();
  assert.deepEqual(keys(theirs), keys(ours));
  assert.equal(new Set(keys(ours)).size, 8);
  assert.equal(ours.filter(({ id }) => theirs.some((other) => other.id === id)).length, 3);
});

test("the key changes with the command, the event, the file, and the truncated part of a matcher", async () => {
  const long = "m".repeat(200);
  const variants = [
    { [SETTINGS]: hook("a") },
    { [SETTINGS]: hook("b") },
    { [SETTINGS]: hook("a", "Stop") },
    { [SETTINGS]: hook("a", "Stop", {}, `${long}1`) },
    { [SETTINGS]: hook("a", "Stop", {}, `${long}2`) },
    { ".claude/settings.local.json": hook("a") },
    { [`~/${SETTINGS}`]: hook("a") },
  ];
  const keys = await Promise.all(variants.map(async (files) => (await world(files).entries())[0].key));
  assert.equal(new Set(keys).size, variants.length);
});

test("the key is stored in the baseline, so a removed entry still has it", async () => {
  const box = world({ [SETTINGS]: hook("a") });
  const [{ key }] = await box.entries();
  await box.after({ [SETTINGS]: null });
  assert.match(key, /^[0-9a-f]{32}$/);
  assert.equal((await box.json("check")).changes[0].entry.key, key);
});
