// src/scan/walker/ runs the readers over a scope's locations. Readers never open a settings file themselves: they
// return read requests, so every limit and every gap is handled here.
//
// This file has the main loop. base-folders.ts and glob.ts turn a location into paths, settings-file.ts parses a file,
// read-requests.ts processes what readers return, and walk.ts has the budgets.

import type { Machine } from "../../machine/machine.ts";
import { foldCase, join } from "../../machine/paths.ts";
import type { WorkTrees } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { Scope } from "../../model/snapshot.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { contextNamedBy, type ReadContext, type SettingsFile } from "../../readers/api/read-context.ts";
import type { EachProjectRequest, MovedFolderRequest, ProjectRequest, RootRequest } from "../../readers/api/results.ts";
import type { Location, Reader } from "../../readers/api/tool.ts";
import type { Toolset } from "../../readers/tools.ts";
import { contextsAt, foldersUpTo, movedFolder, nearbyContext, type ScopeContext } from "./bases.ts";
import { isFolder } from "./find.ts";
import { type Follower, foldersIn, openAll, type SourcesOf, take } from "./leads.ts";
import { TrackedPaths } from "./tracked-paths.ts";
import { type Allowance, guarded, newAllowance } from "./walk.ts";

/** The result of reading one scope. */
export interface Walked {
  findings: Finding[];
  /** The name of the tool for each settings file that exists, by path. */
  opened: Map<string, string>;
  /** Every location that was checked, and whether a file was found there. */
  looked: { tool: string; base: string; pattern: string; found: boolean }[];
  coveredFolders: ScopeContext["coveredFolders"];
}

/** The objects that all the scopes of one scan share. */
export interface ScanContext {
  machine: Machine;
  toolset: Toolset;
  workTreeOf: WorkTrees;
  parsed: ParseCache;
  depths?: ScopeContext["depths"];
  tracked?: TrackedPaths;
}

/** Returns the scan's `TrackedPaths`, which is created on first use. */
export function trackedPathsOf(scanContext: ScanContext): TrackedPaths {
  scanContext.tracked ??= new TrackedPaths(scanContext.machine, scanContext.parsed);
  return scanContext.tracked;
}

interface ScopeWalk extends Follower, ScopeContext {
  terrain: ScanContext;
  scope: Scope;
  readers: Toolset["readers"];
  looked: Walked["looked"];
  /** Each location's total budget, which all the scope's projects share. */
  allowances: Map<Location, Allowance["inAll"]>;
  /** For each reader that combines files: its files from each of the user's scopes. The whole scan shares this. */
  usersFiles: Map<Reader, SettingsFile[][]>;
  /** Caches, by folder and then by name, whether the name is missing from the folder. The whole scan shares this. */
  nearbyNames: Map<string, Map<string, boolean>>;
}

/** Returns a function that reads one scope. Call it for the user's scopes first, since the folders depend on them. */
export function walkerOn(given: ScanContext): (scope: Scope, deep: boolean, sourcesOf?: SourcesOf) => Walked {
  const tracked = trackedPathsOf(given);
  const tracksPackage = (project: string, path: string): boolean => {
    const root = given.workTreeOf(project)?.root;
    return root !== undefined && tracked.packagesIn(root).has(foldCase(path));
  };
  const scanContext = { ...given, machine: { ...given.machine, tracksPackage } };
  const usersFiles = new Map<Reader, SettingsFile[][]>();
  const forProjects: EachProjectRequest[] = [];
  const usersPaths = new Set<string>();
  const nearbyNames: ScopeWalk["nearbyNames"] = new Map();
  let passes = 0;
  return (scope, deep, sourcesOf) => {
    const walk: ScopeWalk = {
      terrain: scanContext,
      scope,
      readers: scanContext.toolset.readers.filter((reader) => deep || !reader.deep),

      nextPass: () => ++passes,
      sourcesOf,
      usersFiles,
      nearbyNames,
      forProjects,
      workTreeOf: scanContext.workTreeOf,
      depths: scanContext.depths,
      tracked,
      coveredFolders: new Set(),
      nearby: new Map(),
      roots: [],
      done: new Set(),
      findings: [],
      looked: [],
      projects: [],
      opened: new Map(),
      kinds: new Map(),
      readings: scanContext.parsed,
      parsed: new Map(),
      given: new Map(),
      allowances: new Map(),
    };
    for (const project of scope.kind === "folder" ? scope.folders : [undefined]) readAll(walk, project);
    for (const lead of scope.kind === "folder" ? forProjects : []) {
      const context = { ...lead.context, scope, project: scope.id };
      if (deep || !context.deep)
        guarded(walk, context, scope.id, () => take(walk, newAllowance(), lead.read(context, scope.id)));
    }
    for (const lead of walk.roots.splice(0))
      if (lead.kind === "root") readFromRoot(walk, lead);
      else readMoved(walk, lead);
    // A listed folder may list further folders, but the editor does not open those, so the queue is drained only once.
    for (const lead of walk.projects.splice(0))
      if (isFolder(walk, contextNamedBy(lead.file), lead.folder)) readAll(walk, lead.folder, lead);
    const { findings, opened, looked, coveredFolders } = walk;
    if (scope.kind === "user") for (const path of opened.keys()) usersPaths.add(path);
    // The home folder is a parent of most projects. Files that the user scope read there belong to the user scope.
    const own = findings.filter(({ file }) => !file.context.nearby || !usersPaths.has(file.path));
    return { findings: own, opened, looked, coveredFolders };
  };
}

