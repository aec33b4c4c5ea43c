// The interactive part of `review`, which shows each change and asks whether to accept it.

import type { Prompt } from "../../machine/prompt.ts";
import type { Change } from "../../model/change.ts";
import { formatCount } from "../../output/phrases.ts";
import { formatChanges, formatReviewGroup, joinLines } from "../../output/text.ts";
import type { Review } from "../../workflows/decisions/review.ts";
import type { Context } from "../invocation/command.ts";
import { getTextStyle, groupChanges } from "./reports.ts";
import { warn } from "./warnings.ts";

const CHOICES = [
  { key: "y", aliases: ["yes"], help: "accept this change" },
  { key: "a", aliases: ["all"], help: "accept this change and the rest of its group, as listed above" },
  { key: "n", aliases: ["no", "s", "skip"], help: "skip this change; check keeps reporting it" },
  { key: "m", aliases: ["note"], help: "add a note to the change that you accept next" },
  { key: "q", aliases: ["quit"], help: "quit, and keep what you have accepted so far" },
];

export const REVIEW_KEY_HELP = CHOICES.map(({ key, help }) => `  ${key}  ${help}`);

/** Asks until the user decides. The end of the input counts as quitting. */
async function askForDecision(
  { out, args }: Context,
  { ask }: Prompt,
  position: string,
): Promise<{ key: string; note?: string }> {
  let note = args.flags.get("--note");
  for (;;) {
    const answer = await ask(`(${position}) Accept? [y]es, [a]ll of the group, [n]o, [m] note, [q]uit, [?] `);
    const typed = answer?.trim().toLowerCase() ?? "q";
    const key = CHOICES.find((choice) => choice.key === typed || choice.aliases.includes(typed))?.key;
    if (key === undefined) out.write(joinLines(REVIEW_KEY_HELP));
    else if (key === "m") note = (await ask("Note: "))?.trim() || undefined;
    else return { key, note };
  }
}

/** `shown` in the result has every change that was printed before the user quit. */
export async function askAboutChanges(
  context: Context,
  dialogue: Prompt,
  review: Review,
): Promise<{ shown: Change[]; acceptedCount: number }> {
  const { out } = context;
  const style = getTextStyle(context);
  let shown: Change[] = [];
  let acceptedCount = 0;
  for (const { name, changes } of groupChanges(context, review.changes)) {
    const overview = changes.length > 1 ? formatReviewGroup(changes.map(review.maskChange), style) : "";
    out.write(`\n${name}: ${formatCount(changes.length, "change")}\n${overview}`);
    const groupStart = shown.length;
    shown = shown.concat(changes);
    for (const [index, change] of changes.entries()) {
      const detailed = review.addEvidence(change);
      out.write(`\n${formatChanges([review.maskChange(detailed)], style)}`);
      // The file has changed since the scan, so this change can no longer be shown and is not offered for acceptance.
      if (detailed.evidence?.isStale) continue;
      const position = `${groupStart + index + 1}/${review.changes.length}`;
      const { key, note } = await askForDecision(context, dialogue, position);
      if (key === "q") return { shown, acceptedCount };
      if (key === "n") continue;
      const saved = review.accept(key === "a" ? changes.slice(index) : [change], note);
      warn(context, saved.warning);
      acceptedCount += saved.acceptedCount;
      if (key === "a") break;
    }
  }
  return { shown, acceptedCount };
}
