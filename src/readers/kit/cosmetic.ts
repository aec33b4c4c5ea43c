// The fields of a handler or a server that do not decide what runs, and so are not hashed.
import { canonical } from "../../formats/canonical.ts";
import { listOf, Table, type Value } from "../../formats/value.ts";
import type { Rules } from "../../model/rules.ts";
import { type SettingsFile, type Site, withSite } from "./site.ts";
import type { Harmless, Tool } from "./tool.ts";

/** These hold for every tool, and stored hashes depend on that. A further field belongs in its own tool's module. */
export const COSMETIC = new Set([
  ...["timeout", "statusMessage", "description", "async", "asyncRewake", "once", "onFailure", "continueOnBlock"],
  ...["failClosed", "loop_limit", "additionalContextLimit", "show_output"],
  ...["padding", "refreshInterval", "refreshIntervalMs", "updateIntervalMs", "hideVimModeIndicator"],
]);
const TIMEOUT = /^(?:startup|tool|shutdown|hook)?[_-]?time[_-]?out[_-]?(?:s|ms|secs?|seconds|millis|milliseconds)?$/i;

export function isCosmetic(key: string): boolean {
  return COSMETIC.has(key) || TIMEOUT.test(key);
}

// For a tool's module to name as its own. JSON has no comments, so people write them under such keys.
export const COMMENTS = ["_comment", "comment", "$comment", "_comments", "comments", "//"];
export const USUAL_DEFAULTS = { disabled: false, enabled: true, env: new Table(), headers: new Table() };

/** The first rules that take a field for one of the tool's own cosmetic ones, or for a default that is spelled out. */
export function harmlessSince({ harmless = [] }: Tool, isHook: boolean, key: string, value: Value): Rules | undefined {
  const isIn = (defaults: Harmless["defaults"]): boolean =>
    defaults !== undefined && Object.hasOwn(defaults, key) && canonical(defaults[key] ?? null) === canonical(value);
  return harmless.find(
    ({ cosmetic, defaults, hookDefaults }) =>
      cosmetic?.includes(key) || isIn(defaults) || (isHook && isIn(hookDefaults)),
  )?.since;
}

export function withoutHarmless(tool: Tool, isHook: boolean, rules: Rules, table: Table): Table {
  return table.without((key) => (harmlessSince(tool, isHook, key, table.get(key) ?? null) ?? rules + 1) <= rules);
}

/** The file as it is for one member of a table of events or servers: retired, if that member is a comment. */
export function unlessComment(file: SettingsFile, key: string, value: Value): SettingsFile {
  const isText = listOf(value).every((item) => typeof item === "string");
  const since = isText ? file.site.tool.harmless?.find(({ cosmetic }) => cosmetic?.includes(key))?.since : undefined;
  return since === undefined ? file : withSite(file, { retired: Math.min(since, file.site.retired ?? since) });
}

/** The table with one spelling of the home folder in its `env`, for a tool and rules that do not tell them apart. */
export function withHomeNamed({ tool, machine }: Site, rules: Rules, table: Table): Table {
  const written = table.table("env");
  if (!written || !tool.harmless?.some(({ since, expandsHome }) => expandsHome && since <= rules)) return table;
  const env = written.copy();
  for (const [name, value] of written) {
    if (typeof value !== "string") continue;
    const named = value.replaceAll("${HOME}/", "$HOME/").replaceAll(`${machine.home}/`, "$HOME/");
    env.set(name, ["${HOME}", machine.home].includes(value) ? "$HOME" : named);
  }
  return table.copy().set("env", env);
}
