// src/approvals/ lets a team share one review: `export` writes accepted entries to a file, and `--approved` reads it
// (see docs/teams.md). This file decides which changes the approvals cover. export.ts chooses what to export,
// wording.ts describes an entry for the reviewer, file-format.ts writes and parses the file, and file-edits.ts reports
// edits to the file itself.
import { memo } from "../memo.ts";
import type { Approval, Approvals, Wording } from "../model/approvals.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Entry, ScannedEntry } from "../model/entry.ts";
import type { Scope } from "../model/snapshot.ts";
import { restored } from "../redact/safe.ts";
import { formsAtMostAsStrict, isWeakened, plainKeyOf, type Switches, withSwitches } from "../scan/entries/blocking.ts";
import type { Scan } from "../scan/scan.ts";
import { lfForms } from "./line-endings.ts";
import { isGitsOwn, placesOn } from "./places.ts";
import { detailsOf, reworded, wordingOf } from "./wording.ts";

export interface Approving {
  /** Finds the changes whose new entry is approved. A removal is never approved. */
  among(diffs: readonly ScopeDiff[]): Map<Change, Approval>;
  /** The approvals that match no entry in the scan. */
  unmatched: Approval[];
}

/** Matches approvals against a scan, which must have kept the finding of every entry. */
export async function approving({ entries: approvals, hasLinesOnly }: Approvals, scan: Scan): Promise<Approving> {
  const { machine } = scan.raw;
  const { pathOf, placeholdersFor } = placesOn(machine);
  const withLf = await lfForms(scan, () => true);
  const byKey = new Map<string | undefined, Approval[]>();
  for (const approval of approvals) memo(byKey, approval.key, () => []).push(approval);

  /**
   * Checks that an approval's wording describes the entry. A reviewer reads only the wording, so without this check the
   * key of a harmful hook could be approved under a harmless description.
   */
  function isAsDescribed(approval: Approval, scope: Scope, entry: ScannedEntry, form: Switches): boolean {
    const path = pathOf(scope, entry);
    const wording = wordingOf(entry, scan, form);
    if (!wording) return false;
    const textsOf = (words: Wording): string[] => [
      // A matcher of `*` and no matcher have the same key, so they are treated alike here too.
      ...[words.matcher === "*" ? null : words.matcher, words.event, words.name, words.type].map((text) => text ?? ""),
      words.line,
      ...(hasLinesOnly ? [] : detailsOf(words)),
    ];
    const stated = textsOf(approval);
    const isStated = (words: Wording): boolean => {
      const forms = [words, reworded(words, placeholdersFor(scope))].map(textsOf);
      const isTrue = (text: string, at: number): boolean =>
        forms.some((form) => text === form[at] || text === restored(form[at] ?? "", Number.POSITIVE_INFINITY));
      return stated.length === forms[0]?.length && stated.every(isTrue);
    };
    return (
      path !== undefined &&
      !isGitsOwn(path) &&
      approval.source === path &&
      // A script takes `when` and `tool` from its earliest hook, which may exist only on this machine.
      (entry.reachedBy !== undefined || (approval.when === entry.when && approval.tool === entry.tool)) &&
      (isStated(wording) || (hasLinesOnly === true && isStated({ ...wording, line: entry.line })))
    );
  }

  /**
   * Lists the sets of blocking switches with which an approval would cover this entry. Format 1 does not record
   * switches, so its approvals cover any, unless the hook blocks less than its old version did.
   */
  function formsOf(entry: ScannedEntry, old: Entry | undefined): Switches[] {
    if (!hasLinesOnly) return formsAtMostAsStrict(entry);
    return old && isWeakened(old, entry) ? [] : [[]];
  }

  /** Returns a function that finds the approval for an entry in a scope. Each approval is used at most once. */
  function takerIn(scope: Scope): (entry: ScannedEntry, old?: Entry) => Approval | undefined {
    const taken = new Set<Approval>();
    const take = (entry: ScannedEntry | undefined, old?: Entry): Approval | undefined => {
      if (!entry) return undefined;
      for (const form of formsOf(entry, old)) {
        const candidates = byKey.get(withSwitches(plainKeyOf(entry) ?? "", form));
        const found = candidates?.find((one) => !taken.has(one) && isAsDescribed(one, scope, entry, form));
        if (found) {
          taken.add(found);
          return found;
        }
      }
      return undefined;
    };
    return (entry, old) => take(entry, old) ?? take(withLf.get(entry));
  }

  const matched = new Set(
    scan.scopes.flatMap(({ scope, entries }) => {
      const take = takerIn(scope);
      return entries.map((entry) => take(entry));
    }),
  );
  return {
    among(diffs) {
      const approved = new Map<Change, Approval>();
      for (const { after, same, changes } of diffs) {
        const take = takerIn(after.scope);
        // Unchanged entries use up their approvals first, so a second copy of an approved hook is still reported.
        for (const [, now] of changes.length > 0 ? same : []) take(now);
        for (const change of changes) {
          // An analysis limit's entry keeps its id and key when it affects more hooks. That change is never approved.
          const approval = change.now && change.now.id !== change.old?.id ? take(change.now, change.old) : undefined;
          if (approval) approved.set(change, approval);
        }
      }
      return approved;
    },
    unmatched: approvals.filter((approval) => !matched.has(approval)),
  };
}
