// src/compare/upgrade/ compares a scan with scopes that an older scanner accepted. No code here depends on a particular
// version. An entry that can be proved equal is unchanged (rehash.ts, regroup.ts, unreached-scripts.ts). Any other is
// reported, and marked if the upgrade may be the cause. docs/baseline.md has the full rule.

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

/** Returns a scope's notes from matched.json, or undefined if the current scanner has not yet found it to match. */
export type NotesOf = (accepted: StoredScope) => ReadonlySet<string> | undefined;

export interface UpgradeDiff extends ScopeDiff {
  /**
   * Present until the scope first matches. `from` is the accepted scope. `notes` is what to write to matched.json once
   * it does: its dropped files, over-budget hooks and blocking switches.
   */
  upgrade?: { from: StoredScope; notes: ReadonlySet<string> };
}

function hasOlderParts({ coverage, entries }: ScopeSnapshot): boolean {
  return isOlder(coverage) || entries.some(isOlder);
}

/** Whether any part of the baseline, including its branch baselines, comes from an older scanner. */
export function hasOlderScopes({ scopes, repositories }: Baseline): boolean {
  const inStates = repositories.flatMap(({ states }) => states.flatMap(({ folders }) => folders));
  return scopes.some(hasOlderParts) || inStates.some(hasOlderParts);
}

/** Whether a CHANGED could be caused by the new scanner alone, without any edit. */
function mayBeUnedited(
  { files }: Change,
  old: StoredEntry,
  now: ScannedEntry,
  hashedFurther: ReadonlySet<Entry>,
): boolean {
  if (files) return files.changed.length + files.removed.length === 0;
  // The scanner decides which other names a script has, and how much of a broken file is unreadable.
  if (now.type === "script") return old.line === now.line;
  const isOnlySwitched = now.blocking !== undefined && now.blocking.plainKey === old.key;
  return now.type === "unreadable" || hashedFurther.has(now) || isOnlySwitched;
}

/** Marks a change as `newlyWatched` or `noLongerWatched` if the upgrade may have caused it. */
function mark(change: Change, hashedFurther: ReadonlySet<Entry>): Change {
  const { old, now } = change;
  if (old && !isOlder(old)) return change;
  if (!now) return { ...change, noLongerWatched: true };
  return !old || mayBeUnedited(change, old, now, hashedFurther) ? { ...change, newlyWatched: true } : change;
}

/**
 * Returns a function like `compare` that applies the upgrade rule. If the baseline has older entries, the scan must
 * have kept its raw findings.
 *
 * For example, a new release starts to read another settings file. A hook that was in it all along is ADDED with
 * `newlyWatched`, and still raises an alarm, because it could equally have been planted since the last check. The marks
 * stop once the scope is accepted or found to match.
 */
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
      // A moved folder that was never accepted may come from a variable that the older scanner did not support.
      const from = own ?? (kind === "moved" ? accepted.get("user") : undefined);
      if (!from || !isOlder(from.coverage) || notesOf(from)) return { ...diff, changes };
      const upgrade = own && rest && { from, notes: new Set([...rest.notes, ...switchNotes(diff)]) };
      return { ...diff, changes: changes.map((change) => mark(change, hashedFurther)), upgrade };
    });
  };
}
