// `hooks.state."<source>:<event>:<group>:<handler>"` is Codex's record of one hook, which may be in any file or plugin.
import { Table } from "../../parsers/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { canBlock } from "../shared/hooks/blocking.ts";

/** The event of a record's key, as a hooks file spells it: `pre_tool_use` is `PreToolUse`. */
function eventOf(key: string): string {
  const words = key.split(":").at(-3)?.split("_") ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

/** The records that turn off a hook which can block. Turning it on again is quiet. */
export function* readDisabledHooks(file: SettingsFile): Results {
  for (const [name, record] of file.root.table("hooks")?.table("state") ?? []) {
    if (!(record instanceof Table) || record.get("enabled") !== false || !canBlock(eventOf(name))) continue;
    yield {
      kind: "finding",
      file,
      offset: record.offsetOf("enabled"),
      when: "auto",
      event: "hooks.state",
      name,
      type: "switch",
      fields: Table.of({ value: false }),
      text: "enabled: false",
      facts: ["the hook that this names is turned off, so it can no longer block"],
      quietWhen: "removed",
    };
  }
}
