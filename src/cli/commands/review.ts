import { changeName, changesNamed } from "../../compare/change-ids.ts";
import { evidenceFinder } from "../../evidence/evidence.ts";
import { type Dialogue, openDialogue } from "../../machine/dialogue.ts";
import { UserError } from "../../machine/errors.ts";
import type { Change } from "../../model/change.ts";
import { groupsOf } from "../../output/groups.ts";
import { counted } from "../../output/phrases.ts";
import { changesText, lines, reviewGroupText } from "../../output/text.ts";
import { acceptanceBy } from "../../store/apply-accepted.ts";
import { loadBaseline, unlessCorrupt } from "../../store/store.ts";
import { recordAnswer } from "../../workflows/baseline/alarms.ts";
import { requireNoLostBaseline } from "../../workflows/baseline/lost-baseline.ts";
import { saveBaseline } from "../../workflows/baseline/save-baseline.ts";
import { pendingAfter } from "../../workflows/decisions/pending-changes.ts";
import { maskerFor } from "../../workflows/reports/mask-digests.ts";
import { scanSelectedScopes } from "../../workflows/scopes/scan-scopes.ts";
import type { Command, Context } from "../invocation/command.ts";
import { warnOfGone } from "../printing/hints.ts";
import { groupNamer, styleOf } from "../printing/reports.ts";
import { warn } from "../printing/warnings.ts";

const KEYS = [
  { key: "y", words: ["yes"], does: "accept this change" },
  { key: "a", words: ["all"], does: "accept this one and the rest of its group, as they are listed above" },
  { key: "n", words: ["no", "s", "skip"], does: "skip it: check goes on reporting it" },
  { key: "m", words: ["note"], does: "add a note, which is kept with what you accept next" },
  { key: "q", words: ["quit"], does: "quit, and keep what you have accepted so far" },
];
const HELP = KEYS.map(({ key, does }) => `  ${key}  ${does}`);

async function decide(
  { out, args }: Context,
  { ask }: Dialogue,
  place: string,
): Promise<{ key: string; note?: string }> {
  let note = args.flags.get("--note");
  for (;;) {
    const answer = await ask(`(${place}) Accept? [y]es, [a]ll of the group, [n]o, [m] note, [q]uit, [?] `);
    const typed = answer?.trim().toLowerCase() ?? "q";
    const key = KEYS.find((one) => one.key === typed || one.words.includes(typed))?.key;
    if (key === undefined) out.write(lines(HELP));
    else if (key === "m") note = (await ask("Note: "))?.trim() || undefined;
    else return { key, note };
  }
}

interface Reviewed {
  /** All that were pending at the start. */
  changes: Change[];
  shown: Change[];
  accepted: number;
}

/** Asks about each change. */
async function walk(context: Context, dialogue: Dialogue): Promise<Reviewed> {
  const { machine, args, out } = context;
  const baseline = loadBaseline(context.dataDirectory());
  if (!baseline) requireNoLostBaseline(context);
  const surveyed = await scanSelectedScopes(context, baseline, { keeps: () => true });
  const pendingIn = await pendingAfter(context, baseline, surveyed);
  const { before, changes } = pendingIn(baseline);
  warnOfGone(context, surveyed.gone);
  if (!baseline)
    warn(context, "there is no baseline yet. Until you accept something, the first check will trust all that it finds");
  const extent = args.flags.has("--verbose") ? "whole" : "long";
  const withEvidence = await evidenceFinder({ snapshot: before }, surveyed.scan, {
    patch: true,
    extent,
    firstLine: false,
  });
  const [user, style] = [machine.userName(), styleOf(context)];
  const mask = maskerFor(context, [surveyed.scan]);
  const reviewed: Reviewed = { changes, shown: [], accepted: 0 };
  let done = 0;
  // Each decision is written at once, so that neither a quit nor a kill loses it.
  const accept = (chosen: Change[], note: string | undefined): void =>
    saveBaseline(context, (loaded, save) => {
      const pending = pendingIn(unlessCorrupt(loaded));
      const taken = changesNamed(chosen.map(changeName), pending.changes);
      save(pending.taking(taken, acceptanceBy(user, note), false));
      reviewed.accepted += taken.length;
    });
  for (const { name, changes: all } of groupsOf(changes, groupNamer(context))) {
    out.write(
      `\n${name}: ${counted(all.length, "change")}\n${all.length > 1 ? reviewGroupText(all.map(mask.change), style) : ""}`,
    );
    reviewed.shown = reviewed.shown.concat(all);
    for (const [index, change] of all.entries()) {
      const shown = withEvidence(change);
      out.write(`\n${changesText([mask.change(shown)], style)}`);
      // What can no longer be shown is not asked about.
      if (shown.evidence?.isStale) continue;
      const { key, note } = await decide(context, dialogue, `${done + index + 1}/${changes.length}`);
      if (key === "q") return reviewed;
      if (key !== "n") accept(key === "a" ? all.slice(index) : [change], note);
      if (key === "a") break;
    }
    done += all.length;
  }
  return reviewed;
}

async function run(context: Context): Promise<0> {
  const { args, out } = context;
  const dialogue = out.isTerminal() ? openDialogue() : undefined;
  if (!dialogue)
    throw new UserError(
      "review needs a terminal. Without one, read the changes with check --patch, and take them in with accept --only",
    );
  const { changes, shown, accepted } = await walk(context, dialogue).finally(dialogue.close);
  const latest = loadBaseline(context.dataDirectory());
  const surveyed = await scanSelectedScopes(context, latest);
  const { diffs, changes: left, all } = (await pendingAfter(context, latest, surveyed))(latest);
  const known = new Set(changesNamed(changes.map(changeName), left));
  const unseen = left.filter((change) => !known.has(change));
  if (unseen.length > 0)
    out.write(
      `\nThese changed while you were reviewing, and are not accepted:\n${changesText(unseen.map(maskerFor(context, [surveyed.scan]).change), styleOf(context))}`,
    );
  const stillShown = changesNamed(shown.map(changeName), left);
  recordAnswer(context, { diffs, pending: all, shown: [...stillShown, ...unseen], isDecision: true });
  const pending = left.length > 0 ? `; ${left.length} still pending` : "";
  const depth = accepted > 0 && args.flags.has("--deep") ? " Their scopes are now read deeply." : "";
  const isEmpty = changes.length + unseen.length === 0;
  out.write(isEmpty ? "Nothing to review.\n" : `\nAccepted ${counted(accepted, "change")}${pending}.${depth}\n`);
  return 0;
}

export const command: Command = {
  name: "review",
  operands: "[folder…]",
  summary: "Go through the changes one by one, each with its patch, and accept or skip it",
  details: [
    "Needs a terminal. It accepts exactly what it showed, even if a file changes meanwhile. The keys:",
    ...HELP,
  ].join("\n"),
  flags: ["--recursive", "--under", "--note", "--deep", "--all", "--verbose"],
  run,
};
