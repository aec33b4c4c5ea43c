// The editor VS Code and its forks, except for tasks (see ../vscode-tasks/). This reader finds MCP servers, trust and
// auto-allow settings, the terminal's shells and environment, and the folders of a workspace.
// chat.ts reads what the built-in agent loads, and extensions.ts reads the settings of extensions.
import type { Run } from "../../analysis/base/trace.ts";
import { lookUp, Table, toStringList, type Value } from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import { fileLocations } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { readEnv } from "../shared/env/env.ts";
import { createHandlerFinding, readCommand } from "../shared/hooks/handler.ts";
import { createRuns, withEnv } from "../shared/hooks/handler-commands.ts";
import { isOff, isOn, readAutoAllowSetting, readSwitch } from "../shared/hooks/switches.ts";
import { createServerReader } from "../shared/servers/servers.ts";
import { rateCommandPattern } from "../shared/settings/command-patterns.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { matchKeyPattern, pickKeys } from "../shared/settings/key-patterns.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "../shared/values/ignored-fields.ts";
import { defineServerFiles } from "../vscode-tasks/browser-servers.ts";
import {
  defineEditorFiles,
  EDITOR_JSON,
  EDITOR_SETTINGS,
  listRemoteServerPaths,
  WORKSPACE_FILE,
} from "../vscode-tasks/editors.ts";
import { tool as tasks } from "../vscode-tasks/index.ts";
import { OS_KEYS } from "../vscode-tasks/task-groups.ts";
import { ALL_WORKSPACE_PATHS, listOtherFolders } from "../vscode-tasks/workspaces.ts";
import { CHAT_LOCATIONS, getCaveat, readChatLocations } from "./chat.ts";
import { readExtensionSettings } from "./extensions.ts";

const AUTO_ALLOW_KEYS = ["", "global.", "terminal.", "edits.", "urls."].map((kind) => `chat.tools.${kind}autoApprove`);
const SHELL_SETTINGS = ["automationProfile", "automationShell", "defaultProfile", "profiles", "shell", "shellArgs"];

/** A terminal rule's regular expression that matches every command, such as `/.+/` or `/^/`. */
const MATCHES_ANYTHING = /^\/\^?(?:\(?(?:\.|\[\\s\\S\])[*+]?\)?\$?)?\/[a-z]*$/;

function allowsAnyCommand(value: Value, { event, name, quietWhen }: Finding): boolean {
  if (/\.(?:edits|urls)\./.test(event)) return false;
  if (!name) return value === true;
  const coversShell = name.startsWith("/") ? MATCHES_ANYTHING.test(name) : rateCommandPattern(`${name} *`) === "shell";
  return event.includes(".terminal.") && coversShell && isOn(value) && quietWhen === "removed";
}

/** Reads MCP servers, and the inputs that run an editor command when a server refers to them. */
function* readMcp(file: SettingsFile, prefix = ""): Results {
  yield* createServerReader(`${prefix}servers`)(file);
  for (const { name, value } of matchKeyPattern(file.root, `${prefix}inputs.*`))
    if (value instanceof Table && value.get("type") === "command")
      yield createHandlerFinding(file, { when: "start", event: "mcpInput", name }, pickKeys(value, "command", "args"));
}

function* readSettings(file: SettingsFile): Results {
  yield* readMcp(file, "mcp.");
  yield* readSwitch(file, "task.allowAutomaticTasks", (value) => value !== "off" && isOn(value));
  yield* readSwitch(file, "security.workspace.trust.enabled", isOff);
  for (const key of [...AUTO_ALLOW_KEYS, "chat.agent.terminal.allowList"])
    yield* withEffect("prompts-off", readAutoAllowSetting(file, key), allowsAnyCommand);
  for (const system of OS_KEYS) {
    const env = `terminal.integrated.env.${system}`;
    yield* readEnv(file, env, lookUp(file.root, env.split(".")), true);
    for (const setting of SHELL_SETTINGS) {
      const event = `terminal.integrated.${setting}.${system}`;
      yield* setting.startsWith("automation")
        ? readCommand(
            file,
            { when: "auto", event, type: "switch", keys: ["path", "command", "args"] },
            lookUp(file.root, event.split(".")),
          )
        : readSwitch(file, event).map((finding) => ({
            ...finding,
            runs: () => getShellRuns(file, setting, finding.fields.get("value")),
          }));
    }
  }
  yield* readChatLocations(file);
  yield* readExtensionSettings(file);
}

/** Returns the commands that the terminal starts for its profiles, or for the older `shell` and `shellArgs`. */
function getShellRuns({ context }: SettingsFile, setting: string, value: Value | undefined): Run[] {
  if (setting === "defaultProfile") return [];
  if (!(value instanceof Table))
    return createRuns(context, [...(setting === "shell" ? [] : ["sh"]), ...toStringList(value)]);
  const runs = [...value.values()].flatMap((profile) => {
    if (!(profile instanceof Table)) return [];
    const paths = toStringList(profile.get("path") ?? "sh");
    return withEnv(
      paths.flatMap((path) => createRuns(context, [path, ...toStringList(profile.get("args"))])),
      profile.table("env"),
    );
  });
  return runs;
}

function* readWorkspace(file: SettingsFile): Results {
  yield* readSettings({ ...file, root: file.root.table("settings") ?? new Table() });
  yield* readMcp(file, "mcp.");
  for (const folder of listOtherFolders(file)) yield { kind: "project", file, folder, combiner: tasks };
}

const SETTINGS_DESCRIPTION =
  "MCP servers; the settings for automatic tasks, workspace trust and auto-allowed tools; the terminal's environment and shells; the hooks, plugins and agents that `chat.hookFilesLocations`, `chat.pluginLocations` and `chat.agentFilesLocations` name; settings that name a program for an extension to start, such as `npm.scriptRunner`; and settings that wrap an agent, turn off its permission prompts or make it run Claude Code's hooks";
const MCP_DESCRIPTION = "MCP servers, and inputs that run an editor command";

export const tool: Tool = {
  name: "vscode",
  title: "VS Code and its forks",
  docs: "https://code.visualstudio.com/docs/agents/reference/mcp-configuration",
  ignores: "All other settings, and the code of extensions.",
  ignoredFields: {
    cosmetic: COMMENT_KEYS,
    defaultFolder: { key: "cwd", values: ["${workspaceFolder}", "."] },
    defaults: COMMON_DEFAULTS,
  },
  caveat: getCaveat,
  locations: [
    ...defineEditorFiles("settings.json", EDITOR_SETTINGS, SETTINGS_DESCRIPTION, readSettings),
    ...defineServerFiles("settings.json", EDITOR_SETTINGS, SETTINGS_DESCRIPTION, readSettings),
    ...defineEditorFiles("mcp.json", EDITOR_JSON, MCP_DESCRIPTION, readMcp),
    ...defineServerFiles("mcp.json", EDITOR_JSON, MCP_DESCRIPTION, readMcp),
    ...fileLocations(listRemoteServerPaths("User/mcp.json"), EDITOR_JSON, MCP_DESCRIPTION, readMcp),
    ...CHAT_LOCATIONS,
    ...fileLocations(
      ALL_WORKSPACE_PATHS,
      WORKSPACE_FILE,
      "everything that is read from settings.json, and every project location in each of the workspace's `folders`",
      readWorkspace,
    ),
  ],
};
