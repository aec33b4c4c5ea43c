// Chooses whether `diff` and `log` scan deeply. By default they follow the baseline, but they also work without one.

import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import type { Baseline } from "../../model/baseline.ts";
import { CorruptBaseline, loadBaselineEvenIfCorrupt } from "../../store/store.ts";
import { findLostBaseline } from "../baseline/lost-baseline.ts";
import type { Host } from "../host.ts";
import { createStoredOptionsLookup } from "../scopes/stored-options.ts";
import { listFolderAndParents } from "../user-paths.ts";

export interface DepthObserver {
  /** Called before the scan if the baseline is unusable, so that the scan falls back to being shallow. */
  onDepthUnknown?(cause: string): void;
}

/** A depth that is stored for one of the folders takes precedence over the user scope's. */
function isDeepInBaseline(machine: LocalMachine, baseline: Baseline, folders: readonly string[]): boolean {
  const all = folders.map(createStoredOptionsLookup(machine, baseline));
  const explicit = all.filter(({ inheritsUserDepth }) => !inheritsUserDepth);
  return (explicit.length > 0 ? explicit : all).some(({ deep }) => deep);
}

/** Throws the baseline's own error if the depths that could be recovered do not settle the question. */
function isDeepInCorruptBaseline(baseline: CorruptBaseline, folders: readonly string[]): boolean {
  const depths = folders.map((id) => baseline.depths.get(id));
  if (depths.includes(true)) return true;
  if (!depths.includes(undefined)) return false;
  if (baseline.depths.get("user")) return true;
  throw baseline;
}

/** Returns whether the baseline has `folder`, or one of its parents in the work tree, as deep. */
export function isStoredAsDeep(host: Host, folder: string, observer: DepthObserver): boolean {
  const folders = listFolderAndParents(host.machine, folder);
  try {
    const baseline = loadBaselineEvenIfCorrupt(host.dataDirectory());
    if (baseline instanceof CorruptBaseline) return isDeepInCorruptBaseline(baseline, folders);
    return baseline ? isDeepInBaseline(host.machine, baseline, folders) : findLostBaseline(host)?.wasDeep === true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    observer.onDepthUnknown?.(error.message);
    return false;
  }
}

/** Returns the advice to append to an error when a deep scan needs a file that a partial clone lacks. */
export function suggestShallowScan(requestedDepth: boolean | undefined): string {
  return requestedDepth ? "" : "; or add --no-deep, which needs fewer files than a deep scan";
}
