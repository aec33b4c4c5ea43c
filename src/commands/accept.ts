import { baselinePath } from "../baseline/data-files.ts";
import { CorruptBaseline, type Loaded, loadEvenIfCorrupt } from "../baseline/store.ts";
import { acceptanceBy } from "../baseline/take-in.ts";
import { entriesOf } from "../entries/order.ts";
import { safePath } from "../entries/safe.ts";
import { Stop } from "../machine/errors.ts";
import type { Change } from "../model/change.ts";
import type { Remembered } from "../model/remembered.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { counted } from "../output/phrases.ts";
import { changesText, lines } from "../output/text.ts";
import { changesNamed, namesShown, openAlarms, recordAnswer } from "./alarms.ts";
import type { Flag } from "./arguments.ts";
import type { Command, Context } from "./command.ts";
import { hasPatch, warnOfGone } from "./hints.ts";
import { findLostBaseline } from "./lost-baseline.ts";
import { pendingAfter } from "./pending.ts";
import { alarmText, styleOf, withEvidence } from "./printing.ts";
import { saveBaseline } from "./saving.ts";
import { requireScopes, skipRows } from "./skips.ts";
import { survey } from "./survey.ts";
import { warn } from "./warnings.ts";

/** An id covers its hook's hash, so an id that was shown before an edit matches nothing after it. */
function requirePending(ids: Set<string>, changes: Change[], scan: Snapshot): void {
  const pending = new Set(changes.map(({ entry }) => entry.id));
  const unknown = [...ids].find((id) => !pending.has(id));
  if (unknown === undefined) return;
  const why = entriesOf(scan).some(({ id }) => id === unknown)
    ? "is already accepted"
    : "matches no pending change: its hook has changed since it was shown, or it needs other folders or flags";
  throw new Stop(`${unknown} ${why}. Nothing was accepted; run check --verbose again`);
}

/** What became of the depth of a corrupt baseline that was replaced with neither --deep nor --no-deep. */
function depthAfter({ depths }: CorruptBaseline, { scopes }: Snapshot): string | undefined {
  const lost = scopes.find(({ scope, coverage }) => !coverage.deep && !depths.has(scope.id));
  if (!lost) return scopes.some(({ coverage }) => coverage.deep) ? "it was deep, and so is the new one" : undefined;
  const what = lost.scope.kind === "user" ? "it" : lost.scope.id;
  return `whether ${what} was deep cannot be told, and now it is not. If you used --deep, run accept --deep`;
}

/** What is said of the choices that are remembered. */
const CHOICES: Partial<Record<Flag, string>> = {
  "--deep": "These scopes are now read deeply.",
  "--no-deep": "These scopes are now read without --deep.",
  "--recursive": "check --all now also finds the folders that are added below.",
  "--no-skip": "Their earlier patterns to skip are forgotten.",
  "--repo": "Each branch that you accept here is now quiet on every branch and in every worktree.",
  "--no-repo": "The accepted states of other branches are forgotten.",
};

/** Prints the changes that arrived after the last alarm. They are never folded. */
function printUnseen(context: Context, unseen: readonly Change[]): void {
  const [are, them] = unseen.length === 1 ? ["is", "it"] : ["are", "them"];
  const heading = `${counted(unseen.length, "change")} ${are} not accepted, because the last alarm did not show ${them}:`;
  context.out.write(`\n${heading}\n${changesText(unseen, styleOf(context))}`);
  const edits = hasPatch(unseen) ? "To see the edits, run check --patch. " : "";
  context.err.write(`${edits}To trust ${them}, run this command again.\n`);
}

