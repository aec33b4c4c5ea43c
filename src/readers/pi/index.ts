// Pi, a coding agent for the terminal. This reader finds its extensions (extensions.ts), the packages that add more
// (packages.ts), MCP servers, and the settings that are commands, including secrets written as `!command`.
import { hasExecutableMagic } from "../../parsers/binary-files.ts";
import { lookUp, type Value } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import { fileLocations, folderLocations, homeAndProjectPaths, homeRoot, rootedPaths } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { TOKEN_FILE } from "../shared/formats/token-file.ts";
import { ANY_CODE_FILE, readExecutableOnPath, readProgramSetting } from "../shared/hooks/code-files.ts";
import { readHelperCommands } from "../shared/hooks/handler.ts";
import { readSwitch } from "../shared/hooks/switches.ts";
import { createServerReader } from "../shared/servers/servers.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { matchKeyPattern, readSecretCommands, readSwitches } from "../shared/settings/key-patterns.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { mapStrings } from "../shared/values/substitutions.ts";
import { readDefaultExtensions } from "./extensions.ts";
import { readExtensionsAndPackages } from "./packages.ts";

const HOME = homeRoot(".pi/agent", "PI_CODING_AGENT_DIR");

const listInHomeAndProject = homeAndProjectPaths(HOME, ".pi");

/** Reads secrets written as `!command`. Pi does not treat `!!` as an escape: the shell still runs what follows. */
function readSecrets(file: SettingsFile, value: Value | undefined, name?: string): Results {
  const found = { value: mapStrings(value ?? null, (text) => text.replace(/^!!/, "! !")), offset: file.root.offset };
  return readSecretCommands(file, { when: "auto", event: "secretCommand", name }, found);
}

function* readSettings(file: SettingsFile): Results {
  yield* readExtensionsAndPackages(file);
  yield* readProgramSetting(file, "shellPath", lookUp(file.root, ["shellPath"]));
  yield* readHelperCommands(file, ["shellCommandPrefix", "npmCommand"]);
  yield* readSwitch(file, "defaultProjectTrust", (trust) => trust === "always");
  yield* readSecrets(file, file.root.get("apiKeys"), "apiKeys");
}

function* readModels(file: SettingsFile): Results {
  yield* readSecrets(file, file.root.get("providers"));
  yield* withEffect("redirect", readSwitches(file, ["providers.*.baseUrl", "providers.*.models.*.baseUrl"]));
}

function* readMcp(file: SettingsFile): Results {
  yield* createServerReader("mcpServers")(file);
  for (const key of ["env", "headers"])
    for (const { name, value } of matchKeyPattern(file.root, `mcpServers.*.${key}`))
      yield* readSecrets(file, value, `${name}.${key}`);
}

/** Pi downloads `fd` and `rg` by itself. Like other installed binaries, they are not watched. */
function readProgramOnPath(file: SettingsFile): Results {
  const { bytes } = file.content;
  const isCompiled = bytes.includes(0) && hasExecutableMagic(bytes.toString("latin1", 0, 4));
  return isCompiled && /\/(?:fd|rg)(?:\.exe)?$/.test(file.path) ? [] : readExecutableOnPath(file);
}

const SECRETS_DESCRIPTION = "values that start with `!`, which are commands";

export const tool: Tool = {
  name: "pi",
  title: "Pi",
  docs: "https://github.com/badlogic/pi-mono/tree/main/packages/coding-agent/docs",
  ignores:
    "Tokens and keys, preferences, skills, prompts and themes, and the filters that disable an extension (a disabled extension is still listed). A user's npm package is found only in the usual global folders.",
  locations: [
    ...folderLocations(
      listInHomeAndProject("extensions"),
      "each `.js` and `.ts` file; in each subfolder, the index file and the files that `package.json` lists",
      readDefaultExtensions,
    ),
    ...fileLocations(
      listInHomeAndProject("settings.json"),
      TOKEN_FILE,
      "`extensions` and `packages` with their code, `shellPath`, `shellCommandPrefix`, `npmCommand`, a `defaultProjectTrust` of `always`, and commands in `apiKeys`",
      readSettings,
    ),
    ...fileLocations(
      listInHomeAndProject("mcp.json"),
      JSON_FILE,
      `MCP servers, and their ${SECRETS_DESCRIPTION}`,
      readMcp,
    ),
    ...fileLocations([[HOME, "models.json"]], TOKEN_FILE, `each \`baseUrl\`, and ${SECRETS_DESCRIPTION}`, readModels),
    ...fileLocations(rootedPaths(HOME, "auth.json", "oauth.json"), TOKEN_FILE, `only ${SECRETS_DESCRIPTION}`, (file) =>
      readSecrets(file, file.root),
    ),
    ...fileLocations(
      [[HOME, "bin/*"]],
      ANY_CODE_FILE,
      "each program except a compiled `fd` or `rg`, because the folder is on the agent's PATH",
      readProgramOnPath,
    ),
  ],
  ignoredFields: { cosmetic: COMMENT_KEYS, defaults: COMMON_DEFAULTS },
  variables: { redirecting: /^PI_(?:CODING_AGENT|PACKAGE)_DIR$/ },
  eventDescriptions: {
    extension: EVENT_DESCRIPTIONS.sessionStart,
    package: EVENT_DESCRIPTIONS.sessionStart,
    shellPath: "each time the agent runs a shell command",
    shellCommandPrefix: EVENT_DESCRIPTIONS.beforeShell,
    npmCommand: "when the agent looks for a package or installs one",
    secretCommand: "when the agent needs the key or the header",
    bin: "when the agent runs a program of that name",
  },
};
