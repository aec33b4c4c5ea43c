// Reads Kiro's three hook formats: a list with triggers, the editor's older `when` and `then`, and an agent's table of
// events.
import { lookUp, Table, type Value } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { isTurnedOff } from "../shared/hooks/blocking.ts";
import { createHandlerFinding, type FindingHeader, reportUnknownShape } from "../shared/hooks/handler.ts";
import { createHookHeader, type HookSchema, readHooks } from "../shared/hooks/hook-table.ts";
import { pickKeys } from "../shared/settings/key-patterns.ts";
import { isCosmetic } from "../shared/values/ignored-fields.ts";
import { valueToText } from "../shared/values/render.ts";

export const HOOK_SCHEMA: HookSchema = {
  start: ["SessionStart", "sessionStart", "AgentSpawn", "agentSpawn"],
  defaultType: "command",
};
const MANUAL_TRIGGERS = ["Manual", "manual", "userTriggered"];
/** The triggers that fire once a file has been edited, created or deleted. */
const FILE_TRIGGERS = /^file[A-Z]/;
const LEGACY_TYPES = new Map(Object.entries({ runCommand: "command", askAgent: "agent" }));

/** `extraFields` are the hook's other fields that decide whether it runs, such as `enabled`. */
function readAction(file: SettingsFile, trigger: Value, matcher: Value, action: Table, extraFields: Table): Results {
  const event = valueToText(trigger);
  if (MANUAL_TRIGGERS.includes(event)) return [];
  const { when, canBlock } = createHookHeader(HOOK_SCHEMA, event);
  const header: FindingHeader = {
    when,
    event,
    canBlock: canBlock && !FILE_TRIGGERS.test(event) && !isTurnedOff(extraFields),
    matcher: valueToText(matcher) || null,
    isHook: true,
    keys: ["command"],
  };
  const type = LEGACY_TYPES.get(action.string("type") ?? "");
  return [createHandlerFinding(file, header, type ? action.copy().set("type", type) : action, extraFields)];
}

function readListedHook(file: SettingsFile, value: Value, offset: number): Results {
  const [trigger, action] = value instanceof Table ? [value.string("trigger"), value.table("action")] : [];
  if (!(value instanceof Table) || trigger === undefined || !action)
    return reportUnknownShape(file, { when: "event", event: "hooks" }, { value, offset });
  const extraFields = value.without((key) => ["name", "trigger", "matcher", "action"].includes(key) || isCosmetic(key));
  return readAction(file, trigger, value.get("matcher") ?? "", action, extraFields);
}

function readLegacyHook(file: SettingsFile): Results {
  const { root } = file;
  if (!root.has("then")) return [];
  const [when, action] = [root.table("when"), root.table("then")];
  const trigger = when?.string("type");
  if (!when || trigger === undefined || !action)
    return reportUnknownShape(
      file,
      { when: "event", event: "hooks" },
      { value: pickKeys(root, "when", "then"), offset: 0 },
    );
  const [patterns, conditions] = [
    when.get("patterns") ?? [],
    when.without((key) => ["type", "patterns"].includes(key)),
  ];
  const extraFields = Table.of({ enabled: root.get("enabled"), when: conditions.size > 0 ? conditions : undefined });
  return readAction(file, trigger, [patterns].flat().map(valueToText).sort().join(", "), action, extraFields);
}

export function* readKiroHooks(file: SettingsFile): Results {
  yield* readLegacyHook(file);
  const found = lookUp(file.root, ["hooks"]);
  if (!Array.isArray(found?.value)) return yield* readHooks(file, HOOK_SCHEMA);
  for (const item of found.value) yield* readListedHook(file, item, found.offset);
}
