// Finds the signals of a scan's entries, once for each distinct text.
import { decodeScript } from "../evidence/script-text.ts";
import { MIB } from "../machine/machine.ts";
import { extension } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { isBinaryFile } from "../parsers/binary-files.ts";
import type { Finding, ScriptCode } from "../readers/api/finding.ts";
import { loadTools } from "../readers/tools.ts";
import { findSuspectExcerpts } from "../risk/quick-filter.ts";
import { type FoundSignal, findEntrySignals, findScriptSignals, normalizeCode } from "../risk/risk.ts";
import { loadSettingsPathTest } from "../risk/signals/settings-paths.ts";
import { createUnreadSignal } from "../risk/signals/unread-code.ts";
import type { Scan } from "../scan/scan.ts";
import { toSignalKey, toStoredSignal } from "./stored-signals.ts";

/** `quick` parses only the parts of a script that look suspect. See risk/quick-filter.ts. */
export type ParseMode = "quick" | "full";

/** Once a run has parsed this much, it parses a further script only if some part of it looks suspect. */
const MAX_PARSED_BYTES = 6 * MIB;

export interface SignalFinder {
  /** Returns the signals of a script, or of one file in a watched folder. A text is analysed once, however many files have it. */
  findInCode(code: ScriptCode, mode: ParseMode): FoundSignal[];
  /** Returns the signals of anything that is not a script. */
  findInEntry(finding: Finding, mode: ParseMode): FoundSignal[];
}

/** Keeps the earliest of the signals that are stored alike. Sentences are compared first, to save hashing repeats. */
function dropRepeats(signals: FoundSignal[]): FoundSignal[] {
  if (signals.length < 2) return signals;
  const first = new Map<string, FoundSignal>();
  const sentences = new Map(signals.toReversed().map((signal) => [`${signal.sentence} ${signal.detail}`, signal]));
  for (const signal of [...sentences.values()].sort((a, b) => (a.offset ?? 0) - (b.offset ?? 0)))
    memo(first, toSignalKey(toStoredSignal(signal)), () => signal);
  return [...first.values()];
}

export function decodeCode(path: string, bytes: Buffer | undefined): string {
  return bytes ? normalizeCode(path, decodeScript(path, bytes)) : "";
}

export async function createSignalFinder({ scopes }: Scan): Promise<SignalFinder> {
  const { tools } = await loadTools(scopes.some(({ coverage }) => coverage.deep));
  const isSettingsPath = await loadSettingsPathTest(tools);
  const byContent = { quick: new Map<string, FoundSignal[]>(), full: new Map<string, FoundSignal[]>() };
  const byFinding = new Map<Finding, FoundSignal[]>();
  let parsedBytes = 0;

  function findInBytes(code: ScriptCode, mode: ParseMode): FoundSignal[] {
    const bytes = code.read();
    if (!bytes || isBinaryFile(bytes)) return [createUnreadSignal(code.digest)];
    const text = decodeCode(code.path, bytes);
    const isQuick = mode === "quick" || (parsedBytes > MAX_PARSED_BYTES && findSuspectExcerpts(text).length === 0);
    if (!isQuick) parsedBytes += bytes.length;
    const signals = findScriptSignals(code, text, isSettingsPath, isQuick);
    return dropRepeats(bytes.length < code.size ? [...signals, createUnreadSignal(code.digest)] : signals);
  }

  return {
    findInCode(code, mode) {
      const key = `${code.digest} ${code.language} ${extension(code.path)}`;
      return byContent.full.get(key) ?? memo(byContent[mode], key, () => findInBytes(code, mode));
    },
    findInEntry: (finding, mode) =>
      memo(byFinding, finding, () => dropRepeats(findEntrySignals(finding, isSettingsPath, mode === "quick"))),
  };
}
