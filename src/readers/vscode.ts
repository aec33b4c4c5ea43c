// VS Code and its forks, apart from their tasks: MCP servers, switches, and the folders of a workspace.

import { unescape as unescapeUrl } from "node:querystring";
import type { Run } from "../analysis/trace.ts";
import { listOf, lookUp, stringsOf, Table, type Value } from "../formats/value.ts";
import { dirname, extension, resolve, resolveOn } from "../machine/paths.ts";
import { HOOKS as COPILOT_HOOKS, tool as copilot } from "./copilot.ts";
import { COMMENTS, USUAL_DEFAULTS } from "./kit/cosmetic.ts";
import { readEnv } from "./kit/env.ts";
import { JSON_FILE } from "./kit/formats.ts";
import { readCommand, readMembers } from "./kit/handler.ts";
import { readHooks } from "./kit/hook-table.ts";
import { newlyFollowed, runsAt, withEnv } from "./kit/launch.ts";
import { at } from "./kit/places.ts";
import { eachFile, type Results } from "./kit/results.ts";
import { serversAt } from "./kit/servers.ts";
import { onwardFrom, type SettingsFile } from "./kit/site.ts";
import { isOff, isOn, readApprovals, readSwitch } from "./kit/switches.ts";
import type { Tool } from "./kit/tool.ts";
import {
  EDITOR_JSON,
  EDITOR_SETTINGS,
  editorFiles,
  REMOTE_SETTINGS,
  WORKSPACE_FILE,
  WORKSPACES,
} from "./vscode-tasks/editors.ts";
import { SYSTEMS } from "./vscode-tasks/group.ts";
import { tool as tasks } from "./vscode-tasks/index.ts";

const AUTO_APPROVALS = ["", "global.", "terminal.", "edits.", "urls."].map((kind) => `chat.tools.${kind}autoApprove`);
const EDITOR_HOOKS = { ...COPILOT_HOOKS, keys: ["windows", "linux", "osx", "bash", "powershell", "command"] };
const SHELL_SETTINGS = ["automationProfile", "automationShell", "defaultProfile", "profiles", "shell", "shellArgs"];

function* readSettings(file: SettingsFile): Results {
  yield* serversAt("mcp.servers")(file);
  yield* readSwitch(file, "task.allowAutomaticTasks", (value) => value !== "off" && isOn(value));
  yield* readSwitch(file, "security.workspace.trust.enabled", isOff);
  for (const key of [...AUTO_APPROVALS, "chat.agent.terminal.allowList"]) yield* readApprovals(file, key);
  for (const system of SYSTEMS) {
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
        : readSwitch(file, event).map((found) => ({
            ...found,
            runs: () => shellRuns(file, setting, found.fields.get("value")),
          }));
    }
  }
  yield* readHookLocations(file);
}

/** What a terminal's profiles, or its older settings for the shell, start. */
function shellRuns({ site }: SettingsFile, setting: string, value: Value | undefined): Run[] {
  if (setting === "defaultProfile") return [];
  if (!(value instanceof Table))
    return newlyFollowed(runsAt(site, [...(setting === "shell" ? [] : ["sh"]), ...stringsOf(value)]));
  const runs = [...value.values()].flatMap((profile) => {
    if (!(profile instanceof Table)) return [];
    const paths = stringsOf(profile.get("path") ?? "sh");
    return withEnv(
      paths.flatMap((path) => runsAt(site, [path, ...stringsOf(profile.get("args"))])),
      profile.table("env"),
    );
  });
  return newlyFollowed(runs);
}

/** `chat.hookFilesLocations` turns on further files and folders of Copilot hooks. */
function* readHookLocations(file: SettingsFile): Results {
  const { project, machine } = file.site;
  const site = onwardFrom(file, { tool: copilot });
  const heading = { when: "auto", event: "chat.hookFilesLocations" } as const;
  yield* readSwitch(file, heading.event);
  yield* readMembers(file, heading, lookUp(file.root, heading.event.split(".")), (written, { value }) => {
    const path = resolveOn(machine, project ?? machine.home, written);
    // Claude Code's own settings are listed once, as Claude's.
    if (!isOn(value) || /\/\.claude\/settings(?:\.local)?\.json$/.test(path)) return [];
    const pattern = extension(path) === "json" ? "" : "*.json";
    const lead = eachFile(site, path, pattern, JSON_FILE, (hooks) => readHooks(hooks, EDITOR_HOOKS));
    return [{ ...lead, namedIn: file.path }];
  });
}

function* readWorkspace(file: SettingsFile): Results {
  const { machine, project } = file.site;
  yield* readSettings({ ...file, root: file.root.table("settings") ?? new Table() });
  yield* serversAt("mcp.servers")(file);
  const written = listOf(file.root.get("folders")).map((folder) =>
    folder instanceof Table ? (folder.string("path") ?? pathOfUri(folder.string("uri"))) : undefined,
  );
  const folders = written.flatMap((path) =>
    path === undefined ? [] : [resolve(machine.platform, dirname(file.path), path)],
  );
  for (const folder of new Set(folders))
    if (folder !== project) yield { kind: "project", file, folder, combiner: tasks };
}

function pathOfUri(uri: string | undefined): string | undefined {
  if (!uri?.startsWith("file://") || !URL.canParse(uri)) return undefined;
  const { host, pathname } = new URL(uri);
  const path = unescapeUrl(pathname).replace(/^\/(?=[A-Za-z]:)/, "");
  return host ? `//${host}${path}` : path;
}

export const tool: Tool = {
  name: "vscode",
  title: "VS Code and its forks",
  docs: "https://code.visualstudio.com/docs/agents/reference/mcp-configuration",
  since: 1,
  ignores: "All other settings, and extensions.",
  harmless: [{ since: 2, cosmetic: COMMENTS, defaults: USUAL_DEFAULTS }],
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