/**
 * Runs every reader on one project or, if `project` is undefined, on a user's scope. `request` is present when a file,
 * such as a `.code-workspace`, listed the project.
 */
function readAll(walk: ScopeWalk, project: string | undefined, listed?: ProjectRequest): void {
  const { scope, terrain: scanContext } = walk;
  const { machine, parsed, toolset } = scanContext;
  const via = listed ? contextNamedBy(listed.file).via : [];
  for (const { tool, reader, deep } of walk.readers) {
    const context: ReadContext = {
      machine,
      parsed,
      scope,
      tool,
      tools: toolset.tools,
      deep: deep || listed !== undefined,
      base: "",
      project,
      via,
    };
    const held: SettingsFile[] = [];
    const firstFinding = walk.findings.length;
    const contexts = new Map<Location["root"], ReadContext[]>();
    for (const location of reader.locations) {
      const { root } = location;
      if (project !== undefined && typeof root !== "string") continue;
      for (const based of memo(
        contexts,
        root,
        () => guarded(walk, context, project ?? machine.home, () => contextsAt(walk, context, root)) ?? [],
      ))
        if (!isAbsent(walk, based, location)) for (const file of readLocation(walk, based, location)) held.push(file);
    }
    if (listed?.combiner === reader)
      held.push({ ...listed.file, context: { ...context, base: listed.file.context.base }, pass: walk.nextPass() });
    if (!reader.combine || held.length === 0) continue;
    machine.onCombine?.(
      [...held, ...walk.findings.slice(firstFinding).map(({ file }) => file)].map(({ path }) => path),
    );
    const usersFiles = memo(walk.usersFiles, reader, () => []);
    const combined = () => reader.combine?.(held, context, project === undefined ? [] : usersFiles) ?? [];
    guarded(walk, context, held[0]?.path ?? "", () => take(walk, newAllowance(), combined()));
    if (project === undefined) usersFiles.push(held);
  }
}

/**
 * A fast path that skips a location whose first path segment does not exist. Most parent folders, subfolders and
 * folders of a revision contain few settings or none, and the projects of a recursive scan share most of their parents.
 */
function isAbsent(
  { nearbyNames }: ScopeWalk,
  { nearby, machine, base }: ReadContext,
  { path, readPath }: Location,
): boolean {
  if (!nearby && (machine.root === undefined || readPath)) return false;
  const name = path.includes("/") ? path.slice(0, path.indexOf("/")) : path;
  const names = memo(nearbyNames, base, () => new Map<string, boolean>());
  return !name.includes("*") && memo(names, name, () => machine.files.kind(join(base, name)) === undefined);
}

/** Reads one tool's project locations in each parent folder, up to the root that its settings chose. */
function readFromRoot(walk: ScopeWalk, { context: outer, root }: RootRequest): void {
  for (const { reader, deep } of walk.readers.filter(({ tool }) => tool === outer.tool)) {
    const context = { ...outer, deep };
    for (const nearby of foldersUpTo(walk, context, root))
      for (const location of reader.locations)
        if (location.root === "project") readLocation(walk, nearbyContext(context, nearby), location);
  }
}

/** Reads one tool's locations in the folder to which a variable in its settings moves them. */
function readMoved(walk: ScopeWalk, { context, ...to }: MovedFolderRequest): void {
  for (const { reader } of walk.readers.filter(({ tool }) => tool === context.tool))
    for (const location of reader.locations) {
      const { root } = location;
      const base = typeof root !== "string" && movedFolder(context.machine, root, to);
      if (base) readLocation(walk, { ...context, base }, location);
    }
}

/** Reads one location. If it has no `read` function, returns its files, for the reader's `combine`. */
function readLocation(walk: ScopeWalk, context: ReadContext, location: Location): SettingsFile[] {
  const { path, format, read, readFolder, readPath } = location;

  const { base } = context;
  const allowance = newAllowance(walk.allowances.get(location));
  walk.allowances.set(location, allowance.inAll);
  const before = walk.opened.size;
  const files = format ? openAll(walk, allowance, context, base, path, format) : [];
  if (readFolder)
    for (const folder of foldersIn(walk, allowance, context, base, path))
      guarded(walk, context, folder, () => take(walk, allowance, readFolder(context, folder)));
  const whole = path ? join(base, path) : base;
  if (readPath) guarded(walk, context, whole, () => take(walk, allowance, readPath(context, whole)));
  const found = files.length > 0 || walk.opened.size > before;
  if (found || !context.nearby) walk.looked.push({ tool: context.tool.name, base, pattern: path, found });
  if (!read) return files;
  for (const file of files) guarded(walk, context, file.path, () => take(walk, allowance, read(file)));
  return [];
}
