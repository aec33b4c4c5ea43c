// Tests split indexes that git itself wrote, in which an entry that replaces a shared one has no path of its own.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { findUnnamedSubmodules } from "../../src/parsers/git-index.ts";
import { countRounds, createRandom } from "../support/random.ts";
import { repository } from "../support/repository.ts";

/** Enough files on each side of `sub` for the bitmaps to have both repeated and literal words. */
const FILES = Object.fromEntries(
  ["a", "b", "z"].flatMap((folder) => Array.from({ length: 140 }, (_item, index) => [`${folder}/${index}`, ""])),
);

function createSplitRepository(initFlags: string[] = [], version = "2") {
  const box = repository({});
  rmSync(box.path(".git"), { recursive: true });
  box.git("init", ...initFlags);
  box.git("config", "splitIndex.maxPercentChange", "100");
  box.write({ ...FILES, sub: "", untracked: "" });
  box.git("add", "a", "b", "z", "sub");
  box.git("update-index", "--index-version", version);
  box.git("update-index", "--split-index");
  box.git("rm", "--cached", "a/3");
  box.git("update-index", "--chmod=+x", ...Object.keys(FILES).filter((path) => path.startsWith("b/")));
  for (const folder of ["sub", "untracked"]) {
    rmSync(box.path(folder));
    box.git("init", ...initFlags, folder);
    box.git("-C", folder, "commit", "--allow-empty", "--message", "a");
  }
  return box;
}

for (const [kind, initFlags, version] of [
  ["a split index", [], "2"],
  ["a split index of version 4", [], "4"],
  ["a split SHA-256 index", ["--object-format=sha256"], "2"],
] as [string, string[], string][])
  test(`check scans a file that became a submodule in ${kind}`, () => {
    const box = createSplitRepository(initFlags, version);
    for (const folder of ["sub", "untracked"]) box.git("-C", folder, "config", "core.fsmonitor", "true; true");
    box.run("accept", "--deep");
    assert.equal(box.run("check").code, 0);
    box.git("-c", "core.fsmonitor=false", "add", "sub");
    assert.ok(!readFileSync(box.path(".git/index")).includes("sub\0"));
    const sources = box.json("check").changes.map(({ entry }) => entry.source.split("/").slice(-3).join("/"));
    assert.deepEqual(sources, ["sub/.git/config"]);
  });

test("a damaged split index never throws, and gives only paths that the shared index has", () => {
  const box = createSplitRepository();
  box.git("add", "sub");
  const index = readFileSync(box.path(".git/index"));
  const shared = readFileSync(box.path(box.git("rev-parse", "--shared-index-path").trim()));
  assert.deepEqual(
    findUnnamedSubmodules(index, () => shared),
    ["sub/"],
  );
  const rng = createRandom(42);
  const link = index.indexOf("link");
  for (let round = 0; round < countRounds({ quick: 300, full: 5000 }); round++) {
    const bytes = Buffer.from(index);
    const pickOffset = (): number => (rng.below(8) ? link + rng.below(bytes.length - link) : rng.below(link));
    for (let count = rng.below(4); count >= 0; count--) bytes[pickOffset()] = rng.pick([0, 1, 255, rng.below(256)]);
    const damaged = rng.below(4) ? bytes : bytes.subarray(0, pickOffset());
    const sharedPart = rng.below(4) ? shared : shared.subarray(0, rng.below(shared.length));
    for (const path of findUnnamedSubmodules(damaged, () => sharedPart))
      assert.ok(path === "sub/" || path.slice(0, -1) in FILES, path);
  }
});
