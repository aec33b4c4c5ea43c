// VS Code under --deep: MCP servers, switches, the folders of a workspace, and dev containers.
import { listOf, lookUp, Table } from "../../formats/value.ts";
import { dirname, extension, resolve, resolveOn } from "../../machine/paths.ts";
import { openAll } from "../find.ts";
import { JSON_FILE } from "../formats.ts";
import { addCommand, addSwitch, isOn, membersOf } from "../handler.ts";
import { readHooks } from "../hook-table.ts";
import type { Reader, SettingsFile } from "../reader.ts";
import { at } from "../roots.ts";
import { charge, mayFollow, onwardFrom } from "../session.ts";
import {
  EDITOR_JSON,
  EDITOR_SETTINGS,
  editorFiles,
  REMOTE_SETTINGS,
  WORKSPACE_FILE,
  WORKSPACES,
} from "../vscode/editors.ts";
import { SYSTEMS } from "../vscode/group.ts";
import { addEnv } from "./env.ts";
import { COPILOT_HOOKS } from "./other-agents.ts";
import { serversAt } from "./servers.ts";
import { isOff } from "./switches.ts";

const AUTO_APPROVALS = ["", "global.", "terminal.", "edits.", "urls."].map((kind) => `chat.tools.${kind}autoApprove`);
const SHELL_SETTINGS = ["automationProfile", "automationShell", "defaultProfile", "profiles", "shell", "shellArgs"];

function readSettings(file: SettingsFile): void {
  serversAt("mcp.servers")(file);
  addSwitch(file, "task.allowAutomaticTasks", (value) => value !== "off" && isOn(value));
  addSwitch(file, "security.workspace.trust.enabled", isOff);
  for (const key of [...AUTO_APPROVALS, "chat.agent.terminal.allowList"]) addSwitch(file, key);
  for (const system of SYSTEMS) {
    const env = `terminal.integrated.env.${system}`;
    addEnv(file, env, lookUp(file.root, env.split(".")), true);
    for (const setting of SHELL_SETTINGS) {
      const event = `terminal.integrated.${setting}.${system}`;
      const found = lookUp(file.root, event.split("."));
      if (found && setting.startsWith("automation")) addCommand(file, { when: "auto", event, type: "switch" }, found);
      else addSwitch(file, event);
    }
  }
  readHookLocations(file);
}

/** `chat.hookFilesLocations` turns on further files and folders of Copilot hooks. */
function readHookLocations(file: SettingsFile): void {
  const { project, session } = file.site;
  const site = onwardFrom(file, { tool: "copilot" });
  const heading = { when: "auto", event: "chat.hookFilesLocations" } as const;
  addSwitch(file, heading.event);
  for (const [written, { value }] of membersOf(file, heading, lookUp(file.root, heading.event.split(".")))) {
    const path = resolveOn(session.machine, project ?? session.machine.home, written);
    // Claude Code's own settings are listed once, as Claude's.
    if (!isOn(value) || /\/\.claude\/settings(?:\.local)?\.json$/.test(path) || !mayFollow(site, file.path)) continue;
    for (const hooks of openAll(site, path, extension(path) === "json" ? "" : "*.json", JSON_FILE))
      readHooks(hooks, COPILOT_HOOKS);
  }
}

function readWorkspace(file: SettingsFile): void {
  const { session, project } = file.site;
  readSettings({ ...file, root: file.root.table("settings") ?? new Table() });
  serversAt("mcp.servers")(file);
  const written = listOf(file.root.get("folders")).map((folder) =>
    folder instanceof Table ? (folder.string("path") ?? pathOfUri(folder.string("uri"))) : undefined,
  );
  const folders = written.flatMap((path) =>
    path === undefined ? [] : [resolve(session.machine.platform, dirname(file.path), path)],
  );
  for (const folder of new Set(folders)) {
    // The workspace's tasks are gone over again with each folder.
    if (folder !== project && mayFollow(file.site, file.path) && charge(file, file.bytes.length))
      session.listedFolders.push({ folder, workspace: file });
  }
}

function pathOfUri(uri: string | undefined): string | undefined {
  if (!uri?.startsWith("file://") || !URL.canParse(uri)) return undefined;
  const { host, pathname } = new URL(uri);
  const bytes = pathname.replace(/%[0-9a-f]{2}/gi, (hex) => String.fromCharCode(Number.parseInt(hex.slice(1), 16)));
  const path = Buffer.from(bytes, "latin1")
    .toString()
    .replace(/^\/(?=[A-Za-z]:)/, "");
  return host ? `//${host}${path}` : path;
}

export const vscodeDeep: Reader = {
  tool: "vscode",
  title: "VS Code and its forks",
  ignores: "All other settings, and extensions.",
  locations: [
    ...at(
      [...editorFiles("settings.json"), ...REMOTE_SETTINGS],
      EDITOR_SETTINGS,
      "MCP servers, automatic tasks, workspace trust, tool auto-approval, the terminal's environment and shells, and the hook files in `chat.hookFilesLocations`",
      readSettings,
    ),
    ...at(editorFiles("mcp.json"), EDITOR_JSON, "MCP servers", serversAt("servers")),
    ...at(
      WORKSPACES,
      WORKSPACE_FILE,
      "the same settings, and every project location in each of its `folders`",
      readWorkspace,
    ),
  ],
};

/** `initializeCommand` is a string for a shell, a list of arguments, or a table of named commands. */
function readContainer(file: SettingsFile): void {
  const heading = { when: "start", event: "initializeCommand" } as const;
  const found = lookUp(file.root, [heading.event]);
  if (found?.value instanceof Table)
    for (const [name, command] of membersOf(file, heading, found)) addCommand(file, { ...heading, name }, command);
  else if (found) addCommand(file, heading, found);
  serversAt("customizations.vscode.mcp.servers")(file);
}

export const devContainers: Reader = {
  tool: "devcontainer",
  title: "Dev containers",
  ignores: "The image, features and mounts, and the commands that run in the container.",
  locations: at(
    [
      ["project", ".devcontainer.json"],
      ["project", ".devcontainer/devcontainer.json"],
      ["project", ".devcontainer/*/devcontainer.json"],
    ],
    JSON_FILE,
    "`initializeCommand`, which runs on the host, and MCP servers",
    readContainer,
  ),
};
