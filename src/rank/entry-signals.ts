// Finds the signals of a scan's entries, and reduces them to the form that the baseline stores.
import { decodeScript, isBinary } from "../evidence/script-text.ts";
import { extension } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import { DIGEST_LENGTH } from "../model/entry.ts";
import type { StoredSignal } from "../model/risk.ts";
import type { Finding, ScriptCode } from "../readers/api/finding.ts";
import { loadTools } from "../readers/tools.ts";
import { toSafePath } from "../redact/safe.ts";
import { type FoundSignal, findEntrySignals, findScriptSignals } from "../risk/risk.ts";
import { loadSettingsPathTest } from "../risk/signals/settings-paths.ts";
import type { Scan } from "../scan/scan.ts";

/** `quick` parses only the parts of a script that look suspect. See risk/quick-filter.ts. */
export type Depth = "quick" | "full";

export interface SignalFinder {
  /** Returns the signals of a script, or of one file in a watched folder. A text is analysed once, however many files have it. */
  findInCode(code: ScriptCode, depth: Depth): FoundSignal[];
  /** Returns the signals of anything that is not a script. */
  findInEntry(finding: Finding, depth: Depth): FoundSignal[];
}

/** Two signals with the same stored form are the same signal. A path's start is left out, since it is often unknown. */
export function toStoredSignal({ kind, host, path, detail }: FoundSignal): StoredSignal {
  const rest =
    detail ||
    path
      ?.replace(/^[~…]\//, "")
      .split("/")
      .slice(-2)
      .join("/");
  return {
    kind,
    host: host === undefined ? undefined : toSafePath(host),
    digest: rest ? sha256(rest).slice(0, DIGEST_LENGTH) : undefined,
  };
}

export function toSignalKey({
  kind,
  host = "",
  digest = "",
}: {
  kind: string;
  host?: string;
  digest?: string;
}): string {
  return `${kind} ${host} ${digest}`;
}

function dropRepeats(signals: FoundSignal[]): FoundSignal[] {
  if (signals.length < 2) return signals;
  const first = new Map<string, FoundSignal>();
  const sentences = new Map(signals.toReversed().map((signal) => [`${signal.sentence} ${signal.detail}`, signal]));
  for (const signal of [...sentences.values()].sort((a, b) => (a.offset ?? 0) - (b.offset ?? 0)))
    memo(first, toSignalKey(toStoredSignal(signal)), () => signal);
  return [...first.values()];
}

export function decodeCode({ path, read }: ScriptCode): string {
  const bytes = read();
  return !bytes || isBinary(path, bytes) ? "" : decodeScript(path, bytes).replaceAll("\r\n", "\n");
}

export async function createSignalFinder({ scopes }: Scan): Promise<SignalFinder> {
  const { tools } = await loadTools(scopes.some(({ coverage }) => coverage.deep));
  const isSettingsPath = await loadSettingsPathTest(tools);
  const byContent = { quick: new Map<string, FoundSignal[]>(), full: new Map<string, FoundSignal[]>() };
  const byFinding = new Map<Finding, FoundSignal[]>();
  return {
    findInCode(code, depth) {
      const key = `${code.digest} ${code.language} ${extension(code.path)}`;
      const find = (): FoundSignal[] =>
        dropRepeats(findScriptSignals(code, decodeCode(code), isSettingsPath, depth === "quick"));
      return byContent.full.get(key) ?? memo(byContent[depth], key, find);
    },
    findInEntry: (finding, depth) =>
      memo(byFinding, finding, () => dropRepeats(findEntrySignals(finding, isSettingsPath, depth === "quick"))),
  };
}
