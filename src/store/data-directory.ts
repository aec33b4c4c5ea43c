// Decides where the data directory is.

import { UserError } from "../machine/errors.ts";
import type { LocalMachine } from "../machine/local-machine.ts";
import { expandHome, isAbsolute, join, resolve } from "../machine/paths.ts";

/** Expands a leading `~`. Returns undefined if the path is absent or relative. */
function toAbsolutePath({ platform, home }: LocalMachine, rawPath: string | undefined): string | undefined {
  const path = expandHome(rawPath ?? "", home);
  return isAbsolute(path.replaceAll("\\", "/")) ? resolve(platform, home, path) : undefined;
}

/** Returns the data directory that was chosen with the flag or with GLEDACH_SNARE_DATA, if any. The flag wins. */
export function findExplicitDataDirectory(machine: LocalMachine, flag: string | undefined): string | undefined {
  if (flag !== undefined) return toAbsolutePath(machine, flag) ?? resolve(machine.platform, machine.cwd(), flag);
  const variable = machine.env("GLEDACH_SNARE_DATA");
  const path = toAbsolutePath(machine, variable);
  if (variable !== undefined && !path)
    throw new UserError("GLEDACH_SNARE_DATA must be an absolute path, or each folder would have a baseline of its own");
  return path;
}

/**
 * Returns the possible default data directories. The first is used, and the others are searched for a lost baseline.
 * `clone` is this program's own folder when it runs from a checkout, and undefined for an installed package.
 */
export function listDefaultDataDirectories(machine: LocalMachine, clone: string | undefined): [string, ...string[]] {
  const { platform, home, env } = machine;
  const [baseFromEnv, baseInHome] = {
    linux: [env("XDG_STATE_HOME"), ".local/state"],
    darwin: [undefined, "Library/Application Support"],
    win32: [env("LOCALAPPDATA"), "AppData/Local"],
  }[platform];
  const homeDefault = join(home, `${baseInHome}/gledach-snare`);
  const absoluteBase = toAbsolutePath(machine, baseFromEnv);
  const installed: [string, ...string[]] =
    absoluteBase === undefined ? [homeDefault] : [join(absoluteBase, "gledach-snare"), homeDefault];
  return clone === undefined ? installed : [resolve(platform, home, `${clone}/data`), ...installed];
}

export function resolveDataDirectory(
  machine: LocalMachine,
  flag: string | undefined,
  clone: string | undefined,
): string {
  return findExplicitDataDirectory(machine, flag) ?? listDefaultDataDirectories(machine, clone)[0];
}
