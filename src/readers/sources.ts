import type { Machine } from "../machine/machine.ts";
import { within } from "../machine/paths.ts";
import type { Plugin } from "./reader.ts";

/** The name that a file goes by in entries. */
export function sourceOf(machine: Machine, path: string, plugin?: Plugin): string {
  const inPlugin = plugin && within(plugin.root, path);
  if (plugin && inPlugin !== undefined) return inPlugin ? `${plugin.label}/${inPlugin}` : plugin.label;
  if (machine.root !== undefined) return within(machine.root, path) ?? path;
  // Windows spells one folder in many letter cases.
  const home =
    machine.platform === "win32" && path.toLowerCase().startsWith(machine.home.toLowerCase())
      ? path.slice(0, machine.home.length)
      : machine.home;
  const inHome = within(home, path);
  return inHome === undefined ? path : `home/${inHome}`;
}
