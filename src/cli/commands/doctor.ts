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
  summary: "Show whether the baseline and the guards are in order",
  details:
    "Shows problems first, and then the data directory, the baseline, the guards that init set up and the " +
    "settings files that exist. It writes nothing, and never prints a hook's command.",
  examples: [["gledach-snare doctor", "Check the installation"]],
  flags: ["--deep", "--no-deep", "--verbose"],
  flagHelp: { "--verbose": "List every file, empty location, folder and branch" },
  run,
};
