// Finds the signals that a script, a file of a watched folder or a command had before a change.
import { openDiskHistory, searchFileHistory } from "../evidence/file-history.ts";
import { sha256 } from "../machine/sha256.ts";
import type { Change } from "../model/change.ts";
import type { Entry, WatchedFile } from "../model/entry.ts";
import type { StoredSignal } from "../model/risk.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { toSafePath } from "../redact/safe.ts";
import { listEntries } from "../scan/entries/order.ts";
import { extractScript } from "../scan/file-versions.ts";
import type { Scan } from "../scan/scan.ts";
import { type SignalFinder, toSignalKey, toStoredSignal } from "./entry-signals.ts";

/** `name` is a file's path in a watched folder, or "" for any other entry. */
export interface OldSignalFinder {
  /** Whether the change leaves a file of a watched folder as it was. */
  isUnchanged(change: Change, name: string): boolean;
  /**
   * Returns the keys of the earlier signals, or undefined if they are unknown. If the baseline lacks one of the `wanted`
   * keys, the old text is analysed where it can be found, since the quick analysis or an older release may have missed it.
   */
  findKeys(change: Change, name: string, wanted: readonly string[]): Set<string> | undefined;
}

/** An entry, or one file of it. */
interface Version {
  entry: Entry;
  file?: WatchedFile;
}

/** Each search for an old text takes a few runs of git. */
const MAX_SEARCHES = 30;

function toSource({ source }: Entry, name = ""): string {
  return source === "./" ? name : source + name;
}

export function createOldSignalFinder(before: Snapshot | Scan, scan: Scan, finder: SignalFinder): OldSignalFinder {
  let searchesLeft = MAX_SEARCHES;
  let bySource: Map<string, Version> | undefined;

  /** A file is found by its path, because it may have had an entry of its own and now be in a folder's, or the reverse. */
  function findVersion({ entry, old }: Change, name: string): Version | undefined {
    if (old && !old.files && !name) return { entry: old };
    if (entry.type !== "script" || entry.name !== null) return undefined;
    bySource ??= new Map(
      listEntries(before)
        .filter(({ type, name }) => type === "script" && name === null)
        .flatMap((stored) =>
          (stored.files ?? [undefined]).map(
            (file) => [`${stored.scope} ${toSource(stored, file?.name)}`, { entry: stored, file }] as const,
          ),
        ),
    );
    return bySource.get(`${entry.scope} ${toSource(old ?? entry, name && toSafePath(name))}`);
  }

  function listSignals({ entry, file }: Version): readonly StoredSignal[] | undefined {
    const finding = "raw" in before ? before.raw.findings.get(entry) : undefined;
    if (!finding) return (file ?? entry).summary?.signals;
    const [, code] = [...(finding.code ?? [])].find(([name]) => !file || toSafePath(name) === file.name) ?? [];
    return (code ? finder.findInCode(code, "full") : finder.findInEntry(finding, "full")).map(toStoredSignal);
  }

  function analyseOldText(change: Change, name: string, { entry, file }: Version): StoredSignal[] | undefined {
    const finding = change.now && scan.raw.findings.get(change.now);
    const code = finding?.code?.get(name);
    if (!finding || !code || searchesLeft-- <= 0) return undefined;
    const { machine, plugin } = finding.file.context;
    const old = file ? { ...entry, hash: file.digest } : entry;
    const history = openDiskHistory(machine, code.path, plugin, old, undefined, false);
    const { text } = searchFileHistory({ ...change, old }, history, ({ bytes }) => extractScript(bytes(), old), false);
    return text && finder.findInCode({ ...code, digest: sha256(text), read: () => text }, "full").map(toStoredSignal);
  }

  return {
    isUnchanged(change, name) {
      const digest = name && change.now && scan.raw.findings.get(change.now)?.fileDigests?.get(name);
      const { file } = (digest && findVersion(change, name)) || {};
      return file !== undefined && digest?.startsWith(file.digest) === true;
    },
    findKeys(change, name, wanted) {
      const version = findVersion(change, name);
      if (!version) return new Set();
      const stored = listSignals(version)?.map(toSignalKey);
      const isComplete = "raw" in before || (stored && wanted.every((key) => stored.includes(key)));
      const keys = (isComplete ? undefined : analyseOldText(change, name, version)?.map(toSignalKey)) ?? stored;
      return keys && new Set(keys);
    },
  };
}
