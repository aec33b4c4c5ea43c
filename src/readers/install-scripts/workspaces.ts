// Finds the packages of an npm, pnpm, Yarn or Bun workspace.
import { LimitReached } from "../../machine/errors.ts";
import { compileNameGlob, compilePathGlob, expandBraces } from "../../machine/globs.ts";
import { MAX_FOLLOWED_FILES, type Machine, TOO_MANY_FILES } from "../../machine/machine.ts";
import { join, normalize } from "../../machine/paths.ts";
import { Table, toStringList, type Value } from "../../parsers/common/value.ts";

/** Returns the patterns of `workspaces`, which is a list or `{ packages }`, or of a whole pnpm-workspace.yaml. */
export function listPatterns(setting: Value | undefined): string[] {
  return toStringList(setting instanceof Table ? setting.get("packages") : setting);
}

/**
 * Returns the folders that the patterns match. The walker's globs would enter `node_modules`, which no package manager
 * searches. An exclusion applies only to the patterns before it, since npm lets a later one include a folder again.
 */
export function findWorkspaceFolders({ files }: Machine, manifest: string, root: string, patterns: string[]): string[] {
  let steps = 0;
  const charge = <T>(items: T[]): T[] => {
    steps += items.length + 1;
    if (steps > MAX_FOLLOWED_FILES) throw new LimitReached(manifest, TOO_MANY_FILES);
    return items;
  };
  const listChildren = (folder: string, name: string): string[] => {
    // An extended glob, such as `@(a|b)`, is taken to match any name.
    const matches = compileNameGlob(name.includes("(") ? "*" : name);
    const isSearched = (child: string): boolean => child !== "node_modules" && (child[0] !== "." || name[0] === ".");
    return charge(files.subfolders(folder, name !== "**"))
      .filter((child) => isSearched(child) && matches(child))
      .map((child) => join(folder, child));
  };
  const matchName = (folders: string[], name: string): string[] => {
    if (!/[*?[(]/.test(name)) return charge(folders).map((folder) => normalize(join(folder, name)));
    if (name !== "**") return folders.flatMap((folder) => listChildren(folder, name));
    const all = new Set(folders);
    for (const folder of all) for (const child of listChildren(folder, name)) all.add(child);
    return [...all];
  };
  const found = new Set<string>();
  for (const pattern of patterns) {
    const negations = /^!*/.exec(pattern)?.[0].length ?? 0;
    for (const glob of charge(expandBraces(pattern.slice(negations).replaceAll("\\", "/")))) {
      if (negations % 2 === 0) for (const folder of glob.split("/").reduce(matchName, [root])) found.add(folder);
      else {
        const isExcluded = compilePathGlob(normalize(`/${glob}`));
        for (const folder of charge([...found]))
          if (isExcluded(folder.slice(join(root, "").length - 1))) found.delete(folder);
      }
    }
  }
  found.delete(root);
  return [...found];
}
