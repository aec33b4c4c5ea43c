// src/scan/walker/ runs the readers over a scope's locations. Readers return requests for the files that they need,
// so the limits and the gaps are handled here. A few readers, such as git's, also read some files directly.
//
// This file has the main loop. base-folders.ts, tree-root.ts and glob.ts turn a location into paths, settings-file.ts
// parses a file, read-requests.ts processes what readers return, and walk.ts has the budgets.

import type { Machine } from "../../machine/machine.ts";
import { foldCase, join } from "../../machine/paths.ts";
import type { WorkTreeFinder } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { Scope } from "../../model/snapshot.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../../readers/api/read-context.ts";
import type { EachProjectRequest, MovedFolderRequest, ProjectRequest, RootRequest } from "../../readers/api/results.ts";
import type { Location, Reader } from "../../readers/api/tool.ts";
import type { Toolset } from "../../readers/tools.ts";
import {
  type FolderOwnerFinder,
  listParentFolders,
  resolveMovedFolder,
  resolveRootContexts,
  type ScopeContext,
  toNearbyContext,
} from "./base-folders.ts";
import { isFolder } from "./glob.ts";
import {
  type FlaggedFileReader,
  findMatchingFolders,
  openMatchingFiles,
  processResults,
  type RequestWalk,
  type SourceReader,
} from "./read-requests.ts";
import { TrackedPaths } from "./tracked-paths.ts";
import type { createTreeResolver } from "./tree-root.ts";
import { catchAsGap, createFileBudget, type FileBudget } from "./walk.ts";

/** The result of reading one scope. */
export interface WalkResult {
  findings: Finding[];
  /** The name of the tool for each settings file that exists, by path. */
  opened: Map<string, string>;
  /** Every location that was checked, and whether a file was found there. */
  checkedLocations: { tool: string; base: string; pattern: string; found: boolean }[];
  foldersOwnedElsewhere: ScopeContext["foldersOwnedElsewhere"];
}

/** The objects that all the scopes of one scan share. */
export interface ScanContext {
  machine: Machine;
  toolset: Toolset;
  findWorkTree: WorkTreeFinder;
  parseCache: ParseCache;
  findFolderOwner?: FolderOwnerFinder;
  /** These two are absent in a scan without `--deep`, which does not load their code. */
  readFlaggedFile?: FlaggedFileReader;
  createTreeResolver?: typeof createTreeResolver;
  tracked?: TrackedPaths;
}

/** Returns the scan's `TrackedPaths`, which is created on first use. */
export function getTrackedPaths(scanContext: ScanContext): TrackedPaths {
  scanContext.tracked ??= new TrackedPaths(scanContext.machine, scanContext.parseCache);
  return scanContext.tracked;
}

interface ScopeWalk extends RequestWalk, ScopeContext {
  scanContext: ScanContext;
  scope: Scope;
  readers: Toolset["readers"];
  checkedLocations: WalkResult["checkedLocations"];
  /** Each location's total budget, which all the scope's projects share. */
  locationBudgets: Map<Location, FileBudget["total"]>;
  /** For each reader that combines files: its files from each of the user's scopes. The whole scan shares this. */
  userFiles: Map<Reader, SettingsFile[][]>;
  /** Caches, by folder and then by name, whether the name is missing from the folder. The whole scan shares this. */
  missingNames: Map<string, Map<string, boolean>>;
}

/** Returns a function that reads one scope. Call it for the user's scopes first, since the folders depend on them. */
export function createWalker(
  baseContext: ScanContext,
): (scope: Scope, deep: boolean, readSources?: SourceReader) => WalkResult {
  const tracked = getTrackedPaths(baseContext);
  const tracksPackage = (project: string, path: string): boolean => {
    const root = baseContext.findWorkTree(project)?.root;
    return root !== undefined && tracked.listPackagePaths(root).has(foldCase(path));
  };
  const scanContext = { ...baseContext, machine: { ...baseContext.machine, tracksPackage } };
  const userFiles = new Map<Reader, SettingsFile[][]>();
  const eachProjectRequests: EachProjectRequest[] = [];
  const missingNames: ScopeWalk["missingNames"] = new Map();
  let passes = 0;
  return (scope, deep, readSources) => {
    const walk: ScopeWalk = {
      scanContext,
      scope,
      readers: scanContext.toolset.readers.filter((reader) => deep || !reader.deep),

      nextPass: () => ++passes,
      readSources,
      readFlaggedFile: scanContext.readFlaggedFile,
      userFiles,
      missingNames,
      eachProjectRequests,
      findWorkTree: scanContext.findWorkTree,
      findFolderOwner: scanContext.findFolderOwner,
      tracked,
      foldersOwnedElsewhere: new Set(),
      nearbyFolders: new Map(),
      rootRequests: [],
      doneKeys: new Set(),
      findings: [],
      checkedLocations: [],
      projectRequests: [],
      opened: new Map(),
      pathKinds: new Map(),
      parseCache: scanContext.parseCache,
      parsedFiles: new Map(),
      chargedCharacters: new Map(),
      locationBudgets: new Map(),
    };
    for (const project of scope.kind === "folder" ? scope.folders : [undefined]) runReaders(walk, project);
    for (const request of scope.kind === "folder" ? eachProjectRequests : []) {
      const context = { ...request.context, scope, project: scope.id };
      if (deep || !context.deep)
        catchAsGap(walk, context, scope.id, () =>
          processResults(walk, createFileBudget(), request.read(context, scope.id)),
        );
    }
    for (const request of walk.rootRequests.splice(0))
      if (request.kind === "root") readUpToRoot(walk, request);
      else readMovedFolder(walk, request);
    // A listed folder may list further folders, but the editor does not open those, so the queue is drained only once.
    for (const request of walk.projectRequests.splice(0))
      if (isFolder(walk, createChildContext(request.file), request.folder)) runReaders(walk, request.folder, request);
    const { findings, opened, checkedLocations, foldersOwnedElsewhere } = walk;
    return { findings, opened, checkedLocations, foldersOwnedElsewhere };
  };
}

