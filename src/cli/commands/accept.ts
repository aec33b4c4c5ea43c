import { APPROVALS_PREFIX, changeName, changesCovered } from "../../compare/change-ids.ts";
import { UserError } from "../../machine/errors.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Change } from "../../model/change.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import { counted } from "../../output/phrases.ts";
import { changesText, lines } from "../../output/text.ts";
import { safePath } from "../../redact/safe.ts";
import { entriesOf } from "../../scan/entries/order.ts";
import type { Scan } from "../../scan/scan.ts";
import { acceptanceBy, emptyBaseline } from "../../store/apply-accepted.ts";
import { baselinePath } from "../../store/data-files.ts";
import { CorruptBaseline, type Loaded, loadEvenIfCorrupt } from "../../store/store.ts";
import type { AcceptingApprover } from "../../workflows/approvals/local-approvals.ts";
import { namesShown, openAlarms, recordAnswer } from "../../workflows/baseline/alarms.ts";
import { findLostBaseline } from "../../workflows/baseline/lost-baseline.ts";
import { saveBaseline } from "../../workflows/baseline/save-baseline.ts";
import { type Pending, pendingAfter } from "../../workflows/decisions/pending-changes.ts";
import { maskerFor } from "../../workflows/reports/mask-digests.ts";
import { scanSelectedScopes } from "../../workflows/scopes/scan-scopes.ts";
import { requireScopes, skipRows } from "../../workflows/scopes/skip-patterns.ts";
import type { Flag } from "../invocation/arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import { hasPatch, warnOfGone } from "../printing/hints.ts";
import { alarmText, styleOf, withEvidence } from "../printing/reports.ts";
import { warn } from "../printing/warnings.ts";

