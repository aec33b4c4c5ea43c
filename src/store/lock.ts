// The lock that serialises writes to the data directory. Each writer creates a lock file with a unique name, and goes
// ahead only if it then sees no other. Names are never reused, so anyone can remove a dead process's lock
// without a race.
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { errorCode, ignoreSystemError, UserError } from "../machine/errors.ts";
import { join } from "../machine/paths.ts";
import { sleep } from "../machine/sleep.ts";
import { createUniquePath, makePrivateDirectory, removeQuietly } from "./data-files.ts";

/** A lock this old is removed even if its process id is in use, since process ids are reused. */
const STALE_AFTER_MS = 20_000;
const GIVE_UP_AFTER_MS = 120_000;
/** Matches lock files and temporary files, and captures the id of the process that created them and the extension. */
const LOCK_OR_TEMPORARY_FILE =
  /^(?:baseline|latest|folders|alarms|marker|matched|secret|footprint)\.(?:[\w.-]+\.)?(\d+)-\w*\.(lock|tmp)$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** Removes stale locks and temporary files, and returns whether another live process holds or wants the lock. */
function isContested(directory: string, ownLock: string): boolean {
  let contested = false;
  for (const name of readdirSync(directory)) {
    const [, pid, extension] = LOCK_OR_TEMPORARY_FILE.exec(name) ?? [];
    const path = join(directory, name);
    // On Windows, a file that is being deleted is still listed, but `stat` fails on it.
    const modifiedAt = pid && path !== ownLock ? ignoreSystemError(() => statSync(path).mtimeMs) : undefined;
    if (modifiedAt === undefined) continue;
    const isLive =
      Number(pid) !== process.pid && isRunning(Number(pid)) && Math.abs(Date.now() - modifiedAt) < STALE_AFTER_MS;
    if (!isLive) removeQuietly(path);
    else if (extension === "lock") contested = true;
  }
  return contested;
}

/**
 * Runs `action` while holding the lock. `action` should call `assertHeld` just before it commits a write, because a
 * process that was suspended for a while may have lost the lock.
 */
export function withLock<T>(directory: string, action: (assertHeld: () => void) => T): T {
  const deadline = Date.now() + GIVE_UP_AFTER_MS;
  makePrivateDirectory(directory);
  for (let attempt = 1; Date.now() < deadline; attempt++) {
    const ownLock = createUniquePath(join(directory, "baseline"), "lock");
    writeFileSync(ownLock, "", { flag: "wx", mode: 0o600 });
    try {
      if (!isContested(directory, ownLock)) {
        return action(() => {
          if (!existsSync(ownLock))
            throw new UserError("another run took over the baseline; nothing was changed, so run this again");
        });
      }
    } finally {
      removeQuietly(ownLock);
    }
    sleep(Math.random() * Math.min(10 * attempt, 200));
  }
  throw new UserError(`other runs kept the baseline in ${directory} locked; nothing was changed`);
}
