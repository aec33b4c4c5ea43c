// Expands a glob pattern such as `hooks.d/*.sh` to the paths that match it.

import { compileNameGlob, createRoughNameFilter, expandBraces, isGlob } from "../../machine/globs.ts";
import { foldCase, join, splitRoot } from "../../machine/paths.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { createPathTest, recordLookup } from "../context/project-lookups.ts";
import { spendSteps, type TraceContext } from "../context/trace-context.ts";
import { getFileKind, getRealPath, listFolder } from "./file-queries.ts";

/** Returns the folder and all folders below it, except `node_modules`, hidden folders and links. */
function listFoldersRecursively(context: TraceContext, root: string): string[] {
  const folders = [root];
  for (const folder of folders)
    for (const name of listFolder(context, folder, "folders")) {
      const path = join(folder, name);

      const isSearchable = name !== "node_modules" && !name.startsWith(".") && getFileKind(context, path) === "folder";
      if (isSearchable && getRealPath(context, path) === join(getRealPath(context, folder), name)) folders.push(path);
    }
  return folders;
}

/** Expands one segment of a pattern in a folder. With `onlyFolders`, names that cannot be folders may be left out. */
function expandSegment(context: TraceContext, folder: string, name: string, onlyFolders: boolean): string[] {
  if (!isGlob(name)) return [join(folder, name)];
  if (name === "**") return listFoldersRecursively(context, folder);
  // List only similar names, so that the scan cache stays valid when unrelated files are added or removed.
  const listed = listFolder(context, folder, onlyFolders ? "folders" : createRoughNameFilter(name));
  if (listed.length === 0) return [];
  const [matchesExactly, matchesIgnoringCase] = [compileNameGlob(name), compileNameGlob(foldCase(name))];
  const matches = (entry: string): boolean =>
    (name.startsWith(".") || !entry.startsWith(".")) &&
    (entry === name || matchesExactly(entry) || matchesIgnoringCase(foldCase(entry)));
  return listed.filter(matches).map((entry) => join(folder, entry));
}

/** Returns the paths that a pattern matches. As in a shell, a plain path or an unmatched pattern is returned as is. */
export function expandGlob(context: TraceContext, path: string): string[] {
  if (!isGlob(path)) return [path];
  if (isPlaceholder(path)) {
    const hasMatch = (inProject: TraceContext, realPath: string): boolean =>
      expandGlob(inProject, realPath).some((match) => getFileKind(inProject, match) !== "missing");
    recordLookup(context, `matches ${path}`, () => createPathTest(path, hasMatch));
    return [path];
  }
  const cached = getFileKind(context, path) === "missing" ? context.scope.globMatches.get(path) : [path];
  if (cached) return cached;
  const found = expandBraces(path).flatMap((pattern) => {
    const [root, names] = splitRoot(pattern);
    const step = (folders: string[], name: string, index: number): string[] =>
      folders
        .filter((folder) => !isGlob(name) || getFileKind(context, folder) === "folder")
        .flatMap((folder) => expandSegment(context, folder, name, index < names.length - 1));
    return spendSteps(context, 1) ? names.reduce(step, [root]) : [];
  });
  const paths = found.length > 0 ? found : [path];
  if (!context.budget.frame.isIncomplete) context.scope.globMatches.set(path, paths);
  return paths;
}
