// Builders for `Tool.locations`. Each is named after what it returns: a root, a list of rooted paths, or locations.
//
//   const HOME = homeRoot(".example", "EXAMPLE_HOME");
//   fileLocations([[HOME, "hooks.json"], ["project", ".example/hooks.json"]], JSON_FILE, "hooks", readHookFile);
import { type FlaggedFileKind, requestFlaggedLines } from "./results.ts";
import type { Format, Location, Root } from "./tool.ts";

/** `~/<name>` on every platform. If `variable` is set, the folder is also at `$variable` or `$variable/<append>`. */
export function homeRoot(name: string, variable?: string, append?: string): Root {
  const path = name ? `~/${name}` : "~";
  return { linux: path, darwin: path, win32: path, relocations: variable ? [{ variable, append }] : [] };
}

/** The folder in which a desktop application keeps its settings on each platform. */
export function appDataRoot(name: string): Root {
  return {
    linux: `~/.config/${name}`,
    darwin: `~/Library/Application Support/${name}`,
    win32: `~/AppData/Roaming/${name}`,
    relocations: [
      { variable: "XDG_CONFIG_HOME", append: name, platform: "linux" },
      { variable: "APPDATA", append: name, platform: "win32" },
    ],
  };
}

/** `~/.config/<name>` on every platform, as is usual for terminal programs. */
export function xdgConfigRoot(name: string): Root {
  return homeRoot(`.config/${name}`, "XDG_CONFIG_HOME", name);
}

/** A system folder. A relative `darwin` is under `/Library/Application Support`, and `win32` is under ProgramData. */
export function systemRoot(linux: string, darwin: string, win32: string): Root {
  return {
    ...programDataRoot(win32),
    linux,
    darwin: darwin.startsWith("/") ? darwin : `/Library/Application Support/${darwin}`,
  };
}

/** A folder under ProgramData, on Windows only. */
export function programDataRoot(name: string): Root {
  return {
    win32: `C:/ProgramData/${name}`,
    relocations: [{ variable: "ProgramData", append: name, platform: "win32" }],
  };
}

/** A root and a path or glob below it, such as `["project", ".cursor/hooks.json"]`. */
export type RootedPath = readonly [root: Location["root"], path: string];

/** Pairs one root with each of several paths. */
export function rootedPaths(root: Location["root"], ...paths: string[]): RootedPath[] {
  return paths.map((path) => [root, path]);
}

/**
 * For a tool whose user folder and project folder have the same layout. The returned function maps `hooks.json` to
 * both `<home>/hooks.json` and `<project>/<folder>/hooks.json`.
 */
export function homeAndProjectPaths(home: Root, folder: string): (...paths: string[]) => RootedPath[] {
  return (...paths) => [
    ...rootedPaths(home, ...paths),
    ...rootedPaths("project", ...paths.map((path) => `${folder}/${path}`)),
  ];
}

/** Paths that have no default, and are read only if one of these environment variables holds them. */
export function envVarPaths(...variables: string[]): RootedPath[] {
  return variables.map((variable): RootedPath => [{ relocations: [{ variable }] }, ""]);
}

/** Declares files that share a format and a read function. Without `read`, they are passed to `Reader.combine`. */
export function fileLocations(
  paths: readonly RootedPath[],
  format: Format,
  description: string,
  read?: Location["read"],
): Location[] {
  return paths.map(([root, path]) => ({ root, path, format, description, read }));
}

/** Declares folders that share a read function. */
export function folderLocations(
  paths: readonly RootedPath[],
  description: string,
  readFolder: Location["readFolder"],
): Location[] {
  return paths.map(([root, path]) => ({ root, path, description, readFolder }));
}

/** Declares paths that are passed to `readPath` whether they are files, folders or missing. */
export function anyPathLocations(
  paths: readonly RootedPath[],
  description: string,
  readPath: Location["readPath"],
): Location[] {
  return paths.map(([root, path]) => ({ root, path, description, readPath }));
}

/** Declares files that are watched only for signals. */
export function flaggedLineLocations(
  paths: readonly RootedPath[],
  description: string,
  kind: FlaggedFileKind,
): Location[] {
  return paths.map(([root, path]) => ({
    root,
    path,
    description,
    readPath: (context) => [requestFlaggedLines(context, context.base, path, kind)],
  }));
}

/** Marks locations that the tool is not known to read. The manual flags them, and they are scanned like any other. */
export function markUnconfirmed(...locations: Location[][]): Location[] {
  return locations.flat().map((location) => ({ ...location, isUnconfirmed: true }));
}
