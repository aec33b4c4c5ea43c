// Describes an edit to the approvals file itself as a `Change`, so that every output format can report it.

import { type Failure, isFailure, type Machine } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import type { Approval, Approvals } from "../model/approvals.ts";
import type { Change } from "../model/change.ts";
import { ID_LENGTH, type ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { SCANNER_VERSION } from "../model/scanner-version.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { toSourceName } from "../readers/api/read-context.ts";
import { abridge } from "../redact/abridge.ts";
import { prefixSafe, toSafePath, toSafeText, toSafeUri } from "../redact/safe.ts";
import { formatScriptLine } from "../scan/entries/script-digests.ts";
import { listWordingDetails } from "./wording.ts";

const MAX_FACT_LENGTH = 1000;
const MAX_LISTED_SCRIPTS = 20;
const FORMAT_1_WARNING =
  "the file is in format 1, which omits an entry's variables, cwd and if, so an approval may cover settings that are not shown; ask for a new export";

/** One version of the approvals file, or the reason why it could not be read. */
export type ApprovalsVersion = { sha256: string; size: number } | Failure;

/** Hashes the file's text, ignoring CRLF and a byte-order mark, which a checkout or an editor may add. */
export function hashApprovalsFile(bytes: Buffer): { sha256: string; size: number } {
  const text = decodeAllWays(bytes)[0].replaceAll("\r\n", "\n");
  return { sha256: sha256(text), size: Buffer.byteLength(text) };
}

/** Hashes an approval's key and wording, but not who accepted it. The baseline stores these digests. */
export function digestApproval(approval: Approval): string {
  const { key, source, tool, when, event, matcher, name, type, line } = approval;
  return sha256(
    JSON.stringify([key, source, tool, when, event, matcher, name, type, line, listWordingDetails(approval)]),
  ).slice(0, 32);
}

function describeApproval(approval: Approval): Safe[] {
  const { event, source, matcher, name, line, files } = approval;
  const labels = [matcher, name].flatMap((label) => (label ? ` (${label})` : [])).join("");
  const details = files ? [] : listWordingDetails(approval).map((detail) => prefixSafe("  ", detail));
  return [prefixSafe(`approves ${event}${labels} in ${source}: `, line), ...details].map((text) =>
    abridge(text, MAX_FACT_LENGTH),
  );
}

/**
 * Describes the approvals that a new version of the file adds, given the digests of the old version's approvals. Every
 * added command is listed, but only the first few scripts.
 */
export function describeApprovalsEdit(oldDigests: readonly string[], { entries, hasLinesOnly }: Approvals): Safe[] {
  const [before, after] = [new Set(oldDigests), new Set(entries.map(digestApproval))];
  const added = entries.filter((approval) => !before.has(digestApproval(approval)));
  const droppedCount = oldDigests.filter((digest) => !after.has(digest)).length;
  const scripts = added.filter(({ type }) => type === "script");
  const omittedCount = scripts.length - MAX_LISTED_SCRIPTS;
  return [
    toSafeText(`adds ${added.length} ${added.length === 1 ? "approval" : "approvals"} and drops ${droppedCount}`),
    ...(hasLinesOnly && added.length > 0 ? [toSafeText(FORMAT_1_WARNING)] : []),
    ...[...added.filter(({ type }) => type !== "script"), ...scripts.slice(0, MAX_LISTED_SCRIPTS)].flatMap(
      describeApproval,
    ),
    ...(omittedCount > 0 ? [toSafeText(`and ${omittedCount} more approvals of scripts`)] : []),
  ];
}

/** Creates an entry that stands for one version of the approvals file. The entry is only shown, never stored. */
function createVersionEntry(path: string, source: string, version: ApprovalsVersion, facts: Safe[]): ScannedEntry {
  const hash = isFailure(version) ? sha256(`${version.cause} ${version.fingerprint}`) : version.sha256;
  const kind = toSafeText("approvals");
  return {
    id: sha256(`${path} ${hash}`).slice(0, ID_LENGTH),
    scope: toSafeText("."),
    tool: toSafeText("gledach-snare"),
    source: toSafePath(source),
    when: "event",
    event: kind,
    matcher: null,
    name: null,
    type: kind,
    hash,
    line: toSafeText(isFailure(version) ? version.cause : formatScriptLine(version)),
    deep: false,
    fields: { names: [], digests: "" },
    via: [],
    scannerVersion: SCANNER_VERSION,
    isScanned: true,
    uri: toSafeUri(path),
    lineNumber: 1,
    facts,
  };
}

/** Returns the change between two versions of the approvals file, or undefined if they are the same. */
export function toApprovalsFileChange(
  machine: Machine,
  path: string,
  versions: [before: ApprovalsVersion | undefined, after: ApprovalsVersion | undefined],
  facts: Safe[],
): Change | undefined {
  const source = toSourceName(machine, path);
  const [old, now] = versions.map(
    (version) => version && createVersionEntry(machine.root === undefined ? path : source, source, version, facts),
  );
  const entry = now ?? old;
  if (!entry || old?.hash === now?.hash) return undefined;
  return { change: !old ? "ADDED" : now ? "CHANGED" : "REMOVED", entry, old, now };
}
