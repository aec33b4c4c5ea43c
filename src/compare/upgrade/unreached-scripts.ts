// Handles the scripts that an older scanner watched and the current one does not reach. Such a script is read directly:
// if its bytes are as accepted, it is dropped without an alarm, and if it was edited, it is CHANGED.

import { isFailure } from "../../machine/machine.ts";
import { join } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { Change } from "../../model/change.ts";
import { ID_LENGTH, type StoredEntry } from "../../model/entry.ts";
import { sourceNameToPath } from "../../readers/api/read-context.ts";
import { toSafePath, toSafeText } from "../../redact/safe.ts";
import { toFileSource } from "../../scan/entries/file-entries.ts";
import { isFromOlderScanner } from "../../scan/entries/scanner-version.ts";
import {
  computeScriptHash,
  formatFolderLine,
  formatScriptLine,
  readNpmScript,
  splitScriptLine,
} from "../../scan/entries/script-digests.ts";
import type { Scan } from "../../scan/scan.ts";

/** An accepted script, or one file of an accepted watched folder. */
export interface AcceptedFile {
  entry: StoredEntry;
  source: string;
  /** For a folder's file: the start of its SHA-256. For a script: the entry's hash. */
  digest: string;
  /** Whether the file was accepted with contents that have this SHA-256. */
  hasContents(contents: string): boolean;
}

export interface UnreachedScripts {
  /** Drops the file and returns true if it is unedited, or if an earlier run dropped it. */
  tryDrop(file: AcceptedFile): boolean;
  /** Replaces a script's REMOVED with nothing if it can be dropped, or a CHANGED if it was edited. Keeps any other. */
  reviseChange(change: Change): Change[];
  /**
   * Older scanners did not record which hooks exceeded their budget. This marks an old entry as over budget if its hook
   * was when the scope first matched, so that it is not reported as newly over budget.
   */
  markOverBudget(old: StoredEntry): StoredEntry;
  /** The records for matched.json: the earlier ones, a digest of each dropped file, and each over-budget hook's id. */
  records: Set<string>;
}

const NOT_REACHED_NOTE = "no hook is seen to run it now, so it is not watched once this is accepted";

export function listAcceptedFiles(entry: StoredEntry): AcceptedFile[] {
  const { source, hash, line, fields, files } = entry;
  if (files)
    return files.map(({ name, digest }) => ({
      entry,
      source: toFileSource(entry, name),
      digest,
      hasContents: (contents) => contents.startsWith(digest),
    }));
  // The hash of a script with symlinks also covers their names, so only its line identifies its contents.
  const hasContents = (contents: string): boolean =>
    fields.names.length > 1
      ? splitScriptLine(line).digest === contents.slice(0, 16)
      : computeScriptHash(contents) === hash;
  return [{ entry, source, digest: hash, hasContents }];
}

/** Converts a source to a path. A source in a plugin needs a finding from that plugin, which has its folder. */
function resolveSource({ raw }: Scan, source: string): string | undefined {
  const path = sourceNameToPath(raw.machine, source);
  if (path !== undefined) return path;
  for (const { file } of raw.findings.values()) {
    const { label, root } = file.context.plugin ?? {};
    if (label && root && source.startsWith(`${label}/`)) return join(root, source.slice(label.length + 1));
  }
  return undefined;
}

function readCurrentDigest(scan: Scan, { entry, source }: AcceptedFile): { sha256: string; size: number } | undefined {
  const path = resolveSource(scan, source);
  const content = path === undefined ? undefined : scan.raw.machine.files.digest(path);
  if (!content || isFailure(content)) return undefined;
  if (entry.name === null) return content;
  const body = readNpmScript(content.head, entry.name);
  return body && { sha256: sha256(body), size: body.length };
}

/** `earlierRecords` is present if the scope has matched before. The files that were dropped then are not read again. */
export function trackUnreachedScripts(scan: Scan, earlierRecords: ReadonlySet<string> | undefined): UnreachedScripts {
  const records = new Set(earlierRecords);
  const overBudgetHooks = new Set(
    scan.scopes.flatMap(({ entries }) => entries.flatMap(({ id, isOverBudget }) => (isOverBudget ? id : []))),
  );
  const tryDrop = (file: AcceptedFile): boolean => {
    const key = sha256(JSON.stringify([file.source, file.entry.name, file.digest])).slice(0, ID_LENGTH);
    // Nothing more is dropped once the scope has matched, because the upgrade can then no longer be the cause.
    // Nor is a script dropped if its hook is over budget, because that hook may still run it.
    const mayStillRun = file.entry.reachedBy?.some(({ id }) => overBudgetHooks.has(id));
    if (!earlierRecords && !mayStillRun && file.hasContents(readCurrentDigest(scan, file)?.sha256 ?? ""))
      records.add(key);
    return records.has(key);
  };
  const reviseChange = (change: Change): Change[] => {
    const { old, now } = change;
    if (!old || now || old.type !== "script" || !isFromOlderScanner(old)) return [change];
    const remaining = listAcceptedFiles(old).filter((file) => !tryDrop(file));
    if (remaining.length === 0) return [];
    const checked = remaining.map((file) => {
      const contents = readCurrentDigest(scan, file);
      return { file, edit: contents && !file.hasContents(contents.sha256) ? contents : undefined };
    });
    const [edited] = checked.flatMap(({ edit }) => edit ?? []);
    if (!edited || earlierRecords) return [change];
    const hash = sha256(JSON.stringify([old.id, checked.map(({ edit }) => edit?.sha256)]));
    const line = toSafeText(old.files ? formatFolderLine(old.files.length, hash) : formatScriptLine(edited));
    const entry = {
      ...old,
      id: hash.slice(0, ID_LENGTH),
      hash,
      key: undefined,
      isScanned: true as const,
      line,
      notes: [toSafeText(NOT_REACHED_NOTE)],
    };
    const listNames = (areEdited: boolean) =>
      checked.flatMap(({ file, edit }) =>
        Boolean(edit) === areEdited ? [toSafePath(file.source.slice(toFileSource(old, "").length))] : [],
      );
    const files = old.files && { added: [], changed: listNames(true), removed: listNames(false) };
    return [{ change: "CHANGED", entry, now: entry, old, differs: [toSafeText("contents")], files }];
  };
  const markOverBudget = (old: StoredEntry): StoredEntry => {
    if (!isFromOlderScanner(old) || !overBudgetHooks.has(old.id)) return old;
    if (!earlierRecords) records.add(old.id);
    return records.has(old.id) ? { ...old, isOverBudget: true } : old;
  };

  return { tryDrop, reviseChange, markOverBudget, records };
}
