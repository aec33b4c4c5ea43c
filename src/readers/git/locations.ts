// The locations of git's user and system files.
import { envVarPaths, homeRoot, type RootedPath, xdgConfigRoot } from "../api/locations.ts";
import type { Root } from "../api/tool.ts";

export const CONFIG_PATHS: RootedPath[] = [
  [homeRoot(""), ".gitconfig"],
  [xdgConfigRoot("git"), "config"],
  [{ linux: "/etc", darwin: "/etc" }, "gitconfig"],
  ...envVarPaths("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"),
];

/** The data folders of Apple's git, which comes with both the command line tools and Xcode. */
const APPLE_ROOTS: Root[] = [
  { darwin: "/Library/Developer/CommandLineTools/usr/share/git-core" },
  { darwin: "/Applications/Xcode.app/Contents/Developer/usr/share/git-core" },
];

/** Git for Windows, as installed for all users, for one user, and by Scoop. */
const WINDOWS_ROOTS: Root[] = [
  { win32: "C:/Program Files/Git" },
  { win32: "~/AppData/Local/Programs/Git" },
  { win32: "~/scoop/apps/git/current" },
];

/** Other common locations of the system config. The real one depends on the prefix that git was compiled with. */
export const PREFIXED_CONFIG_PATHS: RootedPath[] = [
  [{ linux: "/home/linuxbrew/.linuxbrew/etc", darwin: "/opt/homebrew/etc" }, "gitconfig"],
  [{ linux: "/usr/local/etc", darwin: "/usr/local/etc" }, "gitconfig"],
  [{ darwin: "/opt/local/etc" }, "gitconfig"],
  ...APPLE_ROOTS.map((root): RootedPath => [root, "gitconfig"]),
  ...WINDOWS_ROOTS.map((root): RootedPath => [root, "etc/gitconfig"]),
];

export const TEMPLATE_PATHS: RootedPath[] = [
  ...envVarPaths("GIT_TEMPLATE_DIR"),
  [{ linux: "/usr/share/git-core" }, "templates"],
];

/** Other common locations of the template. On Windows the prefix is named after the build, as in `mingw64` or `ucrt64`. */
export const PREFIXED_TEMPLATE_PATHS: RootedPath[] = [
  [{ linux: "/home/linuxbrew/.linuxbrew/share/git-core", darwin: "/opt/homebrew/share/git-core" }, "templates"],
  [{ linux: "/usr/local/share/git-core", darwin: "/usr/local/share/git-core" }, "templates"],
  [{ darwin: "/opt/local/share/git-core" }, "templates"],
  ...APPLE_ROOTS.map((root): RootedPath => [root, "templates"]),
  ...WINDOWS_ROOTS.map((root): RootedPath => [root, "*/share/git-core/templates"]),
];
