// baseline.json and latest.json on disk.
import { decodings } from "../formats/decode.ts";
import { disk } from "../machine/disk.ts";
import { causeOf, Stop } from "../machine/errors.ts";
import { isFailure, MIB } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import {
  BASELINE_VERSION,
  type Baseline,
  deserialize,
  FromNewerRelease,
  isObject,
  Malformed,
  serialize,
} from "./baseline.ts";
import { empty, writeWhole } from "./data-files.ts";
import { withLock } from "./lock.ts";

/** Just under the longest string that Node can hold. */
const MAX_BYTES = 500 * MIB;

/** `accept` may replace the baseline. Any other fault in reading it is a plain `Stop`, and leaves it alone. */
export class CorruptBaseline extends Stop {
  readonly bytes: Buffer;

  constructor(message: string, bytes: Buffer) {
    super(message);
    this.bytes = bytes;
  }
}

export function baselinePath(directory: string): string {
  return join(directory, "baseline.json");
}

function latestPath(directory: string): string {
  return join(directory, "latest.json");
}

function read(path: string): Buffer | undefined {
  const bytes = disk.read(path, MAX_BYTES);
  if (isFailure(bytes)) throw new Stop(`cannot read ${path}: ${bytes.cause}`);
  return bytes;
}

export function loadBaseline(directory: string): Baseline | undefined {
  const path = baselinePath(directory);
  const bytes = read(path);
  try {
    return bytes && deserialize(decodings(bytes)[0]);
  } catch (error) {
    if (error instanceof FromNewerRelease) {
      throw new Stop(
        `${path} is from a newer release (format ${error.message}, and this one reads ${BASELINE_VERSION}); upgrade gledach-snare`,
      );
    }
    if (!(error instanceof Malformed) || !bytes) throw error;
    throw new CorruptBaseline(`${path} is corrupt: ${error.message}. Restore it, or run accept to start again`, bytes);
  }
}

export interface Update {
  /** Writes the baseline. */
  save(baseline: Baseline): void;
  /** Copies a corrupt baseline aside, and gives the copy's path. */
  keepCopy(corrupt: CorruptBaseline): string;
}

/** Runs `action` while no other process can write. It must load the baseline afresh. */
export function updateBaseline<T>(directory: string, action: (update: Update) => T): T {
  const path = baselinePath(directory);
  try {
    return withLock(directory, (beforeRename) =>
      action({
        save: (baseline) => writeWhole(path, serialize(baseline), { durable: true, beforeRename }),
        keepCopy: ({ bytes }) => {
          const copy = join(directory, `baseline.corrupt-${new Date().toISOString().replace(/[:.]/g, "-")}.json`);
          writeWhole(copy, bytes, { durable: true });
          return copy;
        },
      }),
    );
  } catch (error) {
    throw error instanceof Stop ? error : new Stop(`cannot write ${path}: ${causeOf(error)}; nothing was changed`);
  }
}

/** Gives a warning when it cannot: the answer itself does not depend on this file. */
export function saveLatest(directory: string, json: string): string | undefined {
  try {
    writeWhole(latestPath(directory), json);
    return undefined;
  } catch (error) {
    // An old report must not pass for this run's. Emptying it needs no free space, and still shows that it existed.
    empty(latestPath(directory));
    return `cannot write ${latestPath(directory)}: ${causeOf(error)}; report will not show this run`;
  }
}

export function loadLatest(directory: string): Record<string, unknown> | undefined {
  const bytes = read(latestPath(directory));
  if (!bytes) return undefined;
  try {
    const report: unknown = JSON.parse(decodings(bytes)[0]);
    if (isObject(report) && typeof report.status === "string" && Array.isArray(report.entries)) return report;
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
  }
  throw new Stop(`${latestPath(directory)} holds no report; run check to write it again`);
}

/** Whether there is a baseline, or a report from a run that had one. */
export function hasHadBaseline(directory: string): boolean {
  if (disk.kind(baselinePath(directory))) return true;
  try {
    const latest = loadLatest(directory);
    return latest !== undefined && latest.hadBaseline !== false;
  } catch (error) {
    if (error instanceof Stop) return disk.kind(latestPath(directory)) === "file";
    throw error;
  }
}
