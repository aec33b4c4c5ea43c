// Resolves a JavaScript import to the local files that it loads. Installed packages are followed only if git tracks
// them.

import { isBuiltin } from "node:module";
import { unescape as unescapeUrl } from "node:querystring";
import { extension, join, resolve } from "../../machine/paths.ts";
import type { Imports } from "../../parsers/javascript/imports.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { createPathTest, recordLookup } from "../context/project-lookups.ts";
import type { ResolvedImports } from "../context/shared-results.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { getFileKind, isFile, loadPackageJson } from "../files/file-queries.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { resolveImportAlias } from "./javascript-aliases.ts";

const SUFFIXES = [".js", ".json", ".node", ".ts", ".tsx", ".mjs", ".cjs", ".jsx", ".mts", ".cts"];

/** In TypeScript, an import of `./a.js` may mean `./a.ts`. */
const TYPESCRIPT_EXTENSIONS = new Map(Object.entries({ js: ["ts", "tsx"], mjs: ["mts"], cjs: ["cts"], jsx: ["tsx"] }));

/**
 * Resolves an import path to files by trying extensions, a package's `main`, and `index`. Node takes the first
 * candidate that exists. TypeScript runners disagree on the order, so for a TypeScript importer all existing ones are
 * returned. With `isFolder`, a file of the same name, such as `lib.js` beside `lib/`, is no candidate.
 */
export function resolveJavascriptPath(
  context: TraceContext,
  path: string,
  fromTypescript: boolean,
  isFolder = false,
): string[] {
  const pickExisting = (candidates: string[]): string[] => {
    if (fromTypescript) return candidates.filter((candidate) => isFile(context, candidate));
    const first = candidates.find((candidate) => isFile(context, candidate));
    return first === undefined ? [] : [first];
  };
  const resolveAsFile = (base: string): string[] => {
    const baseExtension = extension(base);
    const sources = (TYPESCRIPT_EXTENSIONS.get(baseExtension) ?? []).map(
      (source) => base.slice(0, -baseExtension.length) + source,
    );
    const exact = pickExisting([base, ...sources]);
    return exact.length > 0 ? exact : pickExisting(SUFFIXES.map((suffix) => base + suffix));
  };
  const found = isFolder ? [] : resolveAsFile(path);
  if (found.length > 0 || getFileKind(context, path) !== "folder") return found;
  const main = loadPackageJson(context, join(path, "package.json"))?.manifest.string("main");
  const entry = main === undefined ? path : resolve(context.files.machine.platform, path, main);
  const mainFiles = main === undefined ? [] : resolveAsFile(entry);
  return mainFiles.length > 0
    ? mainFiles
    : [...new Set([entry, path])].flatMap((folder) => resolveAsFile(join(folder, "index")));
}

/** Returns a specifier as written, and as ES modules read it, which is as a URL: `./a%20b.js?v=1` is `./a b.js`. */
function listSpecifierForms(specifier: string): string[] {
  if (!/[?#%]/.test(specifier)) return [specifier];
  const url = specifier.split(/[?#]/, 1)[0] ?? "";
  const decoded = unescapeUrl(url);
  return [...new Set([specifier, decoded])];
}

/** Resolves the imports of a file in `folder`. `roots` are the folders on NODE_PATH. */
export function resolveJavascriptImports(
  context: TraceContext,
  folder: string,
  roots: readonly string[],
  imports: Imports,
  fromTypescript: boolean,
): ResolvedImports {
  const imported: ResolvedImports = { paths: [] };
  for (const specifier of new Set(imports.specifiers)) {
    // `file:///a.js` becomes `/a.js`, and `file:///C:/a.js` becomes `C:/a.js`.
    const importName = specifier.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "");
    // A path starts with `./`, `../`, `/` or a drive letter, or is just `.` or `..`.
    const isPath = /^(?:\.\.?(?:[/\\]|$)|\/|[A-Za-z]:[/\\])/.test(importName);
    if (!isPath && (isBuiltin(importName) || importName.startsWith("data:") || isInstalled(context, `${folder}/`)))
      continue;
    if (!isPath && isPlaceholder(folder)) {
      // Most projects have a package.json, but few map this name to a local file, so look up the mapping itself.
      const isLocal = (inProject: TraceContext, realFolder: string): boolean => {
        const { paths, hasAlias } = resolveJavascriptImports(
          inProject,
          realFolder,
          [],
          { specifiers: [specifier], computed: false },
          fromTypescript,
        );
        return paths.length > 0 || hasAlias === true;
      };
      recordLookup(context, `import ${specifier} ${folder}`, () => createPathTest(folder, isLocal));
    }
    const paths = isPath
      ? listSpecifierForms(importName).map((name) => resolve(context.files.machine.platform, folder, name))
      : [
          ...(isPlaceholder(folder) ? [] : resolveImportAlias(context, folder, importName, fromTypescript)),
          ...roots.map((root) => join(root, importName)),
        ];
    const isFolder = /(?:^|\/)\.{0,2}$/.test(importName);
    const found = paths.flatMap((path) => resolveJavascriptPath(context, path, fromTypescript, isFolder));
    imported.paths.push(...(isPath ? found : found.filter((path) => !isInstalled(context, path))));
    // No package name starts with `#`, `@/` or `~/`, so this is an alias whose definition was not found.
    if (paths.length === 0 && /^(?:#|[@~]\/)/.test(importName)) imported.hasAlias = true;
  }
  return imported;
}
