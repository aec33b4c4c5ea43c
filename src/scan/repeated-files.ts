// Drops the flagged lines of a file that is already listed under another name, or as a script.
import { memo } from "../memo.ts";
import type { ScopeScan } from "./entries/scope-scan.ts";
import type { FindingWithEntry } from "./entries/to-entry.ts";

/** Of the names that links give a file, its real path is kept. A script is hashed whole, and shows its own signals. */
export function dropRepeatedFiles(scan: ScopeScan): ScopeScan {
  const isFlagged = ({ finding }: FindingWithEntry): boolean => finding.flaggedSignals !== undefined;
  const getPath = ({ finding }: FindingWithEntry): string => finding.file.path;
  const flagged = scan.found.filter(isFlagged);
  const files = flagged[0]?.finding.file.context.machine.files;
  if (!files) return scan;
  const scripts = new Set(
    scan.found.flatMap(({ finding }) => [...(finding.code?.values() ?? [])].map(({ path }) => path)),
  );
  const namesByRealPath = new Map<string, string[]>();
  for (const path of new Set(flagged.map(getPath)))
    memo(namesByRealPath, files.real(path) ?? path, () => []).push(path);
  const keptPaths = new Set(
    [...namesByRealPath].flatMap(([real, names]) =>
      [real, ...names].some((name) => scripts.has(name)) ? [] : names.includes(real) ? real : names.slice(0, 1),
    ),
  );
  return { ...scan, found: scan.found.filter((item) => !isFlagged(item) || keptPaths.has(getPath(item))) };
}
