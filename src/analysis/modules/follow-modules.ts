// JavaScript and Python modules, and the local ones that they import. What a module leads to depends on little of the
// hook, so each is followed once in a scope for each such context.

import { posix } from "node:path";
import { ancestors, dirname, extension, join, normalize } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { Imports } from "../../parsers/javascript/imports.ts";
import { SOME_TEXT } from "../base/partial-text.ts";
import { inEmptyProject, isPlaceholder } from "../context/empty-project.ts";
import { withSearchPaths } from "../context/environment.ts";
import type { Imported, ModuleVisit } from "../context/shared-results.ts";
import { type Call, callAlone, type Place } from "../context/shell-state.ts";
import { hole, watchAbsent } from "../fallbacks/dynamic-loads.ts";
import { followScript } from "../fallbacks/over-budget.ts";
import { endAt, isFile, kindOf, load, withCaseTwins } from "../files/file-queries.ts";
import { foldersIn } from "../files/search-paths.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { finish } from "../shell/evaluate.ts";
import { readInline, readModule } from "../source/parse-module.ts";
import type { Importing } from "../source/tokens.ts";
import { spend, type Walk } from "../state.ts";
import type { Script } from "../trace.ts";
import { javascriptTargets } from "./javascript-imports.ts";
import { pythonTargets, shadowsIn } from "./python-imports.ts";
import { followEffects, watchStrings } from "./starts-and-loads.ts";

/** Where the names that are not relative are looked for. */
interface Context {
  language: Importing;
  roots: string[];
  key: string;
}

function contextOf(language: Importing, folders: readonly string[]): Context {
  const roots = [...new Set(folders)].sort();
  return { language, roots, key: `${language}\0${roots.join("\0")}\0` };
}

function firstContext(place: Place, language: Importing, main: string): Context {
  const listed = foldersIn(place, language === "python" ? "PYTHONPATH" : "NODE_PATH");
  return contextOf(language, language === "python" ? [main, ...listed] : listed);
}

function targetsOf(
  walk: Walk,
  { language, roots }: Context,
  imports: Imports,
  folder: string,
  typed = false,
): Imported {
  if (language === "javascript") return javascriptTargets(walk, folder, roots, imports, typed);
  return { paths: pythonTargets(walk, folder, [...new Set([folder, ...roots])], imports) };
}

function loadAll(walk: Walk, paths: readonly string[]): [Script, string][] {
  const loaded: [Script, string][] = [];
  for (const named of paths)
    for (const path of withCaseTwins(walk, named)) {
      const script = load(walk, path);
      if (script) loaded.push([script, path]);
    }
  return loaded;
}

/** Code that is given inline, whose imports resolve from the current folder. */
export function followInline(call: Call, language: Importing, written: string): void {
  const { imports, source } = readInline(call.shell.walk, written, language);
  const further = source ? followEffects(call, source, language, [call.cwd]) : undefined;
  followImports(
    call,
    language,
    { ...imports, specifiers: [...imports.specifiers, ...(further?.specifiers ?? [])] },
    further?.roots,
  );
}

export function followImports(call: Call, language: Importing, imports: Imports, roots: readonly string[] = []): void {
  const { shell, cwd } = call;
  const { walk } = shell;

  const context = contextOf(language, [...firstContext(call, language, cwd).roots, ...roots]);
  follow(call, context, loadAll(walk, targetsOf(walk, context, imports, cwd).paths));
}

/** A file that is run as the main program. */
export function followModule(place: Place, language: Importing, script: Script, path: string): void {
  follow(place, firstContext(place, language, dirname(script.real)), [[script, path]]);
}

