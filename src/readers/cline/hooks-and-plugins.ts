// Reads Cline's hooks, which are scripts named after their events, and its plugins.

import { basename, join, resolve } from "../../machine/paths.ts";
import { listOf, stringsOf, Table } from "../../parsers/common/value.ts";
import { MOMENT } from "../api/event-descriptions.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { eachFile, eachNamed, type Results } from "../api/results.ts";
import { asModule, codeFiles, codeFinding } from "../shared/hooks/code-files.ts";
import { isFileAt, isStrictJson, withManifest } from "../shared/plugins/packages.ts";

export const CLINE_EVENTS = {
  TaskStart: "when a task starts",
  TaskResume: "when a task is resumed",
  TaskCancel: "when a task is cancelled",
  TaskComplete: MOMENT.turnEnd,
  TaskError: "when a task fails",
  PreToolUse: MOMENT.beforeTool,
  PostToolUse: MOMENT.afterTool,
  UserPromptSubmit: MOMENT.prompt,
  PreCompact: MOMENT.beforeCompact,
  Notification: "when the agent sends a notification",
  SessionShutdown: MOMENT.sessionEnd,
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

export const HOOK_FILE = codeFiles((path) => getHookEvent(path) !== undefined);

export function readHook(file: SettingsFile): Results {
  const event = getHookEvent(file.path) ?? "";
  return [codeFinding(file, { when: STARTUP_EVENTS.includes(event) ? "start" : "event", event })];
}

const isModule = (path: string): boolean => /\.[jt]s$/i.test(path);
const DECLARED_FILE = codeFiles(isModule);
const VISIBLE_FILE = codeFiles((path) => isModule(path) && !basename(path).startsWith("."));
const readPluginModule = asModule("plugin");

/** Lists the plugin files that a package.json declares. They may be outside the package. */
function listDeclaredPlugins({ root, context }: SettingsFile, folder: string): string[] {
  return listOf(root.table("cline")?.get("plugins"))
    .flatMap((plugin) => (plugin instanceof Table ? stringsOf(plugin.get("paths")) : []))
    .map((path) => resolve(context.machine.platform, folder, path))
    .filter((path) => isModule(path) && isFileAt(context, path));
}

/** Reads every module at any depth. If a subfolder's package.json declares plugins, only those are read from it. */
export function* readPlugins(context: ReadContext, pluginsFolder: string): Results {
  const folders = [pluginsFolder];
  for (const folder of folders) {
    yield eachFile(context, folder, "*", VISIBLE_FILE, readPluginModule);
    for (const name of context.machine.files.subfolders(folder)) {
      if (name.startsWith(".") || name === "node_modules") continue;
      const subfolder = join(folder, name);
      yield withManifest(context, subfolder, (manifests) => {
        const declared = manifests.flatMap((manifest) =>
          listDeclaredPlugins(manifest, subfolder).map((path) =>
            eachNamed(manifest, path, "", DECLARED_FILE, readPluginModule),
          ),
        );
        if (declared.length === 0 || !manifests.every(isStrictJson)) folders.push(subfolder);
        return declared;
      });
    }
  }
}
