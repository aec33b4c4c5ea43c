// One handler, in any host's spelling: what it runs, and which of its fields may decide that.
import type { Run } from "../analysis/trace.ts";
import type { Dialect } from "../formats/shell/syntax.ts";
import { type Found, isEmpty, listOf, lookUp, Table, type Value } from "../formats/value.ts";
import type { Platform } from "../host/host.ts";
import { isAbsolute, join } from "../host/paths.ts";
import { asText, commandLine, render, withAlternatives } from "./describe.ts";
import type { Draft, SettingsFile, Site } from "./reader.ts";
import { add, isSpent } from "./session.ts";

const COSMETIC = new Set([
  ...["statusMessage", "description", "async", "asyncRewake", "once", "onFailure", "continueOnBlock", "failClosed"],
  ...["loop_limit", "additionalContextLimit", "show_output"],
  ...["padding", "refreshInterval", "refreshIntervalMs", "updateIntervalMs", "hideVimModeIndicator"],
]);
const TIMEOUT = /^(?:startup|tool|shutdown|hook)?[_-]?time[_-]?out[_-]?(?:s|ms|secs?|seconds|millis|milliseconds)?$/i;

export function isCosmetic(key: string): boolean {
  return COSMETIC.has(key) || TIMEOUT.test(key);
}

/** Keys that hold a command, most specific first, with the platforms on which each is the one that runs. */
const COMMAND_KEYS: readonly { key: string; label: string; on?: Platform[]; dialect?: Dialect }[] = [
  { key: "commandWindows", label: "windows", on: ["win32"], dialect: "windows" },
  { key: "command_windows", label: "windows", on: ["win32"], dialect: "windows" },
  { key: "windows", label: "windows", on: ["win32"], dialect: "windows" },
  { key: "powershell", label: "powershell", on: ["win32"], dialect: "windows" },
  { key: "linux", label: "linux", on: ["linux"], dialect: "posix" },
  { key: "osx", label: "osx", on: ["darwin"], dialect: "posix" },
  { key: "bash", label: "bash", on: ["linux", "darwin"], dialect: "posix" },
  { key: "exec", label: "exec" },
  { key: "command", label: "other systems" },
  { key: "path", label: "path" },
  { key: "headersHelper", label: "headersHelper" },
  { key: "http_headers_helper", label: "http_headers_helper" },
];
const TAKES_ARGUMENTS = new Set(["exec", "command", "path"]);

/** A run for each folder that the site starts commands in. */
export function runsAt(site: Site, command: Run["command"], dialect?: Dialect, cwd?: string): Run[] {
  const { variables, onlyIn, cwds } = site;
  const isRelative = cwd !== undefined && !isAbsolute(cwd) && !"$~".includes(cwd.charAt(0));
  const folders = cwds?.map((base) => (isRelative ? join(base, cwd) : (cwd ?? base))) ?? [cwd];
  return folders.map((folder) => ({ command, dialect, cwd: folder, variables, onlyIn }));
}

function describe(handler: Table, site: Site): Pick<Draft, "text" | "runs"> {
  const { platform } = site.session.host;
  const args = listOf(handler.get("args")).map(asText);
  const cwd = handler.string("cwd") ?? handler.string("working_directory");
  const shell = handler.string("shell") === "powershell" ? "windows" : undefined;
  const here: [string, string][] = [];
  const elsewhere: [string, string][] = [];
  const runs: Run[] = [];
  for (const { key, label, on, dialect = shell } of COMMAND_KEYS) {
    const value = handler.get(key);
    if (value === undefined || value === null) continue;
    const [program = "", ...rest] = [...listOf(value).map(asText), ...(TAKES_ARGUMENTS.has(key) ? args : [])];
    const isArgv = rest.length > 0 || Array.isArray(value) || key === "path" || key === "exec" || handler.has("args");
    // Hosts that use no shell differ on whether a program with spaces in it is split.
    const commands = [
      ...(isArgv ? [[program, ...rest]] : []),
      ...(!isArgv || program.includes(" ") ? [commandLine(program, rest)] : []),
    ];
    runs.push(...commands.flatMap((command) => runsAt(site, command, dialect, cwd)));
    (on && !on.includes(platform) ? elsewhere : here).push([label, commandLine(program, rest).trim()]);
  }
  const other = ["url", "httpUrl", "serverUrl", "prompt"].map((key): [string, string] => [
    key,
    asText(handler.get(key) ?? ""),
  ]);
  if (handler.has("tool"))
    other.push(["tool", ["server", "tool", "input"].map((key) => asText(handler.get(key) ?? "")).join(" ")]);
  // What the type says runs comes first, so that a decoy field cannot stand in for it.
  const type = handler.string("type") ?? "";
  const lead =
    type === "prompt" || type === "agent"
      ? "prompt"
      : type === "mcp_tool"
        ? "tool"
        : type === "http" || type === "sse"
          ? "url"
          : "";
  const texts = [...other.filter(([label]) => label === lead), ...here, ...elsewhere, ...other];
  return { text: withAlternatives(texts) || render(handler), runs };
}

