// Saves the baseline, along with the markers that let a later run notice if it is lost.

import type { Baseline } from "../../model/baseline.ts";
import { pathContainsSecret } from "../../redact/redact.ts";
import { findExplicitDataDirectory } from "../../store/data-directory.ts";
import { registerDataDirectory, writeMarker } from "../../store/markers.ts";
import { ensureSecret } from "../../store/secret.ts";
import { type BaselineLoadResult, updateBaseline } from "../../store/store.ts";
import type { Host } from "../host.ts";

/** Marks the data directory, and lists it in the user's home unless the user chose it with a flag or a variable. */
export function writeBaselineMarkers({ machine, namedDataDirectory, dataDirectory }: Host, { scopes }: Baseline): void {
  const directory = dataDirectory();
  const deep = scopes.some(({ coverage }) => coverage.deep);
  writeMarker(directory, deep);
  if (!findExplicitDataDirectory(machine, namedDataDirectory) && !pathContainsSecret(directory))
    registerDataDirectory(machine.home, directory, deep);
}

/**
 * Locks the baseline, reloads it and calls `edit`, which may save a new one. There is a warning if saving replaced a
 * baseline that was corrupt or in an older format.
 */
export function editBaseline<T>(
  host: Host,
  edit: (loaded: BaselineLoadResult, save: (baseline: Baseline) => void) => T,
): { result: T; warning?: string } {
  const directory = host.dataDirectory();
  let warning: string | undefined;
  const result = updateBaseline(
    directory,
    (message) => {
      warning = message;
    },
    (loaded, save) =>
      edit(loaded, (baseline) => {
        save(baseline);
        writeBaselineMarkers(host, baseline);
      }),
  );
  ensureSecret(directory);
  return { result, warning };
}
