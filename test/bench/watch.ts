// Measures how soon `watch` reports a hook, its idle CPU use, and its memory over many changes. This reads /proc, so it
// runs only on Linux.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { LAUNCHER } from "../support/scratch.ts";
import { makeHookSettings } from "./workloads.ts";

const IDLE_SECONDS = 65;

/** `path` is a settings file that does not exist yet. The changes alternately add a hook to it and remove the hook. */
export async function measureWatch(box, env, flags, path, changes) {
  const child = spawn(process.execPath, [LAUNCHER, "watch", "--json", ...flags], { cwd: box.project, env });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  await once(child.stderr, "data");
  const readProcFile = (name) => readFileSync(`/proc/${child.pid}/${name}`, "utf8");
  const readCpuMs = () =>
    10 * (Number(readProcFile("stat").split(" ")[13]) + Number(readProcFile("stat").split(" ")[14]));
  const readResidentMiB = () => Math.round(/VmRSS:\s*(\d+)/.exec(readProcFile("status"))[1] / 1024);

  await sleep(3000);
  const cpuMsBeforeIdle = readCpuMs();
  await sleep(1000 * IDLE_SECONDS);
  const idlePercent = (readCpuMs() - cpuMsBeforeIdle) / (10 * IDLE_SECONDS);

  const [delays, MiB] = [[], []];
  for (let change = 1; change <= changes; change++) {
    box.write({ "~/staged": makeHookSettings(change % 2, () => `node planted-${change}.js`) });
    const start = performance.now();
    renameSync(box.path("~/staged"), box.path(path));
    await lines.next();
    delays.push(performance.now() - start);
    if (change % (changes / 10) === 0) MiB.push(readResidentMiB());
  }
  child.kill();
  return { delays, idlePercent, MiB };
}
