// The folders below a project in which someone may work, and so may keep settings.
import type { Machine } from "./machine.ts";
import { foldCase, join, relativeIfInside } from "./paths.ts";

export const DEEPEST = 6;
/** Installed packages and what a build leaves. Hidden folders and other clones are passed over too. */
export const NOT_ENTERED = new Set(["node_modules", "vendor", "venv", "target", "build", "dist", "out", "__pycache__"]);

/** There are none below the home folder or one that holds it. */
export function foldersBelow({ files, home }: Machine, project: string): string[] {
  if (relativeIfInside(project, home) !== undefined) return [];
  const found: string[] = [];
  const visit = (folder: string, depth: number): void => {
    const names = files.subfolders(folder);
    if (depth > 0 && names.includes(".git")) return;
    if (depth > 0) found.push(folder);
    for (const name of depth < DEEPEST ? names : [])
      if (!name.startsWith(".") && !NOT_ENTERED.has(foldCase(name))) visit(join(folder, name), depth + 1);
  };
  visit(project, 0);
  return found;
}
