// The `explain` command.

import { formatExplanation } from "../../output/explain/explain.ts";
import { EXPLAIN_AS_MARKDOWN, EXPLAIN_AS_TEXT } from "../../output/explain/render.ts";
import { formatNothingFound } from "../../output/phrases.ts";
import { explainEntries } from "../../workflows/inspect/explain.ts";
import type { Command, Context } from "../invocation/command.ts";
import { getFormat, toScopeOptions } from "../invocation/options.ts";
import { createScanObserver } from "../printing/observers.ts";

async function run(context: Context): Promise<0> {
  const { host, args, out } = context;
  const options = { scopes: toScopeOptions(args), ids: args.ids };
  const { all, selected, acceptances, isDeep } = await explainEntries(host, options, createScanObserver(context));
  const layout = getFormat(args) === "markdown" ? EXPLAIN_AS_MARKDOWN : EXPLAIN_AS_TEXT;
  if (selected.length === 0) out.write(formatNothingFound(isDeep));
  else out.write(formatExplanation({ all, shown: selected, accepted: acceptances }, layout));
  return 0;
}

export const command: Command = {
  name: "explain",
  operands: "[folder…]",
  summary: "Show when each entry runs, which scripts it uses, and who accepted it",
  details:
    "Reads the files again and writes nothing. It always follows scripts, and --deep adds servers, plugins and " +
    "the rest.",
  examples: [["gledach-snare explain --under scripts", "Explain the entries in one folder"]],
  flags: ["--recursive", "--only", "--under", "--deep", "--no-deep", "--all", "--format"],
  formats: ["text", "markdown"],
  run,
};
