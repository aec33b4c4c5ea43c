// Lets a script with CRLF line endings match the approval of its LF version, on Windows only. There git converts line
// endings on checkout and the script still does the same. To a Unix shell, the CRLF version is a different program.

import { isFailure, type Machine } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import type { ScannedEntry } from "../model/entry.ts";
import { convertCrlfToLf } from "../parsers/line-endings.ts";
import { type Scan, scan } from "../scan/scan.ts";

/**
 * Maps each script's entry to the entry that it would have with LF line endings, if that differs. The scopes are
 * rescanned with the files that `isConverted` selects converted to LF. The map is empty except on Windows.
 */
export async function findLfVariants(
  scanned: Scan,
  isConverted: (path: string) => boolean,
): Promise<Map<ScannedEntry, ScannedEntry>> {
  const { machine } = scanned.raw;
  if (machine.platform !== "win32") return new Map();
  const digest: Machine["files"]["digest"] = (path) => {
    const content = machine.files.digest(path);
    const isWhole = content && !isFailure(content) && content.head.length === content.size;
    const head = isWhole && isConverted(path) ? convertCrlfToLf(content.head) : undefined;
    return head ? { sha256: sha256(head), size: head.length, head } : content;
  };
  const targets = scanned.scopes.map(({ scope, coverage: { deep, skip } }) => ({ scope, deep, skip }));
  const { scopes } = await scan({ ...machine, files: { ...machine.files, digest } }, targets);
  const getScriptKey = ({ scope, source, event, name }: ScannedEntry): string =>
    JSON.stringify([scope, source, event, name]);
  const listScripts = (scopeList: Scan["scopes"]): ScannedEntry[] =>
    scopeList.flatMap(({ entries }) => entries.filter(({ type }) => type === "script"));
  const lfEntries = new Map(listScripts(scopes).map((entry) => [getScriptKey(entry), entry]));
  return new Map(
    listScripts(scanned.scopes).flatMap((entry): [ScannedEntry, ScannedEntry][] => {
      const lfEntry = lfEntries.get(getScriptKey(entry));
      return lfEntry && lfEntry.key !== entry.key ? [[entry, lfEntry]] : [];
    }),
  );
}
