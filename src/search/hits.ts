// The entries of one scan that have a text.
import { isFailure, MAX_FILE_BYTES, tooLarge } from "../machine/machine.ts";
import type { ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { Hit } from "../model/search.ts";
import { entriesOf } from "../scan/entries/order.ts";
import type { Scan } from "../scan/scan.ts";
import type { Matcher } from "./matcher.ts";

export interface Searched {
  hits: Hit[];
  /** What could not be looked into. */
  unread: { source: Safe; cause: string }[];
}

/** A file that does not parse is still searched, as text. */
function whyUnread(entry: ScannedEntry, { raw }: Scan): string | undefined {
  const finding = raw.findings.get(entry);
  const isGap = entry.type === "unreadable";
  // A script that is cut short or is not in the clone has a note.
  if (!finding || finding.files || !(isGap || (entry.type === "script" && entry.notes?.length))) return undefined;
  const content = raw.machine.files.digest(finding.file.path);
  if (finding.hides === "reach" || !content || isFailure(content)) return entry.line;
  if (content.isAbsent) return "it is in Git LFS, and not in this clone";
  return content.head.length < content.size ? tooLarge(MAX_FILE_BYTES) : undefined;
}

/** The scan must have kept every entry's raw form. */
export function hitsIn(scan: Scan, matcher: Matcher): Searched {
  const entries = entriesOf(scan);
  const hits = entries.flatMap((entry) => {
    const notes = matcher(entry, scan);
    return notes ? [{ entry, notes }] : [];
  });
  const unread = entries.flatMap((entry) => {
    const cause = whyUnread(entry, scan);
    return cause ? [{ source: entry.source, cause }] : [];
  });
  return { hits, unread };
}
