// Reads Antigravity's hooks.json, in which each table of events is under a name that the author chooses.

import { dirname } from "../../machine/paths.ts";
import { Table, type Value } from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import { mapFindings, withExtraRuns } from "../api/map-findings.ts";
import { type SettingsFile, withContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { createHandlerRuns } from "../shared/hooks/handler-commands.ts";
import { type HookSchema, readHooks } from "../shared/hooks/hook-table.ts";
import { pickKeys } from "../shared/settings/key-patterns.ts";

const HOOK_SCHEMA: HookSchema = {
  start: ["SessionStart"],
  notEvents: ["enabled", "description", "version", "$schema"],
  defaultType: "command",
};

/** Only the `enabled` next to the events has an effect, so it is hashed separately from a handler's own `enabled`. */
function withEnabled(finding: Finding<SettingsFile>, enabled: Value): Finding<SettingsFile> {
  const handlerEnabled = finding.fields.get("enabled");
  if (enabled === true && handlerEnabled === undefined) return finding;
  const fields = finding.fields.copy().set("enabled", [enabled, handlerEnabled ?? null]);
  return enabled === false
    ? { ...finding, fields, facts: ["it is turned off"], canBlock: false }
    : { ...finding, fields };
}

function readEvents(file: SettingsFile, events: Table): Results {
  return mapFindings(readHooks(file, HOOK_SCHEMA, { value: events, offset: events.offset }), (finding) => {
    const hook = withEnabled(finding, events.get("enabled") ?? true);
    // Antigravity ignores a handler's `cwd`, `env` and `args`, so the command is also followed without them.
    return withExtraRuns(hook, () => createHandlerRuns(pickKeys(finding.fields, "command"), file.context));
  });
}

export function* readNamedHooks(baseFile: SettingsFile): Results {
  const { root, context, path } = baseFile;
  const file = withContext(baseFile, { cwds: [...new Set([dirname(path), ...(context.cwds ?? ["."])])] });
  for (const events of root.values()) if (events instanceof Table) yield* readEvents(file, events);
  const unnamed = root.without((name) => root.get(name) instanceof Table);
  yield* readEvents(file, unnamed);
}
