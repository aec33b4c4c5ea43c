// The data directory's random key. Reports use it to compute HMACs for entries that contain a hidden value, so that a
// reader cannot test guesses at the value against a published hash.
import { randomBytes } from "node:crypto";
import { disk } from "../machine/disk.ts";
import { ignoreSystemError, ignoreUserError } from "../machine/errors.ts";
import { isFailure } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import { baselinePath, writeAtomically } from "./data-files.ts";
import { withLock } from "./lock.ts";

function secretPath(directory: string): string {
  return join(directory, "secret");
}

/** Returns undefined if the key is missing, unreadable or damaged. A short key is refused, as it could be guessed. */
export function loadSecret(directory: string): string | undefined {
  const bytes = disk.read(secretPath(directory), 1024);
  return bytes && !isFailure(bytes) ? /\b[\da-f]{64}\b/.exec(bytes.toString())?.[0] : undefined;
}

/** Creates the key if there is none. A failure is ignored, since reports are also safe without a key. */
export function ensureSecret(directory: string): void {
  const path = secretPath(directory);
  // A file that cannot be read may be another user's key in a shared directory, so it is not replaced.
  const isNeeded = (): boolean => !loadSecret(directory) && !isFailure(disk.read(path, 1024));
  const create = (): void => {
    const text = `${randomBytes(32).toString("hex")}\n`;
    if (isNeeded()) writeAtomically(path, [text], { accessFrom: baselinePath(directory) });
  };
  if (isNeeded()) ignoreUserError(() => ignoreSystemError(() => withLock(directory, create)));
}
