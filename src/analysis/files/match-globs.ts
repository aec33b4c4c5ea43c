// Expands a glob pattern such as `hooks.d/*.sh` to the paths that match it.

import { alternativesOf, isGlob, nameMatcher, roughlyLike } from "../../machine/globs.ts";
import { foldCase, join, splitRoot } from "../../machine/paths.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { createPathTest, recordProbe } from "../context/probes.ts";
import { spendSteps, type TraceContext } from "../state.ts";
import { getFileKind, getRealPath, listFolder } from "./file-queries.ts";

/** Returns the folder and all folders below it, except `node_modules`, hidden folders and links. */
function withFoldersBelow(context: TraceContext, top: string): string[] {
  const folders = [top];
  for (const folder of folders)
    for (const name of listFolder(context, folder, "folders")) {
      const path = join(folder, name);

      const isOwn = name !== "node_modules" && !name.startsWith(".") && getFileKind(context, path) === "folder";
      if (isOwn && getRealPath(context, path) === join(getRealPath(context, folder), name)) folders.push(path);
    }
  return folders;
}

/** Expands one segment of a pattern in a folder. With `onlyFolders`, names that cannot be folders may be left out. */
function matchesIn(context: TraceContext, folder: string, name: string, onlyFolders: boolean): string[] {
  if (!isGlob(name)) return [join(folder, name)];
  if (name === "**") return withFoldersBelow(context, folder);
  // List only similar names, so that the scan cache stays valid when unrelated files are added or removed.
  const listed = listFolder(context, folder, onlyFolders ? "folders" : roughlyLike(name));
  if (listed.length === 0) return [];
  const [exact, caseless] = [nameMatcher(name), nameMatcher(foldCase(name))];
  const matches = (entry: string): boolean =>
    (name.startsWith(".") || !entry.startsWith(".")) && (entry === name || exact(entry) || caseless(foldCase(entry)));
  return listed.filter(matches).map((entry) => join(folder, entry));
}

/** Returns the paths that a pattern matches. As in a shell, a plain path or an unmatched pattern is returned as is. */
export function expandGlob(context: TraceContext, path: string): string[] {
  if (!isGlob(path)) return [path];
  if (isPlaceholder(path)) {
    const isThere = (real: TraceContext, at: string): boolean =>
      expandGlob(real, at).some((one) => getFileKind(real, one) !== "missing");
    recordProbe(context, `matches ${path}`, () => createPathTest(path, isThere));
    return [path];
  }
  const known = getFileKind(context, path) === "missing" ? context.scope.matches.get(path) : [path];
  if (known) return known;
  const found = alternativesOf(path).flatMap((pattern) => {
    const [root, names] = splitRoot(pattern);
    const step = (folders: string[], name: string, at: number): string[] =>
      folders
        .filter((folder) => !isGlob(name) || getFileKind(context, folder) === "folder")
        .flatMap((folder) => matchesIn(context, folder, name, at < names.length - 1));
    return spendSteps(context, 1) ? names.reduce(step, [root]) : [];
  });
  const paths = found.length > 0 ? found : [path];
  if (!context.budget.frame.isIncomplete) context.scope.matches.set(path, paths);
  return paths;
}
