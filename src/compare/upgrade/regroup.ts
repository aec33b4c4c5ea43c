// Regroups accepted scripts to match the current scanner's entries, so that they are compared file by file.
//
// For example, an older scanner had entries for `hooks/a.sh` and `hooks/b.sh`, and the current one watches `hooks/` as
// one entry. If neither file was edited and the folder has no others, that is no change. The reverse holds too.

import { sha256 } from "../../machine/sha256.ts";
import {
  DIGEST_LENGTH,
  type Entry,
  FILE_DIGEST_LENGTH,
  ID_LENGTH,
  type NamedDigest,
  type ScannedEntry,
  type StoredEntry,
} from "../../model/entry.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { toSafePath, toSafeText } from "../../redact/safe.ts";
import { isFileOrFolder, toFileSource } from "../../scan/entries/file-entries.ts";
import { compareEntries } from "../../scan/entries/order.ts";
import { isFromOlderScanner } from "../../scan/entries/scanner-version.ts";
import { formatFolderLine } from "../../scan/entries/script-digests.ts";
import { type AcceptedFile, listAcceptedFiles, type UnreachedScripts } from "./unreached-scripts.ts";

/** Returns the SHA-256 of each file that a scanned entry covers, by source. */
function listFileDigests(now: ScannedEntry, finding: Finding | undefined): Map<string, string> {
  if (!finding?.fileDigests) return new Map([[now.source, finding?.fields.string("contents") ?? ""]]);
  return new Map([...finding.fileDigests].map(([name, digest]) => [toFileSource(now, toSafePath(name)), digest]));
}

/** Builds a stand-in old entry that shows the accepted files and has another hash, so `now` compares as CHANGED. */
function buildOldEntry(
  now: ScannedEntry,
  { scannerVersion, accepted }: StoredEntry,
  shown: Pick<Entry, "line" | "files">,
): StoredEntry {
  const hash = sha256(JSON.stringify([now.source, shown]));
  const fields = { names: [toSafeText("contents")], digests: hash.slice(0, DIGEST_LENGTH) };
  return {
    ...now,
    ...shown,
    id: hash.slice(0, ID_LENGTH),
    hash,
    key: undefined,
    fields,
    scannerVersion,
    accepted,
  };
}

/**
 * Returns the old entries with their scripts and watched folders regrouped. A scanned entry whose files were all
 * accepted with their current contents gets an identical old entry. If a file was edited, the old entry differs.
 */
export function regroupScripts(
  oldEntries: readonly StoredEntry[],
  newEntries: readonly ScannedEntry[],
  findings: ReadonlyMap<Entry, Finding>,
  unreached: UnreachedScripts,
): StoredEntry[] {
  const [oldIds, newIds] = [oldEntries, newEntries].map((entries) => new Set(entries.map(({ id }) => id)));
  const unpaired = oldEntries.filter((old) => isFromOlderScanner(old) && isFileOrFolder(old) && !newIds?.has(old.id));
  if (unpaired.length === 0) return [...oldEntries];
  const bySource = new Map(unpaired.map((old) => [old.source, old]));
  const accepted = new Map<string, AcceptedFile>(
    unpaired.flatMap(listAcceptedFiles).map((file) => [file.source, file]),
  );
  const scanned = newEntries
    .filter(isFileOrFolder)
    .map((now) => ({ now, digests: listFileDigests(now, findings.get(now)) }));
  const watched = new Set(scanned.flatMap(({ digests }) => [...digests.keys()]));
  const result = new Set(oldEntries);

  /** Returns the files of an old watched folder that no scanned entry covers. */
  const listUncoveredFiles = (old: StoredEntry): NamedDigest[] =>
    old.files?.filter(({ name }) => !watched.has(toFileSource(old, name))) ?? [];

  for (const { now, digests } of scanned) {
    const counterpart = bySource.get(now.source);
    if (oldIds?.has(now.id) || (counterpart && !now.files)) continue;
    const acceptedFiles = [...digests.keys()].flatMap((source) => accepted.get(source) ?? []);
    const edited = acceptedFiles.filter((file) => !file.hasContents(digests.get(file.source) ?? ""));
    const original = counterpart ?? acceptedFiles[0]?.entry;
    if (!original) continue;
    const gone = counterpart
      ? listAcceptedFiles({ ...counterpart, files: listUncoveredFiles(counterpart) }).filter(
          (file) => !unreached.tryDrop(file),
        )
      : [];
    for (const old of [counterpart, ...acceptedFiles.map(({ entry }) => entry).filter(({ files }) => !files)])
      if (old) result.delete(old);
    const isUnedited = edited.length + gone.length === 0;
    if (isUnedited && acceptedFiles.length === digests.size) result.add({ ...now, accepted: original.accepted });
    else if (!now.files)
      result.add(buildOldEntry(now, original, { line: toSafeText(`sha256 ${edited[0]?.digest.slice(0, 16)}`) }));
    else if (counterpart || !isUnedited) {
      const editedSet = new Set(edited);
      const files = [...acceptedFiles, ...gone].map((file) => ({
        name: toSafePath(file.source.slice(toFileSource(now, "").length)),
        digest: ((!editedSet.has(file) && digests.get(file.source)) || file.digest).slice(0, FILE_DIGEST_LENGTH),
      }));
      const line = counterpart?.line ?? toSafeText(formatFolderLine(files.length, sha256(JSON.stringify(files))));
      result.add(buildOldEntry(now, original, { line, files }));
    }
  }
  // An old watched folder without a scanned counterpart keeps only the files that no other entry now covers.
  const keepUncoveredFiles = (old: StoredEntry): StoredEntry[] => {
    if (!old.files || bySource.get(old.source) !== old) return [old];
    const files = listUncoveredFiles(old);
    return files.length > 0 ? [{ ...old, files }] : [];
  };
  return [...result].flatMap(keepUncoveredFiles).sort(compareEntries);
}
