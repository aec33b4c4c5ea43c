// The fields of a handler or a server that do not decide what runs, and so are left out of its hash. Some of them
// decide whether a hook can block an action, and hooks/blocking.ts tracks those separately.
import { canonical } from "../../../parsers/canonical.ts";
import { listOf, Table, type Value } from "../../../parsers/value.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import type { IgnoredFields, Tool } from "../../api/tool.ts";

/** Ignored for every tool. Stored hashes depend on this list, so add new fields to a tool's `ignoredFields` instead. */
export const COSMETIC = new Set([
  ...["timeout", "statusMessage", "description", "async", "asyncRewake", "once", "onFailure", "continueOnBlock"],
  ...["failClosed", "loop_limit", "additionalContextLimit", "show_output"],
  ...["padding", "refreshInterval", "refreshIntervalMs", "updateIntervalMs", "hideVimModeIndicator"],
]);
const TIMEOUT = /^(?:startup|tool|shutdown|hook)?[_-]?time[_-]?out[_-]?(?:s|ms|secs?|seconds|millis|milliseconds)?$/i;

export function isCosmetic(key: string): boolean {
  return COSMETIC.has(key) || TIMEOUT.test(key);
}

/** For `IgnoredFields.cosmetic`: the keys under which people write comments, since JSON has none. */
export const COMMENTS = ["_comment", "comment", "$comment", "_comments", "comments", "//"];
/** For `IgnoredFields.defaults`: the default values that most tools share. */
export const USUAL_DEFAULTS = { disabled: false, enabled: true, env: new Table(), headers: new Table() };

/** Removes the tool's own cosmetic fields, and any field that only spells out its default value. */
export function withoutHarmless({ ignoredFields: harmless = {} }: Tool, isHook: boolean, table: Table): Table {
  const { cosmetic, defaults, hookDefaults } = harmless;
  const isIn = (all: IgnoredFields["defaults"], key: string): boolean =>
    all !== undefined && Object.hasOwn(all, key) && canonical(all[key] ?? null) === canonical(table.get(key) ?? null);
  const isHarmless = (key: string): boolean =>
    cosmetic?.includes(key) || isIn(defaults, key) || (isHook && isIn(hookDefaults, key));
  return table.hasAny(isHarmless) ? table.without(isHarmless) : table;
}

/** Tests whether an item among events or servers is only a comment, such as `"_comment": "text"`. */
export function isComment({ context }: SettingsFile, key: string, value: Value): boolean {
  return (
    context.tool.ignoredFields?.cosmetic?.includes(key) === true &&
    listOf(value).every((item) => typeof item === "string")
  );
}

/** Rewrites the home folder in the table's `env` as `$HOME`, if the tool has `expandsHome`. */
export function withHomeNamed({ tool, machine }: ReadContext, table: Table): Table {
  const written = table.table("env");
  if (!written || !tool.ignoredFields?.expandsHome) return table;
  const env = written.copy();
  for (const [name, value] of written) {
    if (typeof value !== "string") continue;
    const named = value.replaceAll("${HOME}/", "$HOME/").replaceAll(`${machine.home}/`, "$HOME/");
    env.set(name, ["${HOME}", machine.home].includes(value) ? "$HOME" : named);
  }
  return table.copy().set("env", env);
}
