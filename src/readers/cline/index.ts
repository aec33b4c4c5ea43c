// Cline, a coding agent that comes as a CLI and as an editor extension. This reader finds its hooks and plugins
// (hooks-and-plugins.ts), MCP servers (servers.ts), auto-allow settings, provider URLs and scheduled prompts.

import { expandHome, relativeIfInside, resolveWithHome } from "../../machine/paths.ts";
import { Table, toStringList } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import {
  anyPathLocations,
  envVarPaths,
  fileLocations,
  folderLocations,
  homeRoot,
  markUnconfirmed,
  type RootedPath,
  rootedPaths,
  xdgConfigRoot,
} from "../api/locations.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { type Results, requestFiles, requestFolders, requestReferencedFiles } from "../api/results.ts";
import type { Root, Tool } from "../api/tool.ts";
import { JSON_FILE, TEXT_FILE } from "../shared/formats/formats.ts";
import { INI_FILE } from "../shared/formats/ini.ts";
import { TOKEN_FILE } from "../shared/formats/token-file.ts";
import { createHandlerFinding } from "../shared/hooks/handler.ts";
import { readAutoAllowSetting } from "../shared/hooks/switches.ts";
import { AGENT_PLUGIN_FILES, pluginLocations } from "../shared/plugins/plugin.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { readSwitches } from "../shared/settings/key-patterns.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { EDITOR_USER_FOLDERS, listRemoteServerPaths } from "../vscode-tasks/editors.ts";
import { CLINE_EVENTS, HOOK_FILE, readHook, readPlugins } from "./hooks-and-plugins.ts";
import { readMcpSettings } from "./servers.ts";

const HOME = homeRoot(".cline", "CLINE_DIR");
/** On macOS this folder is opened only on a condition (see `readGuardedDocuments`). */
const DOCUMENTS: Root = { linux: "~/Documents/Cline", win32: "~/Documents/Cline" };
const DATA: Root = {
  ...homeRoot(".cline/data"),
  relocations: [{ variable: "CLINE_DIR", append: "data" }, { variable: "CLINE_DATA_DIR" }],
};

/** Cline's workspace is the root of the git work tree, which may be a parent of the project folder. */
function listWorkspacePaths(...paths: string[]): RootedPath[] {
  return [...rootedPaths("project", ...paths), ...rootedPaths("parents", ...paths)];
}

const MCP_FILE_NAME = "cline_mcp_settings.json";
const EDITOR_STORAGE = "globalStorage/saoudrizwan.claude-dev";
const EDITOR_MCP_PATH = `${EDITOR_STORAGE}/settings/${MCP_FILE_NAME}`;

/**
 * macOS asks before an application opens ~/Documents, and remembers the answer for each application. So the folder is
 * read only if Cline has been used, and anyone else gets neither the question nor an alarm about a refusal.
 */
function readGuardedDocuments(context: ReadContext, folder: string): Results {
  const { files, home } = context.machine;
  const editorFolders = EDITOR_USER_FOLDERS.flatMap(({ darwin }) => (darwin ? `${darwin}/${EDITOR_STORAGE}` : []));
  if (!["~/.cline", ...editorFolders].some((path) => files.kind(expandHome(path, home)) === "folder")) return [];
  return [
    requestFiles(context, folder, "Hooks/*", HOOK_FILE, readHook),
    requestFolders(context, folder, "Plugins", (plugins) => readPlugins(context, plugins)),
    requestFiles(context, folder, `MCP/${MCP_FILE_NAME}`, TOKEN_FILE, readMcpSettings),
  ];
}

/** On Linux, the extension finds the Documents folder through `user-dirs.dirs`, so hooks are read there too. */
function readDocumentsHooks(file: SettingsFile): Results {
  const { machine } = file.context;
  return toStringList(file.root.get("XDG_DOCUMENTS_DIR"))
    .map((rawPath) => resolveWithHome(machine, machine.home, rawPath.replace(/^\$HOME\b/, "~")))
    .map((folder) => requestReferencedFiles(file, folder, "Cline/Hooks/*", HOOK_FILE, readHook));
}

/** Reads a scheduled prompt. Its front matter is hashed too, because it sets the schedule and the allowed tools. */
function readScheduledPrompt(file: SettingsFile): Results {
  const text = (file.root.string("text") ?? "").replaceAll("\r\n", "\n").trim();
  const [header = ""] = /^---\n.*?\n---/s.exec(text) ?? [];
  const fields = Table.of({ prompt: text.slice(header.length).trim(), frontMatter: header });
  return [createHandlerFinding(file, { when: "auto", event: "scheduledTask", type: "prompt" }, fields)];
}

