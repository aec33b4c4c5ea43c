import { loadBaseline, unlessCorrupt, updateBaseline } from "../baseline/store.ts";
import { acceptanceBy } from "../baseline/take-in.ts";
import { witness } from "../entries/evidence/evidence.ts";
import { openDialogue } from "../machine/dialogue.ts";
import { Stop } from "../machine/errors.ts";
import type { Change } from "../model/change.ts";
import { type Group, groupsOf } from "../output/groups.ts";
import { counted } from "../output/phrases.ts";
import { changesText, lines, overviewText } from "../output/text.ts";
import type { Command, Context } from "./command.ts";
import { warnOfGone } from "./hints.ts";
import { groupNamer, styleOf } from "./printing.ts";
import { survey } from "./survey.ts";
import { pendingIn } from "./taking.ts";
import { warn } from "./warnings.ts";

const KEYS = {
  y: "accept this change",
  a: "accept this one and the rest of its group, as they are listed above",
  n: "skip it: check goes on reporting it",
  m: "add a note, which is kept with what you accept next",
  q: "quit, and keep what you have accepted so far",
};

type Decision = { key: "y" | "a" | "n" | "q"; note?: string };

/** An id covers its entry's hash, so this is one change as it was shown and no other. */
function nameOf({ change, entry }: Change): string {
  return `${change === "REMOVED" ? "-" : "+"}${entry.id}`;
}

async function decide(
  { out, args }: Context,
  ask: (question: string) => Promise<string | undefined>,
  place: string,
): Promise<Decision> {
  let note = args.flags.get("--note");
  for (;;) {
    const answer = await ask(`(${place}) Accept? [y]es, [a]ll of the group, [n]o, [m] note, [q]uit, [?] `);
    const key =
      answer === undefined
        ? "q"
        : answer
            .trim()
            .toLowerCase()
            .replace(/^(?:s|skip|no)$/, "n")
            .replace(/^(y)es$|^(a)ll$|^(q)uit$/, "$1$2$3");
    if (key === "y" || key === "a" || key === "n" || key === "q") return { key, note };
    if (key === "m" || key === "note") note = (await ask("Note: "))?.trim() || undefined;
    else out.write(lines(Object.entries(KEYS).map(([name, does]) => `  ${name}  ${does}`)));
  }
}

async function run(context: Context): Promise<0> {
  const { machine, args, out } = context;
  const dialogue = out.isTerminal() ? openDialogue() : undefined;
  if (!dialogue)
    throw new Stop(
      "review needs a terminal. Without one, read the changes with check --patch, and take them in with accept --only",
    );
  try {
    const data = context.dataDirectory();
    const baseline = loadBaseline(data);
    const surveyed = await survey(context, baseline, { keeps: () => true });
    const { before, changes } = pendingIn(context, baseline, surveyed);
    warnOfGone(context, surveyed.gone);
    if (changes.length === 0) {
      out.write("Nothing to review.\n");
      return 0;
    }
    const withEvidence = await witness({ snapshot: before }, surveyed.scan, {
      patch: true,
      extent: args.flags.has("--verbose") ? "whole" : "long",
      firstLine: false,
    });
    const user = await machine.userName();
    const style = styleOf(context);
    const accepted: Change[] = [];
    // Each decision is written at once, so that neither a quit nor a kill loses it.
    const accept = (shown: Change[], note: string | undefined): void => {
      const names = shown.map(nameOf);
      const isTaken = (change: Change): boolean =>
        names.includes(nameOf(change)) && names.splice(names.indexOf(nameOf(change)), 1).length > 0;
      updateBaseline(
        data,
        (message) => warn(context, message),
        (loaded, save) =>
          save(pendingIn(context, unlessCorrupt(loaded), surveyed).taking(isTaken, acceptanceBy(user, note))),
      );
      for (const change of shown) accepted.push(change);
    };
    let done = 0;
    const reviewGroup = async ({ name, changes: all }: Group): Promise<boolean> => {
      out.write(`\n${name}: ${counted(all.length, "change")}\n${all.length > 1 ? overviewText(all, style) : ""}`);
      for (const [index, change] of all.entries()) {
        out.write(`\n${changesText([withEvidence(change)], style)}`);
        const { key, note } = await decide(context, dialogue.ask, `${done + index + 1}/${changes.length}`);
        if (key === "q") return false;
        if (key !== "n") accept(key === "a" ? all.slice(index) : [change], note);
        if (key === "a") break;
      }
      done += all.length;
      return true;
    };
    for (const group of groupsOf(changes, groupNamer(context))) if (!(await reviewGroup(group))) break;
    dialogue.close();
    const latest = loadBaseline(data);
    const left = pendingIn(context, latest, await survey(context, latest)).changes;
    const seen = new Set(changes.map(nameOf));
    const unseen = left.filter((change) => !seen.has(nameOf(change)));
    if (unseen.length > 0)
      out.write(`\nThese changed while you were reviewing, and are not accepted:\n${changesText(unseen, style)}`);
    out.write(
      `\nAccepted ${counted(accepted.length, "change")}${left.length > 0 ? `; ${left.length} still pending` : ""}.\n`,
    );
    return 0;
  } finally {
    dialogue.close();
  }
}

export const command: Command = {
  name: "review",
  operands: "[folder…]",
  summary: "Go through the changes one by one, each with its patch, and accept or skip it",
  details: `Needs a terminal. It accepts exactly what it showed, even if a file changes meanwhile. The keys:\n${Object.entries(
    KEYS,
  )
    .map(([key, does]) => `  ${key}  ${does}`)
    .join("\n")}`,
  flags: ["--under", "--note", "--deep", "--no-deep", "--all", "--verbose"],
  run,
};
