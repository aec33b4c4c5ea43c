// Searches the entries of one scan, and lists the files that could not be searched.
import { isFailure } from "../machine/machine.ts";
import type { ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { SearchHit } from "../model/search.ts";
import { listEntries } from "../scan/entries/order.ts";
import type { Scan } from "../scan/scan.ts";
import { describeMissingBytes } from "../scan/unread.ts";
import type { EntryMatcher } from "./matcher.ts";

export interface SearchResult {
  hits: SearchHit[];
  /** The files that could not be searched in full. */
  unsearched: { source: Safe; cause: string }[];
}

/** Returns why an entry's file was not searched in full. A file that fails to parse is still searched as text. */
function findUnsearchedCause(entry: ScannedEntry, { raw }: Scan): string | undefined {
  const finding = raw.findings.get(entry);
  const isGap = entry.type === "unreadable";
  // A script that is too large or is missing from the clone always has a note, so other scripts need no check.
  if (!finding || finding.fileDigests || !(isGap || (entry.type === "script" && entry.notes?.length))) return undefined;
  const content = raw.machine.files.digest(finding.file.path);
  if (finding.hides === "reach" || !content || isFailure(content)) return entry.line;
  return describeMissingBytes(content);
}

/** Runs a matcher over a scan, which must have kept the finding of every entry. */
export function searchScan(scan: Scan, matcher: EntryMatcher): SearchResult {
  const entries = listEntries(scan);
  const hits = entries.flatMap((entry) => {
    const notes = matcher(entry, scan);
    return notes ? [{ entry, notes }] : [];
  });
  const unsearched = entries.flatMap((entry) => {
    const cause = findUnsearchedCause(entry, scan);
    return cause ? [{ source: entry.source, cause }] : [];
  });
  return { hits, unsearched };
}
