// baseline.json on disk.

import { hasOlderScopes } from "../compare/upgrade/upgrade.ts";
import { disk } from "../machine/disk.ts";
import { causeOf, quietly, UserError } from "../machine/errors.ts";
import { isFailure } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import type { Baseline } from "../model/baseline.ts";
import { decodings } from "../parsers/decode.ts";
import { baselinePath, dropFootprints, MAX_DATA_BYTES, readWhole, writeWhole } from "./data-files.ts";
import { redactFormat1 } from "./format-1.ts";
import { depthsIn, deserialize, FORMAT, FromNewerRelease, serialize } from "./formats.ts";
import { latestShowsBaseline } from "./latest.ts";
import { withLock } from "./lock.ts";
import { hasMarker } from "./markers.ts";
import { Malformed } from "./stored.ts";

export interface LoadedBaseline extends Baseline {
  /** The format that the file is in. */
  format: number;
}

/** `accept` may replace the baseline. Any other fault in reading it is a plain `Stop`, and leaves it alone. */
export class CorruptBaseline extends UserError {
  /** By scope, as far as that can be made out. */
  readonly depths: Map<string, boolean>;

  constructor(message: string, depths: Map<string, boolean>) {
    super(message);
    this.depths = depths;
  }
}

function parse(path: string, bytes: Buffer): LoadedBaseline | CorruptBaseline {
  const [text] = decodings(bytes);
  try {
    return deserialize(text);
  } catch (error) {
    if (error instanceof FromNewerRelease)
      throw new UserError(
        `${path} is from a newer release (format ${error.message}, and this one reads up to ${FORMAT}); upgrade gledach-snare`,
      );
    if (!(error instanceof Malformed)) throw error;
    return new CorruptBaseline(
      `${path} is corrupt: ${error.message}. Restore it, or run accept to start again`,
      depthsIn(text),
    );
  }
}

/** Undefined when there is none. */
export type Loaded = LoadedBaseline | CorruptBaseline | undefined;

export function loadEvenIfCorrupt(directory: string): Loaded {
  const bytes = readWhole(baselinePath(directory));
  return bytes && parse(baselinePath(directory), bytes);
}

/** From the file's bytes, for a run that has read them already. */
export function baselineIn(directory: string, bytes: Buffer | undefined): LoadedBaseline | undefined {
  return unlessCorrupt(bytes && parse(baselinePath(directory), bytes));
}

export function unlessCorrupt(loaded: Loaded): LoadedBaseline | undefined {
  if (loaded instanceof CorruptBaseline) throw loaded;
  return loaded;
}

export function loadBaseline(directory: string): LoadedBaseline | undefined {
  return unlessCorrupt(loadEvenIfCorrupt(directory));
}

/** Whether there is a baseline, or a sign that there has been one. */
export function hasHadBaseline(directory: string): boolean {
  return disk.kind(baselinePath(directory)) !== undefined || hasMarker(directory) || latestShowsBaseline(directory);
}

/** Earlier releases kept their copies as they were. One that cannot be rewritten is left alone. */
function redactOldCopies(directory: string): void {
  const names = disk.list(directory, /^baseline\.(?:format-1|corrupt)-.*\.json$/);
  for (const path of Array.isArray(names) ? names.map((name) => join(directory, name)) : []) {
    const bytes = disk.read(path, MAX_DATA_BYTES);
    const redacted = bytes && !isFailure(bytes) && redactFormat1(bytes);
    if (redacted && !redacted.equals(bytes)) quietly(() => writeWhole(path, [redacted], { durable: true }));
  }
}

/**
 * Runs `action` on the baseline as it is while no other process can write. Saving over one that is corrupt or in an
 * older format keeps a copy of it. `warn` is told of that.
 */
export function updateBaseline<T>(
  directory: string,
  warn: (message: string) => void,
  action: (loaded: Loaded, save: (baseline: Baseline) => void) => T,
): T {
  const path = baselinePath(directory);
  try {
    return withLock(directory, (beforeRename) => {
      const bytes = readWhole(path);
      const loaded = bytes && parse(path, bytes);
      const keepCopy = (why: string): string => {
        const copy = join(directory, `baseline.${why}-${new Date().toISOString().replace(/[:.]/g, "-")}.json`);
        writeWhole(copy, [redactFormat1(bytes ?? Buffer.alloc(0))], { durable: true });
        return copy;
      };
      const beforeReplacing = (): string | undefined => {
        if (loaded instanceof CorruptBaseline)
          return `the baseline was corrupt and is replaced, so all other folders are forgotten. A copy is in ${keepCopy("corrupt")}`;
        if (loaded && loaded.format < FORMAT)
          return `the baseline is now in format ${FORMAT}, which earlier releases cannot read. The old one is kept in ${keepCopy(`format-${loaded.format}`)}`;
        return undefined;
      };
      return action(loaded, (baseline) => {
        const warning = beforeReplacing();
        writeWhole(path, [serialize(baseline)], { durable: true, beforeRename });
        dropFootprints(directory);
        if (loaded && "scopes" in loaded && hasOlderScopes(loaded)) redactOldCopies(directory);
        if (warning) warn(warning);
      });
    });
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError(`cannot write ${path}: ${causeOf(error)}; nothing was changed`);
  }
}
