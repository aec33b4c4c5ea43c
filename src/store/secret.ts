// The random key of this data directory, with which a report's digests of hidden values are made.
import { randomBytes } from "node:crypto";
import { disk } from "../machine/disk.ts";
import { quietly, unlessUserError } from "../machine/errors.ts";
import { isFailure } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import { baselinePath, writeWhole } from "./data-files.ts";
import { withLock } from "./lock.ts";

function secretPath(directory: string): string {
  return join(directory, "secret");
}

/** Undefined if it is missing, damaged or not readable. A short one would itself be open to guessing. */
export function loadSecret(directory: string): string | undefined {
  const bytes = disk.read(secretPath(directory), 1024);
  return bytes && !isFailure(bytes) ? /\b[\da-f]{64}\b/.exec(bytes.toString())?.[0] : undefined;
}

/** Makes one if there is none. A failure is not reported, since reports are safe without it. */
export function ensureSecret(directory: string): void {
  const path = secretPath(directory);
  // Another user's key, in a shared directory, is left alone.
  const isNeeded = (): boolean => !loadSecret(directory) && !isFailure(disk.read(path, 1024));
  const create = (): void => {
    const text = `${randomBytes(32).toString("hex")}\n`;
    if (isNeeded()) writeWhole(path, [text], { like: baselinePath(directory) });
  };
  if (isNeeded()) unlessUserError(() => quietly(() => withLock(directory, create)));
}
