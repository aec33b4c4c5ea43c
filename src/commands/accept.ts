import type { Baseline } from "../baseline/baseline.ts";
import { type Change, changesOf, compare } from "../baseline/compare.ts";
import { baselinePath, CorruptBaseline, loadBaseline, updateBaseline } from "../baseline/store.ts";
import { takeIn } from "../baseline/take-in.ts";
import { safePath } from "../entries/safe.ts";
import { allSeen, type Scan } from "../entries/scan.ts";
import { Stop } from "../machine/errors.ts";
import { counted } from "../output/phrases.ts";
import { changesText } from "../output/text.ts";
import type { Command, Context } from "./command.ts";
import { acceptance, dataOf, styleOf, warn, warnIfVanished, warnOfGone } from "./steps.ts";
import { survey } from "./targets.ts";

function loadOrCorrupt(data: string, mayReplace: boolean): Baseline | CorruptBaseline | undefined {
  try {
    return loadBaseline(data);
  } catch (error) {
    if (mayReplace && error instanceof CorruptBaseline) return error;
    throw error;
  }
}

/** An id covers its hook's hash, so an id that was shown before an edit matches nothing after it. */
function requirePending(ids: Set<string>, changes: Change[], scan: Scan): void {
  const pending = new Set(changes.map(({ entry }) => entry.id));
  const unknown = [...ids].find((id) => !pending.has(id));
  if (unknown === undefined) return;
  const why = allSeen(scan).some(({ entry }) => entry.id === unknown)
    ? "is already accepted"
    : "matches no pending change: its hook has changed since it was shown, or it needs other folders or flags";
  throw new Stop(`${unknown} ${why}. Nothing was accepted; run check --verbose again`);
}

async function run(context: Context): Promise<0> {
  const data = dataOf(context);
  const ids = new Set(context.args.ids);
  const isTaken = ({ entry }: Change): boolean => ids.size === 0 || ids.has(entry.id);
  const before = loadOrCorrupt(data, ids.size === 0);
  const { scan, gone } = await survey(context, before instanceof Map ? before : undefined);
  const accepted = await acceptance(context);
  const changes = updateBaseline(data, ({ save, keepCopy }) => {
    const loaded = loadOrCorrupt(data, ids.size === 0);
    const baseline: Baseline = loaded instanceof Map ? loaded : new Map();
    const diffs = compare(baseline, scan);
    const all = changesOf(diffs);
    requirePending(ids, all, scan);
    takeIn(baseline, diffs, accepted, isTaken);
    const copy = loaded instanceof CorruptBaseline ? keepCopy(loaded) : undefined;
    if (!loaded) warnIfVanished(context, data);
    save(baseline);
    if (copy)
      warn(
        context,
        `the baseline was corrupt and is replaced, so all other folders are forgotten. A copy is in ${copy}`,
      );
    return all;
  });
  warnOfGone(context, gone);
  const taken = changes.filter(isTaken);
  const pending = changes.length > taken.length ? `; ${changes.length - taken.length} still pending` : "";
  const depth = context.args.flags.has("--deep")
    ? " These scopes are now read deeply."
    : context.args.flags.has("--no-deep")
      ? " These scopes are now read without --deep."
      : "";
  const summary =
    taken.length > 0
      ? `Accepted ${counted(taken.length, "change")} into ${safePath(baselinePath(data))}${pending}.`
      : "Nothing new to accept.";
  context.out.write(`${changesText(taken, styleOf(context))}${summary}${depth}\n`);
  return 0;
}

export const command: Command = {
  name: "accept",
  operands: "[folder…]",
  summary: "Remember what is there now, and show what that takes in",
  details: "Reads the same scopes as check and replaces only those. --deep and --no-deep are remembered for them.",
  flags: ["--only", "--note", "--deep", "--no-deep", "--all", "--verbose"],
  run,
};
