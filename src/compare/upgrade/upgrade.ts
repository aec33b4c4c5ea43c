// Compares a scan with scopes that an older scanner accepted. Nothing here knows a particular version: what can be
// proved equal is unchanged, and what may be due to the upgrade is reported with a mark. docs/baseline.md has the rule.

import type { Baseline } from "../../model/baseline.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { Entry, ScannedEntry, StoredEntry } from "../../model/entry.ts";
import type { ScannedSnapshot, ScopeSnapshot, StoredScope, StoredSnapshot } from "../../model/snapshot.ts";
import { isOlder } from "../../scan/entries/scanner-version.ts";
import type { Scan } from "../../scan/scan.ts";
import { scopesById } from "../../scan/scopes.ts";
import { compare } from "../compare.ts";
import { switchNotes, withLostSwitches } from "./fail-closed.ts";
import { regroupScripts } from "./regroup.ts";
import { findRehashed, renameHooks } from "./rehash.ts";
import { type Unwatched, unwatchedIn } from "./unwatched.ts";

/** For a scope that this scanner has found to match before: what was noted then. */
export type NotesOf = (accepted: StoredScope) => ReadonlySet<string> | undefined;

export interface UpgradeDiff extends ScopeDiff {
  /** Present while the marks apply: the accepted scope, and what to note once it matches, which is its dropped files, cut hooks and blocking switches. */
  upgrade?: { from: StoredScope; notes: ReadonlySet<string> };
}

function hasOlderParts({ coverage, entries }: ScopeSnapshot): boolean {
  return isOlder(coverage) || entries.some(isOlder);
}

export function hasOlderScopes({ scopes, repositories }: Baseline): boolean {
  const inStates = repositories.flatMap(({ states }) => states.flatMap(({ folders }) => folders));
  return scopes.some(hasOlderParts) || inStates.some(hasOlderParts);
}

/** Whether a CHANGED may come from the scanner, and not from an edit. */
function mayBeUnedited(
  { files }: Change,
  old: StoredEntry,
  now: ScannedEntry,
  hashedFurther: ReadonlySet<Entry>,
): boolean {
  if (files) return files.changed.length + files.removed.length === 0;
  // A script's other names, and how much of a broken file is unreadable, are for the scanner to say.
  if (now.type === "script") return old.line === now.line;
  const isOnlySwitched = now.blocking !== undefined && now.blocking.plainKey === old.key;
  return now.type === "unreadable" || hashedFurther.has(now) || isOnlySwitched;
}

function mark(change: Change, hashedFurther: ReadonlySet<Entry>): Change {
  const { old, now } = change;
  if (old && !isOlder(old)) return change;
  if (!now) return { ...change, noLongerWatched: true };
  return !old || mayBeUnedited(change, old, now, hashedFurther) ? { ...change, newlyWatched: true } : change;
}

/** Gives a function like `compare`. The scan must have kept its raw findings if anything older is compared with it. */
export function upgradingCompare(
  scan: Scan,
  notesOf: NotesOf,
): (before: StoredSnapshot, after: ScannedSnapshot) => UpgradeDiff[] {
  const { findings } = scan.raw;
  return (before, after) => {
    if (!before.scopes.some(hasOlderParts)) return compare(before, after);
    const accepted = scopesById(before);
    const pairs = after.scopes.flatMap((now) => {
      const old = accepted.get(now.scope.id);
      return old ? [{ old, now }] : [];
    });
    const { same, hashedFurther } = findRehashed(pairs, findings);
    const withTodaysIds = renameHooks(same);
    const unwatched = new Map<string, Unwatched>();
    const scopes = pairs.map(({ old, now }) => {
      const own = unwatchedIn(scan, notesOf(old));
      unwatched.set(old.scope.id, own);
      return {
        ...old,
        entries: regroupScripts(old.entries.map(withTodaysIds).map(own.markCut), now.entries, findings, own),
      };
    });
    return compare({ scopes }, after).map((compared): UpgradeDiff => {
      const { kind, id } = compared.after.scope;
      const [own, rest] = [accepted.get(id), unwatched.get(id)];
      const noted = own && notesOf(own);
      const diff = noted ? withLostSwitches(compared, noted) : compared;
      const changes = rest ? diff.changes.flatMap(rest.review) : diff.changes;
      // A variable's folder that was never accepted may be one that the older scanner did not know.
      const from = own ?? (kind === "moved" ? accepted.get("user") : undefined);
      if (!from || !isOlder(from.coverage) || notesOf(from)) return { ...diff, changes };
      const upgrade = own && rest && { from, notes: new Set([...rest.notes, ...switchNotes(diff)]) };
      return { ...diff, changes: changes.map((change) => mark(change, hashedFurther)), upgrade };
    });
  };
}
