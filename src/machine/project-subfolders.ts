// Lists the subfolders of a project in which someone may start a tool, and which may therefore have their own settings.
import type { Machine } from "./machine.ts";
import { foldCase, join, relativeIfInside } from "./paths.ts";

export const MAX_SUBFOLDER_DEPTH = 6;
/** Folders of installed packages and build output. Hidden folders and nested clones are skipped too. */
export const SKIPPED_FOLDER_NAMES = new Set([
  "node_modules",
  "vendor",
  "venv",
  "target",
  "build",
  "dist",
  "out",
  "__pycache__",
]);

/** Returns the subfolders down to `MAX_SUBFOLDER_DEPTH`, or none if the project is or contains the home folder. */
export function listProjectSubfolders({ files, home }: Machine, project: string): string[] {
  if (relativeIfInside(project, home) !== undefined) return [];
  const folders: string[] = [];
  const visit = (folder: string, depth: number): void => {
    const names = files.subfolders(folder);
    if (depth > 0 && names.includes(".git")) return;
    if (depth > 0) folders.push(folder);
    for (const name of depth < MAX_SUBFOLDER_DEPTH ? names : [])
      if (!name.startsWith(".") && !SKIPPED_FOLDER_NAMES.has(foldCase(name))) visit(join(folder, name), depth + 1);
  };
  visit(project, 0);
  return folders;
}