function readSchedules(context: ReadContext, folder: string): Results {
  const shouldOpen = (path: string): boolean => !relativeIfInside(folder, path)?.startsWith("reports/");
  return [requestFiles(context, folder, "**/*.md", { ...TEXT_FILE, shouldOpen }, readScheduledPrompt)];
}

const HOOKS_DESCRIPTION = "each script that is named after an event";
const MCP_DESCRIPTION =
  "MCP servers (without their credentials), and each server tool that is allowed to run without asking";

export const tool: Tool = {
  name: "cline",
  title: "Cline",
  docs: "https://docs.cline.bot/customization/hooks",
  ignores:
    "Rules, workflows and skills; tokens, sessions and preferences; a project's `.agents/plugins`, which Cline does not load; the list of disabled plugins; and schedules that exist only in Cline's database.",
  locations: [
    ...fileLocations(
      [
        [HOME, "hooks/*"],
        [DOCUMENTS, "Hooks/*"],
        [{ relocations: [{ variable: "CLINE_HOOKS_DIR" }] }, "*"],
        ...listWorkspacePaths(".clinerules/hooks/*", ".cline/hooks/*"),
      ],
      HOOK_FILE,
      HOOKS_DESCRIPTION,
      readHook,
    ),
    ...fileLocations(
      [[xdgConfigRoot("user-dirs.dirs"), ""]],
      INI_FILE,
      "the path of the Documents folder, and the hooks in its `Cline/Hooks`",
      readDocumentsHooks,
    ),
    ...folderLocations(
      [[HOME, "plugins"], [DOCUMENTS, "Plugins"], ...listWorkspacePaths(".cline/plugins")],
      "each `.js` and `.ts` file at any depth, or those that a subfolder's `package.json` lists",
      readPlugins,
    ),
    ...pluginLocations([[homeRoot(""), ".agents/plugins/*"]], {
      ...AGENT_PLUGIN_FILES,
      hooks: { start: ["SessionStart"] },
    }),
    ...fileLocations(
      [
        [DATA, `settings/${MCP_FILE_NAME}`],
        ...envVarPaths("CLINE_MCP_SETTINGS_PATH"),
        [DOCUMENTS, `MCP/${MCP_FILE_NAME}`],
        ...EDITOR_USER_FOLDERS.flatMap((root) => rootedPaths(root, EDITOR_MCP_PATH)),
        ...listRemoteServerPaths(`User/${EDITOR_MCP_PATH}`),
      ],
      TOKEN_FILE,
      MCP_DESCRIPTION,
      readMcpSettings,
    ),
    ...fileLocations(
      [[DATA, "settings/global-settings.json"], ...envVarPaths("CLINE_GLOBAL_SETTINGS_PATH")],
      JSON_FILE,
      "`toolAutoApprove`",
      (file) => withEffect("prompts-off", readAutoAllowSetting(file, "toolAutoApprove"), (value) => value === true),
    ),
    ...fileLocations(
      [[DATA, "settings/providers.json"], ...envVarPaths("CLINE_PROVIDER_SETTINGS_PATH")],
      TOKEN_FILE,
      "each provider's `baseUrl`, but not its API key",
      (file) => withEffect("redirect", readSwitches(file, ["providers.*.settings.baseUrl"])),
    ),
    ...folderLocations(
      [[HOME, "cron"], ...listWorkspacePaths(".cline/cron")],
      "each scheduled prompt; `reports/` is ignored",
      readSchedules,
    ),
    ...anyPathLocations(
      [[{ darwin: "~/Documents/Cline" }, ""]],
      "`Hooks`, `Plugins` and `MCP` as on other systems, once Cline has made `~/.cline` or its folder in an editor",
      readGuardedDocuments,
    ),
    ...markUnconfirmed(
      fileLocations([[{ win32: "~/OneDrive/Documents/Cline" }, "Hooks/*"]], HOOK_FILE, HOOKS_DESCRIPTION, readHook),
    ),
  ],
  ignoredFields: { cosmetic: COMMENT_KEYS, defaults: COMMON_DEFAULTS },
  variables: { plugin: ["PLUGIN_ROOT"], redirecting: /^CLINE_(?:(?:DATA_|HOOKS_)?DIR|\w+_SETTINGS_PATH)$/ },
  eventDescriptions: {
    ...CLINE_EVENTS,
    plugin: EVENT_DESCRIPTIONS.sessionStart,
    scheduledTask: "at the times or on the events that its file specifies",
  },
};
