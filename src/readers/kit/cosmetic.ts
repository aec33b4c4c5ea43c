// The fields of a handler or a server that do not decide what runs, and so are not hashed.
import { canonical } from "../../formats/canonical.ts";
import type { Table } from "../../formats/value.ts";
import type { Rules } from "../../model/rules.ts";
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

/** Without the fields that these rules take for the tool's own cosmetic ones, or for its defaults spelled out. */
export function withoutHarmless({ harmless = [] }: Tool, rules: Rules, table: Table): Table {
  return table.without((key) =>
    harmless.some(({ since, cosmetic = [], defaults = {} }) => {
      const isDefault =
        Object.hasOwn(defaults, key) && canonical(defaults[key] ?? null) === canonical(table.get(key) ?? null);
      return since <= rules && (isDefault || cosmetic.includes(key));
    }),
  );
}
