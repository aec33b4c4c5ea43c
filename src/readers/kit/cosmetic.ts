// The fields of a handler or a server that do not decide what runs, and so are not hashed.
import { canonical } from "../../formats/canonical.ts";
import type { Table } from "../../formats/value.ts";
import type { Tool } from "./tool.ts";

/** These hold for every tool, and stored hashes depend on that. A further field belongs in its own tool's module. */
const COSMETIC = new Set([
  ...["timeout", "statusMessage", "description", "async", "asyncRewake", "once", "onFailure", "continueOnBlock"],
  ...["failClosed", "loop_limit", "additionalContextLimit", "show_output"],
  ...["padding", "refreshInterval", "refreshIntervalMs", "updateIntervalMs", "hideVimModeIndicator"],
]);
const TIMEOUT = /^(?:startup|tool|shutdown|hook)?[_-]?time[_-]?out[_-]?(?:s|ms|secs?|seconds|millis|milliseconds)?$/i;

export function isCosmetic(key: string): boolean {
  return COSMETIC.has(key) || TIMEOUT.test(key);
}

/** Without the tool's own cosmetic fields, and those that only spell out its defaults. */
export function withoutHarmless({ cosmetic = [], defaults = {} }: Tool, table: Table): Table {
  const isDefault = (key: string): boolean =>
    Object.hasOwn(defaults, key) && canonical(defaults[key] ?? null) === canonical(table.get(key) ?? null);
  return table.without((key) => cosmetic.includes(key) || isDefault(key));
}
