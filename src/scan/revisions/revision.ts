// src/scan/revisions/ scans git revisions without checking them out, for `diff`, `log` and `find`. This file scans one
// revision as a single scope, made of all its folders that have settings. revision-pair.ts scans two for comparison.

import { UserError } from "../../machine/errors.ts";
import { type Folder, Listing } from "../../machine/git/listing.ts";
import type { Objects } from "../../machine/git/objects.ts";
import { openWithSubmodules, type SubmoduleRules, type TreeWithSubmodules } from "../../machine/git/submodules.ts";
import { type TreeMachine, treeMachine } from "../../machine/git/tree-machine.ts";
import type { LocalMachine } from "../../machine/local.ts";
import type { Machine } from "../../machine/machine.ts";
import { join, namesLike } from "../../machine/paths.ts";
import { ParseCache } from "../../parsers/parse-cache.ts";
import { loadTools } from "../../readers/tools.ts";
import { markersOf } from "../project-markers.ts";
import { type Scan, type ScanOptions, scan } from "../scan.ts";

/** Cached scans may hold this many files and findings in total, but a few scans are kept whatever their size. */
const [MOST_KEPT, FEWEST_SCANS] = [5000, 4];
/** The weight of a cached scan before its files and findings are counted. */
const LEAST_WEIGHT = 30;

export interface RevisionOptions {
  objects: Objects;
  /** The machine that the repository is on. */
  host: LocalMachine;
  deep: boolean;
  skip?: readonly string[];
  keeps?: ScanOptions["keeps"];
  parsed?: ParseCache;
}

export type RevisionScanOptions = Pick<RevisionOptions, "deep" | "skip" | "keeps" | "parsed">;

export interface RevisionRules extends SubmoduleRules {
  /** Additional folders to read as projects, relative to the repository's root. */
  projects?: readonly string[];
}

/** A revision that is ready to scan. `machine` presents its tree as a file system. */
export interface OpenRevision {
  tree: TreeWithSubmodules;
  machine: TreeMachine;
  /** Scans the revision. Pass `wrapper` to read it through a machine that wraps `machine`. */
  scan(options: RevisionScanOptions, through?: Machine): Promise<Scan>;
  /** Opens the same revision with other options. */
  reopen(rules: RevisionRules): OpenRevision;
}

function openListing(
  listing: Listing,
  isWorkingTree: boolean,
  objects: Objects,
  host: LocalMachine,
  rules: RevisionRules = {},
): OpenRevision {
  const tree = openWithSubmodules(objects, listing, isWorkingTree, rules);
  const machine = { ...treeMachine(tree, host.platform), clone: { root: objects.top, machine: host, env: host.env } };
  return {
    tree,
    machine,
    async scan({ deep, skip, keeps, parsed }, through = machine) {
      const markers = markersOf((await loadTools(deep)).readers, ["project", "repository"]);
      const below = [...tree.listing.holding(namesLike(...markers.patterns)), ...(rules.projects ?? [])].filter(
        Boolean,
      );
      const folders = [machine.root, ...below.map((path) => join(machine.root, path))];
      return scan(through, [{ scope: { kind: "folder", id: ".", folders }, deep, skip }], { keeps, parsed });
    },
    reopen: (others) => openListing(listing, isWorkingTree, objects, host, others),
  };
}

/** Opens the git tree `treeId`, or the working tree if that is undefined. */
export function openRevision(treeId: string | undefined, objects: Objects, host: LocalMachine): OpenRevision {
  return openListing(new Listing(objects.list(treeId)), treeId === undefined, objects, host);
}

/** Opens a commit whose files have already been listed. */
export function openListed(root: Folder, objects: Objects, host: LocalMachine): OpenRevision {
  return openListing(new Listing(root), false, objects, host);
}

/**
 * Returns a function that scans many revisions of one repository. A scan depends only on the files and folders that it
 * reads, so a revision in which those are the same as in an earlier one reuses that scan's result or error.
 */
export function revisionScanner(options: Omit<RevisionOptions, "keeps">): (root: Folder) => Promise<Scan> {
  const { parsed = new ParseCache() } = options;
  // The most recently used scan comes first.
  const kept: { listing: Listing; result: Scan | UserError; weight: number }[] = [];
  async function scanAfresh(root: Folder): Promise<(typeof kept)[number]> {
    const listing = new Listing(root);
    try {
      const result = await openListing(listing, false, options.objects, options.host).scan({
        ...options,
        parsed,
        keeps: () => true,
      });
      return { listing, result, weight: LEAST_WEIGHT + result.filesRead + result.raw.findings.size };
    } catch (error) {
      if (error instanceof UserError) return { listing, result: error, weight: LEAST_WEIGHT };
      throw error;
    }
  }
  return async (root) => {
    const at = kept.findIndex(({ listing }) => listing.hasSameInputs(root));
    const one = (at === -1 ? undefined : kept.splice(at, 1)[0]) ?? (await scanAfresh(root));
    kept.unshift(one);
    while (kept.length > FEWEST_SCANS && kept.reduce((sum, { weight }) => sum + weight, 0) > MOST_KEPT) kept.pop();
    if (one.result instanceof UserError) throw one.result;
    return one.result;
  };
}
