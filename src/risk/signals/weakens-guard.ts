// Medium: a hook that can block an action is removed, is switched to block less, or is turned off with all the others.
// So is such a hook that now fires differently, a deny rule that is removed, a sandbox that is opened, and an allow
// rule for a whole interpreter or, in one skill, for the shell.
import { type Entry, WEAKENING_SWITCHES } from "../../model/entry.ts";
import type { SettingEffect } from "../../readers/api/finding.ts";
import type { RawSignal } from "./signal.ts";

function createSignals(sentence: string): RawSignal[] {
  return [{ kind: "weakens-guard", sentence }];
}

const SENTENCES: Partial<Record<SettingEffect["kind"], string>> = {
  "disables-hooks": "turns off hooks, including any that can block",
  "allows-any-code": "lets the agent run code of its choice without asking",
  "opens-sandbox": "lifts a limit of the agent's sandbox",
};

export function findWeakeningSettings(effects: readonly SettingEffect[]): RawSignal[] {
  return effects.flatMap(({ kind }) => SENTENCES[kind] ?? []).flatMap(createSignals);
}

/** Compares an entry with its later version, which is undefined if the entry was removed. */
export function findWeakenedGuard(old: Entry, now: Entry | undefined): RawSignal[] {
  if (old.quietWhen === "added" && !now) return createSignals("removes a rule that restricts the agent");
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
