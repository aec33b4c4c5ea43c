import type { Host } from "../host/host.ts";
import { within } from "../host/paths.ts";
import type { Plugin } from "./reader.ts";

/** The name that a file goes by in entries. */
export function sourceOf(host: Host, path: string, plugin?: Plugin): string {
  const inPlugin = plugin && within(plugin.root, path);
  if (plugin && inPlugin !== undefined) return inPlugin ? `${plugin.label}/${inPlugin}` : plugin.label;
  if (host.root !== undefined) return within(host.root, path) ?? path;
  // Windows spells one folder in many letter cases.
  const home =
    host.platform === "win32" && path.toLowerCase().startsWith(host.home.toLowerCase())
      ? path.slice(0, host.home.length)
      : host.home;
  const inHome = within(home, path);
  return inHome === undefined ? path : `home/${inHome}`;
}
