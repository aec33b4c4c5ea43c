// For `-r`: the folders below a root that hold something we read.

import type { LocalMachine } from "../machine/local.ts";
import { isFailure } from "../machine/machine.ts";
import { ancestors, basename, foldCase, join, namesLike } from "../machine/paths.ts";
import { workTreesOn } from "../machine/work-tree.ts";
import { loadTools } from "../readers/tools.ts";
import { markersOf } from "./project-markers.ts";
import { toolFoldersOf } from "./walker/bases.ts";

/** Stores of packages, caches and the insides of version control. Names that a project could have, such as `build`, are entered. */
export const PASSED_OVER = (
  "node_modules bower_components .npm .pnpm-store .yarn .bun .venv context-packages __pycache__ .tox .mypy_cache " +
  ".pytest_cache .ruff_cache .cargo .rustup .gradle .m2 .terraform .cache .Trash .git .hg .svn"
).split(" ");
/** These hold no files of anyone's. */
export const NOT_FILES = ["/proc", "/sys", "/dev"];
const IN_BARE_REPOSITORY = ["objects", "refs"];

export interface Discovered {
  /** Each comes after those that hold it. */
  found: string[];
  repositories: string[];
  unopened: { folder: string; cause: string }[];
}

function isBareBy(has: (name: string) => boolean): boolean {
  return has("HEAD") && IN_BARE_REPOSITORY.every(has);
}

/** The root of the work tree, or the folder of the bare repository, that a folder is in. */
export function repositoryAt(machine: LocalMachine, folder: string): string | undefined {
  const root = workTreesOn(machine)(folder)?.root;
  return ancestors(folder).find(
    (place) => place === root || isBareBy((name) => machine.files.kind(join(place, name)) !== undefined),
  );
}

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
      // A tool opens its settings by name, which needs no listing.
      const isThere = (name: string): boolean => (files.kind(join(folder, name)) ?? "other") !== "other";
      if (markers.names.some(isThere)) result.found.push(folder);
      continue;
    }
    const { folders, others } = inside;
    // A tool keeps plugins and extensions in its own folder, and no project but the worktrees that it makes there.
    const isToolsOwn = next.isToolsOwn && !others.includes(".git");
    // What is in a project's settings folder is read with that project, unless the folder is a clone of that name.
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
