// Works out what a handler runs, whichever tool's keys it uses. The results are the line to show to the user, and the
// commands (`Run`s) for the analysis to follow.
import type { Run } from "../../../analysis/base/trace.ts";
import type { Platform } from "../../../machine/machine.ts";
import { isAbsolute, join } from "../../../machine/paths.ts";
import { type Table, toList } from "../../../parsers/common/value.ts";
import type { Dialect } from "../../../parsers/shell/syntax.ts";
import type { ReadContext } from "../../api/read-context.ts";
import {
  formatAlternatives,
  formatCommandLine,
  type LabelledText,
  renderValue,
  valueToText,
} from "../values/render.ts";

interface CommandKey {
  key: string;
  /** The label for this command when it is shown as an alternative, as in `[windows: build.cmd]`. */
  label: string;
  /** The platforms on which this key applies. If absent, it applies on all. */
  platforms?: Platform[];
  dialect?: Dialect;
  takesArguments?: boolean;
}

/** The command keys of all tools. Each is hashed and followed, because several tools may read the same file. */
const COMMAND_KEYS: readonly CommandKey[] = [
  { key: "commandWindows", label: "windows", platforms: ["win32"], dialect: "windows" },
  { key: "command_windows", label: "windows", platforms: ["win32"], dialect: "windows" },
  { key: "windows", label: "windows", platforms: ["win32"], dialect: "windows" },
  { key: "powershell", label: "powershell", platforms: ["win32"], dialect: "windows" },
  { key: "linux", label: "linux", platforms: ["linux"], dialect: "posix" },
  { key: "osx", label: "osx", platforms: ["darwin"], dialect: "posix" },
  { key: "bash", label: "bash", platforms: ["linux", "darwin"], dialect: "posix" },
  { key: "exec", label: "exec", takesArguments: true },
  { key: "command", label: "command", takesArguments: true },
  { key: "path", label: "path", takesArguments: true },
  { key: "headersHelper", label: "headersHelper" },
  { key: "http_headers_helper", label: "http_headers_helper" },
];

/** Keys that hold a URL, a prompt or an MCP tool, each with the handler types for which that key is what runs. */
const NON_COMMAND_KEYS: readonly { key: string; types: string[] }[] = [
  { key: "url", types: ["http", "sse", "ws", "streamable-http"] },
  { key: "httpUrl", types: [] },
  { key: "serverUrl", types: [] },
  { key: "prompt", types: ["prompt", "agent"] },
  { key: "tool", types: ["mcp_tool"] },
];

/** Creates one `Run` for each folder in which the command may start. A relative `cwd` is resolved against each. */
export function createRuns(context: ReadContext, command: Run["command"], dialect?: Dialect, cwd?: string): Run[] {
  const { variables, plugin, cwds } = context;
  const isRelative = cwd !== undefined && !isAbsolute(cwd) && !"$~".includes(cwd.charAt(0));
  const folders = cwds?.map((base) => (isRelative ? join(base, cwd) : (cwd ?? base))) ?? [cwd];
  return folders.map((folder) => ({ command, dialect, cwd: folder, variables, pluginRoot: plugin?.root }));
}

/** Adds the variables of an `env` table to each run. */
export function withEnv(runs: Run[], table: Table | undefined): Run[] {
  const env = [...(table ?? [])].map(([name, value]) => [name, valueToText(value)] as const);
  return env.length > 0 ? runs.map((run) => ({ ...run, env })) : runs;
}

export function hasRunnableKey(table: Table): boolean {
  return COMMAND_KEYS.some(({ key }) => table.has(key)) || NON_COMMAND_KEYS.some(({ key }) => table.has(key));
}

/** The keys that a handler's line, or another part of its entry, shows, and those that only label it. */
const SHOWN_KEYS = new Set([
  ...[...COMMAND_KEYS, ...NON_COMMAND_KEYS].map(({ key }) => key),
  ...["args", "server", "input", "type", "if", "env", "headers"],
  ...["name", "id", "group"],
]);

/** Returns the fields that a handler's line leaves out. The line of a handler that runs nothing has all its fields. */
export function findOtherFields(handler: Table): Table | undefined {
  const hasOthers = handler.hasAny((key) => !SHOWN_KEYS.has(key)) && hasRunnableKey(handler);
  return hasOthers ? handler.without((key) => SHOWN_KEYS.has(key)) : undefined;
}

