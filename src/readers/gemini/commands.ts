// Reads the custom commands of Gemini CLI and its forks. When the user types such a command, each `!{…}` in its prompt
// is run in a shell.
import { Table } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { TEXT_FILE, TOML_FILE } from "../shared/formats/formats.ts";
import { createHandlerFinding } from "../shared/hooks/handler.ts";
import type { FileKind } from "../shared/plugins/plugin.ts";

/** Finds each `!{command}` and its offset. Braces may nest inside a command, and cannot be escaped. */
function* findInlineCommands(prompt: string): Iterable<{ command: string; offset: number }> {
  let [depth, offset] = [0, 0];
  for (const { 0: brace, index } of prompt.matchAll(/!?\{|\}/g)) {
    if (depth === 0 && brace !== "!{") continue;
    if (depth === 0) offset = index;
    depth += brace === "}" ? -1 : 1;
    if (depth === 0)
      yield {
        command: prompt
          .slice(offset + 2, index)
          .trim()
          .replaceAll("\r\n", "\n"),
        offset,
      };
  }
}

function* readPrompt(file: SettingsFile, key: string, toFileOffset: (offset: number) => number): Results {
  const header = { when: "event", event: "inlineShell", type: "command" } as const;
  for (const { command, offset } of findInlineCommands(file.root.string(key) ?? ""))
    if (command) yield createHandlerFinding(file, header, Table.at(toFileOffset(offset)).set("command", command));
}

export const TOML_COMMANDS: FileKind = {
  key: "commands",
  pattern: "**/*.toml",
  format: TOML_FILE,
  description: "each `!{command}` in the prompt, but no prose",
  read: (file) => readPrompt(file, "prompt", () => file.root.getKeyOffset("prompt")),
};

export const MARKDOWN_COMMANDS: FileKind = {
  ...TOML_COMMANDS,
  pattern: "**/*.md",
  format: TEXT_FILE,
  read: (file) => readPrompt(file, "text", (offset) => offset),
};
