// Reads the hooks, plugins and agents that VS Code's built-in chat agent loads.
// These files use Copilot's formats, so they are listed under Copilot.

import { dirname, extension, resolveWithHome } from "../../machine/paths.ts";
import { lookUp, Table } from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import { fileLocations, rootedPaths } from "../api/locations.ts";
import { createChildContext, type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { type Results, readProjectRelativePath, requestFiles } from "../api/results.ts";
import type { Location, Root } from "../api/tool.ts";
import { AGENT_FILES, tool as copilot, HOOKS, PLUGIN_LAYOUT } from "../copilot/index.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readMembers } from "../shared/hooks/handler.ts";
import { readHooks } from "../shared/hooks/hook-table.ts";
import { isOn, listEnabledNames, readEnabledNames, readSwitch } from "../shared/hooks/switches.ts";
import { PLUGIN_DESCRIPTION, readPlugin } from "../shared/plugins/plugin.ts";
import { matchKeyPattern } from "../shared/settings/key-patterns.ts";
import { listServerUserPaths } from "../vscode-tasks/browser-servers.ts";
import { EDITOR_HOME_FOLDERS, listProfilePaths } from "../vscode-tasks/editors.ts";
import { fileUriToPath } from "../vscode-tasks/uri.ts";

const EDITOR_HOOKS = { ...HOOKS, keys: ["windows", "linux", "osx", "bash", "powershell", "command"] };

/** `chat.plugins.paths` is the older name of the setting. */
const PLUGIN_KEYS = ["chat.pluginLocations", "chat.plugins.paths"];

export function* readChatLocations(file: SettingsFile): Results {
  yield* readHookLocations(file);
  const context = createChildContext(file, { tool: copilot });
  const listEnabledPaths = (key: string): string[] => listEnabledNames(lookUp(file.root, key.split("."))?.value);
  for (const key of PLUGIN_KEYS) {
    yield* readEnabledNames(file, key);
    for (const rawPath of listEnabledPaths(key))
      yield* readProjectRelativePath(context, rawPath, (pathContext, root) =>
        readPlugin(pathContext, { root }, PLUGIN_LAYOUT),
      );
  }
  for (const rawPath of listEnabledPaths("chat.agentFilesLocations"))
    yield* readProjectRelativePath(context, rawPath, (pathContext, path) => [
      {
        ...requestFiles(
          pathContext,
          path,
          extension(path) === "md" ? "" : "*.md",
          AGENT_FILES.format,
          AGENT_FILES.read,
        ),
        namedIn: file.path,
      },
    ]);
}

function* readHookLocations(file: SettingsFile): Results {
  const { project, machine } = file.context;
  const context = createChildContext(file, { tool: copilot });
  const header = { when: "auto", event: "chat.hookFilesLocations" } as const;
  const read = (pathContext: ReadContext, path: string): Results => {
    // The Claude Code reader already lists these files.
    if (/\/\.claude\/settings(?:\.local)?\.json$/.test(path)) return [];
    const pattern = extension(path) === "json" ? "" : "*.json";
    return [
      {
        ...requestFiles(pathContext, path, pattern, JSON_FILE, (hooks) => readHooks(hooks, EDITOR_HOOKS)),
        namedIn: file.path,
      },
    ];
  };
  yield* readSwitch(file, header.event);
  yield* readMembers(file, header, lookUp(file.root, header.event.split(".")), function* (rawPath, { value }) {
    if (!isOn(value)) return;
    yield* read(context, resolveWithHome(machine, project ?? machine.home, rawPath));
    if (project === undefined) yield* readProjectRelativePath(context, rawPath, read);
  });
}

function* readInstalledPlugins(file: SettingsFile): Results {
  const context = createChildContext(file, { tool: copilot });
  for (const { value } of matchKeyPattern(file.root, "installed.*.pluginUri")) {
    const path = value instanceof Table ? value.string("path") : fileUriToPath(String(value));
    if (path)
      yield* readPlugin(context, { root: resolveWithHome(context.machine, dirname(file.path), path) }, PLUGIN_LAYOUT);
  }
}

const PLUGIN_FOLDER_OVERRIDES: Root = {
  relocations: [{ variable: "VSCODE_AGENT_PLUGINS" }, { variable: "VSCODE_PORTABLE", append: "agent-plugins" }],
};

export const CHAT_LOCATIONS: Location[] = [
  ...fileLocations(
    [
      ...EDITOR_HOME_FOLDERS.flatMap((root) => rootedPaths(root, "agent-plugins/installed.json")),
      [PLUGIN_FOLDER_OVERRIDES, "installed.json"],
    ],
    JSON_FILE,
    `the folders of installed agent plugins, and in each one ${PLUGIN_DESCRIPTION}, agents and extensions`,
    readInstalledPlugins,
  ),
  ...fileLocations(
    [...listProfilePaths("prompts/*.md"), ...listServerUserPaths("prompts/*.md")],
    AGENT_FILES.format,
    AGENT_FILES.description,
    (file) => AGENT_FILES.read(withContext(file, { tool: copilot })),
  ),
];

export function getCaveat({ event, file }: Finding): string | undefined {
  const isIgnored = PLUGIN_KEYS.includes(event) && file.context.project !== undefined;
  return isIgnored ? "current versions take this key from the user's settings only, and ignore it here" : undefined;
}
