// The form in which entries are published. The id, hash and key of one with a hidden value are keyed with the data directory's
// secret, so that nobody who reads a report can test guesses at that value.

import { createHmac } from "node:crypto";
import type { Context } from "../../cli/invocation/command.ts";
import { unlessUserError } from "../../machine/errors.ts";
import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import type { Change } from "../../model/change.ts";
import type { Entry, HookRef } from "../../model/entry.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import type { Report } from "../../output/report.ts";
import { safe } from "../../redact/safe.ts";
import { asScanned } from "../../scan/entries/as-scanned.ts";
import { hasHiddenValue, marksHidden } from "../../scan/entries/hidden-values.ts";
import { loadSecret } from "../../store/secret.ts";

export interface Masker {
  entry<E extends Entry>(entry: E): E;
  change(change: Change): Change;
  report(report: Report): Report;
  /** Every id under which an entry may have been printed. */
  idsOf(entry: Entry): string[];
}

const DIGEST_IN_LINE = /sha256 ([\da-f]+)$/;

/** Without a secret, a digest is replaced by one of what is shown anyway. */
function keyed(secret: string | undefined, digest: string, shown: readonly unknown[]): string {
  const full = secret ? createHmac("sha256", secret).update(digest).digest("hex") : sha256(JSON.stringify(shown));
  return full.slice(0, digest.length);
}

function withKeyedDigests<E extends Entry>(secret: string | undefined, entry: E): E {
  const { id, hash, key, scope, source, event, matcher, name, type } = entry;
  // A script's line holds the digest of its bytes.
  const inLine = type === "script" ? DIGEST_IN_LINE.exec(entry.line) : null;
  const start = entry.line.slice(0, inLine?.index);
  const shown = [
    scope,
    source,
    event,
    matcher,
    name,
    asScanned(entry)?.whole ?? start,
    entry.members?.map((one) => one.name),
  ];
  const mask = (digest: string): string => keyed(secret, digest, [digest.length, ...shown]);
  const line = inLine ? safe(`${start}keyed sha256 ${mask(inLine[1] ?? "")}`) : entry.line;
  return { ...entry, id: mask(id), hash: mask(hash), key: key && mask(key), line };
}

/**
 * Whether both sides of a script's change get keyed digests. They do if the patch hides a value: it shows the rest of the
 * script, so the true digest would let a reader test guesses. They also do if the new side has a hidden value, because the
 * old side may come from an older scanner, which did not record that.
 */
function keysBothSides({ evidence, now }: Change): boolean {
  return evidence?.patch?.lines.some(marksHidden) === true || (now?.type === "script" && hasHiddenValue(now));
}

/**
 * `snapshots` have the hooks that the entries are reached by. `isPublic` picks the entries whose hidden values the reader has
 * anyway, such as committed ones.
 */
export function maskerFor(
  context: Context,
  snapshots: readonly Snapshot[],
  isPublic?: (entry: Entry) => boolean,
): Masker {
  // Some commands work without a data directory.
  const secret = unlessUserError(() => loadSecret(context.dataDirectory()));
  let byId: Map<string, Entry> | undefined;
  const known = new Map<Entry, Entry>();
  const lists = new Map<readonly HookRef[], readonly HookRef[]>();
  const isHidden = (entry: Entry): boolean => hasHiddenValue(entry) && !isPublic?.(entry);

  /** A hook that is no entry, such as a variable that is only followed, may have a hidden value too. */
  function maskHook(hook: HookRef): HookRef {
    byId ??= new Map(
      snapshots
        .toReversed()
        .flatMap(({ scopes }) => scopes.flatMap(({ entries }) => entries.map((one) => [one.id, one]))),
    );
    const own = byId.get(hook.id);
    if (own && !isHidden(own)) return hook;
    return { ...hook, id: own ? withKeyedDigests(secret, own).id : keyed(secret, hook.id, [hook.event, hook.source]) };
  }

  function maskEntry<E extends Entry>(entry: E, isAlwaysKeyed = false): E {
    const { reachedBy } = entry;
    if (!isAlwaysKeyed && !reachedBy && !isHidden(entry)) return entry;
    const mask = (): E => ({
      ...(isAlwaysKeyed || isHidden(entry) ? withKeyedDigests(secret, entry) : entry),
      reachedBy: reachedBy && memo(lists, reachedBy, () => reachedBy.map(maskHook)),
    });
    return isAlwaysKeyed ? mask() : (memo(known, entry, mask) as E);
  }

  const isKeyedByChange = (change: Change, side: Entry): boolean => keysBothSides(change) && !isPublic?.(side);

  function maskChange(change: Change): Change {
    const old = change.old && maskEntry(change.old, isKeyedByChange(change, change.old));
    const now = change.now && maskEntry(change.now, isKeyedByChange(change, change.now));
    return { ...change, old, now, entry: now ?? old ?? change.entry };
  }

  return {
    entry: (entry) => maskEntry(entry),
    change: maskChange,
    report(report) {
      const alwaysKeyed = new Set(
        report.changes.flatMap((one) => (isKeyedByChange(one, one.entry) ? [one.entry] : [])),
      );
      const entries = report.entries.map((entry) => maskEntry(entry, alwaysKeyed.has(entry)));
      return { ...report, entries, changes: report.changes.map(maskChange) };
    },
    idsOf: (entry) => [entry.id, ...[secret, undefined].map((one) => withKeyedDigests(one, entry).id)],
  };
}
