// Runs the readers over each scope. This is the only way in which a settings file is opened.
import type { Machine } from "../../machine/machine.ts";
import { expandHome, join, normalize, within } from "../../machine/paths.ts";
import type { WorkTrees } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import { FIRST_RULES, type Rules } from "../../model/rules.ts";
import type { Scope } from "../../model/snapshot.ts";
import type { Finding } from "../kit/finding.ts";
import type { ProjectLead } from "../kit/results.ts";
import { onwardFrom, type SettingsFile, type Site, watchedSince } from "../kit/site.ts";
import type { Location, Reader, Root } from "../kit/tool.ts";
import type { Toolset } from "../tools.ts";
import { isFolder } from "./find.ts";
import { type Follower, foldersIn, openAll, type SourcesOf, take } from "./leads.ts";
import { type Allowance, newAllowance } from "./walk.ts";

export interface Walked {
  findings: Finding[];
  /** Every file that was there, with the name of its tool. */
  opened: Map<string, string>;
  /** Every location that was looked at. */
  looked: { tool: string; base: string; pattern: string; found: boolean }[];
}

export interface Terrain {
  machine: Machine;
  toolset: Toolset;
  workTreeOf: WorkTrees;
  earlier: readonly Rules[];
}

interface ScopeWalk extends Follower {
  terrain: Terrain;
  scope: Scope;
  readers: Toolset["readers"];
  looked: Walked["looked"];
  /** What is left for all the projects of the scope together. */
  allowances: Map<Location, Allowance["inAll"]>;
  usersFiles: Map<Reader, SettingsFile[][]>;
}

/** Gives the function that reads a scope. The user's scopes must come before the folders, which can reach into them. */
export function walkerOn(terrain: Terrain): (scope: Scope, deep: boolean, sourcesOf?: SourcesOf) => Walked {
  const usersFiles = new Map<Reader, SettingsFile[][]>();
  let passes = 0;
  return (scope, deep, sourcesOf) => {
    const walk: ScopeWalk = {
      terrain,
      scope,
      readers: terrain.toolset.readers.filter((reader) => deep || !reader.deep),
      earlier: terrain.earlier,
      nextPass: () => ++passes,
      sourcesOf,
      usersFiles,
      findings: [],
      looked: [],
      projects: [],
      opened: new Map(),
      kinds: new Map(),
      parsed: new Map(),
      given: new Map(),
      allowances: new Map(),
      followed: 0,
    };
    for (const project of scope.kind === "folder" ? scope.folders : [undefined]) readAll(walk, project);
    // What a listed folder lists in its turn is not opened with it, so the list is taken once.
    for (const lead of walk.projects.splice(0))
      if (isFolder(walk, onwardFrom(lead.file), lead.folder)) readAll(walk, lead.folder, lead);
    return { findings: walk.findings, opened: walk.opened, looked: walk.looked };
  };
}

function readAll(walk: ScopeWalk, project: string | undefined, listed?: ProjectLead): void {
  const { scope, terrain } = walk;
  const { machine, toolset } = terrain;
  const { via, since } = listed ? onwardFrom(listed.file) : { via: [], since: FIRST_RULES };
  for (const { tool, reader, deep } of walk.readers) {
    const site: Site = {
      machine,
      scope,
      tool,
      tools: toolset.tools,
      deep: deep || listed !== undefined,
      base: "",
      project,
      via,
      since: Math.max(since, tool.since),
    };
    const held: SettingsFile[] = [];
    for (const location of reader.locations) {
      const base = baseOf(terrain, site, location.root);
      if (base !== undefined) for (const file of readLocation(walk, { ...site, base }, location)) held.push(file);
    }
    if (listed?.combiner === reader)
      held.push({ ...listed.file, site: { ...site, base: listed.file.site.base }, pass: walk.nextPass() });
    if (!reader.combine || held.length === 0) continue;
    const usersFiles = memo(walk.usersFiles, reader, () => []);
    take(walk, newAllowance(), reader.combine(held, site, project === undefined ? [] : usersFiles));
    if (project === undefined) usersFiles.push(held);
  }
}

/** Gives the files that are to be combined. */
function readLocation(walk: ScopeWalk, outer: Site, location: Location): SettingsFile[] {
  const { path, since = FIRST_RULES, format, read, readFolder } = location;
  const site = watchedSince(outer, since);
  const { base } = site;
  const allowance = newAllowance(walk.allowances.get(location));
  walk.allowances.set(location, allowance.inAll);
  const before = walk.opened.size;
  const files = format ? openAll(walk, allowance, site, base, path, format) : [];
  if (readFolder)
    for (const folder of foldersIn(walk, allowance, site, base, path)) take(walk, allowance, readFolder(site, folder));
  walk.looked.push({ tool: site.tool.name, base, pattern: path, found: files.length > 0 || walk.opened.size > before });
  if (!read) return files;
  for (const file of files) take(walk, allowance, read(file));
  return [];
}

function baseOf(
  { workTreeOf }: Terrain,
  { machine, scope, project }: Site,
  root: Location["root"],
): string | undefined {
  if (typeof root !== "string") return project === undefined ? folderOf(machine, scope, root) : undefined;
  if (root === "repository") return machine.root === undefined ? undefined : project;
  if (root === "project" || project === undefined) return project;
  const tree = workTreeOf(project);
  return tree?.main && normalize(join(tree.main, within(tree.root, project) ?? ""));
}

function folderOf(machine: Machine, scope: Scope, root: Root): string | undefined {
  const written = root[machine.platform];
  const usual = written && expandHome(written, machine.home);
  if (scope.kind !== "moved") return usual;
  const move = root.moved?.find(
    ({ variable, only }) => variable === scope.variable && (only ?? machine.platform) === machine.platform,
  );
  const moved = move && (move.append ? join(scope.folder, move.append) : scope.folder);
  const realOf = (path: string): string => machine.files.real(path) ?? path;
  return moved && (!usual || realOf(usual) !== realOf(moved)) ? moved : undefined;
}
