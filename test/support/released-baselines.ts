// Helpers for upgrade tests. Each fixtures/baseline-v* folder contains a baseline as a release wrote it, and the files
// that it describes. Never edit them to make a test pass: a failure means that an upgrade would raise a false alarm
// or lose data.
import { chmodSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, link } from "./scratch.ts";
import { world } from "./world.ts";

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** The names of the baseline fixtures. */
export const RELEASED_BASELINES = readdirSync(FIXTURES).filter((name) => name.startsWith("baseline-v"));

/**
 * Creates a `world()` as it is just after an upgrade: the fixture's files, with the old baseline in the data directory.
 * It also has `files` (the fixture's files.json), `path` (of baseline.json) and `released` (the parsed baseline).
 */
export function upgradedWorld(name) {
  const files = readJson(FIXTURES, name, "files.json");
  const fileEntries = Object.entries(files);
  const box = world(
    Object.fromEntries(
      fileEntries.map(([path, content]) => [
        path,
        content.$link ? link(content.$link) : (content.$executable ?? content),
      ]),
    ),
  );
  for (const [path, content] of fileEntries) if (content.$executable) chmodSync(box.place(path), 0o755);
  const path = join(box.data, "baseline.json");
  cpSync(join(FIXTURES, name, "baseline.json"), path);
  return { ...box, files, path, released: readJson(path) };
}
