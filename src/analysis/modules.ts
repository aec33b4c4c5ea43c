// JavaScript and Python modules, and the local ones that they import. What a module imports does not depend on the
// hook, so each is followed once in a scope.
import { posix } from "node:path";
import { type Imports, javascriptImports } from "../formats/javascript/imports.ts";
import { pythonImports } from "../formats/python.ts";
import { dirname, extension, join, normalize } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { javascriptTargets, pythonTargets } from "./imports.ts";
import { endAt, load } from "./loading.ts";
import { isConcrete } from "./paths.ts";
import { type Call, observe, type Shell, type Walk } from "./state.ts";
import type { Script, ScriptVisit } from "./trace.ts";

export type Importing = "javascript" | "python";

export function importsOf(text: string, language: Importing): Imports {
  return language === "python" ? pythonImports(text) : javascriptImports(text);
}

/** The imports of inline code, which resolve from the current folder. */
export function followImports({ shell, cwd }: Call, language: Importing, imports: Imports): void {
  const { walk } = shell;
  if (imports.computed) observe(shell, "computed", shell.path);
  if (!isConcrete(cwd)) walk.trace.needsProject = true;
  const loaded = targetsOf(walk, language, imports, cwd, cwd, false).flatMap((path): [Script, string][] => {
    const script = load(walk, path);
    return script ? [[script, path]] : [];
  });
  followModules(shell, language, loaded, cwd);
}

function targetsOf(
  walk: Walk,
  language: Importing,
  imports: Imports,
  folder: string,
  main: string,
  typed: boolean,
): string[] {
  if (language === "javascript") return javascriptTargets(walk, folder, imports, typed);
  return pythonTargets(walk, folder, [...new Set([folder, main])], imports);
}

/** Breadth first, so that a chain of any length needs no stack. */
export function followModules(
  { walk, visit }: Shell,
  language: Importing,
  first: [Script, string][],
  main: string,
): void {
  const context = `${language}\0${language === "python" ? main : ""}\0`;
  const fresh = new Map<string, ScriptVisit>();
  const visitOf = (script: Script, path: string): ScriptVisit => {
    // Only one of a module's names is followed, or a loop of links would give names without end.
    const key = context + script.real;
    const known = walk.modules.get(key);
    if (known && known.path !== path) walk.trace.hasAliases = true;
    if (known) return known.path === path ? known : endAt(walk, script, path);
    const made = { script, path, next: [] };
    walk.modules.set(key, made);
    fresh.set(key, made);
    return made;
  };
  for (const [script, path] of first) visit.next.push(visitOf(script, path));
  for (const { script, path, next } of fresh.values()) {
    if (walk.shared && walk.trace.hasAliases) break;
    const targets = walk.tracer.imports.get(context + path) ?? resolveImports(walk, language, script, path, main);
    if (walk.budget.steps >= 0) walk.tracer.imports.set(context + path, targets);
    for (const target of targets) {
      const imported = load(walk, target);
      if (imported) next.push(visitOf(imported, target));
    }
  }
  // What this hook did not follow in full must not pass for finished with the next.
  const isPartial = walk.budget.steps < 0 || walk.budget.files <= 0 || walk.trace.hasAliases;
  if (walk.shared && isPartial) for (const key of fresh.keys()) walk.modules.delete(key);
}

function resolveImports(walk: Walk, language: Importing, script: Script, path: string, main: string): string[] {
  if (extension(path) === "json") return [];
  const { files } = walk;
  const imports = memo(files.parsedImports, language + script.real, () => importsOf(files.text(script), language));
  if (imports.computed || imports.specifiers.some((name) => name.startsWith("#"))) {
    script.notes.add("a computed import is not followed");
  }
  if (imports.specifiers.some((name) => ["child_process", "node:child_process", "subprocess"].includes(name))) {
    script.notes.add("programs that it starts are not followed");
  }
  const folder = dirname(script.real);
  const typed = ["ts", "tsx", "mts", "cts"].includes(extension(path));
  const targets = targetsOf(walk, language, imports, folder, main, typed);
  if (dirname(path) === folder) return targets;
  // Imports resolve from the real file. They are named from the link where that is the same file, because the real
  // folder of a dotfile manager may change with every rebuild.
  return targets.map((target) => {
    // The leading slash makes a path with a drive absolute too.
    const named = normalize(join(dirname(path), posix.relative(`/${folder}`, `/${target}`)));
    return files.machine.files.real(named) === files.machine.files.real(target) ? named : target;
  });
}
