// Looking into footprints, and into what a check did with one.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadScanCache, saveScanCache } from "../../src/cache/cache-file.ts";

export const footprintsIn = (data) =>
  readdirSync(data)
    .filter((name) => /^footprint\.\w+$/.test(name))
    .map((name) => join(data, name));

/** Keeps only the wanted questions in every footprint, which stays a valid one. */
export function narrowFootprints(directory, isWanted) {
  for (const path of footprintsIn(directory)) {
    const place = { directory, slot: path.split(".").at(-1), key: readFileSync(path, "latin1").slice(0, 64) };
    const { report, ...kept } = loadScanCache(place) ?? {};
    if (!report) continue;
    const { answers, folders, details } = kept.probes;
    const all = [...answers, ...folders.flatMap(({ getImpliedProbes }) => getImpliedProbes())];
    kept.probes = { answers: all.filter(([question]) => isWanted(question)), details, folders: [] };
    saveScanCache(place, kept, [report.toString()]);
  }
}

/** Runs a check in a world. `scanned` has the folders whose settings the scanner went looking for, or is absent if it did not run. */
export async function checkIn(world, ...args) {
  const { files } = world.machine;
  const { spellings } = files;
  let scanned = null;
  // Only the scanner asks for spellings, and it asks each folder for this name.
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
