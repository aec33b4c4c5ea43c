// `watch` can run for weeks, so its memory must not grow with the number of rescans.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createHost } from "../../src/workflows/host.ts";
import { createRescanner } from "../../src/workflows/watch/rescanner.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

test("watch does not keep the results of earlier scans in memory", async () => {
  const box = world({ "a.sh": "echo a" });
  await box.run("accept", "--deep");
  const host = createHost(box.machine, { namedDataDirectory: box.data });
  const ignore = () => {};
  const startProgress = () => ({ show: ignore, clear: ignore });
  const rescanner = createRescanner(
    host,
    { scopes: { folders: [] }, evidence: { patch: false, extent: "long", firstLine: false } },
    {
      startSearchProgress: startProgress,
      startScanProgress: startProgress,
      onFoldersSelected: ignore,
      onEvents: ignore,
      onRescanWarning: assert.fail,
    },
  );
  const editAndRescan = async (step) => {
    box.write({ [SETTINGS]: hook(`sh a.sh ${step}`) });
    return new WeakRef((await rescanner.rescan(host, { plan: false, scan: true })).scan);
  };
  const scans = [];
  for (let step = 0; step < 5; step++) scans.push(await editAndRescan(step));
  await setImmediate();
  collectGarbage();
  assert.deepEqual(
    scans.map((scan) => scan.deref() !== undefined),
    [false, false, false, false, true],
  );
  // The last scan is still in use: a rescan with nothing stale returns it again.
  assert.equal((await rescanner.rescan(host, { plan: false, scan: false })).scan, scans.at(-1).deref());
});
