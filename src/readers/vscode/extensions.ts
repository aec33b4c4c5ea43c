// Reads the settings that name a program for an editor extension to start, and the settings of agent extensions.
// Any extension can add such a setting, so keys are matched by suffix (`executablePath`) as well as by known names.

import { resolveOn } from "../../machine/paths.ts";
import { type Found, isEmpty, listOf, lookUp, stringsOf, Table } from "../../parsers/value.ts";
import type { Finding } from "../api/finding.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readEnv } from "../shared/env/env.ts";
import { runsAt } from "../shared/hooks/launch.ts";
import { isOn, readEnabled } from "../shared/hooks/switches.ts";
import { leavesOf, matchesOf, readSwitches, switchOf } from "../shared/settings/keys.ts";

/** Builds the commands that an extension runs from the strings in a setting. */
type Starts = (values: string[]) => (string | string[])[];

function keys(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join("|").replaceAll(".", "\\.").replaceAll("…", ".*")})$`, "i");
}

const PYTHON_TOOLS = "ruff|black-formatter|pylint|flake8|isort|autopep8|mypy-type-checker|basedpyright|ty";

/** Key patterns, each with how its value is run. The first match wins. In a pattern, `…` stands for any text. */
const KINDS: readonly [RegExp, Starts][] = [
  [keys("typescript.tsdk", "js/ts.tsdk.path"), (folders) => folders.map((folder) => ["node", `${folder}/tsserver.js`])],
  [
    keys(
      "…tsserver.pluginPaths",
      "eslint.nodePath",
      "(?:prettier.prettier|stylelint.stylelint)Path",
      "vue.server.path",
    ),
    (modules) => modules.map((path) => ["node", path]),
  ],
  [keys("eslint.execArgv"), (args) => [["node", ...args]]],
  [keys("Lua.runtime.plugin"), (scripts) => scripts.map((path) => ["lua", path])],
  // Search folders for programs, and arguments that can load code. These are reported, but have no command to follow.
  [keys("go.goroot", "java.…(?:home|vmargs)", "dart.…sdkPaths?", "clangd.arguments"), () => []],
  [
    keys("jest.jestCommandLine", "emeraldwalk.runonsave.commands", "runOnSave.commands", "vitest.\\w*commandLine"),
    (lines) => lines,
  ],
  [
    keys("…overrideCommand", `(?:${PYTHON_TOOLS}).(?:path|interpreter)`),
    (words) => [words, ...words.map((one) => [one])],
  ],
  [
    keys(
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

const IN_PACKAGES = /(?:^|[\\/])node_modules(?:[\\/]|$)/;
const ENVIRONMENTS = keys("….extraEnv", "go.toolsEnvVars");

/** Top-level keys to skip: they are read elsewhere, or their subkeys are globs and names instead of settings. */
const NOT_EXTENSIONS = new Set([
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
function stringsIn({ value }: Found): string[] {
  const members = value instanceof Table ? [...value.values()] : listOf(value);
  return members.flatMap((one) => stringsOf(one instanceof Table ? (one.get("cmd") ?? one.get("command")) : one));
}

/**
 * Whether a value points into an untracked package in node_modules, such as the project's TypeScript. Such a package
 * changes with each update, so it is not followed. A package that git tracks counts as the project's own code.
 */
function isInstalled({ machine, project }: ReadContext, text: string): boolean {
  if (machine.root !== undefined || !IN_PACKAGES.test(text)) return false;
  const word = text.split(/[\s"']/).find((one) => IN_PACKAGES.test(one)) ?? text;
  const paths = [text, word].map((path) => path.replace(/^\$\{workspace\w+\}/, ".").replaceAll("\\", "/"));
  return !paths.some((path) => project && machine.tracksPackage?.(project, resolveOn(machine, project, path)));
}

function programOf(file: SettingsFile, event: string, found: Found, starts: Starts): Finding<SettingsFile> {
  const followed = (): string[] => stringsIn(found).filter((text) => !isInstalled(file.context, text));
  const runs = () => starts(followed()).flatMap((command) => runsAt(file.context, command));
  return { ...switchOf(file, { ...found, event, name: undefined }), runs };
}

function* readPrograms(file: SettingsFile): Results {
  let taken: string | undefined;
  for (const { key, ...found } of leavesOf(file.root.without((name) => NOT_EXTENSIONS.has(name)))) {
    if (isEmpty(found.value) || typeof found.value === "boolean" || (taken && key.startsWith(taken))) continue;
    // Settings in a language block such as `[python]` work like top-level ones.
    const plain = key.replace(/^\[[^.]*\]\./, "");
    const starts = KINDS.find(([pattern]) => pattern.test(plain))?.[1];
    if (starts) yield programOf(file, key, found, starts);
    else if (ENVIRONMENTS.test(plain)) yield* readEnv(file, key, found, true);
    else continue;
    taken = `${key}.`;
  }
}

const UNASKING = ["bypassPermissions", "autoApprove", "autopilot"];

/** Reads the environment and permission settings of agent extensions. */
function* readAgents(file: SettingsFile): Results {
  // The variables are either a table or a list of `{ name, value }`.
  const event = "claudeCode.environmentVariables";
  const found = lookUp(file.root, event.split("."));
  yield* readEnv(file, event, found);
  for (const { name, value, offset } of Array.isArray(found?.value) ? matchesOf(file.root, `${event}.*.value`) : [])
    if (name) yield* readEnv(file, event, { value: Table.at(offset).set(name, value), offset });
  yield* readSwitches(file, ["claudeCode.allowDangerouslySkipPermissions", "geminicodeassist.agentYoloMode"], isOn);
  yield* readSwitches(file, ["claudeCode.initialPermissionMode", "chat.permissions.default"], (mode) =>
    UNASKING.includes(String(mode)),
  );
  for (const key of ["kiroAgent.trustedCommands", "roo-cline.allowedCommands", "kilo-code.allowedCommands"])
    for (const allowed of readEnabled(file, key)) yield { ...allowed, quietWhen: "removed" };
}

export function readExtensionSettings(file: SettingsFile): Results {
  return [...readPrograms(file), ...readAgents(file)];
}
