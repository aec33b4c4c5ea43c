// Which changes a file of approvals answers for.
import { memo } from "../../memo.ts";
import type { Approval, Approvals } from "../../model/approvals.ts";
import type { Change, ScopeDiff } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { Scope } from "../../model/snapshot.ts";
import { restored } from "../safe.ts";
import type { Scan } from "../scan.ts";
import { lfForms } from "./line-endings.ts";
import { isGitsOwn, isMaskOf, masked, placesOn } from "./places.ts";

export interface Approving {
  /** Those that are added or changed into something approved. A removal is never among them. */
  among(diffs: readonly ScopeDiff[]): Map<Change, Approval>;
  /** The approvals of what is not there. */
  unmatched: Approval[];
}

export async function approving({ entries: approvals }: Approvals, scan: Scan): Promise<Approving> {
  const { machine } = scan.raw;
  const { rootOf, pathOf } = placesOn(machine);
  const withLf = await lfForms(scan, () => true);
  const byKey = new Map<string | undefined, Approval[]>();
  for (const approval of approvals) memo(byKey, approval.key, () => []).push(approval);

  /** A reviewer reads the words and cannot read the key, so an approval whose words tell of something else is none. */
  function isAsDescribed(approval: Approval, scope: Scope, entry: Entry): boolean {
    const path = pathOf(scope, entry);
    const reads = (shown: string | null, written: string | null): boolean => {
      const text = restored(written ?? "", Number.POSITIVE_INFINITY);
      return isMaskOf(shown ?? "", text) || shown === masked(text, rootOf(scope), machine.home);
    };
    return (
      path !== undefined &&
      !isGitsOwn(path) &&
      approval.source === path &&
      // A script has these from its earliest hook, which may be one of this machine's own.
      (entry.reachedBy !== undefined || (approval.when === entry.when && approval.tool === entry.tool)) &&
      // The key does not tell a matcher of `*` from none.
      reads(approval.matcher === "*" ? null : approval.matcher, entry.matcher === "*" ? null : entry.matcher) &&
      (["event", "name", "type"] as const).every((label) => reads(approval[label], entry[label])) &&
      [entry.line, entry.whole ?? entry.line].some((line) => reads(approval.line, line))
    );
  }

  /** Gives each approval out once. */
  function takerIn(scope: Scope): (entry: Entry) => Approval | undefined {
    const taken = new Set<Approval>();
    const take = (entry: Entry | undefined): Approval | undefined => {
      const found = entry && byKey.get(entry.key)?.find((one) => !taken.has(one) && isAsDescribed(one, scope, entry));
      if (found) taken.add(found);
      return found;
    };
    return (entry) => take(entry) ?? take(withLf.get(entry));
  }

  const matched = new Set(scan.scopes.flatMap(({ scope, entries }) => entries.map(takerIn(scope))));
  return {
    among(diffs) {
      const approved = new Map<Change, Approval>();
      for (const { after, same, changes } of diffs) {
        const take = takerIn(after.scope);
        for (const [, now] of changes.length > 0 ? same : []) take(now);
        for (const change of changes) {
          // A limit that now cuts more hooks short has the key that it had.
          const approval = change.now && change.now.id !== change.old?.id ? take(change.now) : undefined;
          if (approval) approved.set(change, approval);
        }
      }
      return approved;
    },
    unmatched: approvals.filter((approval) => !matched.has(approval)),
  };
}
