// Each fixtures/baseline-v1* folder holds a baseline as the first release wrote it, and the files it was made from.
// None may be edited to make a test pass: a failure means that an upgrade would raise a false alarm or lose something.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, link } from "./scratch.ts";
import { world } from "./world.ts";

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** A machine just after the upgrade: a fixture's files, and its baseline in the data directory. */
export function upgraded(name) {
  const files = readJson(FIXTURES, name, "files.json");
  const box = world(
    Object.fromEntries(Object.entries(files).map(([path, it]) => [path, it.$link ? link(it.$link) : it])),
  );
  const path = join(box.data, "baseline.json");
  cpSync(join(FIXTURES, name, "baseline.json"), path);
  return { ...box, files, path, released: readJson(path) };
}