/**
 * Runs every reader on one project or, if `project` is undefined, on a user's scope. `request` is present when a file,
 * such as a `.code-workspace`, listed the project.
 */
function runReaders(walk: ScopeWalk, project: string | undefined, request?: ProjectRequest): void {
  const { scope, scanContext } = walk;
  const { machine, parseCache, toolset } = scanContext;
  const via = request ? createChildContext(request.file).via : [];
  const resolveTree = scanContext.createTreeResolver?.(walk, walk.readers);
  for (const { tool, reader, deep } of walk.readers) {
    const context: ReadContext = {
      machine,
      parseCache,
      scope,
      tool,
      tools: toolset.tools,
      deep: deep || request !== undefined,
      base: "",
      project,
      via,
    };
    const filesToCombine: SettingsFile[] = [];
    const firstFinding = walk.findings.length;
    const contexts = new Map<Location["root"], ReadContext[]>();
    const orGap = (list: () => ReadContext[] | undefined): ReadContext[] =>
      catchAsGap(walk, context, project ?? machine.home, list) ?? [];
    const listContexts = ({ root, path }: Location): ReadContext[] =>
      root === "tree"
        ? orGap(() => resolveTree?.(context, path))
        : memo(contexts, root, () => orGap(() => resolveRootContexts(walk, context, root)));
    for (const location of reader.locations) {
      if (project !== undefined && typeof location.root !== "string") continue;
      for (const baseContext of listContexts(location))
        if (!isKnownMissing(walk, baseContext, location))
          for (const file of readLocation(walk, baseContext, location)) filesToCombine.push(file);
    }
    if (request?.combiner === tool)
      filesToCombine.push({
        ...request.file,
        context: { ...context, base: request.file.context.base },
        pass: walk.nextPass(),
      });
    if (!reader.combine || filesToCombine.length === 0) continue;
    machine.onCombine?.(
      [...filesToCombine, ...walk.findings.slice(firstFinding).map(({ file }) => file)].map(({ path }) => path),
    );
    const userFiles = memo(walk.userFiles, reader, () => []);
    const combine = () => reader.combine?.(filesToCombine, context, project === undefined ? [] : userFiles) ?? [];
    catchAsGap(walk, context, filesToCombine[0]?.path ?? "", () => processResults(walk, createFileBudget(), combine()));
    if (project === undefined) userFiles.push(filesToCombine);
  }
}

/**
 * A fast path that skips a location whose first path segment does not exist. Most parent folders, subfolders and
 * folders of a revision contain few settings or none, and the projects of a recursive scan share most of their parents.
 */
function isKnownMissing(
  { missingNames }: ScopeWalk,
  { nearby, machine, base }: ReadContext,
  { path, readPath }: Location,
): boolean {
  if (!nearby && (machine.root === undefined || readPath)) return false;
  const name = path.includes("/") ? path.slice(0, path.indexOf("/")) : path;
  const names = memo(missingNames, base, () => new Map<string, boolean>());
  return !name.includes("*") && memo(names, name, () => machine.files.kind(join(base, name)) === undefined);
}

/** Reads one tool's project locations in each parent folder, up to the root that its settings chose. */
function readUpToRoot(walk: ScopeWalk, { context: requestContext, root }: RootRequest): void {
  for (const { reader, deep } of walk.readers.filter(({ tool }) => tool === requestContext.tool)) {
    const context = { ...requestContext, deep };
    for (const nearby of listParentFolders(walk, context, root))
      for (const location of reader.locations)
        if (location.root === "project") readLocation(walk, toNearbyContext(context, nearby), location);
  }
}

/** Reads one tool's locations in the folder to which a variable in its settings moves them. */
function readMovedFolder(walk: ScopeWalk, { context, ...assignment }: MovedFolderRequest): void {
  for (const { reader } of walk.readers.filter(({ tool }) => tool === context.tool))
    for (const location of reader.locations) {
      const { root } = location;
      const base = typeof root !== "string" && resolveMovedFolder(context.machine, root, assignment);
      if (base) readLocation(walk, { ...context, base }, location);
    }
}

/** Reads one location. If it has no `read` function, returns its files, for the reader's `combine`. */
function readLocation(walk: ScopeWalk, context: ReadContext, location: Location): SettingsFile[] {
  const { path, format, read, readFolder, readPath } = location;

  const { base } = context;
  const budget = createFileBudget(walk.locationBudgets.get(location));
  walk.locationBudgets.set(location, budget.total);
  const openedBefore = walk.opened.size;
  const files = format ? openMatchingFiles(walk, budget, context, base, path, format) : [];
  if (readFolder)
    for (const folder of findMatchingFolders(walk, budget, context, base, path))
      catchAsGap(walk, context, folder, () => processResults(walk, budget, readFolder(context, folder)));
  const fullPath = path ? join(base, path) : base;
  if (readPath) catchAsGap(walk, context, fullPath, () => processResults(walk, budget, readPath(context, fullPath)));
  const found = files.length > 0 || walk.opened.size > openedBefore;
  if (found || !context.nearby) walk.checkedLocations.push({ tool: context.tool.name, base, pattern: path, found });
  if (!read) return files;
  for (const file of files) catchAsGap(walk, context, file.path, () => processResults(walk, budget, read(file)));
  return [];
}
