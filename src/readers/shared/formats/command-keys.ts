// The format of INI files in which a few keys hold a command, such as AWS's config. Such a file may also hold secrets,
// so no other key is parsed. Unlike in .npmrc, a `;` or `#` within a line is part of the value.
import { decodeAllWays } from "../../../parsers/common/decode.ts";
import { Table } from "../../../parsers/common/value.ts";
import type { Format } from "../../api/tool.ts";

/** Lists each of the `keys` as `{ section, command }`, once for each time that it is set. */
function parseCommandKeys(text: string, keys: readonly string[]): Table {
  const table = new Table();
  let section: string | undefined;
  let previous: { setting: Table; indent: number } | undefined;
  for (const { 0: raw, index: offset } of text.matchAll(/[^\r\n]+/g)) {
    const [line, indent] = [raw.trim(), raw.search(/\S/)];
    if (/^(?:[#;]|$)/.test(line)) continue;
    const [assignment = "", name = ""] = /^([\w.-]+)\s*[=:]/.exec(line) ?? [];
    const key = name.toLowerCase();
    if (keys.includes(key)) {
      previous = { setting: Table.at(offset).set("command", line.slice(assignment.length).trim()), indent };
      table.append(key, previous.setting.set("section", section ?? null), offset);
    } else if (previous && indent > previous.indent && !key.startsWith("aws_")) {
      // A line that is indented further continues the value. Not every parser agrees, so it may also be an AWS key.
      previous.setting.set("command", `${previous.setting.get("command")} ${line}`);
    } else {
      previous = undefined;
      section = /^\[([^\]]*)\]/.exec(line)?.[1]?.trim() ?? section;
    }
  }
  return table;
}

/** `keys` must be in lower case. */
export function commandKeysFormat(keys: readonly string[]): Format {
  return {
    read: (bytes) => decodeAllWays(bytes).map((text) => ({ text, value: parseCommandKeys(text, keys), problems: [] })),
  };
}
