// JavaScript and Python modules, and the local ones that they import. What a module leads to depends on little of the
// hook, so each is followed once in a scope for each such context.
import { posix } from "node:path";
import { type Imports, javascriptImports } from "../formats/javascript/imports.ts";
import { pythonImports } from "../formats/python.ts";
import { dirname, extension, join, normalize } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { finish } from "./evaluate.ts";
import { watchAbsent } from "./follow.ts";
import { hole } from "./holes.ts";
import { javascriptTargets, pythonTargets } from "./imports.ts";
import { endAt, isInstalled, load, withCaseTwins } from "./loading.ts";
import { isConcrete } from "./paths.ts";
import { mayBeCapable } from "./source/callees.ts";
import { followEffects, watchStrings } from "./source/effects.ts";
import { readSource, type Source } from "./source/source.ts";
import type { Importing } from "./source/tokens.ts";
import { type Call, callAlone, type Imported, type ModuleVisit, type Place, type Walk } from "./state.ts";
import { SOME_TEXT } from "./text.ts";
import type { Script } from "./trace.ts";
import { shadowsIn } from "./unasked.ts";
import { foldersIn, withSearchPaths } from "./variables.ts";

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

/** Python also ends a line at a lone carriage return, and reads a name as its NFKC form. */
function asRead(text: string, language: Importing): string {
  return language === "python" ? text.replace(/\r(?!\n)/g, "\n").normalize("NFKC") : text;
}

function importsOf(text: string, language: Importing): Imports {
  return language === "python" ? pythonImports(text) : javascriptImports(text);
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
  const text = asRead(written, language);
  const imports = importsOf(text, language);
  const source = (imports.computed || mayBeCapable(text, language)) && readSource(text, language);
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
  if (!isConcrete(cwd)) walk.trace.needsProject = true;
  const context = contextOf(language, [...firstContext(call, language, cwd).roots, ...roots]);
  follow(call, context, loadAll(walk, targetsOf(walk, context, imports, cwd).paths));
}

/** A file that is run as the main program. */
export function followModule(place: Place, language: Importing, script: Script, path: string): void {
  follow(place, firstContext(place, language, dirname(script.real)), [[script, path]]);
}

function sourceOf(walk: Walk, script: Script, language: Importing): Source {
  const { files } = walk;
  return memo(files.parsedSources, language + script.real, () =>
    readSource(asRead(files.text(script), language), language),
  );
}

/** Breadth first, so that a chain of any length needs no stack. */
function follow({ shell, cwd }: Place, outer: Context, first: [Script, string][]): void {
  const walk = withSearchPaths(shell);
  const { trace, run, project, environment } = walk;
  const ofHook = `${cwd}\0${project}\0${run.pluginRoot}\0${environment.key}\0${run.tasksReadFor ?? ""}\0`;
  const fresh = new Map<ModuleVisit, { context: Context; key: string }>();
  const neededProject = trace.needsProject;
  trace.needsProject = false;
  const visitOf = (context: Context, script: Script, path: string): ModuleVisit => {
    // Only one of a module's names is followed, or a loop of links would give names without end.
    const key = ofHook + context.key + script.real;
    const known = walk.modules.get(key);
    if (known?.needsProject) trace.needsProject = true;
    if (known && known.path !== path) trace.hasAliases = true;
    if (known) return known.path === path ? known : endAt(walk, script, path);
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
    const { onward, paths } = leadsOf(walk, visit, context, cwd);
    visit.imports = loadAll(walk, paths).map(([script, path]) => visitOf(onward, script, path));
    visit.next = visit.next.concat(visit.imports);
  }
  for (const visit of openImporters(fresh.keys()).filter(({ path }) => !isInstalled(path))) {
    const call = callAlone(walk, visit, cwd, visit.path);
    const source = sourceOf(walk, visit.script, outer.language);
    watchStrings(
      call,
      source,
      source.guesses.filter(({ isPassed }) => isPassed),
    );
    finish(call.shell);
  }
  if (trace.needsProject) for (const visit of fresh.keys()) visit.needsProject = true;
  trace.needsProject ||= neededProject;
  // What this hook did not follow in full must not pass for finished with the next.
  const isPartial = walk.budget.steps < 0 || walk.budget.files <= 0 || trace.hasAliases;
  if (walk.shared && isPartial) for (const { key } of fresh.values()) walk.modules.delete(key);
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

/** Follows all that a module leads to but its imports, and gives those. */
function leadsOf(walk: Walk, visit: ModuleVisit, context: Context, cwd: string): { onward: Context; paths: string[] } {
  const { script, path } = visit;
  const { files, tracer } = walk;
  const { language } = context;
  if (extension(path) === "json") return { onward: context, paths: [] };
  const text = (): string => asRead(files.text(script), language);
  const parsed = memo(files.parsedImports, `${language}${script.real}`, () => {
    const source = text();
    const imports = importsOf(source, language);
    return { ...imports, computed: imports.computed || mayBeCapable(source, language) };
  });
  const staticOnes = (from: Context): Imported => {
    const imported = tracer.imports.get(from.key + path) ?? resolveImports(walk, from, visit, parsed);
    if (walk.budget.steps >= 0) tracer.imports.set(from.key + path, imported);
    return imported;
  };
  const { paths, hasAlias } = staticOnes(context);
  const isAbsent = "isAbsent" in script.content && script.content.isAbsent;
  if (isInstalled(path) || !(parsed.computed || hasAlias || isAbsent)) return { onward: context, paths };
  const call = callAlone(walk, visit, cwd, visit.path);
  watchAbsent(call, script);
  if (hasAlias) hole(call, "load", SOME_TEXT, [language]);
  const { specifiers, roots } = followEffects(call, sourceOf(walk, script, language), language, context.roots);
  finish(call.shell);
  visit.isOpen = call.shell.record.holes.size > 0;
  const onward = roots.length > 0 ? contextOf(language, [...context.roots, ...roots]) : context;
  const computed = resolveImports(walk, onward, visit, { specifiers, computed: false });
  return { onward, paths: [...staticOnes(onward).paths, ...computed.paths] };
}

function resolveImports(walk: Walk, context: Context, { script, path }: ModuleVisit, imports: Imports): Imported {
  const { real } = walk.files.machine.files;
  const folder = dirname(script.real);
  const imported = targetsOf(walk, context, imports, folder, ["ts", "tsx", "mts", "cts"].includes(extension(path)));
  if (dirname(path) === folder) return imported;
  // Imports resolve from the real file. They are named from the link where that is the same file, because the real
  // folder of a dotfile manager may change with every rebuild.
  const paths = imported.paths.map((target) => {
    // The leading slash makes a path with a drive absolute too.
    const named = normalize(join(dirname(path), posix.relative(`/${folder}`, `/${target}`)));
    return real(named) === real(target) ? named : target;
  });
  return { ...imported, paths };
}
