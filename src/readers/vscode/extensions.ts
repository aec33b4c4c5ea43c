// Reads the settings that name a program for an editor extension to start, and the settings of agent extensions.
// Any extension can add such a setting, so keys are matched by suffix (`executablePath`) as well as by known names.

import { resolveWithHome } from "../../machine/paths.ts";
import {
  isEmpty,
  type LocatedValue,
  lookUp,
  Table,
  toList,
  toStringList,
  type Value,
} from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import { markAsPermissions } from "../api/map-findings.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readAwsFilesInUse } from "../claude/aws.ts";
import { readEnv } from "../shared/env/env.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { readEnabledNames } from "../shared/hooks/switches.ts";
import { withEffect } from "../shared/settings/effects.ts";
import {
  createSwitchFinding,
  listNestedValues,
  matchKeyPattern,
  readSwitches,
} from "../shared/settings/key-patterns.ts";

/** Builds the commands that an extension runs from the strings in a setting. */
type CommandBuilder = (values: string[]) => (string | string[])[];

function compileKeyPatterns(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join("|").replaceAll(".", "\\.").replaceAll("…", ".*")})$`, "i");
}

const PYTHON_TOOLS = "ruff|black-formatter|pylint|flake8|isort|autopep8|mypy-type-checker|basedpyright|ty";

/**
 * Key patterns, each with how its value is run, and any values that only choose among well-known programs. The first
 * match wins. In a pattern, `…` stands for any text.
 */
const PROGRAM_SETTINGS: readonly [RegExp, CommandBuilder, usualValues?: readonly Value[]][] = [
  [
    // The value takes the place of `npm` in the command line of every npm task.
    compileKeyPatterns("npm.scriptRunner", "npm.packageManager"),
    (programs) => programs.flatMap((program) => [program, [program]]),
    ["auto", "npm", "yarn", "pnpm", "bun", "node"],
  ],
  [
    compileKeyPatterns("typescript.tsdk", "js/ts.tsdk.path"),
    (folders) => folders.map((folder) => ["node", `${folder}/tsserver.js`]),
  ],
  [
    compileKeyPatterns(
      "…tsserver.pluginPaths",
      "eslint.nodePath",
      "(?:prettier.prettier|stylelint.stylelint)Path",
      "vue.server.path",
    ),
    (modules) => modules.map((path) => ["node", path]),
  ],
  [compileKeyPatterns("eslint.execArgv"), (args) => [["node", ...args]]],
  [compileKeyPatterns("Lua.runtime.plugin"), (scripts) => scripts.map((path) => ["lua", path])],
  // Search folders for programs, and arguments that can load code. These are reported, but have no command to follow.
  [compileKeyPatterns("go.goroot", "java.…(?:home|vmargs)", "dart.…sdkPaths?", "clangd.arguments"), () => []],
  [
    compileKeyPatterns(
      "jest.jestCommandLine",
      "emeraldwalk.runonsave.commands",
      "runOnSave.commands",
      "vitest.\\w*commandLine",
    ),
    (lines) => lines,
  ],
  [
    compileKeyPatterns("…overrideCommand", `(?:${PYTHON_TOOLS}).(?:path|interpreter)`),
    (words) => [words, ...words.map((item) => [item])],
  ],
  [
    compileKeyPatterns(
      "….…(?:executable|ExePath|(?:executable|binary|bin|interpreter|server|command|node|python|cli)[._-]?path|ls-path)",
      "….(?:interpreter|ls-runtime)",
      "(?:git|clangd|deno|zig|shellcheck|omnisharp).path",
      "(?:typescript|js/ts.tsserver).npm(?:.path)?",
      "eslint.runtime",
      "rust-analyzer.procMacro.server",
      "go.alternateTools",
      "python.(?:conda|poetry|pipenv)Path",
      "(?:cmake.cmake|makefile.make|omnisharp.\\w+|solargraph.bundler)Path",
      "biome.lsp.bin",
      "claudeCode.claudeProcessWrapper",
    ),
    (programs) => programs.map((program) => [program]),
  ],
];

const NODE_MODULES_PATH = /(?:^|[\\/])node_modules(?:[\\/]|$)/;
const ENV_SETTINGS = compileKeyPatterns("….extraEnv", "go.toolsEnvVars");

/** Top-level keys to skip: they are read elsewhere, or their subkeys are globs and names instead of settings. */
const NON_EXTENSION_KEYS = new Set([
  "tasks",
  "launch",
  "mcp",
  "terminal",
  "chat",
  "files",
  "search",
  "explorer",
  "workbench",
]);

/** Returns the strings in a setting. A list or table may hold programs, or objects that each have a command. */
function getSettingStrings({ value }: LocatedValue): string[] {
  const members = value instanceof Table ? [...value.values()] : toList(value);
  return members.flatMap((item) =>
    toStringList(item instanceof Table ? (item.get("cmd") ?? item.get("command")) : item),
  );
}

/**
 * Whether a value points into an untracked package in node_modules, such as the project's TypeScript. Such a package
 * changes with each update, so it is not followed. A package that git tracks counts as the project's own code.
 */
function isInstalledPackage({ machine, project }: ReadContext, text: string): boolean {
  if (machine.root !== undefined || !NODE_MODULES_PATH.test(text)) return false;
  const word = text.split(/[\s"']/).find((item) => NODE_MODULES_PATH.test(item)) ?? text;
  const paths = [text, word].map((path) => path.replace(/^\$\{workspace\w+\}/, ".").replaceAll("\\", "/"));
  return !paths.some((path) => project && machine.tracksPackage?.(project, resolveWithHome(machine, project, path)));
}

function toProgramFinding(
  file: SettingsFile,
  event: string,
  setting: LocatedValue,
  buildCommands: CommandBuilder,
): Finding<SettingsFile> {
  const listFollowedValues = (): string[] =>
    getSettingStrings(setting).filter((text) => !isInstalledPackage(file.context, text));
  const runs = () => buildCommands(listFollowedValues()).flatMap((command) => createRuns(file.context, command));
  return { ...createSwitchFinding(file, { ...setting, event, name: undefined }), runs };
}

function* readPrograms(file: SettingsFile): Results {
  let reportedPrefix: string | undefined;
  for (const { key, ...setting } of listNestedValues(file.root.without((name) => NON_EXTENSION_KEYS.has(name)))) {
    if (
      isEmpty(setting.value) ||
      typeof setting.value === "boolean" ||
      (reportedPrefix && key.startsWith(reportedPrefix))
    )
      continue;
    // Settings in a language block such as `[python]` work like top-level ones.
    const settingName = key.replace(/^\[[^.]*\]\./, "");
    const [, buildCommands, usualValues] = PROGRAM_SETTINGS.find(([pattern]) => pattern.test(settingName)) ?? [];
    if (usualValues?.includes(setting.value)) continue;
    if (buildCommands) yield toProgramFinding(file, key, setting, buildCommands);
    else if (ENV_SETTINGS.test(settingName)) yield* readEnv(file, key, setting, true);
    else continue;
    reportedPrefix = `${key}.`;
  }
}

const MODE_KEYS = [
  "claudeCode.initialPermissionMode",
  "chat.permissions.default",
  "chat.defaultConfiguration.approvals",
  "chat.defaultConfiguration.mode",
];
const AUTO_ALLOW_MODES = ["bypassPermissions", "autoApprove", "autopilot", "allowAll"];

/** Settings that let more run, but do not turn the prompts off by themselves. */
const ENABLING_KEYS = [
  // Only offers the mode that skips the prompts, and does not select it.
  "claudeCode.allowDangerouslySkipPermissions",
  // Makes the editor's own agent run the hooks in Claude Code's settings.
  "chat.useClaudeHooks",
  // Drops the built-in rules, including those that refuse to approve commands such as `rm` and `curl`.
  "chat.tools.terminal.ignoreDefaultAutoApproveRules",
];

/** Reads the environment and permission settings of agent extensions. */
function* readAgentSettings(file: SettingsFile): Results {
  // The variables are either a table or a list of `{ name, value }`.
  const event = "claudeCode.environmentVariables";
  const setting = lookUp(file.root, event.split("."));
  const tables = Array.isArray(setting?.value)
    ? matchKeyPattern(file.root, `${event}.*.value`).flatMap(({ name, value, offset }) =>
        name ? { value: Table.at(offset).set(name, value), offset } : [],
      )
    : [setting];
  for (const found of tables) {
    yield* readEnv(file, event, found);
    if (found?.value instanceof Table) yield* readAwsFilesInUse(file, found.value);
  }
  yield* readSwitches(file, ENABLING_KEYS);
  // In this mode a model decides which calls need a prompt.
  yield* readSwitches(file, MODE_KEYS, (mode) => mode === "assisted");
  yield* withEffect("prompts-off", readSwitches(file, ["geminicodeassist.agentYoloMode"]));
  yield* withEffect(
    "prompts-off",
    readSwitches(file, MODE_KEYS, (mode) => AUTO_ALLOW_MODES.includes(String(mode))),
  );
  for (const key of ["kiroAgent.trustedCommands", "roo-cline.allowedCommands", "kilo-code.allowedCommands"])
    yield* withEffect(
      "prompts-off",
      markAsPermissions(readEnabledNames(file, key)),
      (_value, { name }) => name === "*",
    );
}

export function readExtensionSettings(file: SettingsFile): Results {
  return [...readPrograms(file), ...readAgentSettings(file)];
}
