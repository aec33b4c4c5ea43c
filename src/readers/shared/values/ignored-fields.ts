// The fields of a handler or a server that do not decide what runs, and so are left out of its hash. Some of them
// decide whether a hook can block an action, and hooks/blocking.ts tracks those separately.
import { toCanonicalText } from "../../../parsers/common/canonical.ts";
import { Table, toList, type Value } from "../../../parsers/common/value.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import type { IgnoredFields, Tool } from "../../api/tool.ts";

/** Ignored for every tool. Stored hashes depend on this list, so add new fields to a tool's `ignoredFields` instead. */
export const COSMETIC_FIELDS = new Set([
  ...["timeout", "statusMessage", "description", "async", "asyncRewake", "once", "onFailure", "continueOnBlock"],
  ...["failClosed", "loop_limit", "additionalContextLimit", "show_output"],
  ...["padding", "refreshInterval", "refreshIntervalMs", "updateIntervalMs", "hideVimModeIndicator"],
]);
const TIMEOUT_FIELD =
  /^(?:startup|tool|shutdown|hook)?[_-]?time[_-]?out[_-]?(?:s|ms|secs?|seconds|millis|milliseconds)?$/i;

export function isCosmetic(key: string): boolean {
  return COSMETIC_FIELDS.has(key) || TIMEOUT_FIELD.test(key);
}

/** For `IgnoredFields.cosmetic`: the keys under which people write comments, since JSON has none. */
export const COMMENT_KEYS = ["_comment", "comment", "$comment", "_comments", "comments", "//"];
/** For `IgnoredFields.defaults`: the default values that most tools share. */
export const COMMON_DEFAULTS = { disabled: false, enabled: true, env: new Table(), headers: new Table() };
/** For `IgnoredFields.defaultFolder`: a tool that resolves a relative `cwd` against its default one. */
export const RELATIVE_CWD = { key: "cwd", values: ["."] };

/** Removes the tool's own cosmetic fields, and any field that only spells out its default value. */
export function withoutIgnoredFields({ ignoredFields = {} }: Tool, isHook: boolean, table: Table): Table {
  const { cosmetic, defaults, hookDefaults } = ignoredFields;
  const hasDefaultValue = (defaultValues: IgnoredFields["defaults"], key: string): boolean =>
    defaultValues !== undefined &&
    Object.hasOwn(defaultValues, key) &&
    toCanonicalText(defaultValues[key] ?? null) === toCanonicalText(table.get(key) ?? null);
  const isIgnored = (key: string): boolean =>
    cosmetic?.includes(key) || hasDefaultValue(defaults, key) || (isHook && hasDefaultValue(hookDefaults, key));
  return table.hasAny(isIgnored) ? table.without(isIgnored) : table;
}

/** Tests whether a value is one of these folders. It may end in `/` or `/.`, but `..` could lead through a link. */
export function isSameFolder(value: Value | undefined, folders: readonly string[]): boolean {
  return (
    typeof value === "string" && folders.some((folder) => ["", "/", "/.", "/./"].some((end) => value === folder + end))
  );
}

/**
 * Removes a working folder that is the tool's default. That is known only for a project's own settings: in the user's
 * settings or in a plugin, the same words can mean another folder.
 */
export function withoutDefaultFolder(
  { tool, project, plugin, nearby }: ReadContext,
  handler: Table,
  group?: Table,
): Table {
  const { key = "", values = [] } = tool.ignoredFields?.defaultFolder ?? {};
  const isDefault =
    isSameFolder(handler.get(key), values) && project !== undefined && !plugin && !nearby && !group?.has(key);
  return isDefault ? handler.without((name) => name === key) : handler;
}

/** Tests whether an item among events or servers is only a comment, such as `"_comment": "text"`. */
export function isComment({ context }: SettingsFile, key: string, value: Value): boolean {
  return (
    context.tool.ignoredFields?.cosmetic?.includes(key) === true &&
    toList(value).every((item) => typeof item === "string")
  );
}

/** Rewrites the home folder in the table's `env` as `$HOME`, if the tool has `expandsHome`. */
export function normalizeHomeInEnv({ tool, machine }: ReadContext, table: Table): Table {
  const originalEnv = table.table("env");
  if (!originalEnv || !tool.ignoredFields?.expandsHome) return table;
  const env = originalEnv.copy();
  for (const [name, value] of originalEnv) {
    if (typeof value !== "string") continue;
    const normalized = value.replaceAll("${HOME}/", "$HOME/").replaceAll(`${machine.home}/`, "$HOME/");
    env.set(name, ["${HOME}", machine.home].includes(value) ? "$HOME" : normalized);
  }
  return table.copy().set("env", env);
}
