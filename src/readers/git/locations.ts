// The locations of git's user and system files.
import { envVarPaths, homeRoot, type RootedPath, xdgConfigRoot } from "../api/locations.ts";

export const CONFIG_PATHS: RootedPath[] = [
  [homeRoot(""), ".gitconfig"],
  [xdgConfigRoot("git"), "config"],
  [{ linux: "/etc", darwin: "/etc" }, "gitconfig"],
  ...envVarPaths("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"),
];

/** Other common locations of the system config. The real one depends on the prefix that git was compiled with. */
export const PREFIXED_CONFIG_PATHS: RootedPath[] = [
  [{ darwin: "/opt/homebrew/etc", win32: "C:/Program Files/Git/etc" }, "gitconfig"],
  [{ darwin: "/usr/local/etc" }, "gitconfig"],
  [{ darwin: "/Library/Developer/CommandLineTools/usr/share/git-core" }, "gitconfig"],
];

export const TEMPLATE_PATHS: RootedPath[] = [
  ...envVarPaths("GIT_TEMPLATE_DIR"),
  [
    {
      linux: "/usr/share/git-core",
      darwin: "/Library/Developer/CommandLineTools/usr/share/git-core",
      win32: "C:/Program Files/Git/mingw64/share/git-core",
    },
    "templates",
  ],
];
