// Detects that a hook has lost a switch such as `failClosed`, while the baseline is still from an older scanner.
//
// Older scanners did not store these switches, and `check` never rewrites the baseline. So the switches that the hooks
// have when their scope first matches are recorded in matched.json. Losing one after that is a change.
import type { Change, ScopeDiff } from "../../model/change.ts";
import { BLOCKING_SWITCHES, type Entry } from "../../model/entry.ts";
import { getPlainKey, getSwitches } from "../../scan/entries/blocking.ts";
import { isFromOlderScanner } from "../../scan/entries/scanner-version.ts";
import { describeChange } from "../compare.ts";

const formatRecord = (hook: Entry, name: string): string => `${getPlainKey(hook)} ${name}`;

/** Returns a record for each switch of each unchanged hook. */
export function listSwitchRecords({ unchanged }: ScopeDiff): string[] {
  return unchanged.flatMap(([, now]) => getSwitches(now).map((name) => formatRecord(now, name)));
}

/** Returns the diff with a CHANGED for each hook that has lost a recorded switch. */
export function reportLostSwitches(diff: ScopeDiff, recorded: ReadonlySet<string>): ScopeDiff {
  if (recorded.size === 0) return diff;
  const present = new Set(listSwitchRecords(diff));
  const lost: Change[] = [];
  const unchanged = diff.unchanged.filter(([old, now]) => {
    const plainKey = getPlainKey(now);
    if (!isFromOlderScanner(old) || plainKey === undefined) return true;
    const switches = BLOCKING_SWITCHES.filter((name) => recorded.has(formatRecord(now, name)));
    if (switches.every((name) => present.has(formatRecord(now, name)))) return true;
    lost.push(describeChange({ ...old, blocking: { switches, plainKey } }, now));
    return false;
  });
  return { ...diff, unchanged, changes: [...diff.changes, ...lost] };
}
