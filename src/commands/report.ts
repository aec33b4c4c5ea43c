import { loadLatest } from "../baseline/store.ts";
import { printableJson } from "../output/report.ts";
import type { Command } from "./command.ts";
import { commandLine, dataOf } from "./steps.ts";

export const command: Command = {
  name: "report",
  operands: "",
  summary: "Print the last check's report, as JSON",
  details: "Prints latest.json from the data directory. It reads no settings.",
  flags: ["--json"],
  async run(context) {
    const latest = loadLatest(dataOf(context));
    const stream = !latest && context.args.flags.has("--json") ? context.err : context.out;
    stream.write(latest ? printableJson(latest) : `There is no report yet. Run: ${commandLine(context, "check")}\n`);
    return 0;
  },
};
