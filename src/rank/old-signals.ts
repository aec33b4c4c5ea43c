// Finds the signals that a script, a file of a watched folder or a command had before a change.
//
// The baseline stores each signal's kind, host and digest, so this works for files that are not in git. The line that a
// signal quotes is never stored. An entry from a release that stored no signals needs its old text, from git or an
// older plugin folder. Without it, the alarm says that the signals may not be new, until the next `accept`.
import { openDiskHistory, searchFileHistory } from "../evidence/file-history.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import { type Entry, FILE_DIGEST_LENGTH, type WatchedFile } from "../model/entry.ts";
import type { StoredSignal } from "../model/risk.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { toSafePath } from "../redact/safe.ts";
import { isFileOrFolder, toFileSource } from "../scan/entries/file-entries.ts";
import { listEntries } from "../scan/entries/order.ts";
import { extractScript } from "../scan/file-versions.ts";
import type { Scan } from "../scan/scan.ts";
import type { SignalFinder } from "./entry-signals.ts";
import { GUESS_DIGEST, toSignalKey, toStoredSignal } from "./stored-signals.ts";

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

/** Without the old text, a host that the quick analysis guessed is taken to have been contacted. */
function trustGuess(signal: StoredSignal): StoredSignal {
  return signal.digest === GUESS_DIGEST ? { ...signal, digest: undefined } : signal;
}

export function createOldSignalFinder(before: Snapshot | Scan, scan: Scan, finder: SignalFinder): OldSignalFinder {
  let searchesLeft = MAX_SEARCHES;
  const removedByDigest = new Map<Entry, Map<string, WatchedFile>>();
  let bySource: Map<string, Version> | undefined;

  /** A file is found by its path, because it may have had an entry of its own and now be in a folder's, or the reverse. */
  function findVersion({ entry, old, now, files: differences }: Change, name: string): Version | undefined {
    if (old && !old.files && !name) return { entry: old };
    if (!isFileOrFolder(entry)) return undefined;
    bySource ??= new Map(
      listEntries(before)
        .filter(isFileOrFolder)
        .flatMap((stored) =>
          (stored.files ?? [undefined]).map(
            (file) => [`${stored.scope} ${toFileSource(stored, file?.name ?? "")}`, { entry: stored, file }] as const,
          ),
        ),
    );
    const version = bySource.get(`${entry.scope} ${toFileSource(old ?? entry, name && toSafePath(name))}`);
    if (version || !old?.files || !now) return version;
    // The file may have been renamed within its watched folder.
    const digest = scan.raw.findings.get(now)?.fileDigests?.get(name) ?? "";
    const files = memo(removedByDigest, old, () => {
      const removed = new Set(differences?.removed);
      return new Map(old.files?.filter((file) => removed.has(file.name)).map((file) => [file.digest, file]));
    });
    const file = files.get(digest.slice(0, FILE_DIGEST_LENGTH));
    return file && { entry: old, file };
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
    return (
      text &&
      finder
        .findInCode({ ...code, digest: sha256(text), size: text.length, read: () => text }, "full")
        .map(toStoredSignal)
    );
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
      const stored = listSignals(version);
      const storedKeys = stored && new Set(stored.map(toSignalKey));
      if ("raw" in before || wanted.every((key) => storedKeys?.has(key))) return storedKeys;
      const signals = analyseOldText(change, name, version) ?? stored?.map(trustGuess);
      return signals && new Set(signals.map(toSignalKey));
    },
  };
}
