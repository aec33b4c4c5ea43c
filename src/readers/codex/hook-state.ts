// `hooks.state."<source>:<event>:<group>:<handler>"` is Codex's record of one hook, which may be in any file or plugin.
import { Table } from "../../formats/value.ts";
import { canBlock } from "../kit/blocking.ts";
import type { Results } from "../kit/results.ts";
import type { SettingsFile } from "../kit/site.ts";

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
