// The question that `review` asks, and the keys that answer it.

import type { Prompt } from "../../machine/prompt.ts";
import { joinLines } from "../../output/text.ts";
import type { Context } from "../invocation/command.ts";

const CHOICES = [
  { key: "y", aliases: ["yes"], label: "[y]es", help: "accept what was just shown" },
  {
    key: "a",
    aliases: ["all"],
    label: "[a]ll of the group",
    help: "accept it and the remaining changes in the same plugin or repository",
  },
  { key: "n", aliases: ["no", "s", "skip"], label: "[n]o", help: "skip it; check keeps reporting it" },
  { key: "e", aliases: ["each"], label: "[e]ach with its patch", help: "go through a group's changes one by one" },
  { key: "w", aliases: ["whole"], label: "[w]hole patch", help: "show what a long patch left out" },
  { key: "m", aliases: ["note"], label: "[m] note", help: "add a note to what you accept next" },
  { key: "q", aliases: ["quit"], label: "[q]uit", help: "quit, and keep what you have accepted so far" },
] as const;

export type ReviewKey = (typeof CHOICES)[number]["key"];

export interface Decision {
  key: ReviewKey;
  note?: string;
}

export const REVIEW_KEY_HELP = CHOICES.map(({ key, help }) => `  ${key}  ${help}`);

/**
 * Asks until the user decides. `extraKeys` are offered besides those of every question. `a` is always understood, since
 * it means the same as `y` where nothing else is in the group. The end of the input counts as quitting.
 */
export async function askForDecision(
  { out }: Context,
  { ask }: Prompt,
  position: string,
  extraKeys: readonly ReviewKey[],
  initialNote: string | undefined,
): Promise<Decision> {
  const offered = CHOICES.filter(({ key }) => "ynmq".includes(key) || extraKeys.includes(key));
  let note = initialNote;
  for (;;) {
    const answer = await ask(`(${position}) Accept? ${offered.map(({ label }) => label).join(", ")}, [?] help `);
    const typed = answer?.trim().toLowerCase() ?? "q";
    const choice = CHOICES.find(({ key, aliases }) => [key, ...aliases].some((word) => word === typed));
    if (!choice || !(offered.includes(choice) || choice.key === "a")) out.write(joinLines(REVIEW_KEY_HELP));
    else if (choice.key === "m") note = (await ask("Note: "))?.trim() || undefined;
    else return { key: choice.key, note };
  }
}