/** The changes that have these ids. An id covers its hook's hash, so one that was shown before an edit matches nothing after it. */
function changesWithIds(context: Context, changes: Change[], scan: Snapshot): Change[] {
  const { idsOf } = maskerFor(context, [scan]);
  const { ids } = context.args;
  const pending = new Set(changes.flatMap(({ entry }) => idsOf(entry)));
  const unknown = ids.find((id) => !pending.has(id));
  if (unknown === undefined) return changes.filter(({ entry }) => idsOf(entry).some((id) => ids.includes(id)));
  const why = entriesOf(scan).some((entry) => idsOf(entry).includes(unknown))
    ? "is already accepted"
    : "matches no pending change: its hook has changed since it was shown, or it needs other folders or flags";
  throw new UserError(`${unknown} ${why}. Nothing was accepted; run check --verbose again`);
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

/** Loads the baseline, and says what must be told if this run replaces one that is corrupt or lost. */
function openBaseline(context: Context): {
  loaded: Loaded;
  /** What takes the place of a lost one. */
  replacement?: Baseline;
  depths?: Map<string, boolean>;
  warning(scan: Snapshot): string | undefined;
} {
  const { flags } = context.args;
  const choosesDepth = flags.has("--deep") || flags.has("--no-deep");
  const loaded = loadEvenIfCorrupt(context.dataDirectory());
  if (loaded instanceof CorruptBaseline)
    return { loaded, depths: loaded.depths, warning: (scan) => (choosesDepth ? undefined : depthAfter(loaded, scan)) };
  const lost = loaded ? undefined : findLostBaseline(context);
  const depth = choosesDepth ? "" : lost?.wasDeep ? ", deep as before" : ", without --deep";
  return {
    loaded,
    replacement: lost && emptyBaseline(lost.wasDeep),
    warning: () => lost && `${lost.what}. This starts a new one${depth}`,
  };
}

/** If an alarm has shown a new version of the approvals file, no other is taken in its place. */
function requireShownVersion(edit: Change, shownNames: readonly string[]): void {
  const versions = shownNames.filter((name) => name.startsWith(APPROVALS_PREFIX));
  if (versions.length > 0 && !versions.includes(changeName(edit)))
    throw new UserError(
      `${edit.entry.source} has changed again since it was shown. Nothing was accepted; run check --approved again`,
    );
}

interface Outcome {
  scan: Scan;
  pending: Pending;
  taken: Change[];
  /** A new version of the approvals file, which is taken too. */
  edit?: Change;
  /** Those that were left because the last alarm did not show them. */
  unseen: Change[];
}

async function take(context: Context, approver: AcceptingApprover | undefined): Promise<Outcome> {
  const { machine, args } = context;
  const isPartial = args.ids.length > 0 || args.flags.has("--under");
  // Read first, because an alarm that is raised from now on is not the one that the user is answering.
  const alarms = openAlarms(context);
  const { loaded: first, replacement, depths, warning } = openBaseline(context);
  // Only accepting everything can replace a corrupt baseline.
  const usable = (loaded: Loaded): Baseline | undefined => {
    if (loaded instanceof CorruptBaseline && (isPartial || approver)) throw loaded;
    return loaded instanceof CorruptBaseline ? undefined : (loaded ?? replacement);
  };
  const keeps = (): boolean => approver !== undefined || alarms.byScope.size > 0;
  const surveyed = await scanSelectedScopes(context, usable(first), {
    depths,
    keeps,
    deepensFolders: approver?.isDeep,
  });
  const { scan } = surveyed;
  requireScopes(context, scan);
  const pendingIn = await pendingAfter(context, usable(first), surveyed, approver);
  const shownNames = namesShown(alarms, scan);
  const takesShownOnly = shownNames && args.ids.length === 0 && !approver;
  const outcome = saveBaseline(context, (loaded, save): Outcome => {
    const pending = pendingIn(usable(loaded));
    const named = args.ids.length > 0 ? changesWithIds(context, pending.changes, scan) : pending.changes;
    const shown = takesShownOnly ? changesCovered(shownNames, pending.diffs) : new Set(named);
    const taken = named.filter((change) => shown.has(change) && pending.approved?.has(change) !== false);
    const next = pending.taking(taken, acceptanceBy(machine.userName(), args.flags.get("--note")), true);
    // To take some of a file's entries is no decision on the whole file.
    const { baseline = next, edit } = (isPartial ? undefined : approver?.rememberIn(next)) ?? {};
    if (edit) requireShownVersion(edit, shownNames ?? []);
    save(baseline);
    return { scan, pending, taken, edit, unseen: named.filter((change) => !shown.has(change)) };
  });
  const message = warning(scan);
  if (message) warn(context, message);
  warnOfGone(context, surveyed.gone);
  return outcome;
}

/** Prints every change in full, never as a summary, because the next `accept` counts them as shown. */
async function printUnseen(context: Context, { scan, pending, unseen }: Outcome): Promise<void> {
  const changes = await withEvidence(context, unseen, scan, { snapshot: pending.before });
  const [are, them] = unseen.length === 1 ? ["is", "it"] : ["are", "them"];
  const heading = `${counted(unseen.length, "change")} ${are} not accepted, because the last alarm did not show ${them}:`;
  context.out.write(`\n${heading}\n${changesText(changes.map(maskerFor(context, [scan]).change), styleOf(context))}`);
  const edits = hasPatch(unseen) ? "To see the edits, run check --patch. " : "";
  context.err.write(`${edits}To trust ${them}, run this command again.\n`);
}

async function run(context: Context): Promise<0 | 1> {
  const { args, out } = context;
  if (args.flags.has("--under") && (args.flags.has("--skip") || args.flags.has("--no-skip")))
    throw new UserError("patterns to skip are kept for whole scopes, so they cannot be changed with --under");
  const path = baselinePath(context.dataDirectory());
  const file = args.flags.get("--approved");
  const approver =
    file === undefined
      ? file
      : (await import("../../workflows/approvals/local-approvals.ts")).approverForAccept(context, file);
  const outcome = await take(context, approver);
  const { scan, pending, taken, edit, unseen } = outcome;
  const isTaken = new Set(taken);
  const left = pending.all.filter((change) => !isTaken.has(change));
  const rest = left.length > 0 ? `; ${left.length} still pending` : "";
  const chosen = Object.entries(CHOICES).flatMap(([flag, said]) => (args.flags.has(flag as Flag) ? [` ${said}`] : []));
  if (approver?.isDeep && !args.flags.has("--deep"))
    chosen.push(" The approvals are deep, so these folders are read deeply.");
  const printed = (edit ? [...taken, edit] : taken).map(maskerFor(context, [scan]).change);
  const summary =
    printed.length > 0
      ? `Accepted ${counted(printed.length, "change")} into ${safePath(path)}${rest}.`
      : `Nothing ${unseen.length > 0 ? "was accepted" : "new to accept"}${rest}.`;
  out.write(`${await alarmText(context, printed)}${summary}${chosen.join("")}\n`);
  if (args.patterns.length > 0) out.write(lines(skipRows(scan).map((row) => `--skip ${row.join(" ")}.`)));
  if (unseen.length > 0) await printUnseen(context, outcome);
  recordAnswer(context, { diffs: pending.diffs, pending: left, shown: unseen, isDecision: true });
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
