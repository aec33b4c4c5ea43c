// `diff --approved FILE`. Whoever can commit a hook can commit its approval, so a tracked file is taken from the base.
import { approvalsIn } from "../baseline/approvals.ts";
import { editOf, type Version } from "../entries/approvals/edits.ts";
import { Stop } from "../machine/errors.ts";
import type { Machine } from "../machine/machine.ts";
import { ancestors, join, resolveOn, within } from "../machine/paths.ts";
import type { Approval, Approvals } from "../model/approvals.ts";
import type { Change } from "../model/change.ts";
import { counted } from "../output/phrases.ts";
import { type Approver, approverFrom, approverOf, LARGEST_APPROVALS } from "./approved.ts";
import type { Context } from "./command.ts";
import { realPathOf } from "./folders.ts";

const MOST_NAMED = 20;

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

/** What the far side proposes is only told of, so a fault in it stops nothing. */
function proposedIn(version: Version, path: string): Approvals & { fault?: string } {
  try {
    return version ? approvalsIn(version, path) : { deep: false, entries: [] };
  } catch (error) {
    if (error instanceof Stop) return { deep: false, entries: [], fault: error.message };
    throw error;
  }
}

function lacking(some: Approval[], others: Approval[]): Approval[] {
  const keys = new Set(others.map(({ key }) => key));
  return some.filter(({ key }) => !keys.has(key));
}

function whatEditDoes(old: Approval[], now: Approval[]): string[] {
  const added = lacking(now, old);
  return [
    `adds ${counted(added.length, "approval")} and drops ${lacking(old, now).length}`,
    ...added.slice(0, MOST_NAMED).map(({ event, source, line }) => `approves ${event} in ${source}: ${line}`),
  ];
}

/** `edit` is the change to the file itself. */
export function approverInRange(
  context: Context,
  written: string,
  top: string,
  sides: [Machine, Machine],
): Approver & { edit?: Change } {
  const path = pathInRepository(context, top, written);
  const [before, after] = sides.map(({ files, root = "" }) =>
    path ? files.read(join(root, path), LARGEST_APPROVALS) : undefined,
  );
  if (!path || !(before ?? after)) return approverFrom(context, written);
  const proposed = proposedIn(after, path);
  // A new file approves nothing yet. Looking as deeply as it asks can only show more.
  const base = before ? approvalsIn(before, `the base's ${path}`) : { deep: proposed.deep, entries: [] };
  const facts = [
    "approvals are not trusted in the range that changes them, so the base's were used",
    ...(proposed.fault ? [proposed.fault] : whatEditDoes(base.entries, proposed.entries)),
  ];
  return { ...approverOf(context, base), edit: editOf(path, before, after, facts) };
}
