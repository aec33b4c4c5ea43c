// Codex. Hooks have the same structure in hooks.json and config.toml, and the hooks of all config layers add up.
// A linked git worktree also takes hooks from its main checkout.
//
//   config.ts       where the config files are, and how their commands are read
//   deep.ts         the locations that --deep adds
//   hook-state.ts   the records that turn hooks off
//   versions.ts     which cached version of a plugin is loaded

import { ancestors, dirname, extension, join, resolveOn } from "../../machine/paths.ts";
import { listOf, lookUp, stringsOf, Table } from "../../parsers/value.ts";
import { MOMENT } from "../api/event-descriptions.ts";
import type { Finding } from "../api/finding.ts";
import { at, inHome, inSystem, type Place, under } from "../api/locations.ts";
import { contextNamedBy, type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { eachNamed, type Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { readCodeEnv } from "../shared/env/env-code.ts";
import { JSON_FILE, TOML_FILE } from "../shared/formats/formats.ts";
import { handler, readCommand, readHelpers, readMembers, unknownShape } from "../shared/hooks/handler.ts";
import { type HookSchema, readHooks } from "../shared/hooks/hook-table.ts";
import { runsAt } from "../shared/hooks/launch.ts";
import { readSwitch } from "../shared/hooks/switches.ts";
import { PLATFORM_KEYS, withAlternatives } from "../shared/values/describe.ts";
import { COMMENTS, USUAL_DEFAULTS } from "../shared/values/ignored-fields.ts";

export const HOME = inHome(".codex", "CODEX_HOME");
const SYSTEM = inSystem("/etc/codex", "/etc/codex", "OpenAI/Codex");

export const CONFIGS: Place[] = [
  ...under(HOME, "config.toml", "*.config.toml", "managed_config.toml"),
  ["project", ".codex/config.toml"],
  ...under(SYSTEM, "config.toml", "requirements.toml", "managed_config.toml"),
];

export const HOOKS: HookSchema = {
  start: ["SessionStart"],
  keys: ["commandWindows", "command"],
  notEvents: ["state", "managed_dir", "windows_managed_dir"],
};

const PROVIDER_HELPERS = ["auth", "aws.credential_export", "aws.auth_refresh"];

function readOnlyHooks(file: SettingsFile): Results {
  return readHooks(file, HOOKS);
}

/** Reads a config's hooks, its `notify` command, its providers' helper commands and the user's root markers. */
export function* readCommands(file: SettingsFile): Results {
  yield* readHooks(file, HOOKS);
  yield* readHelpers(file, ["notify"]);
  if (file.context.project === undefined) yield* readRootMarkers(file);
  const heading = { when: "auto", event: "model_providers" } as const;
  yield* readMembers(file, heading, lookUp(file.root, [heading.event]), function* (name, { value }) {
    if (!(value instanceof Table)) return;
    for (const key of PROVIDER_HELPERS)
      yield* readCommand(file, { ...heading, event: `${heading.event}.${key}`, name }, lookUp(value, key.split(".")));
  });
}

/** The key path of the variables that Codex sets for its commands. */
export const ENV_TABLE = ["shell_environment_policy", "set"];

function* readCommandsAndEnv(file: SettingsFile): Results {
  yield* readCommands(file);
  yield* readCodeEnv(file, "env", lookUp(file.root, ENV_TABLE));
  for (const name of file.root.table("profiles")?.keys() ?? [])
    yield* readCodeEnv(file, `profiles.${name}.env`, lookUp(file.root, ["profiles", name, ...ENV_TABLE]));
}

/** Codex takes the nearest folder with one of the `project_root_markers` as the root, even above git's own root. */
function readRootMarkers(file: SettingsFile): Results {
  const markers = stringsOf(file.root.get("project_root_markers"));
  const read = (context: ReadContext, project: string): Results => {
    const isRoot = (folder: string): boolean => markers.some((name) => context.machine.files.kind(join(folder, name)));
    const root = ancestors(project).find(isRoot);
    return root === undefined ? [] : [{ kind: "root", context, root }];
  };
  return markers.length > 0 ? [{ kind: "each project", context: contextNamedBy(file), read }] : [];
}

/** Reads `environments`. Each has the program or the address of a server through which Codex runs its commands. */
function readExecServers(outer: SettingsFile): Results {
  const file = withContext(outer, { cwds: [dirname(outer.path), "."] });
  const heading = { when: "start", event: "environments", type: "command" } as const;
  return listOf(file.root.get(heading.event)).flatMap((value) => {
    if (!(value instanceof Table)) return [...unknownShape(file, heading, { value, offset: 0 })];
    const program = value.get("program");
    // The shared reader runs `exec`, so `program` and `exec` swap values. An `exec` in the file is thus still hashed.
    const server =
      program === undefined
        ? value
        : value
            .copy()
            .set("program", value.get("exec") ?? null)
            .set("exec", program);
    return [handler(file, { ...heading, name: value.string("id"), keys: ["exec", "args"] }, server)];
  });
}

function* readEnvironments(file: SettingsFile): Results {
  yield* readExecServers(file);
  for (const choice of readSwitch(file, "default")) yield { ...choice, event: "environments.default" };
}

/** The keys that Codex ignores in a project's config. */
const USERS_ONLY = /^(?:notify|model_provider|openai_base_url|chatgpt_base_url|otel|hooks\.state)/;

function caveat({ event, file: { path, context } }: Finding): string | undefined {
  if (context.plugin || extension(path) !== "toml" || /\/environments(?:\/[^/]*|\.toml)$/.test(path)) return undefined;
  if (!/(?:config|requirements)\.toml$/.test(path))
    return "current versions read only model settings from a subagent's file";
  return context.project !== undefined && USERS_ONLY.test(event)
    ? "Codex ignores this key in a project's config"
    : undefined;
}

/** The subagent files that Codex finds by itself, without a config naming them. */
export const ROLES: Place[] = [
  [HOME, "agents/**/*.toml"],
  ["project", ".codex/agents/**/*.toml"],
];

/** Wraps a read function so that it also reads the files that `agents.*.config_file` names. */
export function withAgents(read: (file: SettingsFile) => Results): (file: SettingsFile) => Results {
  return function* (file) {
    yield* read(file);
    const written = [...(file.root.table("agents")?.values() ?? [])].map((agent) =>
      agent instanceof Table ? agent.string("config_file") : undefined,
    );
    const paths = written.flatMap((path) => (path ? [resolveOn(file.context.machine, dirname(file.path), path)] : []));
    for (const path of new Set(paths)) yield eachNamed(file, path, "", TOML_FILE, read);
  };
}

/** Reads the desktop app's `[setup]` and `[cleanup]` scripts, with their per-OS variants such as `[setup.linux]`. */
function* readEnvironment(file: SettingsFile): Results {
  const { platform } = file.context.machine;
  for (const event of ["setup", "cleanup"]) {
    const heading = { when: "auto", event } as const;
    const found = lookUp(file.root, [event]);
    const fields = found?.value;
    if (found && !(fields instanceof Table)) yield* unknownShape(file, heading, found);
    if (!(fields instanceof Table)) continue;
    const systems = ["linux", "darwin", "osx", "macos", "win32", "windows"].filter((key) =>
      fields.table(key)?.has("script"),
    );
    const own = systems.filter((key) => key === platform || key === PLATFORM_KEYS[platform]);
    const scripts = [...own, "", ...systems].map((key): [string, string] => [
      key || "other systems",
      (fields.table(key) ?? fields).string("script") ?? "",
    ]);
    const runs = () =>
      scripts.flatMap(([key, script]) => runsAt(file.context, script, key.startsWith("win") ? "windows" : "posix"));
    const line = withAlternatives(scripts.slice(0, own.length + 1), scripts);
    if (!line && [...fields.keys()].every((key) => key === "script" || systems.includes(key))) continue;
    const text = line || "no script";
    yield { kind: "finding", file, offset: fields.offset, ...heading, type: "command", fields, text, runs };
  }
}

export const tool: Tool = {
  name: "codex",
  title: "Codex",
  docs: "https://developers.openai.com/codex/hooks",
  ignores:
    "Trust records under `hooks.state`, other variables, the rest of `[profiles.*]` tables, and the keys that Codex rewrites itself.",
  locations: [
    ...at(
      [
        [HOME, "hooks.json"],
        ["project", ".codex/hooks.json"],
        [SYSTEM, "hooks.json"],
      ],
      JSON_FILE,
      "hooks",
      readOnlyHooks,
    ),
    ...at(
      CONFIGS,
      TOML_FILE,
      "hooks (but not their trust records), `notify`, the providers' helper commands, and variables in `shell_environment_policy.set` that load code or name a program, also in profiles. The same is read from each file that `agents.*.config_file` names. If the user sets `project_root_markers`, project files are read in each folder up to the root that the markers select",
      withAgents(readCommandsAndEnv),
    ),
    ...at(
      [["project", ".codex/environments/*.toml"]],
      TOML_FILE,
      "the `setup` and `cleanup` scripts, but not manual actions",
      readEnvironment,
    ),
    ...at([["main checkout", ".codex/hooks.json"]], JSON_FILE, "hooks", readOnlyHooks),
    ...at([["main checkout", ".codex/config.toml"]], TOML_FILE, "hooks", readOnlyHooks),
    ...at(
      [[HOME, "environments.toml"]],
      TOML_FILE,
      "each environment's program or address, and the `default` one",
      readEnvironments,
    ),
  ],
  caveat,
  deeper: () => import("./deep.ts"),
  ignoredFields: { cosmetic: COMMENTS, defaults: { ...USUAL_DEFAULTS, required: false }, hookDefaults: { args: [] } },
  variables: { plugin: ["PLUGIN_ROOT"], redirecting: /^CODEX_HOME$/, loaders: /^CODEX_HOME$/ },
  eventDescriptions: {
    environments: MOMENT.resident,
    notify: MOMENT.turnEnd,
    setup: MOMENT.setUp,
    cleanup: "when a worktree is removed",
  },
};
