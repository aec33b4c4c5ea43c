// Medium: a hook that can block an action is removed, is switched to block less, or is turned off with all the others.
import { type Entry, WEAKENING_SWITCHES } from "../../model/entry.ts";
import type { SettingEffect } from "../../readers/api/finding.ts";
import type { RawSignal } from "./signal.ts";

function createSignals(sentence: string): RawSignal[] {
  return [{ kind: "weakens-guard", sentence }];
}

export function findDisabledHooks(effects: readonly SettingEffect[]): RawSignal[] {
  return effects.some(({ kind }) => kind === "disables-hooks")
    ? createSignals("turns off hooks, including any that can block")
    : [];
}

/** Compares a hook with its later version, which is undefined if the hook was removed. */
export function findWeakenedGuard(old: Entry, now: Entry | undefined): RawSignal[] {
  if (!old.canBlock) return [];
  if (!now) return createSignals("removes a hook that can block");
  const [before = [], after = []] = [old.blocking?.switches, now.blocking?.switches];
  const isWeaker =
    !now.canBlock ||
    after.some((name) => WEAKENING_SWITCHES.includes(name) && !before.includes(name)) ||
    before.some((name) => !WEAKENING_SWITCHES.includes(name) && !after.includes(name));
  if (isWeaker) return createSignals("weakens a hook that can block");
  // A filter that is removed only makes the hook fire more often.
  const isFiltered = (["matcher", "condition"] as const).some(
    (key) => now[key] && now[key] !== "*" && now[key] !== old[key],
  );
  return isFiltered ? createSignals("changes when a hook that can block fires") : [];
}
