// Distinguishes a first run from a run whose baseline was deleted or is in another data directory. The difference
// matters because a first run trusts everything that it finds.

import { disk } from "../../machine/disk.ts";
import { UserError } from "../../machine/errors.ts";
import { findExplicitDataDirectory, listDefaultDataDirectories } from "../../store/data-directory.ts";
import { baselinePath, readDataFile } from "../../store/data-files.ts";
import { recoverScopeDepths } from "../../store/formats.ts";
import { isMarkedDeep, loadKnownDataDirectories } from "../../store/markers.ts";
import { hasHadBaseline, type LoadedBaseline, loadBaseline } from "../../store/store.ts";
import type { Host } from "../host.ts";

export interface LostBaseline {
  /** What happened, worded as the start of a message. */
  problem: string;
  /** How the user can get the baseline back. */
  remedy: string;
  wasDeep: boolean;
}

function hasBaseline(directory: string): boolean {
  return disk.kind(baselinePath(directory)) === "file";
}

/** Call this after finding no baseline. It returns undefined if there has never been one. */
export function findLostBaseline(host: Host): LostBaseline | undefined {
  const { machine, clone, namedDataDirectory } = host;
  const current = host.dataDirectory();
  const isNamed = findExplicitDataDirectory(machine, namedDataDirectory) !== undefined;
  const listed = loadKnownDataDirectories(machine.home);
  const candidates = isNamed ? [] : [...listDefaultDataDirectories(machine, clone), ...listed.keys()];
  const others = candidates.filter((directory) => directory !== current);
  const former = [current, ...others].find((directory) => listed.has(directory) || hasHadBaseline(directory));
  // Test for the baseline last: a concurrent first run writes the baseline before it writes any marker.
  if (former === undefined || hasBaseline(current)) return undefined;
  const other = former === current ? undefined : others.find(hasBaseline);
  if (other === undefined) {
    return {
      problem: `the baseline ${baselinePath(former)} is gone`,
      remedy: former === current ? "Restore it" : `Restore it in ${current}`,
      wasDeep: listed.get(former) === true || isMarkedDeep(former),
    };
  }
  return {
    problem: `there is no baseline in ${current}, but there is one in ${other}`,
    remedy: "Set GLEDACH_SNARE_DATA to that folder or copy its baseline.json",
    wasDeep: [...recoverScopeDepths(readDataFile(baselinePath(other))?.toString() ?? "").values()].includes(true),
  };
}

export function describeLostBaseline({ problem, remedy, wasDeep }: LostBaseline): string {
  return `${problem}. ${remedy}, or read what list${wasDeep ? " --deep" : ""} shows and run accept to start again`;
}

export function requireNoLostBaseline(host: Host): void {
  const lost = findLostBaseline(host);
  if (lost) throw new UserError(describeLostBaseline(lost));
}

/** Returns undefined only if there has never been a baseline. Throws if the baseline is lost or corrupt. */
export function loadBaselineUnlessLost(host: Host): LoadedBaseline | undefined {
  const baseline = loadBaseline(host.dataDirectory());
  if (!baseline) requireNoLostBaseline(host);
  return baseline;
}
