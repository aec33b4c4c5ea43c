// src/approvals/ lets a team share one review: `export` writes accepted entries to a file, and `--approved` reads it
// (see docs/teams.md). This file decides which changes the approvals cover. export.ts chooses what to export,
// wording.ts describes an entry for the reviewer, file-format.ts writes and parses the file, and file-edits.ts reports
// edits to the file itself.
//
// An approval never covers the user's own settings or anything in `.git`. It covers a hook that blocks at least as
// strictly as the approved one. An approval in format 1 has only a key and a line, and is matched by those alone.
import { memo } from "../memo.ts";
import type { Approval, Approvals, Wording } from "../model/approvals.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import type { Entry, ScannedEntry } from "../model/entry.ts";
import type { Scope } from "../model/snapshot.ts";
import { storedToSafeText } from "../redact/safe.ts";
import {
  digestWithSwitches,
  getPlainKey,
  isWeakened,
  listVariantsAtMostAsStrict,
  type Switches,
} from "../scan/entries/blocking.ts";
import type { Scan } from "../scan/scan.ts";
import { findLfVariants } from "./line-endings.ts";
import { createPortablePaths, isInGitFolder } from "./portable-paths.ts";
import { buildWording, listWordingDetails, mapWording } from "./wording.ts";

export interface ApprovalMatcher {
  /** Finds the changes whose new entry is approved. A removal is never approved, and so neither is a move. */
  findApproved(diffs: readonly ScopeDiff[]): Map<Change, Approval>;
  /** The approvals that match no entry in the scan. */
  unmatched: Approval[];
}

/** Matches approvals against a scan, which must have kept the finding of every entry. */
export async function createApprovalMatcher(
  { entries: approvals, hasLinesOnly }: Approvals,
  scan: Scan,
): Promise<ApprovalMatcher> {
  const { machine } = scan.raw;
  const { getProjectPath, getPlaceholderReplacer } = createPortablePaths(machine);
  const lfVariants = await findLfVariants(scan, () => true);
  const byKey = new Map<string | undefined, Approval[]>();
  for (const approval of approvals) memo(byKey, approval.key, () => []).push(approval);

  /**
   * Checks that an approval's wording describes the entry. A reviewer reads only the wording, so without this check the
   * key of a harmful hook could be approved under a harmless description.
   */
  function matchesWording(approval: Approval, scope: Scope, entry: ScannedEntry, switches: Switches): boolean {
    const path = getProjectPath(scope, entry);
    const wording = buildWording(entry, scan, switches);
    if (!wording) return false;
    const listTexts = (candidate: Wording): string[] => [
      // A matcher of `*` and no matcher have the same key, so they are treated alike here too.
      ...[candidate.matcher === "*" ? null : candidate.matcher, candidate.event, candidate.name, candidate.type].map(
        (text) => text ?? "",
      ),
      candidate.line,
      ...(hasLinesOnly ? [] : listWordingDetails(candidate)),
    ];
    const stated = listTexts(approval);
    const matchesStated = (candidate: Wording): boolean => {
      const variants = [candidate, mapWording(candidate, getPlaceholderReplacer(scope))].map(listTexts);
      const matchesAt = (text: string, index: number): boolean =>
        variants.some(
          (variant) =>
            text === variant[index] || text === storedToSafeText(variant[index] ?? "", Number.POSITIVE_INFINITY),
        );
      return stated.length === variants[0]?.length && stated.every(matchesAt);
    };
    return (
      path !== undefined &&
      !isInGitFolder(path) &&
      approval.source === path &&
      // A script takes `when` and `tool` from its earliest hook, which may exist only on this machine.
      (entry.reachedBy !== undefined || (approval.when === entry.when && approval.tool === entry.tool)) &&
      (matchesStated(wording) || (hasLinesOnly === true && matchesStated({ ...wording, line: entry.line })))
    );
  }

  /**
   * Lists the sets of blocking switches with which an approval would cover this entry. Format 1 does not record
   * switches, so its approvals cover any, unless the hook blocks less than its old version did.
   */
  function listSwitchVariants(entry: ScannedEntry, old: Entry | undefined): Switches[] {
    if (!hasLinesOnly) return listVariantsAtMostAsStrict(entry);
    return old && isWeakened(old, entry) ? [] : [[]];
  }

  /** Returns a function that finds the approval for an entry in a scope. Each approval is used at most once. */
  function createApprovalTaker(scope: Scope): (entry: ScannedEntry, old?: Entry) => Approval | undefined {
    const taken = new Set<Approval>();
    const take = (entry: ScannedEntry | undefined, old?: Entry): Approval | undefined => {
      if (!entry) return undefined;
      for (const switches of listSwitchVariants(entry, old)) {
        const candidates = byKey.get(digestWithSwitches(getPlainKey(entry) ?? "", switches));
        const found = candidates?.find(
          (approval) => !taken.has(approval) && matchesWording(approval, scope, entry, switches),
        );
        if (found) {
          taken.add(found);
          return found;
        }
      }
      return undefined;
    };
    return (entry, old) => take(entry, old) ?? take(lfVariants.get(entry));
  }

  const matched = new Set(
    scan.scopes.flatMap(({ scope, entries }) => {
      const take = createApprovalTaker(scope);
      return entries.map((entry) => take(entry));
    }),
  );
  return {
    findApproved(diffs) {
      const approved = new Map<Change, Approval>();
      for (const { after, unchanged, changes } of diffs) {
        const take = createApprovalTaker(after.scope);
        // Unchanged entries use up their approvals first, so a second copy of an approved hook is still reported.
        for (const [, now] of changes.length > 0 ? unchanged : []) take(now);
        for (const change of changes) {
          // An analysis limit's entry keeps its id and key when it affects more hooks. That change is never approved.
          const approval = change.now && change.now.id !== change.old?.id ? take(change.now, change.old) : undefined;
          if (approval && !change.isMoved) approved.set(change, approval);
        }
      }
      return approved;
    },
    unmatched: approvals.filter((approval) => !matched.has(approval)),
  };
}
