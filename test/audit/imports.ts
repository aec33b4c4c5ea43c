// Reads the imports of the source, and finds cycles in them.
import { posix } from "node:path";
import { findJavascriptImports } from "../../src/parsers/javascript/imports.ts";

/** Lists what a file imports, types included. A relative specifier is resolved to a path from the project's root. */
export function listImports(path, text) {
  const { specifiers, computed } = findJavascriptImports(text.replaceAll("import type ", "import "));
  const isRelative = (specifier) => specifier.startsWith(".");
  return {
    files: specifiers.filter(isRelative).map((specifier) => posix.join(posix.dirname(path), specifier)),
    modules: specifiers.filter((specifier) => !isRelative(specifier)),
    hasComputedImport: computed,
  };
}

/**
 * Returns the folders that import themselves by way of another folder. A subfolder counts as a folder of its own. A
 * cycle of files that crosses a folder always shows up here. `sources` maps each path to its text.
 */
export function findFoldersInCycles(sources) {
  const importedFolders = new Map();
  for (const [path, text] of Object.entries(sources)) {
    const folder = posix.dirname(path);
    const targets = listImports(path, text).files.map(posix.dirname);
    importedFolders.set(folder, [...(importedFolders.get(folder) ?? []), ...targets.filter((to) => to !== folder)]);
  }
  return [...importedFolders.keys()].filter((start) => {
    const reached = new Set(importedFolders.get(start));
    for (const folder of reached) for (const next of importedFolders.get(folder) ?? []) reached.add(next);
    return reached.has(start);
  });
}
