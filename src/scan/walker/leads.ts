import type { Finding } from "../../readers/api/finding.ts";
import type { SettingsFile, Site } from "../../readers/api/read-context.ts";
import type {
  CodeLead,
  EachProjectLead,
  MovedLead,
  ProjectLead,
  Result,
  Results,
  RootLead,
} from "../../readers/api/results.ts";
import type { Format } from "../../readers/api/tool.ts";
import { find, isFolder } from "./find.ts";
import { open } from "./open.ts";
import { type Allowance, addFinding, charge, guarded, isSpent, mayFollow, newAllowance, type Walk } from "./walk.ts";

export type SourcesOf = (lead: CodeLead) => Parameters<CodeLead["read"]>[0];

export interface Follower extends Walk {
  /** Absent in a scan that follows no scripts. */
  sourcesOf: SourcesOf | undefined;
  /** The keys of the leads that are read once. */
  done: Set<string>;
  /** The further projects to read once this one is done. */
  projects: ProjectLead[];
  roots: (RootLead | MovedLead)[];
  /** What the user's scopes have left for the projects, throughout the scan. */
  forProjects: EachProjectLead[];
}

export function take(walk: Follower, allowance: Allowance, results: Results): void {
  for (const result of results) takeOne(walk, allowance, result);
}

function takeOne(walk: Follower, allowance: Allowance, result: Result): void {
  if (result.kind === "finding") {
    addFinding(walk, result);
    return;
  }
  const site = "site" in result ? result.site : result.file.site;
  const path =
    "file" in result ? result.file.path : "base" in result ? result.base : "root" in result ? result.root : site.base;
  guarded(walk, site, path, () => follow(walk, allowance, site, result));
}

function follow(walk: Follower, allowance: Allowance, site: Site, result: Exclude<Result, Finding>): void {
  switch (result.kind) {
    case "once":
      if (walk.done.size < walk.done.add(result.key).size) take(walk, allowance, result.read());
      break;
    case "part":
      for (const inner of isSpent(walk, result.file) ? [] : result.read()) {
        takeOne(walk, allowance, inner);
        if (isSpent(walk, result.file)) break;
      }
      break;
    case "files": {
      const { base, pattern, format, namedIn } = result;
      if (namedIn !== undefined && !mayFollow(walk, allowance, site, namedIn)) break;
      const files = openAll(walk, allowance, site, base, pattern, format);
      for (const some of result.isSeparate ? files.map((file) => [file]) : [files])
        guarded(walk, site, some[0]?.path ?? base, () => take(walk, allowance, result.read(some)));
      break;
    }
    case "folders":
      take(walk, allowance, result.read(foldersIn(walk, allowance, site, result.base, result.pattern)));
      break;
    case "plugin":
      if (!isFolder(walk, site, result.root) || !mayFollow(walk, allowance, site, result.root)) break;
      take(walk, newAllowance(allowance.inAll), result.read(site));
      break;
    case "code": {
      const mayRead = (): boolean => mayFollow(walk, allowance, site, result.file.path);
      if (!mayRead()) break;
      const sources = walk.sourcesOf?.(result) ?? [];
      const stop = sources.findIndex((_source, index) => index > 0 && !mayRead());
      take(walk, allowance, result.read(stop === -1 ? sources : sources.slice(0, stop)));
      break;
    }
    case "each project":
      if (site.project === undefined) walk.forProjects.push(result);
      else take(walk, allowance, result.read(site, site.project));
      break;
    case "root":
    case "moved":
      walk.roots.push(result);
      break;
    case "project": {
      const { file } = result;
      // The file is gone over again with each folder.
      if (!mayFollow(walk, allowance, site, file.path) || !charge(walk, file, file.opened.bytes.length)) break;
      walk.projects.push(result);
    }
  }
}

export function openAll(
  walk: Walk,
  allowance: Allowance,
  site: Site,
  base: string,
  pattern: string,
  format: Format,
): SettingsFile[] {
  const paths = find(walk, allowance, site, base, pattern);

  const files: SettingsFile[] = [];
  for (const path of paths) for (const file of open(walk, site, path, format)) files.push(file);
  return files;
}

export function foldersIn(walk: Walk, allowance: Allowance, site: Site, base: string, pattern: string): string[] {
  return find(walk, allowance, site, base, pattern).filter((path) => isFolder(walk, site, path));
}
