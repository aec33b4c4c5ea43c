// Tests that only changes which the user has seen are accepted, by mixing random edits with check, accept and review.
// Every hook has a unique name, so the output shows which hooks the user saw, and the baseline which are accepted.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { countRounds, createRandom } from "../support/random.ts";
import { world } from "../support/world.ts";

const ROUNDS = countRounds({ quick: 3, full: 25 });
const STEPS = 40;
const FILES = ["~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"];
const EVENTS = ["SessionStart", "Notification", "UserPromptSubmit"];

const findHookNames = (text) => new Set(text.match(/\bhook\d+\b/g));
const without = (some, others) => [...some].filter((name) => !others.has(name));

/** Returns a function that randomly adds, removes or changes hooks, and rewrites the settings files. */
function createEditor(box, rng) {
  const hooks = [];
  let count = 0;
  const add = () => hooks.push({ file: rng.pick(FILES), event: rng.pick(EVENTS), command: `run hook${++count}` });
  const edits = [
    add,
    () => Array.from({ length: 12 }, add),
    () => hooks.splice(rng.below(hooks.length + 1), 1 + rng.below(6)),
    () => Object.assign(hooks[rng.below(hooks.length + 1)] ?? {}, { command: `run hook${++count}` }),
  ];
  return () => {
    rng.pick(edits)();
    for (const file of FILES) {
      const hooksForEvent = (event) => hooks.filter((hook) => hook.file === file && hook.event === event);
      const table = EVENTS.map((event) => [
        event,
        [{ hooks: hooksForEvent(event).map(({ command }) => ({ type: "command", command })) }],
      ]);
      box.write({ [file]: { hooks: Object.fromEntries(table) } });
    }
  };
}

/** Runs `review` in this process, and calls `answer` for the reply to each prompt. */
async function review(box, answer) {
  const input = Object.assign(new PassThrough(), { isTTY: true });
  const stdin = Object.getOwnPropertyDescriptor(process, "stdin");
  const { write } = process.stdout;
  Object.defineProperty(process, "stdin", { value: input, configurable: true });
  process.stdout.write = (text, ...rest) =>
    String(text).includes("Accept? [y]es") ? input.write(`${answer()}\n`) : write.call(process.stdout, text, ...rest);
  try {
    return await box.runOn(true, ["review"]);
  } finally {
    process.stdout.write = write;
    Object.defineProperty(process, "stdin", stdin);
  }
}

test("a change is accepted only if it was printed, and after an alarm only if the user had already seen it", async () => {
  const rng = createRandom(23);
  // Counts each situation, to make sure that the random steps cover all of them.
  const coverage = { leftPending: 0, acceptedWithoutAlarm: 0, reviewed: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const box = world();
    const edit = createEditor(box, rng);
    const readAccepted = () => findHookNames(readFileSync(join(box.data, "baseline.json"), "utf8"));
    await box.run("accept");
    /** The hooks printed since the last alarm began, or null if no alarm is pending. */
    let alarm = null;
    for (let step = 0; step < STEPS; step++) {
      const action = rng.pick(["edit", "edit", "edit", "check", "json", "accept", "accept", "only", "review"]);
      const where = `round ${round}, step ${step}: ${action}`;
      if (action === "edit") {
        edit();
        continue;
      }
      const before = readAccepted();
      const { changes } = await box.json("check");
      const ids = changes.filter(() => rng.below(2)).map(({ entry }) => entry.id);
      const args = {
        check: ["check"],
        json: ["check", "--json"],
        accept: ["accept"],
        only: ["accept", "--only", ...ids],
      };
      if (action === "only" && ids.length === 0) continue;
      const answer = () => {
        if (rng.below(4) === 0) edit();
        return rng.pick(["y", "y", "n", "n", "a", "q"]);
      };
      const { code, out } =
        action === "review" ? await review(box, answer) : await box.runOn(rng.below(2) === 0, args[action]);
      const printed = findHookNames(stripVTControlCharacters(out));
      const newlyAccepted = [...without(readAccepted(), before), ...without(before, readAccepted())];
      const pending = (await box.json("check")).changes;
      assert.notEqual(code, 2, where);
      assert.deepEqual(without(newlyAccepted, printed), [], where);
      if (action === "accept") {
        assert.deepEqual(without(newlyAccepted, alarm ?? printed), [], where);
        assert.equal(code, pending.length > 0 ? 1 : 0, where);
        assert.ok(alarm || code === 0, where);
        coverage[alarm ? "leftPending" : "acceptedWithoutAlarm"] += alarm ? code : Number(newlyAccepted.length > 0);
        // `accept` has just printed the changes that it left pending, so a second `accept` must succeed.
        if (code === 1 && rng.below(2)) {
          assert.equal((await box.run("accept")).code, 0, where);
          pending.length = 0;
        }
      }
      if (action === "review") coverage.reviewed += newlyAccepted.length;
      if (action === "json") continue;
      if (pending.length === 0) alarm = null;
      else if (action === "check") alarm = printed;
      else if (action !== "only") alarm = new Set([...(alarm ?? []), ...printed]);
    }
  }
  assert.ok(Math.min(...Object.values(coverage)) > 0, JSON.stringify(coverage));
});
