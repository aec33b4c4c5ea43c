// The footprints in the data directory, one for each way of asking `check`. A file is its key, a line of JSON with the
// questions, a line for each folder's implied answers, the report that goes into latest.json, and a SHA-256 of all that.
// Anything amiss reads as no footprint.
import { createHash } from "node:crypto";
import { disk } from "../machine/disk.ts";
import { quietly } from "../machine/errors.ts";
import { isFailure, MIB } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { baselinePath, dropFootprints, footprintPath, hasSameAccess, writeWhole } from "../store/data-files.ts";
import type { Packed } from "./cache.ts";

/** A file is read whole, and must not cost more memory than the scan that it spares. */
export const LARGEST_REPORT = 32 * MIB;
const LARGEST_FILE = 128 * MIB;
const DIGEST_LENGTH = 64;
export const MOST_FOOTPRINTS = 100;

export interface Place {
  directory: string;
  /** Tells one way of asking from another. */
  slot: string;
  /** A digest of all that decides the answer and is no question. */
  key: string;
}

export interface Kept {
  footprint: Packed;
  /** The folders that must be in folders.json, for `--all`. */
  listed: string[];
  /** What the check wrote to stderr. */
  warnings: string;
}

export function loadFootprint({ directory, slot, key }: Place): (Kept & { report: Buffer }) | undefined {
  const path = footprintPath(directory, slot);
  // Ignore a file whose owner or mode differs from the baseline's.
  const bytes = hasSameAccess(path, baselinePath(directory)) ? disk.read(path, LARGEST_FILE) : undefined;
  if (!bytes || isFailure(bytes) || bytes.toString("latin1", 0, key.length) !== key) return undefined;
  const body = bytes.subarray(0, -DIGEST_LENGTH);
  if (sha256(body) !== bytes.toString("latin1", body.length)) return undefined;
  let end = body.indexOf("\n");
  const kept: Kept = JSON.parse(body.toString("utf8", key.length, end));
  for (const folder of kept.footprint.folders) {
    const [from, to] = [end + 1, body.indexOf(0x0a, end + 1)];
    folder.impliedAnswers = () => JSON.parse(body.toString("utf8", from, to));
    end = to;
  }
  return { ...kept, report: body.subarray(end + 1) };
}

function* withDigest(head: string, report: Iterable<string>): Iterable<string> {
  const hash = createHash("sha256").update(head);
  yield head;
  for (const piece of report) {
    hash.update(piece);
    yield piece;
  }
  yield hash.digest("hex");
}

/** It fails in silence: the next check is only slower. */
export function saveFootprint({ directory, slot, key }: Place, kept: Kept, report: Iterable<string>): void {
  const lines = [kept, ...kept.footprint.folders.map(({ impliedAnswers }) => impliedAnswers())].map(
    (one) => `${JSON.stringify(one)}\n`,
  );
  const head = key + lines.join("");
  if (head.length > LARGEST_FILE - LARGEST_REPORT) return;
  const pieces = withDigest(head, report);
  quietly(() => writeWhole(footprintPath(directory, slot), pieces, { like: baselinePath(directory) }));
  dropFootprints(directory, MOST_FOOTPRINTS);
}
