// Reads inline shell (!`command`) in OpenCode's commands and skills.
import { Table, toStringList } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { createHandlerFinding } from "../shared/hooks/handler.ts";
import { substituteText } from "../shared/values/substitutions.ts";

/** OpenCode runs it anywhere, even directly after a word. Variables may follow the `!`, since they can be empty. */
const INLINE_SHELL = /!(?=(?:(?:\$\{|\{env:)\w{1,99}\}){0,99}`([^`]+)`)/g;

const HEADER = { when: "event", event: "inlineShell", type: "command" } as const;

function findInlineCommands(text: string): { command: string; offset: number }[] {
  return [...text.matchAll(INLINE_SHELL)]
    .map(({ 1: rawCommand = "", index }) => ({ command: rawCommand.replaceAll("\r\n", "\n").trim(), offset: index }))
    .filter(({ command }) => command !== "");
}

/**
 * Reads a command template in the settings. A file that the template inserts may be a secret, so a command is shown
 * only if it is written in the template or is wholly inside one inserted file.
 */
export function* readCommandTemplate(file: SettingsFile, text: string, offset: number, name?: string): Results {
  const { context } = file;
  const header = { ...HEADER, name };
  const rawByExpanded = new Map(
    findInlineCommands(text).map(({ command }) => [substituteText(context, command).trim(), command]),
  );
  const commandsInFiles = new Set(
    [...(context.substitutions?.values() ?? [])]
      .flatMap(toStringList)
      .flatMap(findInlineCommands)
      .map((match) => match.command),
  );
  for (const { command } of findInlineCommands(substituteText(context, text))) {
    const displayCommand = rawByExpanded.get(command) ?? (commandsInFiles.has(command) ? command : undefined);
    const finding = createHandlerFinding(file, header, Table.at(offset).set("command", displayCommand ?? command));
    yield displayCommand !== undefined
      ? finding
      : { ...finding, fields: Table.of({ env: finding.fields }), text: `a command that is put together from: ${text}` };
  }
}

export function readMarkdownTemplate(file: SettingsFile): Results {
  const read = (): Results =>
    findInlineCommands(file.root.string("text") ?? "").map(({ command, offset }) =>
      createHandlerFinding(file, HEADER, Table.at(offset).set("command", command)),
    );
  return [{ kind: "part", file, read }];
}
