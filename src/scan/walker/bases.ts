// From a location's root to the folders that it stands for in a scope.

import type { Machine } from "../../machine/machine.ts";
import { ancestors, expandHome, join, normalize, within } from "../../machine/paths.ts";
import { foldersBelow } from "../../machine/subfolders.ts";
import { topOf, type WorkTrees } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { Scope } from "../../model/snapshot.ts";
import { type Site, sourceOf } from "../../readers/api/read-context.ts";
import type { Location, Root } from "../../readers/api/tool.ts";
import type { Toolset } from "../../readers/tools.ts";
import type { TrackedPaths } from "./tracked-paths.ts";

export interface Surroundings {
  workTreeOf: WorkTrees;
  tracked: TrackedPaths;
  /** Whether each folder that this scan reads as a scope is deep. */
  depths?: ReadonlyMap<string, boolean>;
  /** The folders above and below that are left to another scope, as they are named in `via`. */
  ceded: Set<string>;
  /** What has been worked out for this scope. */
  nearby: Map<string, Nearby[]>;
}

interface Nearby {
  folder: string;
  isCeded: boolean;
}

/** The site once for each folder, which is its `base`. */
export function sitesAt(around: Surroundings, site: Site, root: Location["root"]): Site[] {
  const { machine, scope, project } = site;
  const at = (base: string | undefined): Site[] => (base ? [{ ...site, base }] : []);
  if (typeof root !== "string")
    return at(scope.kind === "moved" ? movedFolder(machine, root, scope) : usualFolder(machine, root));
  if (project === undefined || root === "project") return at(project);
  if (root === "repository") return machine.root === undefined ? [] : at(project);
  if (root === "main checkout") {
    const tree = around.workTreeOf(project);
    return at(tree?.main && normalize(join(tree.main, within(tree.root, project) ?? "")));
  }
  // In a revision each folder that holds anything is a project already, and lists what it has.
  if (machine.root !== undefined) {
    const below = root === "subfolders" && project === machine.root && scope.kind === "folder" ? scope.folders : [];
    return below.flatMap((folder) => (folder === project ? [] : [nearbySite(site, { folder, isCeded: true })]));
  }
  const folders = memo(around.nearby, `${root} ${site.deep} ${project}`, () => {
    const top = topOf(machine, around.workTreeOf, project);
    if (root !== "subfolders") return foldersUpTo(around, site, root === "ancestors" ? undefined : top);
    const below =
      (top ?? project) === project
        ? [...new Set([...foldersBelow(machine, project), ...around.tracked.foldersIn(project)])]
        : [];
    return below.map((folder) => ({ folder, isCeded: cedes(around, site, folder, isScope(around, site, folder)) }));
  });
  return folders.map((one) => nearbySite(site, one));
}

export function nearbySite(site: Site, { folder, isCeded }: Nearby): Site {
  return { ...site, base: folder, isNearby: true, isCeded, via: [nameOf(site, folder), ...site.via] };
}

/**
 * Those above the project, up to `top`. One that is a scope of this scan answers for itself and for all above it. In the
 * project's own work tree it is a scope of every run from here, and so answers for its scripts too.
 */
export function foldersUpTo(around: Surroundings, site: Site, top: string | undefined): Nearby[] {
  const { machine, project = "/" } = site;
  const above = ancestors(project)
    .slice(1)
    .filter((folder) => top === undefined || within(top, folder) !== undefined);
  const nearest = above.findIndex((folder) => isScope(around, site, folder));
  const own = nearest === -1 ? undefined : (topOf(machine, around.workTreeOf, project) ?? project);
  const isFollowed = within(own ?? project, above[nearest] ?? "") === undefined;
  return above
    .map((folder, index) => ({ folder, isCeded: cedes(around, site, folder, nearest !== -1 && index >= nearest) }))
    .filter(({ isCeded }) => !isCeded || isFollowed);
}

function nameOf({ machine }: Site, folder: string): string {
  return join(sourceOf(machine, folder), "");
}

function isScope({ depths }: Surroundings, { deep }: Site, folder: string): boolean {
  return depths?.has(folder) === true && (!deep || depths.get(folder) === true);
}

function cedes({ ceded }: Surroundings, site: Site, folder: string, isCeded: boolean): boolean {
  if (isCeded) ceded.add(nameOf(site, folder));
  return isCeded;
}

function usualFolder({ platform, home }: Machine, root: Root): string | undefined {
  const written = root[platform];
  return written && expandHome(written, home);
}

/** Where the root is when this variable names this folder, unless that is its usual place or the variable does not move it. */
export function movedFolder(
  machine: Machine,
  root: Root,
  to: { variable: string; folder: string },
): string | undefined {
  const usual = usualFolder(machine, root);
  const move = root.moved?.find(
    ({ variable, only }) => variable === to.variable && (only ?? machine.platform) === machine.platform,
  );
  const moved = move && (move.append ? join(to.folder, move.append) : to.folder);
  const realOf = (path: string): string => machine.files.real(path) ?? path;
  return moved && (!usual || realOf(usual) !== realOf(moved)) ? moved : undefined;
}

/** The tools' own folders, where they usually are and where a variable has moved them. */
export function toolFoldersOf({ platform, home }: Machine, { readers }: Toolset, scopes: readonly Scope[]): string[] {
  const folders = readers
    .flatMap(({ reader }) => reader.locations)
    .flatMap(({ root }) => {
      if (typeof root === "string") return [];
      const moved = scopes.flatMap((scope) =>
        scope.kind === "moved"
          ? (root.moved ?? []).flatMap(({ variable, append }) =>
              variable === scope.variable ? normalize(join(scope.folder, append ?? "")) : [],
            )
          : [],
      );
      return [expandHome(root[platform] ?? "~", home), ...moved];
    });
  return [...new Set(folders)].filter((folder) => folder !== home);
}
