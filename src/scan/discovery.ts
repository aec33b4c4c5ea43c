// For `-r`: searches below a folder for projects that have settings, and for git repositories.

import type { LocalMachine } from "../machine/local.ts";
import { isFailure } from "../machine/machine.ts";
import { ancestors, basename, foldCase, join, namesLike } from "../machine/paths.ts";
import { workTreesOn } from "../machine/work-tree.ts";
import { loadTools } from "../readers/tools.ts";
import { markersOf } from "./project-markers.ts";
import { toolFoldersOf } from "./walker/bases.ts";

/** Package stores, caches and version control data. A name that a project could have, like `build`, is searched. */
export const PASSED_OVER = (
  "node_modules bower_components .npm .pnpm-store .yarn .bun .venv context-packages __pycache__ .tox .mypy_cache " +
  ".pytest_cache .ruff_cache .cargo .rustup .gradle .m2 .terraform .cache .Trash .git .hg .svn"
).split(" ");
/** Virtual file systems, which contain no projects. */
export const NOT_FILES = ["/proc", "/sys", "/dev"];
const IN_BARE_REPOSITORY = ["objects", "refs"];

export interface Discovered {
  /** The folders that have settings, sorted so that a parent comes before its subfolders. */
  found: string[];
  /** The work trees and bare repositories. */
  repositories: string[];
  /** The folders that could not be listed. */
  unopened: { folder: string; cause: string }[];
}

function isBareBy(has: (name: string) => boolean): boolean {
  return has("HEAD") && IN_BARE_REPOSITORY.every(has);
}

/** Returns the root of the work tree, or the bare repository, that contains `folder`. */
export function repositoryAt(machine: LocalMachine, folder: string): string | undefined {
  const root = workTreesOn(machine)(folder)?.root;
  return ancestors(folder).find(
    (place) => place === root || isBareBy((name) => machine.files.kind(join(place, name)) !== undefined),
  );
}

/** Searches `root` and everything below it. `onFolder` is called for each folder, to show progress. */
export async function discover(
  machine: LocalMachine,
  root: string,
  deep: boolean,
  onFolder: () => void,
): Promise<Discovered> {
  const { files } = machine;
  const toolset = await loadTools(true);
  const readers = toolset.readers.filter((reader) => deep || !reader.deep);
  const markers = markersOf(readers, ["project"]);
  const wanted = namesLike(...markers.patterns, ".git", "HEAD", ...IN_BARE_REPOSITORY);
  const passedOver = new Set(PASSED_OVER.map(foldCase));
  const toolFolders = new Set(toolFoldersOf(machine, toolset, []));
  const result: Discovered = { found: [], repositories: [], unopened: [] };
  const waiting = [{ folder: root, isToolsOwn: false }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { folder } = next;
    onFolder();
    const inside = files.browse(folder, wanted);
    if (!inside) continue;
    if (isFailure(inside)) {
      result.unopened.push({ folder, cause: inside.cause });
      // A tool opens its settings by name, which can work even in a folder that cannot be listed.
      const isThere = (name: string): boolean => (files.kind(join(folder, name)) ?? "other") !== "other";
      if (markers.names.some(isThere)) result.found.push(folder);
      continue;
    }
    const { folders, others } = inside;
    // A tool's own folder, such as `~/.claude`, holds plugins and extensions. Only worktrees in it are projects.
    const isToolsOwn = next.isToolsOwn && !others.includes(".git");
    // A settings folder, such as `app/.claude`, is read as part of its project, unless it is a git clone itself.
    const isSettings = (): boolean => markers.has(basename(folder)) && ![...folders, ...others].includes(".git");
    if (!isToolsOwn && (folders.some(markers.has) || others.some(markers.has)) && !isSettings())
      result.found.push(folder);
    const isBare = isBareBy((name) => others.includes(name) || folders.includes(name));
    if (isBare || folders.includes(".git") || others.includes(".git")) result.repositories.push(folder);
    for (const name of folders) {
      const path = join(folder, name);
      if (passedOver.has(foldCase(name)) || NOT_FILES.includes(path) || (isBare && IN_BARE_REPOSITORY.includes(name)))
        continue;
      waiting.push({ folder: path, isToolsOwn: (isToolsOwn && name !== "worktrees") || toolFolders.has(path) });
    }
  }
  result.found.sort();
  return result;
}
