// Tests the cache that lets identical file contents be parsed only once.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseGitIndex } from "../../src/parsers/git-index.ts";
import { ParseCache } from "../../src/parsers/parse-cache.ts";
import { scan } from "../../src/scan/scan.ts";
import { gitWorld } from "../support/git-world.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

test("identical files are not parsed again, within a scan or in a later one", async () => {
  const files = (folder) => [
    [`${folder}/${SETTINGS}`, hook("sh a.sh")],
    [`${folder}/a.sh`, "node b.js"],
    [`${folder}/b.js`, 'require("child_process").execSync("true")'],
  ];
  const { machine } = world(Object.fromEntries(["/a", "/b", "/c"].flatMap(files)));
  let parseCount = 0;
  class CountingCache extends ParseCache {
    get(kind, content, parse) {
      return super.get(kind, content, () => [parse(), parseCount++][0]);
    }
  }
  const parseCache = new CountingCache();
  const scanFolders = (...ids) =>
    scan(
      machine,
      ids.map((id) => ({ scope: { kind: "folder", id, folders: [id] }, deep: true })),
      { parseCache },
    );
  await scanFolders("/a");
  const firstScanParseCount = parseCount;
  const { scopes } = await scanFolders("/b", "/c");
  assert.deepEqual(
    [firstScanParseCount > 3, parseCount, scopes.map(({ entries }) => entries.length)],
    [true, firstScanParseCount, [3, 3]],
  );
});

test("git's index is parsed once, though several readers search it", async () => {
  const emptyIndex = Buffer.from("DIRC\0\0\0\x02\0\0\0\0", "latin1");
  const { machine } = gitWorld({ ".git/index": emptyIndex, [SETTINGS]: hook("true") });
  const counts = { requests: 0, parses: 0 };
  class CountingCache extends ParseCache {
    get(kind, content, parse) {
      if (kind !== parseGitIndex) return super.get(kind, content, parse);
      counts.requests++;
      return super.get(kind, content, () => [parse(), counts.parses++][0]);
    }
  }
  const id = "/home/dev/app";
  await scan(machine, [{ scope: { kind: "folder", id, folders: [id] }, deep: true }], {
    parseCache: new CountingCache(),
  });
  assert.deepEqual([counts.requests > 1, counts.parses], [true, 1]);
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
