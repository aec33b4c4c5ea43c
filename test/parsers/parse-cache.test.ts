// Tests the cache that lets identical file contents be parsed only once.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ParseCache } from "../../src/parsers/parse-cache.ts";
import { scan } from "../../src/scan/scan.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

test("identical files are not parsed again, within a scan or in a later one", async () => {
  const files = (folder) => [
    [`${folder}/${SETTINGS}`, hook("sh a.sh")],
    [`${folder}/a.sh`, "node b.js"],
    [`${folder}/b.js`, 'require("child_process").execSync("true")'],
  ];
  const { machine } = world(Object.fromEntries(["/a", "/b", "/c"].flatMap(files)));
  let parses = 0;
  class Counting extends ParseCache {
    get(kind, content, parse) {
      return super.get(kind, content, () => [parse(), parses++][0]);
    }
  }
  const parsed = new Counting();
  const scanOf = (...ids) =>
    scan(
      machine,
      ids.map((id) => ({ scope: { kind: "folder", id, folders: [id] }, deep: true })),
      { parsed },
    );
  await scanOf("/a");
  const first = parses;
  const { scopes } = await scanOf("/b", "/c");
  assert.deepEqual([first > 3, parses, scopes.map(({ entries }) => entries.length)], [true, first, [3, 3]]);
});

test("dropUnused evicts only the items that were not requested since its previous call", () => {
  const cache = new ParseCache();
  const parsedTexts = [];
  const use = (...texts) => {
    for (const text of texts) cache.get("shell", { sha256: text, size: 1 }, () => parsedTexts.push(text));
    cache.dropUnused();
  };
  use("kept", "edited");
  use("kept");
  use("kept", "edited");
  assert.deepEqual(parsedTexts, ["kept", "edited", "edited"]);
});
