// For `-r`: searches below a folder for projects that have settings, and for git repositories.

import type { LocalMachine } from "../machine/local-machine.ts";
import { isFailure } from "../machine/machine.ts";
import { ancestors, basename, createNameFilter, foldCase, join, relativeIfInside } from "../machine/paths.ts";
import { createWorkTreeFinder } from "../machine/work-tree.ts";
import { loadTools } from "../readers/tools.ts";
import { listToolFolders } from "./walker/base-folders.ts";
import { listProjectMarkers, type ProjectMarkers } from "./walker/project-markers.ts";

/** Package stores, caches and version control data. A name that a project could have, like `build`, is searched. */
export const UNSEARCHED_FOLDER_NAMES = (
  "node_modules bower_components .npm .pnpm-store .yarn .bun .venv site-packages __pycache__ .tox .mypy_cache " +
  ".pytest_cache .ruff_cache .cargo .rustup .gradle .m2 .terraform .cache .Trash .git .hg .svn"
).split(" ");
/** Virtual file systems, which contain no projects. */
export const VIRTUAL_FILE_SYSTEMS = ["/proc", "/sys", "/dev"];
/** Like hidden folders, these folders of the home hold installed packages, whose common names mark no project. */
const APPLICATION_FOLDERS = ["Library", "AppData", "Applications", "go/pkg", "snap"];
const BARE_REPOSITORY_FOLDERS = ["objects", "refs"];

export interface DiscoveryResult {
  /** The folders that have settings, sorted so that a parent comes before its subfolders. */
  projects: string[];
  /** The work trees and bare repositories. */
  repositories: string[];
  /** The folders that could not be listed. */
  unreadable: { folder: string; cause: string }[];
}

/** A folder to search, with what is known about the folders above it. */
interface Visit {
  folder: string;
  /** It is in a tool's own folder, such as `~/.claude`. */
  isToolsOwn?: boolean;
  /**
   * A file such as package.json does not make it a project, because a project above already reads that file, or a
   * folder above holds installed packages.
   */
  ignoresTreeMarkers?: boolean;
}

function isBareRepository(has: (name: string) => boolean): boolean {
  return has("HEAD") && BARE_REPOSITORY_FOLDERS.every(has);
}

/** Returns the root of the work tree, or the bare repository, that contains `folder`. */
export function findRepositoryRoot(machine: LocalMachine, folder: string): string | undefined {
  const root = createWorkTreeFinder(machine)(folder)?.root;
  return ancestors(folder).find(
    (ancestor) =>
      ancestor === root || isBareRepository((name) => machine.files.kind(join(ancestor, name)) !== undefined),
  );
}

/** Searches `root` and everything below it. `onFolder` is called for each folder, to show progress. */
export async function discoverProjects(
  machine: LocalMachine,
  root: string,
  deep: boolean,
  onFolder: () => void,
): Promise<DiscoveryResult> {
  const { files } = machine;
  const toolset = await loadTools(true);
  const readers = toolset.readers.filter((reader) => deep || !reader.deep);
  const markers = listProjectMarkers(readers, ["project"]);
  const treeMarkers = listProjectMarkers(readers, ["tree"]);
  const relevantNames = createNameFilter(
    ...markers.patterns,
    ...treeMarkers.patterns,
    ".git",
    "HEAD",
    ...BARE_REPOSITORY_FOLDERS,
  );
  const unsearchedNames = new Set(UNSEARCHED_FOLDER_NAMES.map(foldCase));
  const toolFolders = new Set(listToolFolders(machine, toolset, []));
  const applicationFolders = new Set(APPLICATION_FOLDERS.map((name) => join(machine.home, name)));
  const result: DiscoveryResult = { projects: [], repositories: [], unreadable: [] };
  const stack: Visit[] = [{ folder: root }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { folder } = next;
    onFolder();
    const listing = files.browse(folder, relevantNames);
    if (!listing) continue;
    if (isFailure(listing)) {
      result.unreadable.push({ folder, cause: listing.cause });
      // A tool opens its settings by name, which can work even in a folder that cannot be listed.
      const exists = (name: string): boolean => (files.kind(join(folder, name)) ?? "other") !== "other";
      if (markers.names.some(exists)) result.projects.push(folder);
      continue;
    }
    const { folders, others } = listing;
    // A tool's own folder, such as `~/.claude`, holds plugins and extensions. Only worktrees in it are projects.
    const isInToolFolder = next.isToolsOwn && !others.includes(".git");
    // A settings folder, such as `app/.claude`, is read as part of its project, unless it is a git clone itself.
    const isSettingsFolder = (): boolean => markers.has(basename(folder)) && ![...folders, ...others].includes(".git");
    const hasAny = ({ has }: ProjectMarkers): boolean => folders.some(has) || others.some(has);
    // Many folders of one project have a file such as package.json, so that marks only a folder which no project reads.
    const hasMarker = hasAny(markers) || (!next.ignoresTreeMarkers && hasAny(treeMarkers));
    const isProject = !isInToolFolder && hasMarker && !isSettingsFolder();
    if (isProject) result.projects.push(folder);
    // The home folder and those above it never stand for their subfolders.
    const coversSubfolders = (isProject || folder === root) && relativeIfInside(folder, machine.home) === undefined;
    const isBare = isBareRepository((name) => others.includes(name) || folders.includes(name));
    if (isBare || folders.includes(".git") || others.includes(".git")) result.repositories.push(folder);
    for (const name of folders) {
      const path = join(folder, name);
      if (
        unsearchedNames.has(foldCase(name)) ||
        VIRTUAL_FILE_SYSTEMS.includes(path) ||
        (isBare && BARE_REPOSITORY_FOLDERS.includes(name))
      )
        continue;
      const holdsPackages = name.startsWith(".") || applicationFolders.has(path);
      stack.push({
        folder: path,
        isToolsOwn: (isInToolFolder && name !== "worktrees") || toolFolders.has(path),
        ignoresTreeMarkers: next.ignoresTreeMarkers || holdsPackages || coversSubfolders,
      });
    }
  }
  result.projects.sort();
  return result;
}
