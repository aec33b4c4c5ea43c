// Makes the summary that the baseline keeps of each entry in place of its text: its signals and its line digests.
import { memo } from "../memo.ts";
import type { Entry } from "../model/entry.ts";
import type { ContentSummary } from "../model/risk.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { ScriptCode } from "../readers/api/finding.ts";
import { toSafePath } from "../redact/safe.ts";
import { createLineDigester } from "../scan/entries/line-digester.ts";
import { listEntries } from "../scan/entries/order.ts";
import type { Scan } from "../scan/scan.ts";
import type { SignalFinder } from "./entry-signals.ts";
import { toStoredSignal } from "./stored-signals.ts";

/** Up to this many bytes of scripts are parsed in full even when they are accepted all at once. */
const MAX_BYTES_PARSED_IN_BULK = 100_000;

/**
 * Returns the entries that are summarised in bulk, and so get the quick analysis: those of a scope that is watched for
 * the first time, and those that an earlier release accepted.
 */
export function findBulkEntries(scan: Scan, stored: Snapshot | undefined): Set<Entry> {
  const watchedScopes = new Set(stored?.scopes.filter(({ coverage }) => coverage.deep).map(({ scope }) => scope.id));
  const storedIds = new Set(stored && listEntries(stored).map(({ id }) => id));
  const entries = scan.scopes.flatMap(({ scope, entries }) =>
    watchedScopes.has(scope.id) ? entries.filter(({ id }) => storedIds.has(id)) : entries,
  );
  const listCode = (entry: Entry): ScriptCode[] => [...(scan.raw.findings.get(entry)?.code?.values() ?? [])];
  const isLarge = (some: Entry[]): boolean =>
    some.flatMap(listCode).reduce((sum, { size }) => sum + size, 0) > MAX_BYTES_PARSED_IN_BULK;
  if (!isLarge(entries)) return new Set();
  // The user's own scripts are counted apart, since no old text of them will be found to correct an estimate.
  const isOwn = ({ scope, plugin }: Entry): boolean => scope === "user" && !plugin;
  return new Set(isLarge(entries.filter(isOwn)) ? entries : entries.filter((entry) => !isOwn(entry)));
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

  const digestLines = createLineDigester(scan.raw.machine);

  /** `name` is a file's path in a watched folder, or "" for any other entry. */
  function summarize(entry: Entry, name: string): ContentSummary | undefined {
    const finding = scan.raw.findings.get(entry);
    if (!finding) return undefined;
    const code = finding.code?.get(name);
    const mode = bulkEntries.has(entry) ? "quick" : "full";
    const signals = code ? finder.findInCode(code, mode) : finder.findInEntry(finding, mode);
    return { signals: signals.map(toStoredSignal), lineDigests: digestLines(finding, name) };
  }

  for (const entry of listEntries(scan)) {
    if (!entry.files) entry.summary = storedById.get(entry.id)?.summary ?? summarize(entry, "");
    const names =
      entry.files &&
      new Map([...(scan.raw.findings.get(entry)?.code?.keys() ?? [])].map((name) => [toSafePath(name), name]));
    for (const file of entry.files ?? [])
      file.summary = memo(byFile, toKey(file.name, file.digest), () => summarize(entry, names?.get(file.name) ?? ""));
  }
}
