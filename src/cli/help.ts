// Formats the output of `--help`.

import { formatTextTable } from "../output/tables.ts";
import { joinLines } from "../output/text.ts";
import { loadCommandGroups } from "./command-table.ts";
import { listAllowedFlags } from "./invocation/arguments.ts";
import type { Command } from "./invocation/command.ts";
import { FLAGS } from "./invocation/flags.ts";

/** Breaks each line of a text at spaces, so that none is longer than 100 characters. */
function wrapText(text: string): string {
  return text.replace(/(?=.{101})(.{1,100}) /g, "$1\n");
}

function formatIndentedTable(rows: string[][]): string[] {
  return formatTextTable(rows).map((row) => `  ${row}`);
}

export async function formatGeneralHelp(): Promise<string> {
  const groups = await loadCommandGroups();
  // All the commands go into one table, so that the columns line up across the groups.
  const rows = formatIndentedTable(
    groups.flatMap(({ commands }) => commands.map(({ name, operands, summary }) => [`${name} ${operands}`, summary])),
  );
  return joinLines([
    "gledach-snare remembers the commands that your coding agents and editors run automatically,",
    "and tells you when they change.",
    "",
    "Usage: gledach-snare <command> [flags]",
    "",
    ...groups.flatMap(({ heading, commands }) => [heading, ...rows.splice(0, commands.length), ""]),
    ...formatIndentedTable([
      ["--help", "Show this help. After a command, show its examples and flags"],
      ["--version", "Show the version"],
    ]),
    "",
    "Exit codes: 0 nothing changed, 1 something changed, 2 an error.",
  ]);
}

/** Returns the usage and the help text of each of a command's flags. */
export function listFlagRows(command: Command): string[][] {
  return listAllowedFlags(command).map((flag) => {
    const spec = FLAGS[flag];
    const usage = "value" in spec ? `${flag} ${spec.value}` : "short" in spec ? `${spec.short}, ${flag}` : flag;
    const help = command.flagHelp?.[flag] ?? spec.help;
    return [usage, flag === "--format" ? `${help}: ${command.formats?.join(", ")}` : help];
  });
}

export function formatExamples({ examples }: Command): string[] {
  return formatTextTable(examples.map(([commandLine, purpose]) => [commandLine, `# ${purpose}`]));
}

export function formatCommandHelp(command: Command): string {
  const usage = ["Usage: gledach-snare", command.name, command.operands, "[flags]"].filter(Boolean).join(" ");
  return joinLines([
    usage,
    "",
    `${command.summary}.`,
    "",
    wrapText(command.details),
    "",
    command.examples.length > 1 ? "Examples" : "Example",
    ...formatExamples(command).map((line) => `  ${line}`),
    "",
    "Flags",
    ...formatIndentedTable(listFlagRows(command)),
  ]);
}
