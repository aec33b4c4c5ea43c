// Expands a glob pattern such as `hooks.d/*.sh` to the paths that match it.

import { alternativesOf, isGlob, nameMatcher, roughlyLike } from "../../machine/globs.ts";
import { foldCase, join, splitRoot } from "../../machine/paths.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { atPath, probe } from "../context/probes.ts";
import { spend, type Walk } from "../state.ts";
import { kindOf, namesIn, realOf } from "./file-queries.ts";

function withFoldersBelow(walk: Walk, top: string): string[] {
  const folders = [top];
  for (const folder of folders)
    for (const name of namesIn(walk, folder, "folders")) {
      const path = join(folder, name);

      const isOwn = name !== "node_modules" && !name.startsWith(".") && kindOf(walk, path) === "folder";
      if (isOwn && realOf(walk, path) === join(realOf(walk, folder), name)) folders.push(path);
    }
  return folders;
}

/** With `onlyFolders`, names that cannot be a folder's may be left out. */
function matchesIn(walk: Walk, folder: string, name: string, onlyFolders: boolean): string[] {
  if (!isGlob(name)) return [join(folder, name)];
  if (name === "**") return withFoldersBelow(walk, folder);
  // Narrowing the listing keeps a cached scan valid while other files come and go.
  const listed = namesIn(walk, folder, onlyFolders ? "folders" : roughlyLike(name));
  if (listed.length === 0) return [];
  const [exact, caseless] = [nameMatcher(name), nameMatcher(foldCase(name))];
  const matches = (entry: string): boolean =>
    (name.startsWith(".") || !entry.startsWith(".")) && (entry === name || exact(entry) || caseless(foldCase(entry)));
  return listed.filter(matches).map((entry) => join(folder, entry));
}

/** The paths that a pattern matches, or the path itself when it is none or matches none. */
export function matching(walk: Walk, path: string): string[] {
  if (!isGlob(path)) return [path];
  if (isPlaceholder(path)) {
    const isThere = (real: Walk, at: string): boolean =>
      matching(real, at).some((one) => kindOf(real, one) !== "missing");
    probe(walk, `matches ${path}`, () => atPath(path, isThere));
    return [path];
  }
  const known = kindOf(walk, path) === "missing" ? walk.scope.matches.get(path) : [path];
  if (known) return known;
  const found = alternativesOf(path).flatMap((pattern) => {
    const [root, names] = splitRoot(pattern);
    const step = (folders: string[], name: string, at: number): string[] =>
      folders
        .filter((folder) => !isGlob(name) || kindOf(walk, folder) === "folder")
        .flatMap((folder) => matchesIn(walk, folder, name, at < names.length - 1));
    return spend(walk, 1) ? names.reduce(step, [root]) : [];
  });
  const paths = found.length > 0 ? found : [path];
  if (!walk.budget.frame.isCut) walk.scope.matches.set(path, paths);
  return paths;
}
