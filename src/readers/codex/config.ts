// Where Codex's config files are, and how their commands are read. Both the default and the deep reader use these.

import { ancestors, dirname, join, resolveWithHome } from "../../machine/paths.ts";
import { lookUp, Table, toStringList } from "../../parsers/common/value.ts";
import { homeRoot, type RootedPath, rootedPaths, systemRoot } from "../api/locations.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, requestReferencedFiles } from "../api/results.ts";
import { TOML_FILE } from "../shared/formats/formats.ts";
import { readCommand, readHelperCommands, readMembers } from "../shared/hooks/handler.ts";
import { type HookSchema, readHooks } from "../shared/hooks/hook-table.ts";

export const HOME = homeRoot(".codex", "CODEX_HOME");

export const SYSTEM = systemRoot("/etc/codex", "/etc/codex", "OpenAI/Codex");

export const CONFIG_PATHS: RootedPath[] = [
  ...rootedPaths(HOME, "config.toml", "*.config.toml", "managed_config.toml"),
  ["project", ".codex/config.toml"],
  ...rootedPaths(SYSTEM, "config.toml", "requirements.toml", "managed_config.toml"),
];

export const HOOKS: HookSchema = {
  start: ["SessionStart"],
  keys: ["commandWindows", "command"],
  notEvents: ["state", "managed_dir", "windows_managed_dir"],
};

const PROVIDER_HELPER_KEYS = ["auth", "aws.credential_export", "aws.auth_refresh"];

/** The key path of the variables that Codex sets for its commands. */
export const ENV_KEY_PATH = ["shell_environment_policy", "set"];

/** Reads a config's hooks, its `notify` command, its providers' helper commands and the user's root markers. */
export function* readConfigCommands(file: SettingsFile): Results {
  yield* readHooks(file, HOOKS);
  yield* readHelperCommands(file, ["notify"]);
  if (file.context.project === undefined) yield* readRootMarkers(file);
  const header = { when: "auto", event: "model_providers" } as const;
  yield* readMembers(file, header, lookUp(file.root, [header.event]), function* (name, { value }) {
    if (!(value instanceof Table)) return;
    for (const key of PROVIDER_HELPER_KEYS)
      yield* readCommand(file, { ...header, event: `${header.event}.${key}`, name }, lookUp(value, key.split(".")));
  });
}

/** Codex takes the nearest folder with one of the `project_root_markers` as the root, even above git's own root. */
function readRootMarkers(file: SettingsFile): Results {
  const markers = toStringList(file.root.get("project_root_markers"));
  const read = (context: ReadContext, project: string): Results => {
    const isRoot = (folder: string): boolean => markers.some((name) => context.machine.files.kind(join(folder, name)));
    const root = ancestors(project).find(isRoot);
    return root === undefined ? [] : [{ kind: "root", context, root }];
  };
  return markers.length > 0 ? [{ kind: "each project", context: createChildContext(file), read }] : [];
}

/** The subagent files that Codex finds by itself, without a config naming them. */
export const SUBAGENT_PATHS: RootedPath[] = [
  [HOME, "agents/**/*.toml"],
  ["project", ".codex/agents/**/*.toml"],
  [SYSTEM, "agents/**/*.toml"],
];

/** Wraps a read function so that it also reads the files that `agents.*.config_file` names. */
export function withSubagentFiles(read: (file: SettingsFile) => Results): (file: SettingsFile) => Results {
  return function* (file) {
    yield* read(file);
    const rawPaths = [...(file.root.table("agents")?.values() ?? [])].map((agent) =>
      agent instanceof Table ? agent.string("config_file") : undefined,
    );
    const paths = rawPaths.flatMap((path) =>
      path ? [resolveWithHome(file.context.machine, dirname(file.path), path)] : [],
    );
    for (const path of new Set(paths)) yield requestReferencedFiles(file, path, "", TOML_FILE, read);
  };
}
