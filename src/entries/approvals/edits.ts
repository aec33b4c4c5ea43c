// An edit to the file of approvals itself, as a change that every format can print.

import { type Failure, isFailure } from "../../machine/machine.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { Change } from "../../model/change.ts";
import { type Entry, ID_LENGTH } from "../../model/entry.ts";
import { SCANNER_VERSION } from "../../model/scanner-version.ts";
import { safe, safePath, safeUri } from "../safe.ts";
import { scriptLine } from "../script-digests.ts";

export type Version = Buffer | Failure | undefined;

function entryOf(path: string, version: Buffer | Failure, facts: string[]): Entry {
  const hash = sha256(isFailure(version) ? `${version.cause} ${version.fingerprint}` : version);
  const kind = safe("approvals");
  return {
    id: sha256(`${path} ${hash}`).slice(0, ID_LENGTH),
    scope: safe("."),
    tool: safe("gledach-snare"),
    source: safePath(path),
    when: "event",
    event: kind,
    matcher: null,
    name: null,
    type: kind,
    hash,
    line: safe(isFailure(version) ? version.cause : scriptLine({ size: version.length, sha256: hash })),
    deep: false,
    fields: { names: [], digests: "" },
    via: [],
    scanner: SCANNER_VERSION,
    uri: safeUri(path),
    lineNumber: 1,
    facts: facts.map((fact) => safe(fact, 400)),
  };
}

/** Absent when the two are the same. `path` is from the repository's root. */
export function editOf(path: string, before: Version, after: Version, facts: string[]): Change | undefined {
  const [old, now] = [before, after].map((version) => version && entryOf(path, version, facts));
  const entry = now ?? old;
  if (!entry || old?.hash === now?.hash) return undefined;
  return { change: !old ? "ADDED" : now ? "CHANGED" : "REMOVED", entry, old, now };
}
