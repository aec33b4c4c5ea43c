// Reads the records in which Codex stores whether a hook is enabled. Each is under
// `hooks.state."<source>:<event>:<group>:<handler>"`, and may refer to a hook in any file or plugin.
import { Table } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { canBlock } from "../shared/hooks/blocking.ts";

/** Extracts the event from a record's key, in the spelling of hook files: `pre_tool_use` becomes `PreToolUse`. */
function parseEventName(key: string): string {
  const words = key.split(":").at(-3)?.split("_") ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

/** Reports the records that turn off a hook which can block actions. Turning the hook on again raises no alarm. */
export function* readDisabledHooks(file: SettingsFile): Results {
  for (const [name, record] of file.root.table("hooks")?.table("state") ?? []) {
    if (!(record instanceof Table) || record.get("enabled") !== false || !canBlock(parseEventName(name))) continue;
    yield {
      kind: "finding",
      file,
      offset: record.getKeyOffset("enabled"),
      when: "auto",
      event: "hooks.state",
      name,
      type: "switch",
      fields: Table.of({ value: false }),
      text: "enabled: false",
      facts: ["the named hook is turned off, so it can no longer block"],
      quietWhen: "removed",
    };
  }
}
