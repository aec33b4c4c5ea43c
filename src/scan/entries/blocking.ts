// Compares variants of one hook that differ only in their blocking switches, such as `async`. Each variant has its own
// hash, id and key. A change to a variant that blocks less is reported, and a change to a stricter one is not.
import { sha256 } from "../../machine/sha256.ts";
import { BLOCKING_SWITCHES, type BlockingSwitch, type Entry, WEAKENING_SWITCHES } from "../../model/entry.ts";

export type Switches = readonly BlockingSwitch[];

/** Derives the hash or key of a hook with these switches from the hash or key that it has without any. */
export function digestWithSwitches(digest: string, switches: Switches): string {
  return switches.length > 0 ? sha256(`${digest} ${switches.join()}`).slice(0, digest.length) : digest;
}

export function getSwitches(entry: Entry): Switches {
  return entry.blocking?.switches ?? [];
}

/** Returns the key without switches, which is the same for every variant of a hook. */
export function getPlainKey({ blocking, key }: Entry): string | undefined {
  return blocking?.plainKey ?? key;
}

export function listChangedSwitches(before: Switches, after: Switches): BlockingSwitch[] {
  return BLOCKING_SWITCHES.filter((name) => before.includes(name) !== after.includes(name));
}

/** Returns the switches whose change makes the hook block less, such as adding `async` or removing `failClosed`. */
export function listWeakenedSwitches(before: Switches, after: Switches): BlockingSwitch[] {
  return listChangedSwitches(before, after).filter(
    (name) => after.includes(name) === WEAKENING_SWITCHES.includes(name),
  );
}

export function isWeakened(old: Entry, now: Entry): boolean {
  return listWeakenedSwitches(getSwitches(old), getSwitches(now)).length > 0;
}

/** Lists the entry's own switches, then every combination of switches that blocks no more than they do. */
export function listVariantsAtMostAsStrict(entry: Entry): Switches[] {
  const current = getSwitches(entry);
  let variants: Switches[] = entry.when === "event" ? [[]] : [];
  for (const name of BLOCKING_SWITCHES) variants = variants.flatMap((variant) => [variant, [...variant, name]]);
  return [current, ...variants.filter((variant) => listWeakenedSwitches(variant, current).length === 0)];
}
