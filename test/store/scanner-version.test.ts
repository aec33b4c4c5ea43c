// Tests that SCANNER_VERSION is raised whenever the entries found in the frozen fixtures, or their hashes, change.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sha256 } from "../../src/machine/sha256.ts";
import { SCANNER_VERSION } from "../../src/model/scanner-version.ts";
import { readJson, upgradedWorld } from "../support/released-baselines.ts";

/** A digest of every id, key and hash, by scanner version. Never edit the row of a released version. */
const DIGESTS = {
  3: "413f3c284c1e4735",
};
const FIXTURES = ["baseline-v1-all", "baseline-v1-comments", "baseline-v1-named", "baseline-v2-all"];

test("the entries that are found, and their hashes, change only together with SCANNER_VERSION", async () => {
  const identities = [];
  for (const name of FIXTURES) {
    // Reports replace some digests with keyed ones, so the plain digests are read from the baseline.
    const box = upgradedWorld(name);
    await box.run("accept", "--all", "--deep");
    for (const { id, key, hash } of readJson(box.path).scopes.flatMap(({ entries }) => entries))
      identities.push([id, key, hash].join());
  }
  const digest = sha256(identities.sort().join()).slice(0, 16);
  const advice = `If version ${SCANNER_VERSION} is released, raise SCANNER_VERSION. Then give the version the digest ${digest}.`;
  assert.equal(digest, DIGESTS[SCANNER_VERSION], advice);
});
