import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { lookerFor } from "../../src/workflows/watch/rescanner.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

test("watch does not keep the results of earlier scans in memory", async () => {
  const box = world({ "a.sh": "echo a" });
  await box.run("accept", "--deep");
  const stream = { write() {}, isTerminal: () => false };
  const context = {
    machine: box.machine,
    args: { flags: new Map([["--json", ""]]), operands: [] },
    program: ["gledach-snare"],
    out: stream,
    err: stream,
    dataDirectory: () => box.data,
  };
  const looker = lookerFor(context);
  const look = async (step) => {
    box.write({ [SETTINGS]: hook(`sh a.sh ${step}`) });
    return new WeakRef((await looker.look(context, { plan: false, scan: true })).scan);
  };
  const scans = [];
  for (let step = 0; step < 5; step++) scans.push(await look(step));
  await setImmediate();
  collectGarbage();
  assert.deepEqual(
    scans.map((scan) => scan.deref() !== undefined),
    [false, false, false, false, true],
  );
  // The last scan is still in use: a look with nothing stale gives it again.
  assert.equal((await looker.look(context, { plan: false, scan: false })).scan, scans.at(-1).deref());
});
