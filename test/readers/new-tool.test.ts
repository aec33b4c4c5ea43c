// Tests, with a made-up tool, that supporting a new tool takes only its module and one line in `TOOLS`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { renderPage } from "../../.ci/what-it-reads.ts";

import { homeRoot } from "../../src/readers/api/locations.ts";
import { settingsLocations } from "../../src/readers/shared/settings/settings.ts";
import { TOOLS } from "../../src/readers/tools.ts";
import { upgradedWorld } from "../support/released-baselines.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const tool = {
  name: "example",
  title: "Example Agent",
  docs: "https://example.invalid/hooks",

  ignores: "Every other key.",
  locations: settingsLocations(
    [
      [homeRoot(".example", "EXAMPLE_HOME"), "settings.json"],
      ["project", "example.json"],
    ],
    { hooks: { start: ["wake"] } },
  ),
  ignoredFields: { cosmetic: ["colour"], defaults: { shell: "sh" } },
  variables: { project: ["EXAMPLE_DIR"], redirecting: /^EXAMPLE_HOME$/ },
  eventDescriptions: { wake: "when the agent wakes" },
};
let loadCount = 0;

/** Registers the tool for one test only, because other test files share this process and its `TOOLS`. */
function addTool(t) {
  TOOLS.push({ load: async () => ++loadCount && { tool } });
  t.after(() => TOOLS.pop());
}

const wakeHook = (extraFields) => hook('sh "$EXAMPLE_DIR/a.sh"', "wake", extraFields);

test("a new tool's locations, variables and events are used, and its module is loaded only with --deep", async (t) => {
  addTool(t);
  const files = { "example.json": wakeHook(), "a.sh": "", "/moved/settings.json": hook("x", "sleep") };
  const box = world(files, { env: { EXAMPLE_HOME: "/moved" } });
  const before = loadCount;
  assert.deepEqual([await box.entries(), loadCount], [[], before]);
  assert.deepEqual(
    (await box.entries("--deep")).map(({ tool, when, event, scope }) => `${tool} ${when} ${event} ${scope}`),
    [
      "example start wake /home/dev/app",
      "example start script /home/dev/app",
      "example event sleep EXAMPLE_HOME=/moved",
    ],
  );
  assert.match((await box.run("explain", "--deep")).out, /Runs +when the agent wakes/);
  assert.match((await box.run("doctor", "--deep")).out, /example +home\/app\/example\.json/);
  assert.match(await renderPage(), /### Example Agent.*\| `EXAMPLE_HOME` \| Moves settings of Example Agent/s);
});

test("a new tool's cosmetic fields and defaults do not apply to other tools", async (t) => {
  addTool(t);
  const filesForBothTools = (extraFields) => ({
    "example.json": wakeHook(extraFields),
    [SETTINGS]: hook("x", "Stop", extraFields),
  });
  const box = world(filesForBothTools());
  assert.deepEqual(await box.after(filesForBothTools({ colour: "red", shell: "sh" }), "--deep"), ["CHANGED Stop"]);
  assert.deepEqual(await box.after(filesForBothTools({ colour: "red", shell: "zsh" })), [
    "CHANGED wake",
    "CHANGED Stop",
  ]);
});

test("after an upgrade, a new tool's entries are marked as newly watched, and users without the tool get no alarm", async (t) => {
  addTool(t);
  assert.deepEqual(await upgradedWorld("baseline-v1").changes("--all"), []);
  const box = upgradedWorld("baseline-v1");
  box.env.EXAMPLE_HOME = "/moved";
  box.write({
    "example.json": wakeHook(),
    "a.sh": "",
    "/moved/settings.json": hook("x", "sleep"),
    "~/.claude/settings.local.json": { env: { EXAMPLE_HOME: "/moved" } },
  });
  assert.deepEqual(
    (await box.json("check")).changes.map(
      ({ change, entry, newlyWatched }) => `${change} ${entry.event} ${newlyWatched}`,
    ),
    ["wake", "script", "env", "sleep"].map((event) => `ADDED ${event} true`),
  );
});
