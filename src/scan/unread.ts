// Says which of an entry's files could not be read as text in full. Such a file may do more than its signals show.

import { type Failure, type FileContent, formatTooLarge, isFailure, MAX_FILE_BYTES } from "../machine/machine.ts";
import type { ScannedEntry } from "../model/entry.ts";
import type { Assessment } from "../model/risk.ts";
import type { Safe } from "../model/safe.ts";
import { isBinaryFile } from "../parsers/binary-files.ts";
import { toSafePath } from "../redact/safe.ts";
import { toFileSource } from "./entries/file-entries.ts";
import type { Scan } from "./scan.ts";

/** A file or folder that could not be read in full, and why. */
export interface Unread {
  source: Safe;
  cause: Safe;
}

/** Returns why only a part of a file's bytes is available, or undefined if all of them are. */
export function describeMissingBytes({ isAbsent, head, size }: FileContent): string | undefined {
  if (isAbsent) return "it is in Git LFS, and not in this clone";
  return head.length < size ? formatTooLarge(MAX_FILE_BYTES) : undefined;
}

function describeUnreadCode(content: FileContent | Failure | undefined): string | undefined {
  if (!content || isFailure(content)) return content?.cause ?? "it no longer exists";
  return isBinaryFile(content.head) ? "it is a binary file" : describeMissingBytes(content);
}

/**
 * The scan must have kept the entry's finding. `assessment` is that of the entry, or of its change. `names` limits a
 * watched folder to some of its files.
 */
export function listUnreadFiles(
  entry: ScannedEntry,
  assessment: Assessment | undefined,
  { raw }: Scan,
  names?: ReadonlySet<Safe>,
): Unread[] {
  if (entry.type === "unreadable") return [{ source: entry.source, cause: entry.line }];
  const unread = new Set<string>(
    assessment?.signals.flatMap(({ kind, file = "" }) => (kind === "unread-code" ? file : [])),
  );
  const files = raw.findings.get(entry)?.code ?? new Map([["", undefined]]);
  return [...files].flatMap(([name, code]) => {
    if (!unread.has(toSafePath(name)) || (names && !names.has(toSafePath(name)))) return [];
    const cause =
      (code && describeUnreadCode(raw.machine.files.digest(code.path))) ??
      "it is too long or too deeply nested to rank in full";
    return { source: toSafePath(toFileSource(entry, name)), cause: toSafePath(cause) };
  });
}
