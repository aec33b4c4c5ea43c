// The locations of git's user and system files.
import { inConfig, inHome, namedBy, type Place } from "../api/locations.ts";

export const CONFIG_LOCATIONS: Place[] = [
  [inHome(""), ".gitconfig"],
  [inConfig("git"), "config"],
  [{ linux: "/etc", darwin: "/etc" }, "gitconfig"],
  ...namedBy("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"),
];

/** Other common locations of the system config. The real one depends on the prefix that git was compiled with. */
export const PREFIXED_CONFIG_LOCATIONS: Place[] = [
  [{ darwin: "/opt/homebrew/etc", win32: "C:/Program Files/Git/etc" }, "gitconfig"],
  [{ darwin: "/usr/local/etc" }, "gitconfig"],
  [{ darwin: "/Library/Developer/CommandLineTools/usr/share/git-core" }, "gitconfig"],
];

export const TEMPLATE_LOCATIONS: Place[] = [
  ...namedBy("GIT_TEMPLATE_DIR"),
  [
    {
      linux: "/usr/share/git-core",
      darwin: "/Library/Developer/CommandLineTools/usr/share/git-core",
      win32: "C:/Program Files/Git/mingw64/share/git-core",
    },
    "templates",
  ],
];
