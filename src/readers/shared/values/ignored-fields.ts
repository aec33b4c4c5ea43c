// The fields of a handler or a server that do not decide what runs, and so are not hashed. Some decide whether a hook
// can block, and `blocking.ts` reads those.
import { canonical } from "../../../parsers/canonical.ts";
import { listOf, Table, type Value } from "../../../parsers/value.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import type { IgnoredFields, Tool } from "../../api/tool.ts";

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

/** Without the tool's own cosmetic fields, and the defaults that are spelled out. */
export function withoutHarmless({ ignoredFields: harmless = {} }: Tool, isHook: boolean, table: Table): Table {
  const { cosmetic, defaults, hookDefaults } = harmless;
  const isIn = (all: IgnoredFields["defaults"], key: string): boolean =>
    all !== undefined && Object.hasOwn(all, key) && canonical(all[key] ?? null) === canonical(table.get(key) ?? null);
  const isHarmless = (key: string): boolean =>
    cosmetic?.includes(key) || isIn(defaults, key) || (isHook && isIn(hookDefaults, key));
  return table.hasAny(isHarmless) ? table.without(isHarmless) : table;
}

/** Whether a member of a table of events or servers is only a comment. */
export function isComment({ context }: SettingsFile, key: string, value: Value): boolean {
  return (
    context.tool.ignoredFields?.cosmetic?.includes(key) === true &&
    listOf(value).every((item) => typeof item === "string")
  );
}

/** The table with one spelling of the home folder in its `env`, for a tool that does not tell them apart. */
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
