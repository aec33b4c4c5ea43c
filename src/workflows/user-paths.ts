// Resolves the paths that the user types, which may be relative or start with `~`.

import { UserError } from "../machine/errors.ts";
import type { LocalMachine } from "../machine/local-machine.ts";
import { ancestors, expandHome, isAbsolute, makeAbsolute, normalize, relativeIfInside } from "../machine/paths.ts";
import { createWorkTreeFinder, findValidWorkTreeRoot } from "../machine/work-tree.ts";

/** Returns an absolute path with links resolved. If the path does not exist, only its existing part is resolved. */
export function resolveUserPath(machine: LocalMachine, userPath: string): string {
  const expanded = expandHome(userPath, machine.home);
  const path = makeAbsolute(machine.platform, isAbsolute(expanded) ? machine.home : machine.cwd(), expanded);
  machine.trust(path);
  const exact = machine.files.real(path);
  if (exact) return exact;
  for (const folder of ancestors(normalize(path))) {
    const real = machine.files.real(folder);
    if (real) return normalize(`${real === "/" ? "" : real}/${relativeIfInside(folder, normalize(path))}`);
  }
  return normalize(path);
}

/** Resolves a path like `resolveUserPath`, but throws unless it is a folder. */
export function resolveExistingFolder(machine: LocalMachine, userPath: string): string {
  const folder = resolveUserPath(machine, userPath);
  const kind = userPath === "" ? undefined : machine.files.kind(folder);
  if (kind === "folder") return folder;
  throw new UserError(
    `${userPath || '""'}: ${kind === undefined ? "no such folder" : kind === "file" ? "a file, not a folder" : "cannot be opened as a folder"}`,
  );
}

/** Lists the folders from the root of the git work tree down to `folder`. Outside a work tree, lists only it. */
export function listFolderAndParents(machine: LocalMachine, folder: string): string[] {
  const chain = ancestors(folder);
  const root = findValidWorkTreeRoot(machine, createWorkTreeFinder(machine), folder);
  return chain.slice(0, root === undefined ? 1 : chain.indexOf(root) + 1).reverse();
}
