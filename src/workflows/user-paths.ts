// The folders that the user names, or stands in.

import type { Context } from "../cli/invocation/command.ts";
import { UserError } from "../machine/errors.ts";
import type { LocalMachine } from "../machine/local.ts";
import { ancestors, expandHome, isAbsolute, locate, normalize, relativeIfInside } from "../machine/paths.ts";
import { topOf, workTreesOn } from "../machine/work-tree.ts";

/** The real path of something that the user named. Where it is gone, that of the nearest folder above it. */
export function realPathOf(machine: LocalMachine, written: string): string {
  const expanded = expandHome(written, machine.home);
  const path = locate(machine.platform, isAbsolute(expanded) ? machine.home : machine.cwd(), expanded);
  machine.trust(path);
  const exact = machine.files.real(path);
  if (exact) return exact;
  for (const folder of ancestors(normalize(path))) {
    const real = machine.files.real(folder);
    if (real) return normalize(`${real === "/" ? "" : real}/${relativeIfInside(folder, normalize(path))}`);
  }
  return normalize(path);
}

export function existingFolder(machine: LocalMachine, written: string): string {
  const folder = realPathOf(machine, written);
  const kind = written === "" ? undefined : machine.files.kind(folder);
  if (kind === "folder") return folder;
  throw new UserError(
    `${written || '""'}: ${kind === undefined ? "no such folder" : kind === "file" ? "a file, not a folder" : "cannot be opened as a folder"}`,
  );
}

/** For a folder on the command line. Once `watch` has begun, one that is deleted is waited for. */
export function namedFolder({ machine, isWatching }: Context, written: string): string {
  return isWatching ? realPathOf(machine, written) : existingFolder(machine, written);
}

/** From the root of the work tree, if there is one, down to this folder. */
export function foldersDownTo(machine: LocalMachine, folder: string): string[] {
  const chain = ancestors(folder);
  const root = topOf(machine, workTreesOn(machine), folder);
  return chain.slice(0, root === undefined ? 1 : chain.indexOf(root) + 1).reverse();
}
