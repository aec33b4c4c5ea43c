// Searches the entries of one scan, and lists the files that could not be searched.
import { isFailure, MAX_FILE_BYTES, tooLarge } from "../machine/machine.ts";
import type { ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { Hit } from "../model/search.ts";
import { entriesOf } from "../scan/entries/order.ts";
import type { Scan } from "../scan/scan.ts";
import type { Matcher } from "./matcher.ts";

export interface SearchResult {
  hits: Hit[];
  /** The files that could not be searched in full. */
  unread: { source: Safe; cause: string }[];
}

/** Returns why an entry's file was not searched in full. A file that fails to parse is still searched as text. */
function findUnsearchedCause(entry: ScannedEntry, { raw }: Scan): string | undefined {
  const finding = raw.findings.get(entry);
  const isGap = entry.type === "unreadable";
  // A script that is too large or is missing from the clone always has a note, so other scripts need no check.
  if (!finding || finding.files || !(isGap || (entry.type === "script" && entry.notes?.length))) return undefined;
  const content = raw.machine.files.digest(finding.file.path);
  if (finding.hides === "reach" || !content || isFailure(content)) return entry.line;
  if (content.isAbsent) return "it is in Git LFS, and not in this clone";
  return content.head.length < content.size ? tooLarge(MAX_FILE_BYTES) : undefined;
}

/** Runs a matcher over a scan, which must have kept the finding of every entry. */
export function hitsIn(scan: Scan, matcher: Matcher): SearchResult {
  const entries = entriesOf(scan);
  const hits = entries.flatMap((entry) => {
    const notes = matcher(entry, scan);
    return notes ? [{ entry, notes }] : [];
  });
  const unsearched = entries.flatMap((entry) => {
    const cause = findUnsearchedCause(entry, scan);
    return cause ? [{ source: entry.source, cause }] : [];
  });
  return { hits, unread: unsearched };
}
