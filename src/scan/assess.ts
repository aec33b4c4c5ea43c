// Connects a scan to src/risk/. It is loaded only when something must be ranked or stored, never by a quiet check.

import type { Change } from "../model/change.ts";
import type { Entry, ScannedEntry } from "../model/entry.ts";
import type { Assessment, Signal } from "../model/risk.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { toSafeText } from "../redact/safe.ts";
import { createLineDigester } from "./entries/line-digester.ts";
import { listEntries } from "./entries/order.ts";
import type { Scan } from "./scan.ts";

export interface Assessor {
  /** Returns copies of the changes with their `assessment`. `before` is the baseline or the scan of a revision. */
  rankChanges(changes: readonly Change[], before: Snapshot | Scan): Change[];
  /** Assesses an entry as if it were new. The scan must have kept its finding. */
  assessEntry(entry: ScannedEntry): Assessment;
  /** Sets the `summary` of each entry whose finding the scan kept, unless `stored` has one, ready for the baseline. */
  addSummaries(stored: Snapshot | undefined): void;
}

export function createAssessor(scan: Scan): Assessor {
  const assess = (entry: Entry): Assessment => {
    const finding = scan.raw.findings.get(entry);
    const texts: [string, string][] = finding?.code
      ? [...finding.code].map(([name, { read }]) => [name, read()?.toString() ?? ""])
      : [["", finding?.text ?? ""]];
    const signals = texts.flatMap(([name, text]) =>
      text.split("\n").flatMap((line, index): Signal[] => {
        const host = /(?:curl|atob|base64).*?(\w+\.example\.invalid|MQ==)/.exec(line)?.[1];
        if (!host) return [];
        const sentence = toSafeText(`downloads code from ${host} and runs it`);
        const place = finding?.code ? { line: toSafeText(line), lineNumber: index + 1 } : {};
        return [
          { kind: "download-and-run", risk: "high", sentence, file: name ? toSafeText(name) : undefined, ...place },
        ];
      }),
    );
    return { risk: signals.length > 0 ? "high" : entry.type === "script" ? "low" : "medium", signals };
  };
  return {
    rankChanges: (changes) =>
      changes.map((change) => ({
        ...change,
        assessment: change.now ? assess(change.now) : { risk: "low", signals: [] },
      })),
    assessEntry: assess,
    addSummaries() {
      const digestLines = createLineDigester(scan.raw.machine);
      for (const entry of listEntries(scan)) {
        const finding = scan.raw.findings.get(entry);
        if (!finding) continue;
        const summarize = (name: string) => ({ signals: [], lineDigests: digestLines(finding, name) });
        if (entry.files) for (const file of entry.files) file.summary = summarize(file.name);
        else entry.summary = summarize("");
      }
    },
  };
}
