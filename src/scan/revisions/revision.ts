// src/scan/revisions/ scans git revisions without checking them out, for `diff`, `log` and `find`. This file scans one
// revision as a single scope, made of all its folders that have settings. revision-pair.ts scans two for comparison.

import { UserError } from "../../machine/errors.ts";
import type { ObjectStore } from "../../machine/git/objects/object-store.ts";
import { RevisionListing, type TreeFolder } from "../../machine/git/objects/revision-listing.ts";
import {
  openWithSubmodules,
  type SubmoduleOptions,
  type TreeWithSubmodules,
} from "../../machine/git/tree/submodules.ts";
import { createTreeMachine, type TreeMachine } from "../../machine/git/tree/tree-machine.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import type { Machine } from "../../machine/machine.ts";
import { createNameFilter, join } from "../../machine/paths.ts";
import { ParseCache } from "../../parsers/parse-cache.ts";
import { loadTools } from "../../readers/tools.ts";
import { type Scan, type ScanOptions, scan } from "../scan.ts";
import { listProjectMarkers } from "../walker/project-markers.ts";

/** Cached scans may hold this many files and findings in total, but a few scans are kept whatever their size. */
const [MAX_CACHE_WEIGHT, MIN_CACHED_SCANS] = [5000, 4];
/** The weight of a cached scan before its files and findings are counted. */
const BASE_SCAN_WEIGHT = 30;

export interface RevisionScannerOptions {
  objects: ObjectStore;
  /** The machine that the repository is on. */
  localMachine: LocalMachine;
  deep: boolean;
  skip?: readonly string[];
  keepsFinding?: ScanOptions["keepsFinding"];
  parseCache?: ParseCache;
}

export type RevisionScanOptions = Pick<RevisionScannerOptions, "deep" | "skip" | "keepsFinding" | "parseCache">;

export interface OpenOptions extends SubmoduleOptions {
  /** Additional folders to read as projects, relative to the repository's root. */
  projects?: readonly string[];
}

/** A revision that is ready to scan. `machine` presents its tree as a file system. */
export interface OpenRevision {
  tree: TreeWithSubmodules;
  machine: TreeMachine;
  /** Scans the revision. Pass `wrapper` to read it through a machine that wraps `machine`. */
  scan(options: RevisionScanOptions, wrapper?: Machine): Promise<Scan>;
  /** Opens the same revision with other options. */
  reopen(openOptions: OpenOptions): OpenRevision;
}

function openListing(
  listing: RevisionListing,
  isWorkingTree: boolean,
  objects: ObjectStore,
  localMachine: LocalMachine,
  openOptions: OpenOptions = {},
): OpenRevision {
  const tree = openWithSubmodules(objects, listing, isWorkingTree, openOptions);
  const machine = {
    ...createTreeMachine(tree, localMachine.platform),
    clone: { root: objects.top, machine: localMachine, env: localMachine.env },
  };
  return {
    tree,
    machine,
    async scan({ deep, skip, keepsFinding, parseCache }, wrapper = machine) {
      const markers = listProjectMarkers((await loadTools(deep)).readers, ["project", "repository"]);
      const projectPaths = [
        ...tree.listing.findFoldersWithName(createNameFilter(...markers.patterns)),
        ...(openOptions.projects ?? []),
      ].filter(Boolean);
      const folders = [machine.root, ...projectPaths.map((path) => join(machine.root, path))];
      return scan(wrapper, [{ scope: { kind: "folder", id: ".", folders }, deep, skip }], {
        keepsFinding,
        parseCache,
      });
    },
    reopen: (newOptions) => openListing(listing, isWorkingTree, objects, localMachine, newOptions),
  };
}

/** Opens the git tree `treeId`, or the working tree if that is undefined. */
export function openRevision(
  treeId: string | undefined,
  objects: ObjectStore,
  localMachine: LocalMachine,
): OpenRevision {
  return openListing(new RevisionListing(objects.listFiles(treeId)), treeId === undefined, objects, localMachine);
}

/** Opens a commit whose files have already been listed. */
export function openListedRevision(root: TreeFolder, objects: ObjectStore, localMachine: LocalMachine): OpenRevision {
  return openListing(new RevisionListing(root), false, objects, localMachine);
}

/**
 * Returns a function that scans many revisions of one repository. A scan depends only on the files and folders that it
 * reads, so a revision in which those are the same as in an earlier one reuses that scan's result or error.
 */
export function createRevisionScanner(
  options: Omit<RevisionScannerOptions, "keepsFinding">,
): (root: TreeFolder) => Promise<Scan> {
  const { parseCache = new ParseCache() } = options;
  // The most recently used scan comes first.
  const cache: { listing: RevisionListing; result: Scan | UserError; weight: number }[] = [];
  async function scanUncached(root: TreeFolder): Promise<(typeof cache)[number]> {
    const listing = new RevisionListing(root);
    try {
      const result = await openListing(listing, false, options.objects, options.localMachine).scan({
        ...options,
        parseCache,
        keepsFinding: () => true,
      });
      return { listing, result, weight: BASE_SCAN_WEIGHT + result.filesRead + result.raw.findings.size };
    } catch (error) {
      if (error instanceof UserError) return { listing, result: error, weight: BASE_SCAN_WEIGHT };
      throw error;
    }
  }
  return async (root) => {
    const index = cache.findIndex(({ listing }) => listing.hasSameInputs(root));
    const cached = (index === -1 ? undefined : cache.splice(index, 1)[0]) ?? (await scanUncached(root));
    cache.unshift(cached);
    while (cache.length > MIN_CACHED_SCANS && cache.reduce((sum, { weight }) => sum + weight, 0) > MAX_CACHE_WEIGHT)
      cache.pop();
    if (cached.result instanceof UserError) throw cached.result;
    return cached.result;
  };
}
