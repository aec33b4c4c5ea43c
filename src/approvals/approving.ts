// Which changes a file of approvals answers for.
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
  /** Those that are added or changed into something approved. A removal is never among them. */
  among(diffs: readonly ScopeDiff[]): Map<Change, Approval>;
  /** The approvals of what is not there. */
  unmatched: Approval[];
}

/** The scan must have kept every entry's raw form. */
export async function approving({ entries: approvals, hasLinesOnly }: Approvals, scan: Scan): Promise<Approving> {
  const { machine } = scan.raw;
  const { pathOf, placeholdersFor } = placesOn(machine);
  const withLf = await lfForms(scan, () => true);
  const byKey = new Map<string | undefined, Approval[]>();
  for (const approval of approvals) memo(byKey, approval.key, () => []).push(approval);

  /** A reviewer reads the words and cannot read the key, so an approval whose words tell of something else is none. */
  function isAsDescribed(approval: Approval, scope: Scope, entry: ScannedEntry, form: Switches): boolean {
    const path = pathOf(scope, entry);
    const wording = wordingOf(entry, scan, form);
    if (!wording) return false;
    const textsOf = (words: Wording): string[] => [
      // The key does not tell a matcher of `*` from none.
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
      // A script has these from its earliest hook, which may be one of this machine's own.
      (entry.reachedBy !== undefined || (approval.when === entry.when && approval.tool === entry.tool)) &&
      (isStated(wording) || (hasLinesOnly === true && isStated({ ...wording, line: entry.line })))
    );
  }

  /** Format 1 does not say how well a hook blocks, so its approval is of any form but one that is seen to weaken. */
  function formsOf(entry: ScannedEntry, old: Entry | undefined): Switches[] {
    if (!hasLinesOnly) return formsAtMostAsStrict(entry);
    return old && isWeakened(old, entry) ? [] : [[]];
  }

  /** Gives each approval out once. */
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
        for (const [, now] of changes.length > 0 ? same : []) take(now);
        for (const change of changes) {
          // A limit that now cuts more hooks short has the key that it had.
          const approval = change.now && change.now.id !== change.old?.id ? take(change.now, change.old) : undefined;
          if (approval) approved.set(change, approval);
        }
      }
      return approved;
    },
    unmatched: approvals.filter((approval) => !matched.has(approval)),
  };
}
