// From an import's name to the local files it loads. Installed packages are not followed, but tracked ones are.

import { isBuiltin } from "node:module";
import { unescape as unescapeUrl } from "node:querystring";
import { basename, dirname, extension, join, normalize, resolve } from "../../machine/paths.ts";
import type { Imports } from "../../parsers/javascript/imports.ts";
import { atPath, isPlaceholder, probe } from "../context/empty-project.ts";
import { isFile, kindOf, namesIn, packageAt } from "../files/file-queries.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { installedRoots } from "../programs/implicit-loads.ts";
import type { Imported, Walk } from "../state.ts";
import { aliasedPaths } from "./javascript-aliases.ts";

const SUFFIXES = [".js", ".json", ".node", ".ts", ".tsx", ".mjs", ".cjs", ".jsx", ".mts", ".cts"];
const COMPILED = /\.(?:so|pyd|pyc)$/;
const SOURCES = new Map(Object.entries({ js: ["ts", "tsx"], mjs: ["mts"], cjs: ["cts"], jsx: ["tsx"] }));

/**
 * Node takes the first candidate that exists. TypeScript runners disagree on the order, so for an importer written
 * in TypeScript every candidate that exists is given.
 */
export function resolveJavascript(walk: Walk, path: string, fromTypescript: boolean): string[] {
  const pick = (candidates: string[]): string[] => {
    if (fromTypescript) return candidates.filter((candidate) => isFile(walk, candidate));
    const first = candidates.find((candidate) => isFile(walk, candidate));
    return first === undefined ? [] : [first];
  };
  const asFile = (base: string): string[] => {
    const written = extension(base);
    const sources = (SOURCES.get(written) ?? []).map((source) => base.slice(0, -written.length) + source);
    const exact = pick([base, ...sources]);
    return exact.length > 0 ? exact : pick(SUFFIXES.map((suffix) => base + suffix));
  };
  const found = asFile(path);
  if (found.length > 0 || kindOf(walk, path) !== "folder") return found;
  const main = packageAt(walk, join(path, "package.json"))?.manifest.string("main");
  const entry = main === undefined ? path : resolve(walk.files.machine.platform, path, main);
  const named = main === undefined ? [] : asFile(entry);
  return named.length > 0 ? named : [...new Set([entry, path])].flatMap((folder) => asFile(join(folder, "index")));
}

/** As written and as a URL, which is how ES modules are named: without a query, and with percent escapes decoded. */
function namesOf(written: string): string[] {
  if (!/[?#%]/.test(written)) return [written];
  const url = written.split(/[?#]/, 1)[0] ?? "";
  const asUrl = unescapeUrl(url);
  return [...new Set([written, asUrl])];
}

/** `roots` are the folders of NODE_PATH. */
export function javascriptTargets(
  walk: Walk,
  folder: string,
  roots: readonly string[],
  imports: Imports,
  fromTypescript: boolean,
): Imported {
  const imported: Imported = { paths: [] };
  for (const specifier of new Set(imports.specifiers)) {
    const written = specifier.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "");
    const isPath = /^(?:\.\.?(?:[/\\]|$)|\/|[A-Za-z]:[/\\])/.test(written);
    if (!isPath && (isBuiltin(written) || written.includes(":") || isInstalled(walk, `${folder}/`))) continue;
    if (!isPath && isPlaceholder(folder)) {
      // Most projects have a package.json, and in few does it make this name a local file's.
      const isLocal = (real: Walk, at: string): boolean => {
        const { paths, hasAlias } = javascriptTargets(
          real,
          at,
          [],
          { specifiers: [specifier], computed: false },
          fromTypescript,
        );
        return paths.length > 0 || hasAlias === true;
      };
      probe(walk, `import ${specifier} ${folder}`, () => atPath(folder, isLocal));
    }
    const paths = isPath
      ? namesOf(written).map((name) => resolve(walk.files.machine.platform, folder, name))
      : [
          ...(isPlaceholder(folder) ? [] : aliasedPaths(walk, folder, written, fromTypescript)),
          ...roots.map((root) => join(root, written)),
        ];
    const found = paths.flatMap((path) => resolveJavascript(walk, path, fromTypescript));
    imported.paths.push(...(isPath ? found : found.filter((path) => !isInstalled(walk, path))));
    // No package can have such a name.
    if (paths.length === 0 && /^(?:#|[@~]\/)/.test(written)) imported.hasAlias = true;
  }
  return imported;
}

/** A compiled extension comes before the source of the same name, and a lone .pyc stands in for it. */
function compiledFor(walk: Walk, path: string): string[] {
  const [folder, name] = [dirname(path), basename(path)];
  const names = kindOf(walk, folder) === "folder" ? namesIn(walk, folder, COMPILED) : [];
  return names
    .filter((other) => other.startsWith(`${name}.`) && /^(?:\.[\w-]+)?\.(?:so|pyd|pyc)$/.test(other.slice(name.length)))
    .map((other) => join(folder, other));
}

/** `roots` are where an absolute import is looked for: the importer's folder and the main script's. */
export function pythonTargets(walk: Walk, folder: string, roots: string[], imports: Imports): string[] {
  const wholes = new Set(imports.wholes);
  return [...new Set(imports.specifiers)].flatMap((specifier) => {
    const name = specifier.replace(/^\.+/, "");
    const level = specifier.length - name.length;
    const bases =
      level > 0
        ? [normalize(join(folder, "../".repeat(level - 1)))]
        : [...new Set([...roots, ...installedRoots(walk, folder, name.split(".", 1)[0] ?? "")])];
    return bases.flatMap((base) => {
      const candidates = level > 0 ? [join(base, "__init__.py")] : [];
      let path = base;
      for (const part of name.split(".").filter(Boolean)) {
        path = join(path, part);
        candidates.push(`${path}.py`, ...compiledFor(walk, path));
        if (kindOf(walk, path) !== "folder") break;
        candidates.push(join(path, "__init__.py"));
      }
      // `import *` loads whichever of a package's modules its `__all__` lists.
      for (const inner of wholes.has(specifier) && kindOf(walk, path) === "folder" ? namesIn(walk, path) : [])
        candidates.push(join(path, extension(inner) === "py" ? inner : `${inner}/__init__.py`));
      return candidates.filter((candidate) => isFile(walk, candidate));
    });
  });
}