function getCommandWords(handler: Table, { key, takesArguments }: CommandKey): string[] {
  const words = toList(handler.get(key));
  return (takesArguments && words.length > 0 ? words.concat(toList(handler.get("args"))) : words).map(valueToText);
}

export interface HandlerLine {
  text: string;
  /** True if `text` is a program and its arguments that no shell parses. */
  isArgv?: boolean;
}

/**
 * Formats a handler as one line, such as `./lint.sh [windows: lint.cmd]`. The command that this tool runs on this
 * platform comes first, so that a decoy under another key cannot take its place. The others follow with labels.
 * `keys` lists the keys that the tool obeys, highest precedence first, plus `args` if it passes them to `command`.
 */
export function formatHandlerLine(handler: Table, platform: Platform, keys: readonly string[]): HandlerLine {
  // Fast path: most handlers have only a type and a command.
  const plainCommand = handler.size === (handler.has("type") ? 2 : 1) ? handler.string("command")?.trim() : undefined;
  if (plainCommand) return { text: plainCommand };
  const ignoresArguments = !keys.includes("args") && handler.has("command") && !handler.has("exec");
  const presentKeys = COMMAND_KEYS.filter(({ key }) => handler.has(key));
  const activeKeys = keys.flatMap((name) =>
    presentKeys.filter(({ key, platforms }) => key === name && platforms?.includes(platform) !== false),
  );
  const labelCommand = (spec: CommandKey): LabelledText => {
    const [program = "", ...args] = getCommandWords(
      handler,
      ignoresArguments ? { ...spec, takesArguments: false } : spec,
    );
    const isFallback = spec.key === "command" && activeKeys[0]?.platforms !== undefined;
    return [isFallback ? "other systems" : spec.label, formatCommandLine(program, args).trim()];
  };
  const nonCommandKeys = NON_COMMAND_KEYS.filter(({ key }) => handler.has(key));
  const labelNonCommand = ({ key }: (typeof nonCommandKeys)[number]): LabelledText => {
    const parts = (key === "tool" ? ["server", "tool", "input"] : [key]).map((part) =>
      valueToText(handler.get(part) ?? ""),
    );
    return [key, parts.join(" ")];
  };
  const keysForType = nonCommandKeys.filter(({ types }) => types.includes(handler.string("type") ?? ""));
  const preferredKeys = keys.flatMap((name) => nonCommandKeys.filter(({ key }) => key === name));
  const active = [
    ...keysForType.map(labelNonCommand),
    ...preferredKeys.map(labelNonCommand),
    ...activeKeys.map(labelCommand),
  ];
  const args = ignoresArguments ? formatCommandLine("", toList(handler.get("args")).map(valueToText)).trim() : "";
  const inactive = [...presentKeys.map(labelCommand), ["args", args] as const];
  const text = active.some(([, text]) => text !== "")
    ? formatAlternatives(active, [...inactive, ...nonCommandKeys.map(labelNonCommand)])
    : formatAlternatives(nonCommandKeys.map(labelNonCommand), inactive);
  const [onlyKey] = presentKeys.length + nonCommandKeys.length === 1 ? activeKeys : [];
  return { text: text || renderValue(handler), isArgv: onlyKey && !ignoresArguments && hasNoShell(handler, onlyKey) };
}

function hasNoShell(handler: Table, { key, takesArguments }: CommandKey): boolean {
  return (takesArguments && (key !== "command" || handler.has("args"))) || Array.isArray(handler.get(key));
}

/** Returns the runs for all of a handler's commands, whichever platform or tool they are meant for. */
export function createHandlerRuns(handler: Table, context: ReadContext): Run[] {
  const cwd = handler.string("cwd") ?? handler.string("working_directory");
  const shell = handler.string("shell") === "powershell" ? "windows" : undefined;
  const runs = COMMAND_KEYS.filter(({ key }) => handler.has(key)).flatMap((spec) => {
    const words = getCommandWords(handler, spec);
    const [program = "", ...args] = words;
    const isArgv = hasNoShell(handler, spec);
    // Tools that use no shell differ on whether they split a program name at spaces, so both variants are followed.
    const commands = [
      ...(isArgv ? [words] : []),
      ...(!isArgv || program.includes(" ") ? [formatCommandLine(program, args)] : []),
    ];
    return commands.flatMap((command) => createRuns(context, command, spec.dialect ?? shell, cwd));
  });
  return withEnv(runs, handler.table("env") ?? handler.table("environment"));
}
