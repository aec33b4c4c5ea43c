// This folder reads and writes the data directory. This file loads and updates the baseline.
//
//   baseline.json      the accepted snapshot                        this file; formats.ts for its text
//   baseline.*-*.json  copies of a corrupt or older baseline        this file
//   latest.json        the report of the last `check`               latest.ts
//   alarms.json        open alarms, and the changes they showed     alarms.ts
//   folders.json       checked folders that `--all` also reads      checked-folders.ts
//   marker.json        evidence that a baseline has existed         markers.ts
//   matched.json       scopes found unchanged after an upgrade      matched-scopes.ts
//   secret             the key for hashes of hidden values          secret.ts
//   journal*.jsonl     the events that `watch` saw                  journal.ts
//   footprint.*        the scan cache                               ../cache/
//   baseline.*.lock    the lock that writers take                   lock.ts
//
// data-directory.ts finds the directory, and data-files.ts writes files atomically. apply-accepted.ts computes what the
// baseline should contain once changes are accepted.

import { hasOlderScopes } from "../compare/upgrade/upgrade.ts";
import { disk } from "../machine/disk.ts";
import { describeSystemError, ignoreSystemError, UserError } from "../machine/errors.ts";
import { isFailure } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import type { Baseline } from "../model/baseline.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { baselinePath, MAX_DATA_BYTES, pruneScanCache, readDataFile, writeAtomically } from "./data-files.ts";
import { MalformedDataError } from "./decode.ts";
import { redactFormat1 } from "./format-1.ts";
import { deserializeBaseline, FORMAT, NewerFormatError, recoverScopeDepths, serializeBaseline } from "./formats.ts";
import { hasReportWithBaseline } from "./latest.ts";
import { withLock } from "./lock.ts";
import { hasMarker } from "./markers.ts";

export interface LoadedBaseline extends Baseline {
  /** The format version of the file that was read. */
  format: number;
}

/**
 * The baseline was read but is not valid, so `accept` may replace it. Any other failure to read it, such as a denied
 * permission, is a plain `UserError`, and the file is left alone.
 */
export class CorruptBaseline extends UserError {
  /** Whether each scope was accepted with `--deep`, by scope id, as far as that could be recovered. */
  readonly depths: Map<string, boolean>;

  constructor(message: string, depths: Map<string, boolean>) {
    super(message);
    this.depths = depths;
  }
}

function tryParseBaseline(path: string, bytes: Buffer): LoadedBaseline | CorruptBaseline {
  const [text] = decodeAllWays(bytes);
  try {
    return deserializeBaseline(text);
  } catch (error) {
    if (error instanceof NewerFormatError)
      throw new UserError(
        `${path} is from a newer release (format ${error.message}, and this one reads up to ${FORMAT}); upgrade gledach-snare`,
      );
    if (!(error instanceof MalformedDataError)) throw error;
    return new CorruptBaseline(
      `${path} is corrupt: ${error.message}. Restore it, or run accept to start again`,
      recoverScopeDepths(text),
    );
  }
}

/** The outcome of loading the baseline. Undefined means that there is no baseline file. */
export type BaselineLoadResult = LoadedBaseline | CorruptBaseline | undefined;

export function loadBaselineEvenIfCorrupt(directory: string): BaselineLoadResult {
  const bytes = readDataFile(baselinePath(directory));
  return bytes && tryParseBaseline(baselinePath(directory), bytes);
}

/** Like `loadBaseline`, for a caller that has already read the file. */
export function parseBaseline(directory: string, bytes: Buffer | undefined): LoadedBaseline | undefined {
  return throwIfCorrupt(bytes && tryParseBaseline(baselinePath(directory), bytes));
}

export function throwIfCorrupt(loaded: BaselineLoadResult): LoadedBaseline | undefined {
  if (loaded instanceof CorruptBaseline) throw loaded;
  return loaded;
}

/** Returns undefined if there is no baseline, and throws if it is corrupt. */
export function loadBaseline(directory: string): LoadedBaseline | undefined {
  return throwIfCorrupt(loadBaselineEvenIfCorrupt(directory));
}

/** Whether the directory has a baseline, or evidence that it once had one. */
export function hasHadBaseline(directory: string): boolean {
  return disk.kind(baselinePath(directory)) !== undefined || hasMarker(directory) || hasReportWithBaseline(directory);
}

/** Redacts the backup copies that earlier releases made without redacting. A copy that cannot be written is skipped. */
function redactOldCopies(directory: string): void {
  const names = disk.list(directory, /^baseline\.(?:format-1|corrupt)-.*\.json$/);
  for (const path of Array.isArray(names) ? names.map((name) => join(directory, name)) : []) {
    const bytes = disk.read(path, MAX_DATA_BYTES);
    const redacted = bytes && !isFailure(bytes) && redactFormat1(bytes);
    if (redacted && !redacted.equals(bytes))
      ignoreSystemError(() => writeAtomically(path, [redacted], { durable: true }));
  }
}

/**
 * Takes the lock, loads the baseline and calls `action`, which can replace the baseline by calling `save`. Saving over
 * a corrupt baseline, or over one in an older format, first makes a backup copy and reports that through `warn`.
 */
export function updateBaseline<T>(
  directory: string,
  warn: (message: string) => void,
  action: (loaded: BaselineLoadResult, save: (baseline: Baseline) => void) => T,
): T {
  const path = baselinePath(directory);
  try {
    return withLock(directory, (beforeRename) => {
      const bytes = readDataFile(path);
      const loaded = bytes && tryParseBaseline(path, bytes);
      const keepCopy = (reason: string): string => {
        const copy = join(directory, `baseline.${reason}-${new Date().toISOString().replace(/[:.]/g, "-")}.json`);
        writeAtomically(copy, [redactFormat1(bytes ?? Buffer.alloc(0))], { durable: true });
        return copy;
      };
      const backUpIfNeeded = (): string | undefined => {
        if (loaded instanceof CorruptBaseline)
          return `the baseline was corrupt and is replaced, so all other folders are forgotten. A copy is in ${keepCopy("corrupt")}`;
        if (loaded && loaded.format < FORMAT)
          return `the baseline is now in format ${FORMAT}, which earlier releases cannot read. The old one is kept in ${keepCopy(`format-${loaded.format}`)}`;
        return undefined;
      };
      return action(loaded, (baseline) => {
        const warning = backUpIfNeeded();
        writeAtomically(path, [serializeBaseline(baseline)], { durable: true, beforeRename });
        pruneScanCache(directory);
        if (loaded && "scopes" in loaded && hasOlderScopes(loaded)) redactOldCopies(directory);
        if (warning) warn(warning);
      });
    });
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError(`cannot write ${path}: ${describeSystemError(error)}; nothing was changed`);
  }
}
