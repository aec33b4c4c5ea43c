import { tableText } from "../output/tables.ts";
import { lines } from "../output/text.ts";
import { FLAGS, flagsOf } from "./invocation/arguments.ts";
import { type Command, PURPOSES } from "./invocation/command.ts";

function indented(rows: string[][]): string[] {
  return tableText(rows).map((row) => `  ${row}`);
}

export async function generalHelp(): Promise<string> {
  const groups = Object.entries(PURPOSES);
  const loaded = await Promise.all(groups.flatMap(([, loads]) => Object.values(loads).map((load) => load())));
  const rows = indented(loaded.map(({ command: { name, operands, summary } }) => [`${name} ${operands}`, summary]));
  return lines([
    "gledach-snare remembers what your coding agents and editors run by themselves, and speaks when that changes.",
    "",
    "Usage: gledach-snare <command> [flags]",
    "",
    ...groups.flatMap(([purpose, loads]) => [purpose, ...rows.splice(0, Object.keys(loads).length), ""]),
    ...indented([
      ["--help", "Show this help or, after a command, its flags (--deep, --json, --data-dir and others)"],
      ["--version", "Show the version"],
    ]),
    "",
    "Exit codes: 0 no difference, 1 a difference, 2 no answer could be given.",
  ]);
}

export function flagRows(command: Command): string[][] {
  return flagsOf(command).map((flag) => {
    const spec = FLAGS[flag];
    const own = command.flagHelp?.[flag] ?? spec.help;
    const help = flag === "--format" ? `${own}: ${command.formats?.join(", ")}` : own;
    return ["value" in spec ? `${flag} ${spec.value}` : "short" in spec ? `${spec.short}, ${flag}` : flag, help];
  });
}

export function commandHelp(command: Command): string {
  const usage = ["Usage: gledach-snare", command.name, command.operands, "[flags]"].filter(Boolean).join(" ");
  return lines([usage, "", `${command.summary}.`, command.details, "", ...indented(flagRows(command))]);
}
