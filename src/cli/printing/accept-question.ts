// The question that `accept` asks before it takes changes of high risk that no alarm has shown.

import { UserError } from "../../machine/errors.ts";
import { openPrompt } from "../../machine/prompt.ts";
import type { ChangeDescriber } from "../../workflows/decisions/accept.ts";
import type { Context } from "../invocation/command.ts";
import { getAlarmEvidenceOptions, printAlarm } from "./reports.ts";

/** If stdin is not a terminal, nobody can answer, and the result is true. Throws if the user interrupts the question. */
export async function confirmHighRisk(context: Context, describe: ChangeDescriber): Promise<boolean> {
  const prompt = openPrompt();
  if (!prompt) return true;
  try {
    const changes = await describe(getAlarmEvidenceOptions(context));
    printAlarm(context, changes);
    const [subject, pronoun] = changes.length === 1 ? ["this change", "it"] : ["these changes", "them"];
    const answer = await prompt.ask(`No alarm has shown ${subject}. Trust ${pronoun}? [y/N] `);
    context.out.write("\n");
    if (answer === undefined) throw new UserError("the question was not answered. Nothing was accepted");
    return /^y(?:es)?$/i.test(answer.trim());
  } finally {
    prompt.close();
  }
}
