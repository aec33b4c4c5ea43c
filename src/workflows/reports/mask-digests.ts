// Masks digests before entries are printed. If an entry contains a redacted value, its id, hash and key would let a
// reader test guesses at that value, so they are replaced by HMACs under the data directory's secret.
//
// A script keeps its true SHA-256 unless it hides a value, because `find` and advisories need that digest. The
// baseline, the scan cache and approvals files are never masked.

import { createHmac } from "node:crypto";
import { ignoreUserError } from "../../machine/errors.ts";
import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import type { Change } from "../../model/change.ts";
import type { Entry, HookRef } from "../../model/entry.ts";
import type { Assessment } from "../../model/risk.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import type { Report } from "../../output/report.ts";
import { toSafeText } from "../../redact/safe.ts";
import { asScanned } from "../../scan/entries/as-scanned.ts";
import { hasHiddenValue, hasPlaceholder } from "../../scan/entries/hidden-values.ts";
import { splitScriptLine } from "../../scan/entries/script-digests.ts";
import { loadSecret } from "../../store/secret.ts";
import type { Host } from "../host.ts";

export interface DigestMasker {
  maskEntry<E extends Entry>(entry: E): E;
  maskChange(change: Change): Change;
  maskReport(report: Report): Report;
  /** Lists every id under which an entry may have been printed, masked or not. */
  listIds(entry: Entry): string[];
}

/** If there is no secret, the replacement is a digest of `visibleFields`, which the reader can see anyway. */
function maskDigest(secret: string | undefined, digest: string, visibleFields: readonly unknown[]): string {
  const full = secret
    ? createHmac("sha256", secret).update(digest).digest("hex")
    : sha256(JSON.stringify(visibleFields));
  return full.slice(0, digest.length);
}

function maskAllDigests<E extends Entry>(secret: string | undefined, entry: E): E {
  const { id, hash, key, scope, source, event, matcher, name, type } = entry;
  // A script's line ends with the digest of its bytes.
  const { start: lineStart, digest: digestInLine } =
    type === "script" ? splitScriptLine(entry.line) : { start: entry.line };
  const visibleFields = [
    scope,
    source,
    event,
    matcher,
    name,
    asScanned(entry)?.fullLine ?? lineStart,
    entry.envAndHeaders?.map((member) => member.name),
  ];
  const mask = (digest: string): string => maskDigest(secret, digest, [digest.length, ...visibleFields]);
  const line = digestInLine ? toSafeText(`${lineStart}keyed sha256 ${mask(digestInLine)}`) : entry.line;
  return { ...entry, id: mask(id), hash: mask(hash), key: key && mask(key), line };
}

/** Whether a signal quotes a line of a script with a value redacted. That line may be the whole script. */
function quotesRedactedLine(assessment: Assessment | undefined): boolean {
  return assessment?.signals.some(({ line }) => hasPlaceholder(line)) === true;
}

/**
 * Both sides of a script's change are masked if a value is redacted in the lines that are shown of it: with the rest of
 * the script, the true digest would let a reader test guesses. They are also masked if the new side has a redacted
 * value, because the old side may come from an older scanner, which did not record that.
 */
function needsBothSidesMasked({ evidence, assessment, now }: Change): boolean {
  return (
    [evidence?.patch?.lines, evidence?.smallEdit].some((lines) => lines?.some(hasPlaceholder)) ||
    quotesRedactedLine(assessment) ||
    (now?.type === "script" && hasHiddenValue(now))
  );
}

/**
 * `snapshots` must contain the hooks that reach the entries to be masked. `isPublic` exempts entries whose redacted
 * values the reader has anyway, such as committed ones.
 */
export function createDigestMasker(
  host: Host,
  snapshots: readonly Snapshot[],
  isPublic?: (entry: Entry) => boolean,
): DigestMasker {
  // Some commands work without a data directory.
  const secret = ignoreUserError(() => loadSecret(host.dataDirectory()));
  let entriesById: Map<string, Entry> | undefined;
  const maskedEntries = new Map<Entry, Entry>();
  const maskedHookLists = new Map<readonly HookRef[], readonly HookRef[]>();
  const isSensitive = (entry: Entry): boolean =>
    (hasHiddenValue(entry) || quotesRedactedLine(asScanned(entry)?.assessment)) && !isPublic?.(entry);

  /**
   * A hook with no entry, such as a variable that is only followed, may contain a secret too, so it is always masked.
   */
  function maskHook(hook: HookRef): HookRef {
    entriesById ??= new Map(
      snapshots
        .toReversed()
        .flatMap(({ scopes }) => scopes.flatMap(({ entries }) => entries.map((entry) => [entry.id, entry]))),
    );
    const entry = entriesById.get(hook.id);
    if (entry && !isSensitive(entry)) return hook;
    const id = entry ? maskAllDigests(secret, entry).id : maskDigest(secret, hook.id, [hook.event, hook.source]);
    return { ...hook, id };
  }

  function maskEntry<E extends Entry>(entry: E, isForced = false): E {
    const { reachedBy } = entry;
    if (!isForced && !reachedBy && !isSensitive(entry)) return entry;
    const mask = (): E => ({
      ...(isForced || isSensitive(entry) ? maskAllDigests(secret, entry) : entry),
      reachedBy: reachedBy && memo(maskedHookLists, reachedBy, () => reachedBy.map(maskHook)),
    });
    return isForced ? mask() : (memo(maskedEntries, entry, mask) as E);
  }

  const forcesMask = (change: Change, side: Entry): boolean => needsBothSidesMasked(change) && !isPublic?.(side);

  function maskChange(change: Change): Change {
    const old = change.old && maskEntry(change.old, forcesMask(change, change.old));
    const now = change.now && maskEntry(change.now, forcesMask(change, change.now));
    return { ...change, old, now, entry: now ?? old ?? change.entry };
  }

  return {
    maskEntry: (entry) => maskEntry(entry),
    maskChange,
    maskReport(report) {
      const forced = new Set(
        report.changes.flatMap((change) => (forcesMask(change, change.entry) ? [change.entry] : [])),
      );
      const entries = report.entries.map((entry) => maskEntry(entry, forced.has(entry)));
      return { ...report, entries, changes: report.changes.map(maskChange) };
    },
    listIds: (entry) => [entry.id, maskAllDigests(secret, entry).id, maskAllDigests(undefined, entry).id],
  };
}
