// The `doctor` workflow, which gathers the state of the data directory and the settings files that exist.

import { UserError } from "../../machine/errors.ts";
import type { Scan } from "../../scan/scan.ts";
import { loadCheckedFolders } from "../../store/checked-folders.ts";
import { findWriteObstacle } from "../../store/data-files.ts";
import type { LoadedBaseline } from "../../store/store.ts";
import { loadBaselineUnlessLost } from "../baseline/lost-baseline.ts";
import { type FoundGuard, findGuards } from "../guard/find-guards.ts";
import type { Host } from "../host.ts";
import type { ScopeOptions } from "../scopes/options.ts";
import { type ScanObserver, scanSelectedScopes } from "../scopes/scan-scopes.ts";

export interface Diagnosis {
  dataDirectory: string;
  /** Why the data directory cannot be written. */
  writeProblem?: string;
  baseline?: LoadedBaseline;
  /** Why the baseline cannot be used. If this and `baseline` are both undefined, there has never been one. */
  baselineProblem?: string;
  /** The folders that were checked and are not in the baseline, or why that list cannot be used. */
  checked: { folders: string[]; problem?: string };
  guards: FoundGuard[];
  /** A scan that also lists every location where it looked for settings. */
  scan: Scan;
}

function tryLoadBaseline(host: Host): Pick<Diagnosis, "baseline" | "baselineProblem"> {
  try {
    return { baseline: loadBaselineUnlessLost(host) };
  } catch (error) {
    if (error instanceof UserError) return { baselineProblem: error.message };
    throw error;
  }
}

export async function diagnose(host: Host, scopes: ScopeOptions, observer: ScanObserver): Promise<Diagnosis> {
  const dataDirectory = host.dataDirectory();
  const { baseline, baselineProblem } = tryLoadBaseline(host);
  const { scan } = await scanSelectedScopes(host, { scopes, baseline, listLocations: true }, observer);
  const writeProblem = findWriteObstacle(dataDirectory);
  const checked = loadCheckedFolders(dataDirectory);
  const guards = await findGuards(host.machine);
  return { dataDirectory, writeProblem, baseline, baselineProblem, checked, guards, scan };
}
