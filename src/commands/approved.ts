// `--approved FILE`: the file, and what is said of it.
import { approvalsIn } from "../baseline/approvals.ts";
import { type Approving, approving } from "../entries/approvals/approving.ts";
import { editOf, type Version } from "../entries/approvals/edits.ts";
import { changesOf } from "../entries/compare.ts";
import type { Scan } from "../entries/scan.ts";
import { Stop } from "../machine/errors.ts";
import { MAX_FILE_BYTES, type Machine } from "../machine/machine.ts";
import { ancestors, join, resolveOn, within } from "../machine/paths.ts";
import type { Approval, Approvals } from "../model/approvals.ts";
import type { Change, ScopeDiff } from "../model/change.ts";
import { counted } from "../output/phrases.ts";
import { lines } from "../output/text.ts";
import type { Context } from "./command.ts";
import { realPathOf } from "./folders.ts";
import { printAside } from "./printing.ts";

const LARGEST = 4 * MAX_FILE_BYTES;

export interface Named {
  /** The edit to the file itself, between the sides of a `diff`. */
  edit?: Change;
  /** They were made deeply, and no flag says otherwise. */
  isDeep: boolean;
  /** With `--verbose`, it names the approvals that match nothing. */
  over(scan: Scan): Promise<Approving["among"]>;
  /** The changes that are left, and how many are not. */
  silence(scan: Scan, diffs: ScopeDiff[]): Promise<{ changes: Change[]; approved: number }>;
}

function unmatchedText(approvals: readonly Approval[]): string {
  const rows = approvals.flatMap(({ when, event, source, line }) => [
    `${when} ${event}  ${source}`,
    `         ${line}`,
  ]);
  return rows.length > 0
    ? lines([`${counted(approvals.length, "approval matches", "approvals match")} nothing:`, ...rows])
    : "";
}

function named(context: Context, approvals: Approvals, edit?: Change): Named {
  const over: Named["over"] = async (scan) => {
    const { among, unmatched } = await approving(approvals, scan);
    printAside(context, unmatchedText(unmatched));
    return among;
  };
  return {
    edit,
    isDeep: approvals.deep && !context.args.flags.has("--no-deep"),
    over,
    async silence(scan, diffs) {
      const approved = (await over(scan))(diffs);
      printAside(context, `The approvals silenced ${counted(approved.size, "change")}.\n`);
      return { changes: changesOf(diffs).filter((change) => !approved.has(change)), approved: approved.size };
    },
  };
}

function onDisk({ machine }: Context, written: string): Version {
  return machine.files.read(realPathOf(machine, written), LARGEST);
}

export function approvalsOnDisk(context: Context, written: string): Named {
  return named(context, approvalsIn(onDisk(context, written), written));
}

/** The links inside the repository are not followed here, since the range may have changed them. */
function pathInRepository({ machine }: Context, top: string, written: string): string | undefined {
  const path = resolveOn(machine, machine.cwd(), written);
  const realTop = realPathOf(machine, top);
  for (const place of ancestors(path).reverse()) {
    const inside = within(realTop, realPathOf(machine, place));
    if (inside !== undefined) return (inside + path.slice(place.length)).replace(/^\//, "");
  }
  return undefined;
}

function whatEditDoes(base: Approvals, after: Version, path: string): string[] {
  const unused = "approvals are not trusted in the range that changes them, so the base's were used";
  try {
    const [before, now] = [base.entries, after ? approvalsIn(after, path).entries : []];
    const [oldKeys, keys] = [before, now].map((entries) => new Set(entries.map(({ key }) => key)));
    const [added, dropped] = [now.filter(({ key }) => !oldKeys?.has(key)), before.filter(({ key }) => !keys?.has(key))];
    const each = added.slice(0, 20).map(({ event, source, line }) => `approves ${event} in ${source}: ${line}`);
    return [unused, `adds ${counted(added.length, "approval")} and drops ${dropped.length}`, ...each];
  } catch (error) {
    if (error instanceof Stop) return [unused, error.message];
    throw error;
  }
}

/** Whoever can commit a hook can commit its approval, so a file that the range changes is taken from its base. */
export function approvalsInRange(context: Context, written: string, top: string, sides: [Machine, Machine]): Named {
  const path = pathInRepository(context, top, written);
  const [before, after] = sides.map(({ files, root = "" }) =>
    path ? files.read(join(root, path), LARGEST) : undefined,
  );
  // A checkout on macOS or Windows holds any one of the files that differ only in letter case.
  const hasTwins = path && sides[1].twins?.(join(sides[1].root ?? "", path));
  if (!path || !(hasTwins || editOf(path, before, after, [])))
    return named(context, approvalsIn(onDisk(context, written) ?? before, written));
  const base = before ? approvalsIn(before, `the base's ${path}`) : { deep: isDeepAfter(after), entries: [] };
  return named(context, base, editOf(path, before, after, whatEditDoes(base, after, path)));
}

/** A new file approves nothing yet. Looking as deeply as it asks can only show more. */
function isDeepAfter(after: Version): boolean {
  try {
    return approvalsIn(after, "").deep;
  } catch (error) {
    if (error instanceof Stop) return false;
    throw error;
  }
}
