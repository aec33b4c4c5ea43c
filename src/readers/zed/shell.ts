// Parses the `shell` setting of Zed's terminal or of a task.
import { Table, type Value } from "../../parsers/common/value.ts";
import { pickKeys, renameKeys } from "../shared/settings/key-patterns.ts";

/** Converts `{ program }` or `{ with_arguments: { program, args } }` to `{ command, args }`. */
export function parseShellSetting(value: Value | undefined): Table | undefined {
  const shell = value instanceof Table && value.size === 1 ? (value.table("with_arguments") ?? value) : undefined;
  if (shell?.string("program") === undefined) return undefined;
  return renameKeys(pickKeys(shell, "program", "args"), { program: "command" }).set("args", shell.get("args") ?? []);
}
