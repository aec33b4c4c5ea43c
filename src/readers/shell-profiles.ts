// The files that a shell or PowerShell runs when it starts. People edit them often, so they are watched only for signals.

import { flaggedLineLocations, homeRoot, type RootedPath, rootedPaths, xdgConfigRoot } from "./api/locations.ts";
import type { Root, Tool } from "./api/tool.ts";

const HOME = homeRoot("");
const ZSH_FOLDER = homeRoot("", "ZDOTDIR");
const ZSH_FILES = [".zshenv", ".zprofile", ".zshrc", ".zlogin", ".zlogout"];

/** Windows may move Documents into OneDrive. macOS is left out, since it asks before that folder is opened. */
const POWERSHELL_FOLDERS: Root[] = [
  xdgConfigRoot("powershell"),
  ...["~/Documents", "~/OneDrive/Documents"].flatMap((documents) =>
    ["PowerShell", "WindowsPowerShell"].map((name) => ({
      win32: `${documents}/${name}`,
      linux: `${documents}/${name}`,
    })),
  ),
];

const PROFILES: RootedPath[] = [
  ...rootedPaths(HOME, ".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases"),
  ...rootedPaths(HOME, ".bashrc.d/*", ".kshrc", ".cshrc", ".tcshrc", ".login", ".xprofile", ".xsessionrc", ".ssh/rc"),
  ...rootedPaths(ZSH_FOLDER, ...ZSH_FILES),
  // ZDOTDIR is usually set to this folder in .zshenv, and so may be missing from our own environment.
  ...rootedPaths(xdgConfigRoot("zsh"), ...ZSH_FILES),
  ...rootedPaths(HOME, ".zshrc.local", ".zshrc.d/*", ".oh-my-zsh/custom/*.zsh"),
  ...rootedPaths(xdgConfigRoot("fish"), "config.fish", "conf.d/*.fish", "functions/fish_*.fish"),
  ...POWERSHELL_FOLDERS.flatMap((root) => rootedPaths(root, "*profile.ps1")),
];

export const tool: Tool = {
  name: "shell-profiles",
  title: "Shell profiles",
  docs: "https://www.gnu.org/software/bash/manual/html_node/Bash-Startup-Files.html",
  ignores: "Every other line, and the files that a profile sources.",
  locations: flaggedLineLocations(PROFILES, "the lines that have a signal of high risk", {
    when: "start",
    event: "shellProfile",
    contents: "code",
  }),
  eventDescriptions: { shellProfile: "when a shell starts or ends" },
};
