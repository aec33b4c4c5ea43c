// Compares each commit with its first parent for `log`, just as `diff C^ C` would.

import { changesOf, compare } from "../compare/compare.ts";
import { safeCommit } from "../evidence/past.ts";
import { internalCause, UserError } from "../machine/errors.ts";
import { changedSubmodules } from "../machine/git/changed-submodules.ts";
import { isCutOff, type ListedCommit } from "../machine/git/commits.ts";
import { type Folder, folderWith } from "../machine/git/listing.ts";
import { lacksBlob } from "../machine/git/objects.ts";
import type { Change } from "../model/change.ts";
import type { LoggedCommit } from "../model/search.ts";
import { ParseCache } from "../parsers/parse-cache.ts";
import { safe } from "../redact/safe.ts";
import { entriesOf } from "../scan/entries/order.ts";
import { openListed, type RevisionOptions, revisionScanner } from "../scan/revisions/revision.ts";
import { type ScannedPair, scanPair } from "../scan/revisions/revision-pair.ts";
import type { Scan } from "../scan/scan.ts";
import type { Matcher } from "./matcher.ts";

export interface Step {
  commit: LoggedCommit;
  /** The scans of the first parent and of the commit. `trees` has their git tree ids. */
  old: Scan;
  now: Scan;
  trees: { before: string; after: string };
  /** A shallow clone's history ends at this commit, so `changes` is everything that existed by then. */
  isCutOff: boolean;
  warnings: string[];
  annotate: ScannedPair["annotate"];
}

/** A commit that could not be compared, because it or one of its parents could not be read. */
export interface Unread {
  id: string;
  failure: string;
  /** The cause is a file that is missing from a partial clone. */
  lacksBlob: boolean;
}

interface Side {
  /** The commit's id, if this side is a parent. Error messages name it. */
  parent?: string;
  tree: string;
  root: Folder;
}

/** Runs `read`, and adds the parent commit's id to the message of any `UserError` that it throws. */
async function inParent<T>(id: string | undefined, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof UserError && id !== undefined)
      throw new UserError(`in its parent ${id.slice(0, 8)}, ${error.message}`, { cause: error });
    throw error;
  }
}

/** Marks the changes that a merge itself made: new entries that no other parent has, and removals that all have. */
function markMerges(changes: Change[], others: Scan[]): Change[] {
  const sides = others.map((scan) => new Set(entriesOf(scan).map(({ id }) => id)));
  const isOwn = ({ entry, now }: Change): boolean => sides.every((ids) => ids.has(entry.id) === !now);
  return changes.map((change) => (isOwn(change) ? { ...change, byMerge: true } : change));
}

/**
 * Yields one result for each commit, even if the commit changed nothing. With a matcher, a result has only the changes
 * whose old or new entry matches.
 */
export async function* stepsOf(
  commits: readonly ListedCommit[],
  given: RevisionOptions,
  matcher: Matcher | undefined,
): AsyncIterable<Step | Unread> {
  const options = { parsed: new ParseCache(), ...given };
  const { objects, host } = options;
  const scanOf = revisionScanner(options);
  const trees = new Map(commits.map(({ id, tree }) => [id, tree]));
  const nothing: Side = { tree: "", root: folderWith([]) };
  const open = ({ root }: Side) => openListed(root, objects, host);

  function sideOf(id: string): Side {
    const tree = trees.get(id) ?? objects.object(`${id}^{tree}`, 0)?.id;
    if (tree === undefined) throw new UserError("its tree is not in this clone");
    return { tree, root: objects.list(tree) };
  }
  const parentSide = (parent: string): Promise<Side> => inParent(parent, () => ({ ...sideOf(parent), parent }));

  /**
   * Scans both sides separately where possible, so that commits can share cached scans. If a submodule changed or a
   * file is missing from the clone, the sides are scanned as a pair, which can handle both cases.
   */
  async function scanSides(base: Side, tip: Side): Promise<Partial<ScannedPair> & Pick<ScannedPair, "old" | "now">> {
    const asPair = () => scanPair([open(base), open(tip)], options);
    if (changedSubmodules(open(base).tree, open(tip).tree).length > 0) return asPair();
    try {
      return { now: await scanOf(tip.root), old: await inParent(base.parent, () => scanOf(base.root)) };
    } catch (error) {
      if (!lacksBlob(error)) throw error;
      return asPair().catch((again) => Promise.reject(lacksBlob(again) ? error : again));
    }
  }
  async function stepOf(listed: ListedCommit): Promise<Step> {
    const {
      id,
      committed,
      parents: [first, ...merged],
    } = listed;
    const [tip, base] = [sideOf(id), first === undefined ? nothing : await parentSide(first)];
    const { old, now, rules, verify, annotate = (change: Change) => change } = await scanSides(base, tip);
    const isFound = (change: Change): boolean =>
      !matcher || Boolean((change.now && matcher(change.now, now)) || (change.old && matcher(change.old, old)));
    const all = old === now ? [] : changesOf(compare(old, now));
    const warnings = verify?.(all) ?? [];
    let changes = all.filter(isFound);
    if (changes.length > 0 && merged.length > 0) {
      const others: Scan[] = [];
      for (const parent of merged) {
        const side = await parentSide(parent);
        others.push(await inParent(parent, () => (rules ? open(side).reopen(rules).scan(options) : scanOf(side.root))));
      }
      changes = markMerges(changes, others);
    }
    const commit = { ...safeCommit(listed), id, committed: safe(committed), isMerge: merged.length > 0, changes };
    const sides = { before: base.tree, after: tip.tree };
    return { commit, old, now, trees: sides, isCutOff: isCutOff(objects, listed), warnings, annotate };
  }
  for (const listed of commits)
    yield await stepOf(listed).catch((error): Unread => {
      const { id } = listed;
      return {
        id,
        lacksBlob: lacksBlob(error),
        failure: `cannot compare commit ${id.slice(0, 8)}: ${error instanceof UserError ? error.message : internalCause(error)}`,
      };
    });
}