export type Heading = Pick<Draft, "when" | "event" | "matcher" | "name"> & { type?: string };

export function addHandler(file: SettingsFile, heading: Heading, handler: Table, extra?: Table): void {
  if (isSpent(file)) return;
  const fields = handler.without(isCosmetic);
  const alias = fields.get("command_windows");
  if (alias !== undefined && !fields.has("commandWindows"))
    fields.set("commandWindows", alias).delete("command_windows");
  // A handler's own key cannot be mistaken for the group's: both go into the one field.
  if (extra?.size) fields.set("group", [extra, fields.get("group") ?? null]);
  const type = heading.type ?? handler.string("type") ?? (handler.has("command") ? "command" : "unknown");
  add(file, { ...heading, type, fields, offset: handler.offset, ...describe(fields, file.site) });
}

/** Something that is not in any shape we know, in a place where hooks live. */
export function addUnknown(file: SettingsFile, heading: Heading, { value, offset }: Found): void {
  if (isSpent(file) || isEmpty(value)) return;
  const runs = typeof value === "string" ? runsAt(file.site, value) : [];
  add(file, {
    ...heading,
    type: "unknown",
    fields: Table.of({ value }),
    text: `unknown shape: ${render(value)}`,
    offset,
    runs,
  });
}

/** A command given as a string, as a list of arguments, or as a handler. */
export function addCommand(file: SettingsFile, heading: Heading, { value, offset }: Found): void {
  if (isEmpty(value) || value === false) return;
  if (value instanceof Table) addHandler(file, { type: "command", ...heading }, value);
  else if (typeof value !== "string" && !Array.isArray(value)) addUnknown(file, heading, { value, offset });
  else addHandler(file, { type: "command", ...heading }, Table.at(offset).set("command", value));
}

/** Helper commands under dotted keys, which the host runs when it sees fit. */
export function addHelpers(file: SettingsFile, keys: readonly string[]): void {
  for (const key of keys) {
    const found = lookUp(file.root, key.split("."));
    if (found) addCommand(file, { when: "auto", event: key }, found);
  }
}

/** A setting that runs nothing itself, recorded while `matters` holds for its value. */
export function addSwitch(file: SettingsFile, key: string, matters: (value: Value) => boolean = isOn): void {
  const found = lookUp(file.root, key.split("."));
  if (!found || !matters(found.value)) return;
  const { value, offset } = found;
  add(file, {
    when: "auto",
    event: key,
    type: "switch",
    fields: Table.of({ value }),
    text: `${key}: ${render(value)}`,
    offset,
  });
}

export function isOn(value: Value): boolean {
  return value !== false && !isEmpty(value);
}

/** The members of a table of named things. Anything else in its place is reported. */
export function membersOf(file: SettingsFile, heading: Heading, found: Found | undefined): [name: string, Found][] {
  const table = found?.value;
  if (found && !(table instanceof Table)) addUnknown(file, heading, found);
  return table instanceof Table
    ? [...table].map(([name, value]) => [name, { value, offset: table.offsetOf(name) }])
    : [];
}
