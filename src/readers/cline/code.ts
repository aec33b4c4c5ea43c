// Reads Cline's hooks, which are scripts named after their events, and its plugins.

import { basename, join, resolve } from "../../machine/paths.ts";
import { listOf, stringsOf, Table } from "../../parsers/value.ts";
import { MOMENT } from "../api/event-descriptions.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { eachFile, eachNamed, type Results } from "../api/results.ts";
import { asModule, codeFiles, codeFinding } from "../shared/hooks/code.ts";
import { isFileAt, isStrictJson, withManifest } from "../shared/plugins/packages.ts";

export const EVENTS = {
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
const AT_START = ["TaskStart", "TaskResume"];

/** Returns the event that a script is named after, ignoring letter case, the extension and surrounding spaces. */
function eventOf(path: string): string | undefined {
  const name = basename(path)
    .toLowerCase()
    .replace(/\.(?:sh|bash|zsh|[cm]?[jt]s|py|ps1)$/, "")
    .trim();
  return Object.keys(EVENTS).find((event) => event.toLowerCase() === name);
}

export const HOOK_FILE = codeFiles((path) => eventOf(path) !== undefined);

export function readHook(file: SettingsFile): Results {
  const event = eventOf(file.path) ?? "";
  return [codeFinding(file, { when: AT_START.includes(event) ? "start" : "event", event })];
}

const isModule = (path: string): boolean => /\.[jt]s$/i.test(path);
const DECLARED_FILE = codeFiles(isModule);
const VISIBLE_FILE = codeFiles((path) => isModule(path) && !basename(path).startsWith("."));
const asPlugin = asModule("plugin");

/** Lists the plugin files that a package.json declares. They may be outside the package. */
function declaredIn({ root, context }: SettingsFile, folder: string): string[] {
  return listOf(root.table("cline")?.get("plugins"))
    .flatMap((plugin) => (plugin instanceof Table ? stringsOf(plugin.get("paths")) : []))
    .map((path) => resolve(context.machine.platform, folder, path))
    .filter((path) => isModule(path) && isFileAt(context, path));
}

/** Reads every module at any depth. If a subfolder's package.json declares plugins, only those are read from it. */
export function* readPlugins(context: ReadContext, top: string): Results {
  const folders = [top];
  for (const folder of folders) {
    yield eachFile(context, folder, "*", VISIBLE_FILE, asPlugin);
    for (const name of context.machine.files.subfolders(folder)) {
      if (name.startsWith(".") || name === "node_modules") continue;
      const inner = join(folder, name);
      yield withManifest(context, inner, (manifests) => {
        const declared = manifests.flatMap((manifest) =>
          declaredIn(manifest, inner).map((path) => eachNamed(manifest, path, "", DECLARED_FILE, asPlugin)),
        );
        if (declared.length === 0 || !manifests.every(isStrictJson)) folders.push(inner);
        return declared;
      });
    }
  }
}
