// The entries of one scan that have a text.
import { isFailure } from "../../machine/machine.ts";
import type { Entry } from "../../model/entry.ts";
import type { Hit } from "../../model/search.ts";
import { entriesOf } from "../order.ts";
import type { Scan } from "../scan.ts";
import type { Matcher } from "./matcher.ts";

export interface Searched {
  hits: Hit[];
  /** The entries that stand for something which could not be looked into. */
  unread: Entry[];
}

/** A file that does not parse is still searched, as text. */
function isUnread(entry: Entry, { raw }: Scan): boolean {
  const finding = entry.type === "unreadable" ? raw.findings.get(entry) : undefined;
  if (!finding) return false;
  const content = raw.machine.files.digest(finding.file.path);
  return finding.hides === "reach" || !content || isFailure(content) || content.head.length < content.size;
}

/** The scan must have kept every entry's raw form. */
export function hitsIn(scan: Scan, matcher: Matcher): Searched {
  const entries = entriesOf(scan);
  const hits = entries.flatMap((entry) => {
    const notes = matcher(entry, scan);
    return notes ? [{ entry, notes }] : [];
  });
  return { hits, unread: entries.filter((entry) => isUnread(entry, scan)) };
}
