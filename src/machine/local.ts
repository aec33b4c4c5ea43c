import { hostname, userInfo } from "node:os";
import { disk, readLink } from "./disk.ts";
import { UserError, unlessUserError } from "./errors.ts";
import type { Disk, Machine, Platform } from "./machine.ts";
import { guardShares } from "./network-paths.ts";
import { isAbsolute, locate, resolve } from "./paths.ts";

/** The machine that the command runs on. */
export interface LocalMachine extends Machine {
  files: Disk;
  env(name: string): string | undefined;
  /** The current folder. It throws when that has been deleted. */
  cwd(): string;
  /** Marks a folder as chosen by the user, so that it is read even on a network share. True for a share that is new. */
  trust(folder: string): boolean;
  /** Whether a path, by its text, is on a share that is not to be touched. */
  isRefused(path: string): boolean;
  userName(): string;
  hostName(): string;
}

/** Undefined when it has been deleted. */
export function currentFolder(machine: LocalMachine): string | undefined {
  return unlessUserError(() => machine.cwd());
}

/** The account's record. A container's user often has none. */
function account(): { username: string; homedir: string } | undefined {
  try {
    return userInfo();
  } catch {
    return undefined;
  }
}

export function localMachine(): LocalMachine {
  const platform: Platform = process.platform === "win32" || process.platform === "darwin" ? process.platform : "linux";
  const env = (name: string): string | undefined => process.env[name] || undefined;
  const { files, allow, isRefused } = guardShares(disk, platform, readLink);
  const trust = (folder: string): boolean => [allow(folder), allow(disk.real(folder) ?? folder)].includes(true);
  const cwd = (): string => {
    try {
      return locate(platform, "/", process.cwd());
    } catch {
      throw new UserError("the current folder no longer exists; change to one that does");
    }
  };
  const written = env(platform === "win32" ? "USERPROFILE" : "HOME") ?? account()?.homedir;
  if (!written) throw new UserError("the home folder is not known; set HOME");
  const home = resolve(platform, isAbsolute(written) ? "/" : cwd(), written);
  trust(home);
  const userName = (): string => account()?.username ?? `uid ${process.getuid?.()}`;
  return { platform, home: disk.real(home) ?? home, env, files, cwd, trust, isRefused, userName, hostName: hostname };
}
