// Helpers to inspect and edit scan cache files, and to find out whether a check used the cache.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadScanCache, saveScanCache } from "../../src/cache/cache-file.ts";

/** Lists the paths of the scan cache files in a data directory. They are named `footprint.<slot>`. */
export const listScanCacheFiles = (data) =>
  readdirSync(data)
    .filter((name) => /^footprint\.\w+$/.test(name))
    .map((name) => join(data, name));

/** Rewrites every scan cache file so that it contains only the probes that pass `isWanted`. The files stay valid. */
export function filterCachedProbes(directory, isWanted) {
  for (const path of listScanCacheFiles(directory)) {
    const address = { directory, slot: path.split(".").at(-1), key: readFileSync(path, "latin1").slice(0, 64) };
    const { report, ...contents } = loadScanCache(address) ?? {};
    if (!report) continue;
    const { results, folders, details } = contents.probes;
    const probes = [...results, ...folders.flatMap(({ getImpliedProbes }) => getImpliedProbes())];
    contents.probes = { results: probes.filter(([probe]) => isWanted(probe)), details, folders: [] };
    saveScanCache(address, contents, [report.toString()]);
  }
}

/**
 * Runs `check` in a `world()`. The result also has `scanned`: the sorted folders that were searched for settings
 * (`~/app`), or null if the scanner did not run because the scan cache was used.
 */
export async function runTrackedCheck(world, ...args) {
  const { files } = world.machine;
  const { spellings } = files;
  let scanned = null;
  // Only the scanner calls `spellings`, and it does so with ".vscode" for every folder that it scans.
  files.spellings = (folder, name) => {
    scanned ??= new Set();
    if (name === ".vscode") scanned.add(folder);
    return spellings(folder, name);
  };
  const result = await world.run("check", ...args);
  files.spellings = spellings;
  return {
    ...result,
    scanned: scanned && [...scanned].map((folder) => folder.replace(world.machine.home, "~")).sort(),
  };
}
