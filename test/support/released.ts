// Each fixtures/baseline-v* folder holds a baseline as a release wrote it, and the files it was made from.
// None may be edited to make a test pass: a failure means that an upgrade would raise a false alarm or lose something.
import { chmodSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, link } from "./scratch.ts";
import { world } from "./world.ts";

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export const RELEASED = readdirSync(FIXTURES).filter((name) => name.startsWith("baseline-v"));

/** A machine just after the upgrade: a fixture's files, and its baseline in the data directory. */
export function upgraded(name) {
  const files = readJson(FIXTURES, name, "files.json");
  const all = Object.entries(files);
  const box = world(
    Object.fromEntries(all.map(([path, it]) => [path, it.$link ? link(it.$link) : (it.$executable ?? it)])),
  );
  for (const [path, it] of all) if (it.$executable) chmodSync(box.place(path), 0o755);
  const path = join(box.data, "baseline.json");
  cpSync(join(FIXTURES, name, "baseline.json"), path);
  return { ...box, files, path, released: readJson(path) };
}