/** Breadth first, so that a chain of any length needs no stack. */
function follow({ shell, cwd: given }: Place, outer: Context, first: [Script, string][]): void {
  const walk = withSearchPaths(shell);
  // A folder that is missing holds nothing, so all such folders in one place are alike.
  const existing = ancestors(given).find((folder) => kindOf(walk, folder) !== "missing") ?? given;
  const cwd = existing === given ? given : join(existing, "-");
  const { trace, run, project, environment } = walk;
  const ofHook = `${cwd}\0${project}\0${run.pluginRoot}\0${environment.key}\0${run.tasksReadFor ?? ""}\0`;
  const fresh = new Map<ModuleVisit, { context: Context; key: string }>();

  const visitOf = (context: Context, script: Script, path: string): ModuleVisit => {
    // Only one of a module's names is followed, or a loop of links would give names without end.
    const key = ofHook + context.key + script.real;
    const known = walk.modules.get(key);

    if (known && known.path !== path) trace.hasAliases = true;
    if (known) return known.path === path ? known : endAt(walk, script, path);
    if (walk.only?.has(script) === false) return endAt(walk, script, path);
    const earlier = walk.earlier?.modules.get(inEmptyProject(walk.project, key));
    // The user's scope already watches what it leads to.
    if (earlier?.path === path && walk.earlier?.isStillValid(earlier))
      return { script, path, next: [], isOpen: earlier.isOpen };
    const made = { script, path, next: [] };
    walk.modules.set(key, made);
    fresh.set(made, { context, key });
    return made;
  };
  const shadows = (context: Context): [Script, string][] => {
    const specifiers = context.language === "python" ? context.roots.flatMap((root) => shadowsIn(walk, root)) : [];
    return loadAll(
      walk,
      context.roots.flatMap((root) => pythonTargets(walk, root, [root], { specifiers, computed: false })),
    );
  };
  for (const [script, path] of [...first, ...shadows(outer)]) shell.visit.next.push(visitOf(outer, script, path));
  for (const [visit, { context }] of fresh) {
    if (walk.shared && trace.hasAliases) break;
    followScript(walk, visit, cwd, () => {
      const link = (from: Context, paths: readonly string[]): void => {
        const imported = loadAll(walk, paths).map(([script, path]) => visitOf(from, script, path));
        visit.imports = (visit.imports ?? []).concat(imported);
        visit.next = visit.next.concat(imported);
      };
      followOne(walk, visit, context, cwd, link);
    });
  }
  for (const visit of openImporters(fresh.keys()).filter(({ path }) => !isInstalled(walk, path)))
    followScript(walk, visit, cwd, () => {
      const call = callAlone(walk, visit, cwd, visit.path);
      const source = readModule(walk, visit.script, outer.language).source();
      watchStrings(
        call,
        source,
        source.guesses.filter(({ isPassed }) => isPassed),
      );
      finish(call.shell);
    });
  // An incomplete result is not cached.
  if (walk.shared && (walk.budget.files <= 0 || trace.hasAliases))
    for (const { key } of fresh.values()) walk.modules.delete(key);
}

/** A module with a hole may be handed a name by any that imports it, at any remove. Marks those, and gives them. */
function openImporters(visits: Iterable<ModuleVisit>): ModuleVisit[] {
  const importers = new Map<ModuleVisit, ModuleVisit[]>();
  const open = new Set<ModuleVisit>();
  for (const visit of visits)
    for (const next of visit.next as ModuleVisit[]) {
      memo(importers, next, () => []).push(visit);
      if (next.isOpen) open.add(next);
    }
  for (const visit of open) for (const importer of importers.get(visit) ?? []) open.add(importer);
  const opened = [...open].filter(({ isOpen }) => !isOpen);
  for (const visit of opened) visit.isOpen = true;
  return opened;
}

/** Follows all that a module leads to but its imports, which it gives to `link`. */
function followOne(
  walk: Walk,
  visit: ModuleVisit,
  context: Context,
  cwd: string,
  link: (from: Context, paths: readonly string[]) => void,
): void {
  const { script, path } = visit;
  const { language } = context;
  if (extension(path) === "json") return;
  const { imports, mayRunMore, source } = readModule(walk, script, language);
  // The first use of a module always leads to its imports, whatever is left of the budget.
  const isFirst = walk.budget.isFirstUse(`imports ${path}`);
  if (!isFirst && !spend(walk, 1 + imports.specifiers.length)) return;
  const plainImports = (from: Context): Imported => {
    const resolve = (): Imported => resolveImports(walk, from, visit, imports);
    return isPlaceholder(from.key) ? resolve() : memo(walk.scope.imports, from.key + path, resolve);
  };
  const { paths, hasAlias } = plainImports(context);
  const isAbsent = "isAbsent" in script.content && script.content.isAbsent;
  let onward = context;
  try {
    if (isInstalled(walk, path) || !(mayRunMore || hasAlias || isAbsent)) return;
    const call = callAlone(walk, visit, cwd, visit.path);
    watchAbsent(call, script);
    if (hasAlias) hole(call, "load", SOME_TEXT, [language]);
    const { specifiers, roots } = followEffects(call, source(), language, context.roots);
    finish(call.shell);
    visit.isOpen = call.shell.record.holes.size > 0;
    if (roots.length > 0) onward = contextOf(language, [...context.roots, ...roots]);
    link(onward, resolveImports(walk, onward, visit, { specifiers, computed: false }).paths);
  } finally {
    link(onward, onward === context ? paths : plainImports(onward).paths);
  }
}

function resolveImports(walk: Walk, context: Context, { script, path }: ModuleVisit, imports: Imports): Imported {
  const folder = dirname(script.real);
  const imported = targetsOf(walk, context, imports, folder, ["ts", "tsx", "mts", "cts"].includes(extension(path)));
  if (dirname(path) === folder) return imported;
  // Imports resolve from the real file. They are named from the link where that is the same file, because the real
  // folder of a dotfile manager may change with every rebuild.
  const paths = imported.paths.map((target) => {
    // The leading slash makes a path with a drive absolute too.
    const named = normalize(join(dirname(path), posix.relative(`/${folder}`, `/${target}`)));
    return isFile(walk, named) && walk.files.real(named) === walk.files.real(target) ? named : target;
  });
  return { ...imported, paths };
}
