// The locations from which OpenCode and its forks load settings and code.
import { Table } from "../../parsers/common/value.ts";
import { at, inConfig, inHome, inSystem, namedBy, type Place, under } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Location, Root } from "../api/tool.ts";
import { JSON_FILE, TEXT_FILE, TOML_FILE } from "../shared/formats/formats.ts";
import { INI_FILE } from "../shared/formats/ini.ts";
import { TOKEN_FILE } from "../shared/formats/token-file.ts";
import { modulesAt } from "../shared/hooks/code-files.ts";
import { matchesOf, switchOf } from "../shared/settings/key-patterns.ts";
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

function listInEachFolder(folders: readonly Place[], ...paths: string[]): Place[] {
  return folders.flatMap(([root, folder]) => under(root, ...paths.map((path) => folder + path)));
}

function listJsonNames(...names: string[]): string[] {
  return names.flatMap((name) => [`${name}.json`, `${name}.jsonc`]);
}

function listCodePatterns(...folders: string[]): string[] {
  return folders.flatMap((folder) => [`${folder}/*.js`, `${folder}/*.ts`]);
}

/** Reports `wellknown` logins. Such a login's key is a URL from which the tool downloads settings and plugins. */
function readLogins(file: SettingsFile): Results {
  return matchesOf(file.root, "*")
    .filter(({ value }) => value instanceof Table && value.get("type") === "wellknown")
    .map(({ name = "", offset }) => switchOf(file, { event: "remoteConfig", name: undefined, value: name, offset }));
}

export function defineOpenCodeLocations({
  name,
  folders: folderNames,
  alsoReads = [],
  switches = [],
}: Fork): Location[] {
  const toVariableName = (suffix: string): string => `${name.toUpperCase()}_${suffix}`;
  const config = inConfig(name);
  const configDirOverride: Root = { moved: [{ variable: toVariableName("CONFIG_DIR") }] };
  const listSettingsFolders = (root: Location["root"]): Place[] =>
    under(root, ...folderNames.map((folder) => `${folder}/`));
  const userFolders: Place[] = [config, ...folderNames.map((folder) => inHome(folder)), configDirOverride].map(
    (root) => [root, ""],
  );
  const folders = [...userFolders, ...listSettingsFolders("project"), ...listSettingsFolders("parents")];
  const settings = listJsonNames(name, ...alsoReads);
  const takes = CONFIG_DESCRIPTION + switches.map((key) => `; \`${key}\``).join("");
  const read = (file: SettingsFile): Results => readOpenCodeConfig(file, switches);
  return [
    ...at(
      [
        ...listInEachFolder(folders, ...settings),
        [config, "config.json"],
        ...under("project", ...listJsonNames(name)),
        ...under("parents", ...listJsonNames(name)),
        ...under(inSystem(`/etc/${name}`, name, name), ...settings),
        ...namedBy(toVariableName("CONFIG")),
      ],
      OPENCODE_CONFIG_FILE,
      takes,
      read,
    ),
    ...at(
      [[config, "config"]],
      { ...TOML_FILE, opens: (path, { files }) => files.kind(path) !== "folder" },
      takes,
      read,
    ),
    ...at(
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
        ...namedBy(toVariableName("TUI_CONFIG")),
      ],
      OPENCODE_CONFIG_FILE,
      "plugins and their code",
      readTuiConfig,
    ),
    ...modulesAt(listInEachFolder(folders, ...listCodePatterns("plugin", "plugins")), "plugin"),
    ...modulesAt(listInEachFolder(folders, ...listCodePatterns("tool", "tools")), "tool"),
    ...at(
      listInEachFolder(folders, "command/**/*.md", "commands/**/*.md", "skill/**/SKILL.md", "skills/**/SKILL.md"),
      TEXT_FILE,
      "inline shell, but not the prose",
      readMarkdownTemplate,
    ),
    ...at(
      listInEachFolder(folders, "package.json"),
      JSON_FILE,
      "the packages that are installed at startup",
      readDependencies,
    ),
    ...at(listInEachFolder(folders, ".npmrc"), INI_FILE, "`git`, registries and proxies, but no tokens", readNpmrc),
    ...at(
      [[inHome(`.local/share/${name}`, "XDG_DATA_HOME", name), "auth.json"]],
      TOKEN_FILE,
      "the URLs that settings are downloaded from, but no tokens",
      readLogins,
    ),
  ];
}
