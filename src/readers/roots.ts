// The ways in which tools place their per-user and system folders.
import type { Variable } from "../machine/environment.ts";
import type { Format, Location, Root, SettingsFile } from "./reader.ts";

export function inHome(name: string, variable?: Variable, append?: string): Root {
  const path = name ? `~/${name}` : "~";
  return { linux: path, darwin: path, win32: path, moved: variable && [{ variable, append }] };
}

/** Where desktop applications keep their settings. */
export function inAppData(name: string): Root {
  return {
    linux: `~/.config/${name}`,
    darwin: `~/Library/Application Support/${name}`,
    win32: `~/AppData/Roaming/${name}`,
    moved: [
      { variable: "XDG_CONFIG_HOME", append: name, only: "linux" },
      { variable: "APPDATA", append: name, only: "win32" },
    ],
  };
}

/** `darwin` is under `/Library/Application Support` unless it is absolute, and `win32` under ProgramData. */
export function inSystem(linux: string, darwin: string, win32: string): Root {
  return {
    ...inProgramData(win32),
    linux,
    darwin: darwin.startsWith("/") ? darwin : `/Library/Application Support/${darwin}`,
  };
}

export function inProgramData(name: string): Root {
  return { win32: `C:/ProgramData/${name}`, moved: [{ variable: "ProgramData", append: name, only: "win32" }] };
}

export type Place = readonly [root: Root | "project", path: string];

/** The same kind of file in several places. */
export function at(
  places: readonly Place[],
  format: Format,
  takes: string,
  read?: (file: SettingsFile) => void,
): Location[] {
  return places.map(([root, path]) => ({ root, path, format, takes, read }));
}