async function run(context: Context): Promise<0 | 1> {
  const { machine, args } = context;
  if (args.flags.has("--under") && (args.flags.has("--skip") || args.flags.has("--no-skip")))
    throw new Stop("patterns to skip are kept for whole scopes, so they cannot be changed with --under");
  const data = context.dataDirectory();
  const ids = new Set(args.ids);
  const file = args.flags.get("--approved");
  const approver = file === undefined ? file : (await import("./approved.ts")).approverFrom(context, file);
  // Only accepting everything can replace a corrupt baseline.
  const usable = (loaded: Loaded): Remembered | undefined => {
    if (loaded instanceof CorruptBaseline && (ids.size > 0 || approver || args.flags.has("--under"))) throw loaded;
    return loaded instanceof CorruptBaseline ? undefined : loaded;
  };
  // An alarm that is raised from now on is not the one that the user is answering.
  const alarms = openAlarms(context);
  const before = loadEvenIfCorrupt(data);
  const corrupt = before instanceof CorruptBaseline ? before : undefined;
  const lost = before ? undefined : findLostBaseline(context);
  const depths = lost ? new Map([["user", lost.wasDeep]]) : corrupt?.depths;
  const keeps = (): boolean => alarms.byScope.size > 0;
  const surveyed = await survey(context, usable(before), { depths, keeps, deepensFolders: approver?.isDeep });
  const { scan, gone } = surveyed;
  requireScopes(context, scan);
  const pendingIn = await pendingAfter(context, usable(before), surveyed, approver);
  const shownNames = ids.size > 0 || approver ? undefined : namesShown(alarms, scan);
  const accepted = acceptanceBy(machine.userName(), args.flags.get("--note"));
  const {
    before: compared,
    diffs,
    changes,
    all,
    taken,
  } = saveBaseline(context, (loaded, save) => {
    const pending = pendingIn(usable(loaded));
    requirePending(ids, pending.changes, scan);
    const shown = shownNames && new Set(changesNamed(shownNames, pending.changes));
    const isTaken = (change: Change): boolean =>
      (ids.size === 0 || ids.has(change.entry.id)) &&
      pending.approved?.has(change) !== false &&
      shown?.has(change) !== false;
    const chosen = pending.changes.filter(isTaken);
    save(pending.taking(chosen, accepted, true));
    return { ...pending, taken: new Set(chosen) };
  });
  const choosesDepth = args.flags.has("--deep") || args.flags.has("--no-deep");
  const ofDepth = corrupt && !choosesDepth && depthAfter(corrupt, scan);
  if (ofDepth) warn(context, ofDepth);
  const depth = choosesDepth ? "" : lost?.wasDeep ? ", deep as before" : ", without --deep";
  if (lost) warn(context, `${lost.what}. This starts a new one${depth}`);
  warnOfGone(context, gone);
  const left = all.filter((change) => !taken.has(change));
  const unseen = shownNames ? changes.filter((change) => !taken.has(change)) : [];
  const pending = left.length > 0 ? `; ${left.length} still pending` : "";
  const chosen = Object.entries(CHOICES).flatMap(([flag, said]) => (args.flags.has(flag as Flag) ? [` ${said}`] : []));
  if (approver?.isDeep && !args.flags.has("--deep"))
    chosen.push(" The approvals are deep, so these folders are read deeply.");
  const summary =
    taken.size > 0
      ? `Accepted ${counted(taken.size, "change")} into ${safePath(baselinePath(data))}${pending}.`
      : `Nothing ${unseen.length > 0 ? "was accepted" : "new to accept"}${pending}.`;
  context.out.write(`${await alarmText(context, [...taken])}${summary}${chosen.join("")}\n`);
  if (args.patterns.length > 0) context.out.write(lines(skipRows(scan).map((row) => `--skip ${row.join(" ")}.`)));
  if (unseen.length > 0) printUnseen(context, await withEvidence(context, unseen, scan, { snapshot: compared }));
  recordAnswer(context, { diffs, pending: left, shown: unseen, addsToShown: true });
  return unseen.length > 0 ? 1 : 0;
}

export const command: Command = {
  name: "accept",
  operands: "[folder…]",
  summary: "Trust the changes that check showed or, with no alarm, what is there now",
  details:
    "Reads the same scopes as check and replaces only those. After an alarm, a change that it did not show is printed\n" +
    "and left pending, with exit code 1. --deep, --no-deep and --skip are remembered for the scopes, --repo for their\n" +
    "repository, and -r for the folders named.",
  flags: [
    "--recursive",
    "--approved",
    "--only",
    "--under",
    "--note",
    "--deep",
    "--no-deep",
    "--skip",
    "--no-skip",
    "--repo",
    "--no-repo",
    "--all",
    "--verbose",
  ],
  flagHelp: { "--approved": "Only the entries in this file, which export wrote" },
  run,
};
