// Builds the `Machine` for the computer that the command runs on: its platform, home folder, environment and disk.
import { hostname, userInfo } from "node:os";
import { disk, readLink } from "./disk.ts";
import { ignoreUserError, UserError } from "./errors.ts";
import type { Disk, Machine, Platform } from "./machine.ts";
import { guardNetworkShares } from "./network-paths.ts";
import { isAbsolute, makeAbsolute, resolve } from "./paths.ts";

/** The machine that the command runs on. */
export interface LocalMachine extends Machine {
  files: Disk;
  env(name: string): string | undefined;
  /** Returns the current folder. Throws a `UserError` if that folder has been deleted. */
  cwd(): string;
  /** Allows reading a folder that the user chose, even on a network share. Returns true if a share is newly allowed. */
  trust(folder: string): boolean;
  /** Whether a path is on a network share that must not be touched. Only the path's text is examined. */
  isRefused(path: string): boolean;
  userName(): string;
  hostName(): string;
}

/** Returns the current folder, or undefined if it has been deleted. */
export function tryGetCurrentFolder(machine: LocalMachine): string | undefined {
  return ignoreUserError(() => machine.cwd());
}

/** Returns the user's record in the system's account database. A user in a container often has none. */
function getAccount(): { username: string; homedir: string } | undefined {
  try {
    return userInfo();
  } catch {
    return undefined;
  }
}

export function createLocalMachine(): LocalMachine {
  const platform: Platform = process.platform === "win32" || process.platform === "darwin" ? process.platform : "linux";
  const env = (name: string): string | undefined => process.env[name] || undefined;
  const { files, allow, isRefused } = guardNetworkShares(disk, platform, readLink);
  const trust = (folder: string): boolean => [allow(folder), allow(disk.real(folder) ?? folder)].includes(true);
  const cwd = (): string => {
    try {
      return makeAbsolute(platform, "/", process.cwd());
    } catch {
      throw new UserError("the current folder no longer exists; change to one that does");
    }
  };
  const homeSetting = env(platform === "win32" ? "USERPROFILE" : "HOME") ?? getAccount()?.homedir;
  if (!homeSetting) throw new UserError("the home folder is not known; set HOME");
  const home = resolve(platform, isAbsolute(homeSetting) ? "/" : cwd(), homeSetting);
  trust(home);
  const userName = (): string => getAccount()?.username ?? `uid ${process.getuid?.()}`;
  return { platform, home: disk.real(home) ?? home, env, files, cwd, trust, isRefused, userName, hostName: hostname };
}
