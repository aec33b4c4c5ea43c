// An older scanner did not store that a hook blocks when it fails, and `check` never rewrites the baseline. So the
// switches that a scope's hooks have when it first matches are noted in matched.json, and losing one later is a change.
import type { Change, ScopeDiff } from "../../model/change.ts";
import { BLOCKING_SWITCHES, type Entry } from "../../model/entry.ts";
import { plainKeyOf, switchesOf } from "../../scan/entries/blocking.ts";
import { isOlder } from "../../scan/entries/scanner-version.ts";
import { changeBetween } from "../compare.ts";

const noteOf = (hook: Entry, name: string): string => `${plainKeyOf(hook)} ${name}`;

/** What to note of a scope that matches. */
export function switchNotes({ same }: ScopeDiff): string[] {
  return same.flatMap(([, now]) => switchesOf(now).map((name) => noteOf(now, name)));
}

/** The diff, with a CHANGED for each hook that has lost a switch which was noted. */
export function withLostSwitches(diff: ScopeDiff, noted: ReadonlySet<string>): ScopeDiff {
  if (noted.size === 0) return diff;
  const present = new Set(switchNotes(diff));
  const lost: Change[] = [];
  const same = diff.same.filter(([old, now]) => {
    const plainKey = plainKeyOf(now);
    if (!isOlder(old) || plainKey === undefined) return true;
    const switches = BLOCKING_SWITCHES.filter((name) => noted.has(noteOf(now, name)));
    if (switches.every((name) => present.has(noteOf(now, name)))) return true;
    lost.push(changeBetween({ ...old, blocking: { switches, plainKey } }, now));
    return false;
  });
  return { ...diff, same, changes: [...diff.changes, ...lost] };
}
