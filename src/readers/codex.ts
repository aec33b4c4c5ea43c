// Codex: the same tree under `hooks` in hooks.json and in config.toml, where `hooks.state` holds trust records.
// Layers add up, and a linked git worktree takes its hooks from the main checkout.
import { lookUp, Table } from "../formats/value.ts";
import { dirname, resolveOn } from "../machine/paths.ts";
import { inMainCheckout } from "../machine/work-tree.ts";
import { PLATFORM_KEYS, withAlternatives } from "./describe.ts";
import { openAll } from "./find.ts";
import { JSON_FILE, TOML_FILE } from "./formats.ts";
import { addCommand, addHelpers, addUnknown, membersOf } from "./handler.ts";
import { type HookRules, readHooks } from "./hook-table.ts";
import { runsAt } from "./launch.ts";
import type { Reader, SettingsFile, Site } from "./reader.ts";
import { at, inHome, inSystem, type Place } from "./roots.ts";
import { add, mayFollow, onwardFrom, open } from "./session.ts";

export const CODEX_HOME = inHome(".codex", "CODEX_HOME");
const SYSTEM = inSystem("/etc/codex", "/etc/codex", "OpenAI/Codex");

export const CODEX_CONFIGS: Place[] = [
  [CODEX_HOME, "config.toml"],
  [CODEX_HOME, "*.config.toml"],
  [CODEX_HOME, "managed_config.toml"],
  ["project", ".codex/config.toml"],
  [SYSTEM, "config.toml"],
  [SYSTEM, "requirements.toml"],
  [SYSTEM, "managed_config.toml"],
];

export const CODEX_HOOKS: HookRules = {
  start: ["SessionStart"],
  notEvents: ["state", "managed_dir", "windows_managed_dir"],
};

const PROVIDER_HELPERS = ["auth", "aws.credential_export", "aws.auth_refresh"];

function readCodexHooks(file: SettingsFile): void {
  readHooks(file, CODEX_HOOKS);
}

function readCommands(file: SettingsFile): void {
  readCodexHooks(file);
  addHelpers(file, ["notify"]);
  const providers = membersOf(file, { when: "auto", event: "model_providers" }, lookUp(file.root, ["model_providers"]));
  for (const [name, { value: provider }] of providers) {
    for (const key of PROVIDER_HELPERS) {
      const found = provider instanceof Table ? lookUp(provider, key.split(".")) : undefined;
      if (found) addCommand(file, { when: "auto", event: `model_providers.${key}`, name }, found);
    }
  }
}

/** The further TOML files that a config names for its subagents. */
export function agentConfigs(file: SettingsFile): SettingsFile[] {
  const { machine } = file.site.session;
  const written = [...(file.root.table("agents")?.values() ?? [])].map((agent) =>
    agent instanceof Table ? agent.string("config_file") : undefined,
  );
  const paths = written.flatMap((path) => (path ? [resolveOn(machine, dirname(file.path), path)] : []));
  return [...new Set(paths)].flatMap((path) =>
    mayFollow(file.site, file.path) ? open(onwardFrom(file), path, TOML_FILE) : [],
  );
}

/** The desktop app's `[setup]` and `[cleanup]` each have a `script`, and may have one per OS in a table below. */
function readEnvironment(file: SettingsFile): void {
  const { platform } = file.site.session.machine;
  for (const event of ["setup", "cleanup"]) {
    const found = lookUp(file.root, [event]);
    const fields = found?.value;
    if (found && !(fields instanceof Table)) addUnknown(file, { when: "auto", event }, found);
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
      scripts.flatMap(([key, script]) => runsAt(file.site, script, key.startsWith("win") ? "windows" : "posix"));
    const text = withAlternatives(scripts);
    if (text || [...fields.keys()].some((key) => key !== "script" && !systems.includes(key))) {
      add(file, {
        when: "auto",
        event,
        type: "command",
        fields,
        text: text || "no script",
        offset: fields.offset,
        runs,
      });
    }
  }
}

function readMainCheckout(site: Site): void {
  const main = site.project === undefined ? undefined : inMainCheckout(site.session.machine, site.project);
  if (main === undefined) return;
  const files = [
    ...openAll(site, main, ".codex/hooks.json", JSON_FILE),
    ...openAll(site, main, ".codex/config.toml", TOML_FILE),
  ];
  files.forEach(readCodexHooks);
}

export const codex: Reader = {
  tool: "codex",
  title: "Codex",
  ignores: "Trust records under `hooks.state`, `[profiles.*]` tables, and the keys that Codex rewrites itself.",
  locations: [
    ...at(
      [
        [CODEX_HOME, "hooks.json"],
        ["project", ".codex/hooks.json"],
        [SYSTEM, "hooks.json"],
      ],
      JSON_FILE,
      "hooks; for a linked git worktree, also those in the main checkout's `.codex`",
      readCodexHooks,
    ),
    ...at(
      CODEX_CONFIGS,
      TOML_FILE,
      "hooks but not their trust records, `notify` and the providers' helper commands, here and in each file that `agents.*.config_file` names",
      (file) => [file, ...agentConfigs(file)].forEach(readCommands),
    ),
    ...at(
      [["project", ".codex/environments/*.toml"]],
      TOML_FILE,
      "the `setup` and `cleanup` scripts, but not manual actions",
      readEnvironment,
    ),
  ],
  combine: (_files, site) => readMainCheckout(site),
};
