// Compares the forms of one hook that differ in how well they block. Each form has its own hash, id and key.
import { sha256 } from "../../machine/sha256.ts";
import { BLOCKING_SWITCHES, type BlockingSwitch, type Entry, WEAKENING_SWITCHES } from "../../model/entry.ts";

export type Switches = readonly BlockingSwitch[];

/** The hash or key of a hook with these switches, from the one that it has with none. */
export function withSwitches(digest: string, switches: Switches): string {
  return switches.length > 0 ? sha256(`${digest} ${switches.join()}`).slice(0, digest.length) : digest;
}

export function switchesOf(entry: Entry): Switches {
  return entry.blocking?.switches ?? [];
}

/** The same for every form of one hook. */
export function plainKeyOf({ blocking, key }: Entry): string | undefined {
  return blocking?.plainKey ?? key;
}

export function changedSwitches(before: Switches, after: Switches): BlockingSwitch[] {
  return BLOCKING_SWITCHES.filter((name) => before.includes(name) !== after.includes(name));
}

/** The switches whose change makes a hook block less. */
export function weakenedSwitches(before: Switches, after: Switches): BlockingSwitch[] {
  return changedSwitches(before, after).filter((name) => after.includes(name) === WEAKENING_SWITCHES.includes(name));
}

export function isWeakened(old: Entry, now: Entry): boolean {
  return weakenedSwitches(switchesOf(old), switchesOf(now)).length > 0;
}

/** An entry's own switches, then those of the other forms of the same hook that block no more than it does. */
export function formsAtMostAsStrict(entry: Entry): Switches[] {
  const own = switchesOf(entry);
  let forms: Switches[] = entry.when === "event" ? [[]] : [];
  for (const name of BLOCKING_SWITCHES) forms = forms.flatMap((form) => [form, [...form, name]]);
  return [own, ...forms.filter((form) => weakenedSwitches(form, own).length === 0)];
}
