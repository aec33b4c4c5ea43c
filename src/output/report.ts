// The report that latest.json and --json share. docs/report.schema.json describes it.
import type { Change } from "../baseline/compare.ts";
import type { Seen } from "../entries/entry.ts";
import { escapeHidden, type Safe, safePath } from "../entries/safe.ts";
import { allSeen, type Scan } from "../entries/scan.ts";

export interface Report {
  status: "recorded" | "match" | "changed" | "listed" | "error";
  deep: boolean;
  scopes: Safe[];
  seen: Seen[];
  changes: Change[];
  /** With `--all`: the remembered folders that are no longer there. */
  gone?: Safe[];
  /** With status `error`: why there is no answer, and whether a baseline has been in this data directory. */
  error?: Safe;
  hadBaseline?: boolean;
}

export function reportOf(status: Report["status"], scan: Scan, changes: Change[] = []): Report {
  const scopes = scan.scopes.map(({ scope }) => safePath(scope.id));
  return { status, deep: scan.scopes.some(({ deep }) => deep), scopes, seen: allSeen(scan), changes };
}

export function reportJson({ status, deep, scopes, seen, changes, gone, error, hadBaseline }: Report): string {
  const report = {
    version: 1,
    generatedAt: new Date().toISOString(),
    status,
    deep,
    scopes,
    gone,
    error,
    hadBaseline,
    entries: seen.map(({ entry }) => entry),
    changes: changes.map(({ change, entry, now, old, differs, acceptedIn }) => {
      return { change, entry, before: now && old?.entry, differs, acceptedIn, lineNumber: now?.lineNumber() };
    }),
  };
  return `${JSON.stringify(report, undefined, 2)}\n`;
}

/** JSON that was read back from a file, with anything invisible in it escaped. */
export function printableJson(value: unknown): string {
  const unit = (half: string): string => `\\u${half.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(value, undefined, 2);
  return `${escapeHidden(json, (char) => (char === "\n" ? char : char.split("").map(unit).join("")))}\n`;
}
