// The ways in which tools place their files, and the locations that are made of them.
import type { Format, Location, Root } from "./tool.ts";

export function inHome(name: string, variable?: string, append?: string): Root {
  const path = name ? `~/${name}` : "~";
  return { linux: path, darwin: path, win32: path, moved: variable ? [{ variable, append }] : [] };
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

/** `~/.config` on every platform, as tools for the terminal have it. */
export function inConfig(name: string): Root {
  return inHome(`.config/${name}`, "XDG_CONFIG_HOME", name);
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

export type Place = readonly [root: Location["root"], path: string];

export function under(root: Location["root"], ...paths: string[]): Place[] {
  return paths.map((path) => [root, path]);
}

/** For a tool whose own folder and whose folder in a project hold the same things. */
export function inBothOf(home: Root, folder: string): (...paths: string[]) => Place[] {
  return (...paths) => [...under(home, ...paths), ...under("project", ...paths.map((path) => `${folder}/${path}`))];
}

/** Files that are read only when a variable names them. */
export function namedBy(...variables: string[]): Place[] {
  return variables.map((variable) => [{ moved: [{ variable }] }, ""]);
}

/** The same kind of file in several places. */
export function at(places: readonly Place[], format: Format, takes: string, read?: Location["read"]): Location[] {
  return places.map(([root, path]) => ({ root, path, format, takes, read }));
}

/** The same kind of folder in several places. */
export function foldersAt(places: readonly Place[], takes: string, readFolder: Location["readFolder"]): Location[] {
  return places.map(([root, path]) => ({ root, path, takes, readFolder }));
}

/** The same kind of thing in several places, whether it is a file, a folder or neither. */
export function pathsAt(places: readonly Place[], takes: string, readPath: Location["readPath"]): Location[] {
  return places.map(([root, path]) => ({ root, path, takes, readPath }));
}

export function unconfirmed(...locations: Location[][]): Location[] {
  return locations.flat().map((location) => ({ ...location, isUnconfirmed: true }));
}
