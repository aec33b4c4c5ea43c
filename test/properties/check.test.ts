// Property tests of `check` on random settings: cosmetic edits raise no alarm, real edits do, and secrets never leak.
import assert from "node:assert/strict";
import { test } from "node:test";
import { countRounds, createRandom } from "../support/random.ts";
import { SECRETS } from "../support/samples.ts";
import { readAllFiles } from "../support/scratch.ts";
import { world } from "../support/world.ts";
import { findStrings, generateItems, SETTINGS_PATHS, toSettingsFile } from "./settings-generator.ts";

const ROUNDS = countRounds({ quick: 4, full: 60 });

/** Each function changes the generated hooks or tasks in place, in a way that affects what runs. */
const EDITS = [
  (rng, items) => {
    const [holder, key] = rng.pick(findStrings(items));
    holder[key] += rng.pick(["x", " ", "\n", "\u200b", `${" ".repeat(200)};x`]);
  },
  (rng, items) => items.push(structuredClone(rng.pick(items))),
  (_rng, items) => items.pop(),
  (rng, items) => Object.assign(rng.pick(items), { [rng.pick(["shell", "cwd", "url", "unheardOf"])]: "new" }),
  (rng, items) => {
    const item = rng.pick(items);
    item.args = item.args ? rng.pick([item.args.toReversed(), [item.args.join(" ")]]) : [""];
  },
];

for (const [seed, path] of SETTINGS_PATHS.entries()) {
  test(`${path}: reformatting, reordering and cosmetic edits never raise an alarm`, async () => {
    const rng = createRandom(seed);
    const box = world();
    for (let round = 0; round < ROUNDS; round++) {
      const items = generateItems(rng, path);
      box.write(toSettingsFile(rng, path, items));
      assert.equal((await box.entries()).length, items.length, `round ${round}`);
      assert.deepEqual(await box.after(toSettingsFile(rng, path, items)), [], `round ${round}`);
    }
  });

  test(`${path}: changing anything that runs always raises an alarm`, async () => {
    const rng = createRandom(seed + 100);
    const box = world();
    for (let round = 0; round < ROUNDS * 2; round++) {
      const items = generateItems(rng, path);
      box.write(toSettingsFile(rng, path, items));
      rng.pick(EDITS)(rng, items);
      const changes = await box.after(toSettingsFile(rng, path, items));
      assert.ok(changes.length > 0 && !changes.includes("ADDED unreadable"), `round ${round}: ${changes}`);
    }
  });

  test(`${path}: no recognised secret reaches stdout, stderr or the data directory`, async () => {
    const rng = createRandom(seed + 200);
    for (let round = 0; round < ROUNDS / 2; round++) {
      const box = world();
      const items = generateItems(rng, path);
      const { text, secret } = rng.pick(SECRETS);
      const [holder, key] = rng.pick(findStrings(items));
      const planted = `${"x".repeat(rng.pick([0, 0, 130, 150]))}${rng.pick([" ", "; ", "\n", " $("])}${text}${rng.pick(["", " y", ")"])}`;
      if (rng.below(5) === 0 && !Array.isArray(holder)) holder[planted] = "as a key";
      else holder[key] = planted;
      const outputs = [await box.run("check")];
      const content = toSettingsFile(rng, path, items)[path];
      box.write({ [path]: rng.below(5) === 0 ? content.slice(0, -2) : content });
      for (const command of [
        "check --verbose",
        "check --format sarif",
        "check --format markdown",
        "list --json",
        "explain --deep",
        "doctor",
        "accept --deep",
        "report",
      ]) {
        outputs.push(await box.run(...command.split(" ")));
      }
      assert.equal(outputs[1].code, 1);
      const everything = JSON.stringify(outputs) + readAllFiles(box.data);
      for (const piece of [secret.slice(0, 6), secret.slice(-6)])
        assert.ok(!everything.includes(piece), `round ${round}: ${everything.split(piece)[0].slice(-200)}`);
    }
  });
}
