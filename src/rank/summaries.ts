// Makes the summary that the baseline keeps of each entry in place of its text: its signals and its line digests.
import { memo } from "../memo.ts";
import type { Entry } from "../model/entry.ts";
import type { ContentSummary } from "../model/risk.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { ScriptCode } from "../readers/api/finding.ts";
import { toSafePath } from "../redact/safe.ts";
import { computeLineDigests } from "../scan/entries/line-digests.ts";
import { listEntries } from "../scan/entries/order.ts";
import type { Scan } from "../scan/scan.ts";
import { type SignalFinder, toStoredSignal } from "./entry-signals.ts";

/** Up to this many bytes of scripts are parsed in full even when they are accepted all at once. */
const MAX_BYTES_PARSED_IN_BULK = 100_000;

/**
 * Returns the scripts that are summarised in bulk, and so get the quick analysis: those of a scope that is watched for
 * the first time, and those that an earlier release accepted.
 */
export function findBulkEntries(scan: Scan, stored: Snapshot | undefined): Set<Entry> {
  const watchedScopes = new Set(stored?.scopes.filter(({ coverage }) => coverage.deep).map(({ scope }) => scope.id));
  const storedIds = new Set(stored && listEntries(stored).map(({ id }) => id));
  const entries = scan.scopes.flatMap(({ scope, entries }) =>
    watchedScopes.has(scope.id) ? entries.filter(({ id }) => storedIds.has(id)) : entries,
  );
  let bytes = 0;
  for (const entry of entries) for (const { size } of scan.raw.findings.get(entry)?.code?.values() ?? []) bytes += size;
  return new Set(bytes > MAX_BYTES_PARSED_IN_BULK ? entries : []);
}

export function addSummaries(
  scan: Scan,
  stored: Snapshot | undefined,
  finder: SignalFinder,
  bulkEntries: Set<Entry>,
): void {
  const storedEntries = stored ? listEntries(stored) : [];
  const storedById = new Map(storedEntries.map((entry) => [entry.id, entry]));
  // The unchanged files of a changed folder keep their summaries, and copies of a file share one.
  const toKey = (name: string, digest: string): string => `${digest} ${name}`;
  const byFile = new Map<string, ContentSummary | undefined>(
    storedEntries.flatMap(({ files = [] }) =>
      files.map(({ name, digest, summary }) => [toKey(name, digest), summary] as const),
    ),
  );

  function summarizeCode(entry: Entry, code: ScriptCode): ContentSummary {
    const [signals, bytes] = [finder.findInCode(code, bulkEntries.has(entry) ? "quick" : "full"), code.read()];
    return { signals: signals.map(toStoredSignal), lineDigests: bytes && computeLineDigests(code.path, bytes) };
  }

  for (const entry of listEntries(scan)) {
    const finding = scan.raw.findings.get(entry);
    const code = new Map([...(finding?.code ?? [])].map(([name, file]) => [name && toSafePath(name), file]));
    for (const file of entry.files ?? []) {
      const fileCode = code.get(file.name);
      file.summary = memo(byFile, toKey(file.name, file.digest), () => fileCode && summarizeCode(entry, fileCode));
    }
    if (entry.files) continue;
    const script = code.get("");
    entry.summary =
      storedById.get(entry.id)?.summary ??
      (script ? summarizeCode(entry, script) : finding && { signals: finder.findInEntry(finding).map(toStoredSignal) });
  }
}
