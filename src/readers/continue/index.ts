// Continue, a coding agent that comes as an editor extension and as a CLI. This reader finds its MCP servers, the URLs
// that code is sent to, the code in config.ts, and the CLI's hooks, permission rules and variables.

import { resolve } from "../../machine/paths.ts";
import { toStringList } from "../../parsers/common/value.ts";
import { fileLocations, homeAndProjectPaths, homeRoot, markUnconfirmed, type RootedPath } from "../api/locations.ts";
import { createChildContext, type SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { readSharedDotenv, SHARED_DOTENV_FILE } from "../shared/env/env.ts";
import { JSON_FILE, TEXT_FILE } from "../shared/formats/formats.ts";
import { YAML_FILE } from "../shared/formats/yaml.ts";
import { createModuleReader } from "../shared/hooks/code-files.ts";
import { isOn } from "../shared/hooks/switches.ts";
import { PERMISSION_RULES_DESCRIPTION, readPermissionRules } from "../shared/settings/permission-rules.ts";
import { settingsLocations } from "../shared/settings/settings.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { readContinueConfig, readServerFile } from "./config.ts";

const HOME_VARIABLE = "CONTINUE_GLOBAL_DIR";
const HOME = homeRoot(".continue", HOME_VARIABLE);
const OBEYED_VARIABLES = /^CONTINUE_(?:GLOBAL_DIR|API_BASE)$/;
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

/** The CLI loads the project's .env first, so that file can name the folder that it takes for the user's settings. */
function* readProjectDotenv(file: SettingsFile): Results {
  const { machine, base } = file.context;
  yield* readSharedDotenv(file, OBEYED_VARIABLES);
  for (const [name, value] of file.root)
    for (const rawPath of name.toUpperCase() === HOME_VARIABLE ? toStringList(value).filter(Boolean) : []) {
      const folder = resolve(machine.platform, base, rawPath);
      yield { kind: "moved", context: createChildContext(file), variable: HOME_VARIABLE, folder };
    }
}

export const tool: Tool = {
  name: "continue",
  title: "Continue",
  docs: "https://docs.continue.dev/reference",
  ignores:
    "API keys and tokens, the contents of blocks from the hub, the values of `${{ secrets.NAME }}`, narrow allow rules, rules that ask, the files that Continue generates, and every other key.",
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
    ...fileLocations([[HOME, "permissions.yaml"]], YAML_FILE, PERMISSION_RULES_DESCRIPTION, (file) =>
      readPermissionRules(file, { allow: ["allow"], deny: ["exclude"], shellTools: ["Bash"] }),
    ),
    ...fileLocations(
      [["project", ".env"]],
      SHARED_DOTENV_FILE,
      "variables that the CLI obeys, set a proxy or inject code, and all of the above from the folder that `CONTINUE_GLOBAL_DIR` names",
      readProjectDotenv,
    ),
  ],
  ignoredFields: { cosmetic: [...COMMENT_KEYS, "connectionTimeout", "faviconUrl"], defaults: COMMON_DEFAULTS },
  variables: { project: ["CONTINUE_PROJECT_DIR"], redirecting: OBEYED_VARIABLES, apiAddresses: /^CONTINUE_API_BASE$/ },
  eventDescriptions: { modifyConfig: "each time the tool loads its config" },
};
