// Reads Cline's hooks, which are scripts named after their events, and its plugins.

import { basename, join, resolve } from "../../machine/paths.ts";
import { Table, toList, toStringList } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { type Results, requestFiles, requestReferencedFiles } from "../api/results.ts";
import { codeFileFormat, createCodeFinding, createModuleReader } from "../shared/hooks/code-files.ts";
import { createHookHeader } from "../shared/hooks/hook-table.ts";
import { isExistingFile, isStrictJson, requestPackageJson } from "../shared/plugins/packages.ts";

export const CLINE_EVENTS = {
  TaskStart: "when a task starts",
  TaskResume: "when a task is resumed",
  TaskCancel: "when a task is cancelled",
  TaskComplete: EVENT_DESCRIPTIONS.turnEnd,
  TaskError: "when a task fails",
  PreToolUse: EVENT_DESCRIPTIONS.beforeTool,
  PostToolUse: EVENT_DESCRIPTIONS.afterTool,
  UserPromptSubmit: EVENT_DESCRIPTIONS.prompt,
  PreCompact: EVENT_DESCRIPTIONS.beforeCompact,
  Notification: "when the agent sends a notification",
  SessionShutdown: EVENT_DESCRIPTIONS.sessionEnd,
};
const STARTUP_EVENTS = ["TaskStart", "TaskResume"];

/** Returns the event that a script is named after, ignoring letter case, the extension and surrounding spaces. */
function getHookEvent(path: string): string | undefined {
  const name = basename(path)
    .toLowerCase()
    .replace(/\.(?:sh|bash|zsh|[cm]?[jt]s|py|ps1)$/, "")
    .trim();
  return Object.keys(CLINE_EVENTS).find((event) => event.toLowerCase() === name);
}

export const HOOK_FILE = codeFileFormat((path) => getHookEvent(path) !== undefined);

export function readHook(file: SettingsFile): Results {
  const event = getHookEvent(file.path) ?? "";
  return [createCodeFinding(file, createHookHeader({ start: STARTUP_EVENTS }, event))];
}

const isModule = (path: string): boolean => /\.[jt]s$/i.test(path);
const DECLARED_FILE = codeFileFormat(isModule);
const VISIBLE_FILE = codeFileFormat((path) => isModule(path) && !basename(path).startsWith("."));
const readPluginModule = createModuleReader("plugin");

/** Lists the plugin files that a package.json declares. They may be outside the package. */
function listDeclaredPlugins({ root, context }: SettingsFile, folder: string): string[] {
  return toList(root.table("cline")?.get("plugins"))
    .flatMap((plugin) => (plugin instanceof Table ? toStringList(plugin.get("paths")) : []))
    .map((path) => resolve(context.machine.platform, folder, path))
    .filter((path) => isModule(path) && isExistingFile(context, path));
}

/** Reads every module at any depth. If a subfolder's package.json declares plugins, only those are read from it. */
export function* readPlugins(context: ReadContext, pluginsFolder: string): Results {
  const folders = [pluginsFolder];
  for (const folder of folders) {
    yield requestFiles(context, folder, "*", VISIBLE_FILE, readPluginModule);
    for (const name of context.machine.files.subfolders(folder)) {
      if (name.startsWith(".") || name === "node_modules") continue;
      const subfolder = join(folder, name);
      yield requestPackageJson(context, subfolder, (manifests) => {
        const declared = manifests.flatMap((manifest) =>
          listDeclaredPlugins(manifest, subfolder).map((path) =>
            requestReferencedFiles(manifest, path, "", DECLARED_FILE, readPluginModule),
          ),
        );
        if (declared.length === 0 || !manifests.every(isStrictJson)) folders.push(subfolder);
        return declared;
      });
    }
  }
}
