// Holds what the scanner finds in the frozen fixtures to the version that it claims.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sha256 } from "../../src/machine/sha256.ts";
import { SCANNER_VERSION } from "../../src/model/scanner-version.ts";
import { readJson, upgraded } from "../support/released.ts";

/** A digest of every id, key and hash, by scanner version. The row of a released version is never edited. */
const DIGESTS = {
  3: "954163dc2b25ccf8",
};
const FIXTURES = ["baseline-v1-all", "baseline-v1-comments", "baseline-v1-named", "baseline-v2-all"];

test("what is watched and how it is hashed change only with the scanner's version", async () => {
  const identities = [];
  for (const name of FIXTURES) {
    // A report keys some digests, so they are taken from the baseline.
    const box = upgraded(name);
    await box.run("accept", "--all", "--deep");
    for (const { id, key, hash } of readJson(box.path).scopes.flatMap(({ entries }) => entries))
      identities.push([id, key, hash].join());
  }
  const digest = sha256(identities.sort().join()).slice(0, 16);
  const advice = `If version ${SCANNER_VERSION} is released, raise SCANNER_VERSION. Then give the version the digest ${digest}.`;
  assert.equal(digest, DIGESTS[SCANNER_VERSION], advice);
});
