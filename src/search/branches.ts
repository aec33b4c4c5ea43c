// Searches the branches and tags of one repository, for `find --branches`. Only the tip of each is read, in the same
// way that `diff` reads a revision, so nothing is checked out or fetched.
import { describeInternalError, UserError } from "../machine/errors.ts";
import { listRefs, type Ref } from "../machine/git/refs.ts";
import { memo } from "../memo.ts";
import type { Safe } from "../model/safe.ts";
import type { SearchHit } from "../model/search.ts";
import { toSafePath } from "../redact/safe.ts";
import { compareEntries } from "../scan/entries/order.ts";
import { createRevisionScanner, type RevisionScannerOptions } from "../scan/revisions/revision.ts";
import type { Scan } from "../scan/scan.ts";
import { type SearchResult, searchScan } from "./hits.ts";
import type { EntryMatcher } from "./matcher.ts";

export interface BranchSearchResult extends SearchResult {
  /** The names of the branches and tags that could not be read, keyed by the error message. */
  failures: Map<string, string[]>;
}

/** Searches every branch and tag. An entry that several of them share becomes one hit, which lists their names. */
export async function searchBranches(
  options: Omit<RevisionScannerOptions, "deep">,
  matcher: EntryMatcher,
  onProgress: () => void,
): Promise<BranchSearchResult> {
  const { objects } = options;
  const scanTree = createRevisionScanner({ ...options, deep: true });
  const byTree = new Map<string, Ref[]>();
  const { refs: allRefs, broken } = listRefs(objects);
  for (const ref of allRefs) memo(byTree, ref.tree, () => []).push(ref);
  const hitsByScan = new WeakMap<Scan, SearchHit[]>();
  const hitsById = new Map<string, { hit: SearchHit; refs: Set<Ref> }>();
  const unread = new Map<string, SearchResult["unsearched"][number]>();
  const failures = new Map<string, string[]>(broken.length > 0 ? [["git reports that the ref is broken", broken]] : []);

  for (const [tree, refs] of byTree) {
    onProgress();
    try {
      const scan = await scanTree(objects.listFiles(tree));
      if (!hitsByScan.has(scan)) {
        const result = searchScan(scan, matcher);
        hitsByScan.set(scan, result.hits);
        for (const file of result.unsearched) unread.set(file.source, file);
      }
      for (const hit of hitsByScan.get(scan) ?? []) {
        const shared = memo(hitsById, hit.entry.id, () => ({ hit, refs: new Set<Ref>() }));
        for (const ref of refs) shared.refs.add(ref);
      }
    } catch (error) {
      const names = memo(failures, error instanceof UserError ? error.message : describeInternalError(error), () => []);
      for (const { name } of refs) names.push(name);
    }
  }
  const repository = toSafePath(objects.top);
  const hits = [...hitsById.values()].map(({ hit, refs }): SearchHit => {
    const listRefNames = (areTags: boolean): Safe[] =>
      [...refs].flatMap(({ name, isTag }) => (isTag === areTags ? [toSafePath(name)] : [])).sort();
    return { ...hit, repository, branches: listRefNames(false), tags: listRefNames(true) };
  });
  return { hits: hits.sort((a, b) => compareEntries(a.entry, b.entry)), unsearched: [...unread.values()], failures };
}
