// The `doctor` command.

import { diagnose } from "../../workflows/inspect/doctor.ts";
import type { Command, Context } from "../invocation/command.ts";
import { toScopeOptions } from "../invocation/options.ts";
import { formatDiagnosis } from "../printing/diagnosis.ts";
import { createScanObserver } from "../printing/observers.ts";

async function run(context: Context): Promise<0> {
  const diagnosis = await diagnose(context.host, toScopeOptions(context.args), createScanObserver(context));
  context.out.write(formatDiagnosis(context, diagnosis));
  return 0;
}

export const command: Command = {
  name: "doctor",
  operands: "[folder…]",
  summary: "Show the data directory, the baseline's health and which settings files exist",
  details: "Lists problems first. It writes nothing, and never prints a hook's command.",
  flags: ["--deep", "--no-deep", "--verbose"],
  flagHelp: { "--verbose": "List every file, empty location, folder and branch" },
  run,
};
