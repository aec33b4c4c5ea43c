// Codex. Hooks have the same structure in hooks.json and config.toml, and the hooks of all config layers add up.
// A linked git worktree also takes hooks from its main checkout.
//
//   config.ts       where the config files are, and how their commands are read
//   deep.ts         the locations that --deep adds
//   hook-state.ts   the records that turn hooks off
//   rules.ts        the rules that allow or forbid commands
//   versions.ts     which cached version of a plugin is loaded

import { dirname, extension } from "../../machine/paths.ts";
import { lookUp, Table, toList } from "../../parsers/common/value.ts";
import { EVENT_DESCRIPTIONS } from "../api/event-descriptions.ts";
import type { Finding } from "../api/finding.ts";
import { fileLocations } from "../api/locations.ts";
import { type SettingsFile, withContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { readLoaderVariables } from "../shared/env/loader-findings.ts";
import { JSON_FILE, TOML_FILE } from "../shared/formats/formats.ts";
import { createHandlerFinding, reportUnknownShape } from "../shared/hooks/handler.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { readHooks } from "../shared/hooks/hook-table.ts";
import { readSwitch } from "../shared/hooks/switches.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS, RELATIVE_CWD } from "../shared/values/ignored-fields.ts";
import { formatAlternatives, PLATFORM_KEYS } from "../shared/values/render.ts";
import { CONFIG_PATHS, ENV_KEY_PATH, HOME, HOOKS, readConfigCommands, SYSTEM, withSubagentFiles } from "./config.ts";

function readOnlyHooks(file: SettingsFile): Results {
  return readHooks(file, HOOKS);
}

function* readCommandsAndEnv(file: SettingsFile): Results {
  yield* readConfigCommands(file);
  yield* readLoaderVariables(file, "env", lookUp(file.root, ENV_KEY_PATH));
  for (const name of file.root.table("profiles")?.keys() ?? [])
    yield* readLoaderVariables(file, `profiles.${name}.env`, lookUp(file.root, ["profiles", name, ...ENV_KEY_PATH]));
}

/** Reads `environments`. Each has the program or the address of a server through which Codex runs its commands. */
function readExecServers(environmentsFile: SettingsFile): Results {
  const file = withContext(environmentsFile, { cwds: [dirname(environmentsFile.path), "."] });
  const header = { when: "start", event: "environments", type: "command" } as const;
  return toList(file.root.get(header.event)).flatMap((value) => {
    if (!(value instanceof Table)) return [...reportUnknownShape(file, header, { value, offset: 0 })];
    const program = value.get("program");
    // The shared reader runs `exec`, so `program` and `exec` swap values. An `exec` in the file is thus still hashed.
    const server =
      program === undefined
        ? value
        : value
            .copy()
            .set("program", value.get("exec") ?? null)
            .set("exec", program);
    return [createHandlerFinding(file, { ...header, name: value.string("id"), keys: ["exec", "args"] }, server)];
  });
}

function* readEnvironmentsFile(file: SettingsFile): Results {
  yield* readExecServers(file);
  for (const choice of readSwitch(file, "default")) yield { ...choice, event: "environments.default" };
}

/** The keys that Codex ignores in a project's config. */
const USER_ONLY_KEYS = /^(?:notify|model_provider|openai_base_url|chatgpt_base_url|otel|hooks\.state)/;

function caveat({ event, file: { path, context } }: Finding): string | undefined {
  if (context.plugin || extension(path) !== "toml" || /\/environments(?:\/[^/]*|\.toml)$/.test(path)) return undefined;
  if (!/(?:config|requirements)\.toml$/.test(path))
    return "current versions read only model settings from a subagent's file";
  return context.project !== undefined && USER_ONLY_KEYS.test(event)
    ? "Codex ignores this key in a project's config"
    : undefined;
}

/** Reads the desktop app's `[setup]` and `[cleanup]` scripts, with their per-OS variants such as `[setup.linux]`. */
function* readSetupScripts(file: SettingsFile): Results {
  const { platform } = file.context.machine;
  for (const event of ["setup", "cleanup"]) {
    const header = { when: "auto", event } as const;
    const found = lookUp(file.root, [event]);
    const fields = found?.value;
    if (found && !(fields instanceof Table)) yield* reportUnknownShape(file, header, found);
    if (!(fields instanceof Table)) continue;
    const platformKeys = ["linux", "darwin", "osx", "macos", "win32", "windows"].filter((key) =>
      fields.table(key)?.has("script"),
    );
    const activeKeys = platformKeys.filter((key) => key === platform || key === PLATFORM_KEYS[platform]);
    const scripts = [...activeKeys, "", ...platformKeys].map((key): [string, string] => [
      key || "other systems",
      (fields.table(key) ?? fields).string("script") ?? "",
    ]);
    const runs = () =>
      scripts.flatMap(([key, script]) => createRuns(file.context, script, key.startsWith("win") ? "windows" : "posix"));
    const line = formatAlternatives(scripts.slice(0, activeKeys.length + 1), scripts);
    if (!line && [...fields.keys()].every((key) => key === "script" || platformKeys.includes(key))) continue;
    const text = line || "no script";
    yield { kind: "finding", file, offset: fields.offset, ...header, type: "command", fields, text, runs };
  }
}

export const tool: Tool = {
  name: "codex",
  title: "Codex",
  docs: "https://developers.openai.com/codex/hooks",
  ignores:
    "Trust records under `hooks.state`, other variables, the rest of `[profiles.*]` tables, and the keys that Codex rewrites itself.",
  locations: [
    ...fileLocations(
      [
        [HOME, "hooks.json"],
        ["project", ".codex/hooks.json"],
        [SYSTEM, "hooks.json"],
      ],
      JSON_FILE,
      "hooks",
      readOnlyHooks,
    ),
    ...fileLocations(
      CONFIG_PATHS,
      TOML_FILE,
      "hooks (but not their trust records), `notify`, the providers' helper commands, and variables in `shell_environment_policy.set` that load code or name a program, also in profiles. The same is read from each file that `agents.*.config_file` names. If the user sets `project_root_markers`, project files are read in each folder up to the root that the markers select",
      withSubagentFiles(readCommandsAndEnv),
    ),
    ...fileLocations(
      [["project", ".codex/environments/*.toml"]],
      TOML_FILE,
      "the `setup` and `cleanup` scripts, but not manual actions",
      readSetupScripts,
    ),
    ...fileLocations([["main checkout", ".codex/hooks.json"]], JSON_FILE, "hooks", readOnlyHooks),
    ...fileLocations([["main checkout", ".codex/config.toml"]], TOML_FILE, "hooks", readOnlyHooks),
    ...fileLocations(
      [[HOME, "environments.toml"]],
      TOML_FILE,
      "each environment's program or address, and the `default` one",
      readEnvironmentsFile,
    ),
  ],
  caveat,
  guard: {
    program: "codex",
    hooks: {
      root: HOME,
      file: "hooks.json",
      startEvent: "SessionStart",
      blockingEvents: ["UserPromptSubmit"],
      timeout: 600,
    },
  },
  loadDeepReader: () => import("./deep.ts"),
  ignoredFields: {
    cosmetic: COMMENT_KEYS,
    defaultFolder: RELATIVE_CWD,
    defaults: { ...COMMON_DEFAULTS, required: false },
    hookDefaults: { args: [] },
  },
  variables: {
    plugin: ["PLUGIN_ROOT"],
    redirecting: /^CODEX_HOME$/,
    loaders: /^CODEX_HOME$/,
    apiAddresses: /^(?:OPENAI_(?:BASE_URL|API_BASE)|CODEX_OSS_BASE_URL)$/,
  },
  eventDescriptions: {
    environments: EVENT_DESCRIPTIONS.resident,
    notify: EVENT_DESCRIPTIONS.turnEnd,
    setup: EVENT_DESCRIPTIONS.setUp,
    cleanup: "when a worktree is removed",
  },
};
