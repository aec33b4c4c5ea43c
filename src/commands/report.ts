import { loadLatest } from "../baseline/latest.ts";
import { printableJson } from "../output/json.ts";
import type { Command } from "./command.ts";
import { checkHint } from "./hints.ts";

export const command: Command = {
  name: "report",
  operands: "",
  summary: "Print the last check's report, as JSON",
  details: "Prints latest.json from the data directory. It reads no settings.",
  flags: ["--json"],
  async run(context) {
    const latest = loadLatest(context.dataDirectory());
    const stream = !latest && context.args.flags.has("--json") ? context.err : context.out;
    stream.write(latest ? printableJson(latest) : checkHint(context));
    return 0;
  },
};
