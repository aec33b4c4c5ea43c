// From an import's name to the local files it loads. Installed packages are not followed.
import { unescape as unescapeUrl } from "node:querystring";
import type { Imports } from "../formats/javascript/imports.ts";
import { extension, join, normalize, resolve } from "../machine/paths.ts";
import { FIRST_RULES, type Rules } from "../model/rules.ts";
import { isFile, kindOf } from "./loading.ts";
import type { Walk } from "./state.ts";

const SUFFIXES = [".js", ".json", ".node", ".ts", ".tsx", ".mjs", ".cjs", ".jsx", ".mts", ".cts"];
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
  const main = walk.files.package(join(path, "package.json"))?.manifest.string("main");
  const entry = main === undefined ? path : resolve(walk.files.machine.platform, path, main);
  const named = main === undefined ? [] : asFile(entry);
  return named.length > 0 ? named : [...new Set([entry, path])].flatMap((folder) => asFile(join(folder, "index")));
}

/** As written and as a URL, which is how ES modules are named: without a query, and with percent escapes decoded. */
function namesOf(written: string, rules: Rules): string[] {
  if (!/[?#%]/.test(written)) return [written];
  const url = written.split(/[?#]/, 1)[0] ?? "";
  // The first rules decoded only the escapes of ASCII.
  const asUrl = unescapeUrl(rules === FIRST_RULES ? url.replace(/%(?=[89a-f][0-9a-f])/gi, "%25") : url);
  return [...new Set([written, asUrl])];
}

export function javascriptTargets(walk: Walk, folder: string, imports: Imports, fromTypescript: boolean): string[] {
  return imports.specifiers.flatMap((specifier) => {
    if (walk.budget.steps < 0) return [];
    const written = specifier.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, "");
    if (!/^(?:\.\.?(?:[/\\]|$)|\/|[A-Za-z]:[/\\])/.test(written)) return [];
    const paths = namesOf(written, walk.tracer.rules).map((name) => resolve(walk.files.machine.platform, folder, name));
    return paths.flatMap((path) => resolveJavascript(walk, path, fromTypescript));
  });
}

/** `roots` are where an absolute import is looked for: the importer's folder and the main script's. */
export function pythonTargets(walk: Walk, folder: string, roots: string[], imports: Imports): string[] {
  return imports.specifiers.flatMap((specifier) => {
    const name = specifier.replace(/^\.+/, "");
    const level = specifier.length - name.length;
    const bases = level > 0 ? [normalize(folder + "/..".repeat(level - 1))] : roots;
    return bases.flatMap((base) => {
      const candidates = level > 0 ? [join(base, "__init__.py")] : [];
      let path = base;
      for (const part of name.split(".").filter(Boolean)) {
        path = join(path, part);
        candidates.push(`${path}.py`);
        if (kindOf(walk, path) !== "folder") break;
        candidates.push(join(path, "__init__.py"));
      }
      return candidates.filter((candidate) => isFile(walk, candidate));
    });
  });
}
