// The locations from which OpenCode and its forks load settings and code.
import { Table } from "../../parsers/common/value.ts";
import {
  envVarPaths,
  fileLocations,
  homeRoot,
  type RootedPath,
  rootedPaths,
  systemRoot,
  xdgConfigRoot,
} from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Location, Root } from "../api/tool.ts";
import { JSON_FILE, TEXT_FILE, TOML_FILE } from "../shared/formats/formats.ts";
import { INI_FILE } from "../shared/formats/ini.ts";
import { TOKEN_FILE } from "../shared/formats/token-file.ts";
import { moduleLocations } from "../shared/hooks/code-files.ts";
import { createSwitchFinding, matchKeyPattern } from "../shared/settings/key-patterns.ts";
import { CONFIG_DESCRIPTION, readOpenCodeConfig, readTuiConfig } from "./config.ts";
import { readDependencies, readNpmrc } from "./plugins.ts";
import { OPENCODE_CONFIG_FILE } from "./references.ts";
import { readMarkdownTemplate } from "./templates.ts";

export interface Fork {
  /** The name used in the fork's folders, files and environment variables. */
  name: string;
  /** The names of the fork's settings folders, in a project and in the home folder. */
  folders: readonly string[];
  /** Other settings files that the fork reads in its own folders, named without an extension. */
  alsoReads?: readonly string[];
  /** On/off settings that only this fork has. */
  switches?: readonly string[];
}

function listInEachFolder(folders: readonly RootedPath[], ...paths: string[]): RootedPath[] {
  return folders.flatMap(([root, folder]) => rootedPaths(root, ...paths.map((path) => folder + path)));
}

function listJsonNames(...names: string[]): string[] {
  return names.flatMap((name) => [`${name}.json`, `${name}.jsonc`]);
}

function listCodePatterns(...folders: string[]): string[] {
  return folders.flatMap((folder) => [`${folder}/*.js`, `${folder}/*.ts`]);
}

/** Reports `wellknown` logins. Such a login's key is a URL from which the tool downloads settings and plugins. */
function readLogins(file: SettingsFile): Results {
  return matchKeyPattern(file.root, "*")
    .filter(({ value }) => value instanceof Table && value.get("type") === "wellknown")
    .map(({ name = "", offset }) =>
      createSwitchFinding(file, { event: "remoteConfig", name: undefined, value: name, offset }),
    );
}

export function defineOpenCodeLocations({
  name,
  folders: folderNames,
  alsoReads = [],
  switches = [],
}: Fork): Location[] {
  const toVariableName = (suffix: string): string => `${name.toUpperCase()}_${suffix}`;
  const config = xdgConfigRoot(name);
  const configDirOverride: Root = { relocations: [{ variable: toVariableName("CONFIG_DIR") }] };
  const listSettingsFolders = (root: Location["root"]): RootedPath[] =>
    rootedPaths(root, ...folderNames.map((folder) => `${folder}/`));
  const userFolders: RootedPath[] = [config, ...folderNames.map((folder) => homeRoot(folder)), configDirOverride].map(
    (root) => [root, ""],
  );
  const folders = [...userFolders, ...listSettingsFolders("project"), ...listSettingsFolders("parents")];
  const settings = listJsonNames(name, ...alsoReads);
  const description = CONFIG_DESCRIPTION + switches.map((key) => `; \`${key}\``).join("");
  const read = (file: SettingsFile): Results => readOpenCodeConfig(file, switches);
  return [
    ...fileLocations(
      [
        ...listInEachFolder(folders, ...settings),
        [config, "config.json"],
        ...rootedPaths("project", ...listJsonNames(name)),
        ...rootedPaths("parents", ...listJsonNames(name)),
        ...rootedPaths(systemRoot(`/etc/${name}`, name, name), ...settings),
        ...envVarPaths(toVariableName("CONFIG")),
      ],
      OPENCODE_CONFIG_FILE,
      description,
      read,
    ),
    ...fileLocations(
      [[config, "config"]],
      { ...TOML_FILE, shouldOpen: (path, { files }) => files.kind(path) !== "folder" },
      description,
      read,
    ),
    ...fileLocations(
      [
        ...listInEachFolder(
          [
            ...userFolders,
            ["project", ""],
            ...listSettingsFolders("project"),
            ["ancestors", ""],
            ...listSettingsFolders("ancestors"),
          ],
          ...listJsonNames("tui"),
        ),
        ...envVarPaths(toVariableName("TUI_CONFIG")),
      ],
      OPENCODE_CONFIG_FILE,
      "plugins and their code",
      readTuiConfig,
    ),
    ...moduleLocations(listInEachFolder(folders, ...listCodePatterns("plugin", "plugins")), "plugin"),
    ...moduleLocations(listInEachFolder(folders, ...listCodePatterns("tool", "tools")), "tool"),
    ...fileLocations(
      listInEachFolder(folders, "command/**/*.md", "commands/**/*.md", "skill/**/SKILL.md", "skills/**/SKILL.md"),
      TEXT_FILE,
      "inline shell, but not the prose",
      readMarkdownTemplate,
    ),
    ...fileLocations(
      listInEachFolder(folders, "package.json"),
      JSON_FILE,
      "the packages that are installed at startup",
      readDependencies,
    ),
    ...fileLocations(
      listInEachFolder(folders, ".npmrc"),
      INI_FILE,
      "`git`, registries and proxies, but no tokens",
      readNpmrc,
    ),
    ...fileLocations(
      [[homeRoot(`.local/share/${name}`, "XDG_DATA_HOME", name), "auth.json"]],
      TOKEN_FILE,
      "the URLs that settings are downloaded from, but no tokens",
      readLogins,
    ),
  ];
}
