import { Stop } from "../machine/errors.ts";
import type { LocalMachine } from "../machine/local.ts";
import { expandHome, isAbsolute, join, resolve } from "../machine/paths.ts";

/** `clone` is the project's folder when it runs from a checkout, and absent for an installed package. */
export function dataDirectory(machine: LocalMachine, flag: string | undefined, clone: string | undefined): string {
  const { platform, home, env } = machine;
  const absolute = (written: string | undefined): string | undefined => {
    const path = expandHome(written ?? "", home);
    return isAbsolute(path.replaceAll("\\", "/")) ? resolve(platform, home, path) : undefined;
  };
  if (flag !== undefined) return absolute(flag) ?? resolve(platform, machine.cwd(), flag);
  const variable = env("GLEDACH_SNARE_DATA");
  if (variable !== undefined && !absolute(variable)) {
    throw new Stop("GLEDACH_SNARE_DATA must be an absolute path, or each folder would have a baseline of its own");
  }
  const state = {
    linux: absolute(env("XDG_STATE_HOME")) ?? join(home, ".local/state"),
    darwin: join(home, "Library/Application Support"),
    win32: absolute(env("LOCALAPPDATA")) ?? join(home, "AppData/Local"),
  }[platform];
  return (
    absolute(variable) ??
    (clone === undefined ? join(state, "gledach-snare") : resolve(platform, home, `${clone}/data`))
  );
}
