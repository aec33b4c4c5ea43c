// For `log`: what each commit changed against its first parent, as `diff C^ C` has it.
import { internalCause, Stop } from "../../machine/errors.ts";
import { isCutOff, type ListedCommit } from "../../machine/git/commits.ts";
import { folderWith } from "../../machine/git/listing.ts";
import type { Change } from "../../model/change.ts";
import type { LoggedCommit } from "../../model/search.ts";
import { changesOf, compare } from "../compare.ts";
import { safeCommit } from "../evidence/past.ts";
import { entriesOf } from "../order.ts";
import {
  halfReadSubmodules,
  openRevision,
  type RevisionOptions,
  type RevisionScan,
  revisionScanner,
} from "../revision.ts";
import { safe } from "../safe.ts";
import type { Scan } from "../scan.ts";
import type { Matcher } from "./matcher.ts";

export interface Step {
  commit: LoggedCommit;
  /** The two sides, and their trees' ids. */
  old: Scan;
  now: Scan;
  trees: { before: string; after: string };
  /** A shallow clone ends here, so its changes are only what was there by then, and not its own. */
  isCutOff: boolean;
}

/** A commit that cannot be compared, because it or a parent cannot be read. */
export interface Unread {
  id: string;
  failure: string;
}

interface Side {
  tree: string;
  scan: RevisionScan;
}

/** A merge made an entry if no side has it, and removed one if every side does. */
function markMerges(changes: Change[], others: Scan[]): Change[] {
  const sides = others.map((scan) => new Set(entriesOf(scan).map(({ id }) => id)));
  const isOwn = ({ entry, now }: Change): boolean => sides.every((ids) => ids.has(entry.id) === !now);
  return changes.map((change) => (isOwn(change) ? { ...change, byMerge: true } : change));
}

/** One for each commit, whether or not it changed anything. With a matcher, only the changes that it finds on a side. */
export async function* stepsOf(
  commits: readonly ListedCommit[],
  options: RevisionOptions,
  matcher: Matcher | undefined,
): AsyncIterable<Step | Unread> {
  const { objects, host } = options;
  const scanOf = revisionScanner(options);
  const trees = new Map(commits.map(({ id, tree }) => [id, tree]));
  const nothing = folderWith([]);

  async function sideOf(id: string | undefined, isParent = true): Promise<Side> {
    if (id === undefined) return { tree: "", scan: await scanOf(nothing) };
    try {
      const tree = trees.get(id) ?? objects.object(`${id}^{tree}`, 0)?.id;
      if (tree === undefined) throw new Stop("its tree is not in this clone");
      return { tree, scan: await scanOf(objects.list(tree)) };
    } catch (error) {
      throw error instanceof Stop && isParent ? new Stop(`in its parent ${id.slice(0, 8)}, ${error.message}`) : error;
    }
  }
  async function scanWithout({ tree, scan }: Side, submodules: Set<string>): Promise<Scan> {
    if (submodules.size === 0) return scan;
    return openRevision(tree, objects, host)
      .without(submodules)
      .scan({ ...options, keeps: () => true });
  }
  async function stepOf(listed: ListedCommit): Promise<Step> {
    const {
      id,
      committed,
      parents: [first, ...merged],
    } = listed;
    const [tip, base] = [await sideOf(id, false), await sideOf(first)];
    const closed = halfReadSubmodules(base.scan, tip.scan);
    const [old, now] = [await scanWithout(base, closed), await scanWithout(tip, closed)];
    const isFound = (change: Change): boolean =>
      !matcher || Boolean((change.now && matcher(change.now, now)) || (change.old && matcher(change.old, old)));
    let changes = old === now ? [] : changesOf(compare(old, now)).filter(isFound);
    if (changes.length > 0 && merged.length > 0) {
      const others: Scan[] = [];
      for (const parent of merged) others.push((await sideOf(parent)).scan);
      changes = markMerges(changes, others);
    }
    const commit = { ...safeCommit(listed), id, committed: safe(committed), isMerge: merged.length > 0, changes };
    return { commit, old, now, trees: { before: base.tree, after: tip.tree }, isCutOff: isCutOff(objects, listed) };
  }
  for (const listed of commits)
    yield await stepOf(listed).catch((error): Unread => {
      const { id } = listed;
      return {
        id,
        failure: `cannot compare commit ${id.slice(0, 8)}: ${error instanceof Stop ? error.message : internalCause(error)}`,
      };
    });
}
