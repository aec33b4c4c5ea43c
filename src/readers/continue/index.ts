// Continue, a coding agent that comes as an editor extension and as a CLI. This reader finds its MCP servers, the URLs
// that code is sent to, the code in config.ts, and the CLI's hooks.

import { fileLocations, homeAndProjectPaths, homeRoot, markUnconfirmed, type RootedPath } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { JSON_FILE, TEXT_FILE } from "../shared/formats/formats.ts";
import { YAML_FILE } from "../shared/formats/yaml.ts";
import { createModuleReader } from "../shared/hooks/code-files.ts";
import { isOn } from "../shared/hooks/switches.ts";
import { settingsLocations } from "../shared/settings/settings.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { readContinueConfig, readServerFile } from "./config.ts";

const HOME = homeRoot(".continue", "CONTINUE_GLOBAL_DIR");
const CONFIG_DESCRIPTION =
  "MCP servers, each `apiBase` and `proxy`, and the destinations of `data`, also in the local files that `uses` names";

/** The contents of the config.ts that Continue creates when there is none. */
const DEFAULT_CONFIG_TS = "export function modifyConfig(config: Config): Config { return config; }";

const listInHomeAndProject = homeAndProjectPaths(HOME, ".continue");

function listYamlPaths(...folders: string[]): RootedPath[] {
  return listInHomeAndProject(...folders.map((folder) => `${folder}/**/*.y*ml`));
}

function readConfigTs(file: SettingsFile): Results {
  const code = (file.root.string("text") ?? "").replace(/\s+/g, " ").trim();
  return code === "" || code === DEFAULT_CONFIG_TS ? [] : createModuleReader("modifyConfig")(file);
}

export const tool: Tool = {
  name: "continue",
  title: "Continue",
  docs: "https://docs.continue.dev/reference",
  ignores:
    "API keys and tokens, the contents of blocks from the hub, the values of `${{ secrets.NAME }}`, tool permissions, the files that Continue generates, and every other key.",
  locations: [
    ...fileLocations(
      [[HOME, "config.yaml"], ...listYamlPaths("assistants", "agents", "mcpServers")],
      YAML_FILE,
      CONFIG_DESCRIPTION,
      readContinueConfig,
    ),
    ...markUnconfirmed(
      fileLocations(
        [[HOME, "config.yml"], ...listYamlPaths("configs", "models", "data", "context", "docs", "rules", "prompts")],
        YAML_FILE,
        CONFIG_DESCRIPTION,
        readContinueConfig,
      ),
    ),
    ...fileLocations(
      [
        [HOME, "config.json"],
        ["project", "*.continuerc.json"],
      ],
      JSON_FILE,
      CONFIG_DESCRIPTION,
      readContinueConfig,
    ),
    ...fileLocations(listInHomeAndProject("mcpServers/**/*.json"), JSON_FILE, "MCP servers", readServerFile),
    ...fileLocations(
      [[HOME, "config.ts"]],
      TEXT_FILE,
      "the whole file, as code that is loaded at startup, unless it is the default that Continue generates",
      readConfigTs,
    ),
    ...settingsLocations([...listInHomeAndProject("settings.json"), ["project", ".continue/settings.local.json"]], {
      hooks: { start: ["SessionStart"] },
      switches: { disableAllHooks: isOn },
      effects: { disableAllHooks: "disables-hooks" },
    }),
  ],
  ignoredFields: { cosmetic: [...COMMENT_KEYS, "connectionTimeout", "faviconUrl"], defaults: COMMON_DEFAULTS },
  variables: { project: ["CONTINUE_PROJECT_DIR"] },
  eventDescriptions: { modifyConfig: "each time the tool loads its config" },
};
