// The `forget` command.

import { formatCount } from "../../output/phrases.ts";
import { toSafePath } from "../../redact/safe.ts";
import { forgetFolders } from "../../workflows/decisions/forget.ts";
import type { Command, Context } from "../invocation/command.ts";
import { warn } from "../printing/warnings.ts";

async function run(context: Context): Promise<0> {
  const { host, args, out } = context;
  const { entryCounts, roots, warnings } = forgetFolders(host, args.operands);
  for (const warning of warnings) warn(context, warning);
  for (const [id, count] of entryCounts)
    out.write(`Forgot ${toSafePath(id)} and its ${formatCount(count, "entry", "entries")}.\n`);
  for (const root of roots)
    out.write(
      `--all no longer searches below ${toSafePath(root)}. The folders that were accepted there stay in the baseline.\n`,
    );
  return 0;
}

export const command: Command = {
  name: "forget",
  operands: "<folder…>",
  summary: "Remove a folder from the baseline",
  details:
    "The folder need not exist any more. It may also be a settings folder that an environment variable " + "named.",
  examples: [["gledach-snare forget ~/old-project", "Stop tracking a project that you have deleted"]],
  flags: [],
  run,
};
