// Reads the hooks, plugins and agents that VS Code's built-in chat agent loads.
// These files use Copilot's formats, so they are listed under Copilot.

import { dirname, extension, resolveOn } from "../../machine/paths.ts";
import { lookUp, Table } from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import { at, under } from "../api/locations.ts";
import { contextNamedBy, type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { eachFile, fromProject, type Results } from "../api/results.ts";
import type { Location, Root } from "../api/tool.ts";
import { AGENTS, tool as copilot, HOOKS, PLUGINS } from "../copilot/index.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readMembers } from "../shared/hooks/handler.ts";
import { readHooks } from "../shared/hooks/hook-table.ts";
import { enabledIn, isOn, readEnabled, readSwitch } from "../shared/hooks/switches.ts";
import { PLUGIN_PARTS, readPlugin } from "../shared/plugins/plugin.ts";
import { matchesOf } from "../shared/settings/key-patterns.ts";
import { EDITOR_HOME_FOLDERS, listProfileLocations } from "../vscode-tasks/editors.ts";
import { fileUriToPath } from "./uri.ts";

const EDITOR_HOOKS = { ...HOOKS, keys: ["windows", "linux", "osx", "bash", "powershell", "command"] };

/** `chat.plugins.paths` is the older name of the setting. */
const PLUGIN_KEYS = ["chat.pluginLocations", "chat.plugins.paths"];

export function* readChatLocations(file: SettingsFile): Results {
  yield* readHookLocations(file);
  const context = contextNamedBy(file, { tool: copilot });
  const listEnabledPaths = (key: string): string[] => enabledIn(lookUp(file.root, key.split("."))?.value);
  for (const key of PLUGIN_KEYS) {
    yield* readEnabled(file, key);
    for (const rawPath of listEnabledPaths(key))
      yield* fromProject(context, rawPath, (pathContext, root) => readPlugin(pathContext, { root }, PLUGINS));
  }
  for (const rawPath of listEnabledPaths("chat.agentFilesLocations"))
    yield* fromProject(context, rawPath, (pathContext, path) => [
      {
        ...eachFile(pathContext, path, extension(path) === "md" ? "" : "*.md", AGENTS.format, AGENTS.read),
        namedIn: file.path,
      },
    ]);
}

function* readHookLocations(file: SettingsFile): Results {
  const { project, machine } = file.context;
  const context = contextNamedBy(file, { tool: copilot });
  const heading = { when: "auto", event: "chat.hookFilesLocations" } as const;
  const read = (pathContext: ReadContext, path: string): Results => {
    // The Claude Code reader already lists these files.
    if (/\/\.claude\/settings(?:\.local)?\.json$/.test(path)) return [];
    const pattern = extension(path) === "json" ? "" : "*.json";
    return [
      {
        ...eachFile(pathContext, path, pattern, JSON_FILE, (hooks) => readHooks(hooks, EDITOR_HOOKS)),
        namedIn: file.path,
      },
    ];
  };
  yield* readSwitch(file, heading.event);
  yield* readMembers(file, heading, lookUp(file.root, heading.event.split(".")), function* (rawPath, { value }) {
    if (!isOn(value)) return;
    yield* read(context, resolveOn(machine, project ?? machine.home, rawPath));
    if (project === undefined) yield* fromProject(context, rawPath, read);
  });
}

function* readInstalledPlugins(file: SettingsFile): Results {
  const context = contextNamedBy(file, { tool: copilot });
  for (const { value } of matchesOf(file.root, "installed.*.pluginUri")) {
    const path = value instanceof Table ? value.string("path") : fileUriToPath(String(value));
    if (path) yield* readPlugin(context, { root: resolveOn(context.machine, dirname(file.path), path) }, PLUGINS);
  }
}

const PLUGIN_FOLDER_OVERRIDES: Root = {
  moved: [{ variable: "VSCODE_AGENT_PLUGINS" }, { variable: "VSCODE_PORTABLE", append: "agent-plugins" }],
};

export const CHAT_LOCATIONS: Location[] = [
  ...at(
    [
      ...EDITOR_HOME_FOLDERS.flatMap((root) => under(root, "agent-plugins/installed.json")),
      [PLUGIN_FOLDER_OVERRIDES, "installed.json"],
    ],
    JSON_FILE,
    `the folders of installed agent plugins, and in each one ${PLUGIN_PARTS}, agents and extensions`,
    readInstalledPlugins,
  ),
  ...at(listProfileLocations("prompts/*.md"), AGENTS.format, AGENTS.takes, (file) =>
    AGENTS.read(withContext(file, { tool: copilot })),
  ),
];

export function getCaveat({ event, file }: Finding): string | undefined {
  const isIgnored = PLUGIN_KEYS.includes(event) && file.context.project !== undefined;
  return isIgnored ? "current versions take this key from the user's settings only, and ignore it here" : undefined;
}
