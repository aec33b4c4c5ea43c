// JavaScript and Python modules, and the local ones that they import. What a module leads to depends on little of the
// hook, so each is followed once in a scope for each such context.

import { posix } from "node:path";
import { ancestors, dirname, extension, join, normalize } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { Imports } from "../../parsers/javascript/imports.ts";
import { UNKNOWN_TEXT } from "../base/partial-text.ts";
import { isPlaceholder, toEmptyProjectKey } from "../context/empty-project.ts";
import { withSearchPaths } from "../context/environment.ts";
import type { ModuleNode, ResolvedImports } from "../context/shared-results.ts";
import { type CommandCall, createIsolatedCall, type ShellAndCwd } from "../context/shell-state.ts";
import { watchDynamicLoad, watchMissingLfsFile } from "../fallbacks/dynamic-loads.ts";
import { withScriptBudget } from "../fallbacks/over-budget.ts";
import { getFileKind, getLeafNode, isFile, listCaseVariants, loadScript } from "../files/file-queries.ts";
import { listSearchFolders } from "../files/search-paths.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { finishShell } from "../shell/evaluate.ts";
import { parseInlineModule, parseModule } from "../source/parse-module.ts";
import type { ModuleLanguage } from "../source/tokens.ts";
import { spendSteps, type TraceContext } from "../state.ts";
import type { Script } from "../trace.ts";
import { resolveJavascriptImports } from "./javascript-imports.ts";
import { findShadowingModules, resolvePythonImports } from "./python-imports.ts";
import { followStartsAndLoads, watchStringLiterals } from "./starts-and-loads.ts";

/** Where the names that are not relative are looked for. */
interface ImportSearch {
  language: ModuleLanguage;
  roots: string[];
  key: string;
}

function createImportSearch(language: ModuleLanguage, folders: readonly string[]): ImportSearch {
  const roots = [...new Set(folders)].sort();
  return { language, roots, key: `${language}\0${roots.join("\0")}\0` };
}

function createInitialSearch(where: ShellAndCwd, language: ModuleLanguage, main: string): ImportSearch {
  const listed = listSearchFolders(where, language === "python" ? "PYTHONPATH" : "NODE_PATH");
  return createImportSearch(language, language === "python" ? [main, ...listed] : listed);
}

function targetsOf(
  context: TraceContext,
  { language, roots }: ImportSearch,
  imports: Imports,
  folder: string,
  typed = false,
): ResolvedImports {
  if (language === "javascript") return resolveJavascriptImports(context, folder, roots, imports, typed);
  return { paths: resolvePythonImports(context, folder, [...new Set([folder, ...roots])], imports) };
}

function loadAll(context: TraceContext, paths: readonly string[]): [Script, string][] {
  const loaded: [Script, string][] = [];
  for (const named of paths)
    for (const path of listCaseVariants(context, named)) {
      const script = loadScript(context, path);
      if (script) loaded.push([script, path]);
    }
  return loaded;
}

/** Code that is given inline, whose imports resolve from the current folder. */
export function followInlineModule(call: CommandCall, language: ModuleLanguage, written: string): void {
  const { imports, source } = parseInlineModule(call.shell.context, written, language);
  const further = source ? followStartsAndLoads(call, source, language, [call.cwd]) : undefined;
  followImports(
    call,
    language,
    { ...imports, specifiers: [...imports.specifiers, ...(further?.specifiers ?? [])] },
    further?.roots,
  );
}

export function followImports(
  call: CommandCall,
  language: ModuleLanguage,
  imports: Imports,
  roots: readonly string[] = [],
): void {
  const { shell, cwd } = call;
  const { context } = shell;

  const search = createImportSearch(language, [...createInitialSearch(call, language, cwd).roots, ...roots]);
  follow(call, search, loadAll(context, targetsOf(context, search, imports, cwd).paths));
}

/** A file that is run as the main program. */
export function followModule(where: ShellAndCwd, language: ModuleLanguage, script: Script, path: string): void {
  follow(where, createInitialSearch(where, language, dirname(script.real)), [[script, path]]);
}

/** Breadth first, so that a chain of any length needs no stack. */
function follow({ shell, cwd: given }: ShellAndCwd, outer: ImportSearch, first: [Script, string][]): void {
  const context = withSearchPaths(shell);
  // A folder that is missing holds nothing, so all such folders in one place are alike.
  const existing = ancestors(given).find((folder) => getFileKind(context, folder) !== "missing") ?? given;
  const cwd = existing === given ? given : join(existing, "-");
  const { trace, run, project, environment } = context;
  const ofHook = `${cwd}\0${project}\0${run.pluginRoot}\0${environment.key}\0${run.tasksReadFor ?? ""}\0`;
  const fresh = new Map<ModuleNode, { search: ImportSearch; key: string }>();

  const getNode = (search: ImportSearch, script: Script, path: string): ModuleNode => {
    // Only one of a module's names is followed, or a loop of links would give names without end.
    const key = ofHook + search.key + script.real;
    const known = context.modules.get(key);

    if (known && known.path !== path) trace.hasAliases = true;
    if (known) return known.path === path ? known : getLeafNode(context, script, path);
    if (context.followOnly?.has(script) === false) return getLeafNode(context, script, path);
    const earlierNode = context.emptyProject?.modules.get(toEmptyProjectKey(context.project, key));
    // The user's scope already watches what it leads to.
    if (earlierNode?.path === path && context.emptyProject?.isStillValid(earlierNode))
      return { script, path, next: [], hasDynamicLoad: earlierNode.hasDynamicLoad };
    const made = { script, path, next: [] };
    context.modules.set(key, made);
    fresh.set(made, { search, key });
    return made;
  };
  const shadows = (search: ImportSearch): [Script, string][] => {
    const specifiers =
      search.language === "python" ? search.roots.flatMap((root) => findShadowingModules(context, root)) : [];
    return loadAll(
      context,
      search.roots.flatMap((root) => resolvePythonImports(context, root, [root], { specifiers, computed: false })),
    );
  };
  for (const [script, path] of [...first, ...shadows(outer)]) shell.node.next.push(getNode(outer, script, path));
  for (const [node, { search }] of fresh) {
    if (context.shared && trace.hasAliases) break;
    withScriptBudget(context, node, cwd, () => {
      const link = (from: ImportSearch, paths: readonly string[]): void => {
        const imported = loadAll(context, paths).map(([script, path]) => getNode(from, script, path));
        node.imports = (node.imports ?? []).concat(imported);
        node.next = node.next.concat(imported);
      };
      followOne(context, node, search, cwd, link);
    });
  }
  for (const node of markImportersOfDynamicLoads(fresh.keys()).filter(({ path }) => !isInstalled(context, path)))
    withScriptBudget(context, node, cwd, () => {
      const call = createIsolatedCall(context, node, cwd, node.path);
      const source = parseModule(context, node.script, outer.language).source();
      watchStringLiterals(
        call,
        source,
        source.guesses.filter(({ isPassed }) => isPassed),
      );
      finishShell(call.shell);
    });
  // An incomplete result is not cached.
  if (context.shared && (context.budget.files <= 0 || trace.hasAliases))
    for (const { key } of fresh.values()) context.modules.delete(key);
}

/** A module with a hole may be handed a name by any that imports it, at any remove. Marks those, and gives them. */
function markImportersOfDynamicLoads(nodes: Iterable<ModuleNode>): ModuleNode[] {
  const importers = new Map<ModuleNode, ModuleNode[]>();
  const open = new Set<ModuleNode>();
  for (const node of nodes)
    for (const next of node.next as ModuleNode[]) {
      memo(importers, next, () => []).push(node);
      if (next.hasDynamicLoad) open.add(next);
    }
  for (const node of open) for (const importer of importers.get(node) ?? []) open.add(importer);
  const opened = [...open].filter(({ hasDynamicLoad }) => !hasDynamicLoad);
  for (const node of opened) node.hasDynamicLoad = true;
  return opened;
}

/** Follows all that a module leads to but its imports, which it gives to `link`. */
function followOne(
  context: TraceContext,
  node: ModuleNode,
  search: ImportSearch,
  cwd: string,
  link: (from: ImportSearch, paths: readonly string[]) => void,
): void {
  const { script, path } = node;
  const { language } = search;
  if (extension(path) === "json") return;
  const { imports, mayRunMore, source } = parseModule(context, script, language);
  // The first use of a module always leads to its imports, whatever is left of the budget.
  const isFirst = context.budget.isFirstUse(`imports ${path}`);
  if (!isFirst && !spendSteps(context, 1 + imports.specifiers.length)) return;
  const plainImports = (from: ImportSearch): ResolvedImports => {
    const resolve = (): ResolvedImports => resolveImports(context, from, node, imports);
    return isPlaceholder(from.key) ? resolve() : memo(context.scope.imports, from.key + path, resolve);
  };
  const { paths, hasAlias } = plainImports(search);
  const isAbsent = "isAbsent" in script.content && script.content.isAbsent;
  let onward = search;
  try {
    if (isInstalled(context, path) || !(mayRunMore || hasAlias || isAbsent)) return;
    const call = createIsolatedCall(context, node, cwd, node.path);
    watchMissingLfsFile(call, script);
    if (hasAlias) watchDynamicLoad(call, "load", UNKNOWN_TEXT, [language]);
    const { specifiers, roots } = followStartsAndLoads(call, source(), language, search.roots);
    finishShell(call.shell);
    node.hasDynamicLoad = call.shell.record.dynamicLoads.size > 0;
    if (roots.length > 0) onward = createImportSearch(language, [...search.roots, ...roots]);
    link(onward, resolveImports(context, onward, node, { specifiers, computed: false }).paths);
  } finally {
    link(onward, onward === search ? paths : plainImports(onward).paths);
  }
}

function resolveImports(
  context: TraceContext,
  search: ImportSearch,
  { script, path }: ModuleNode,
  imports: Imports,
): ResolvedImports {
  const folder = dirname(script.real);
  const imported = targetsOf(context, search, imports, folder, ["ts", "tsx", "mts", "cts"].includes(extension(path)));
  if (dirname(path) === folder) return imported;
  // Imports resolve from the real file. They are named from the link where that is the same file, because the real
  // folder of a dotfile manager may change with every rebuild.
  const paths = imported.paths.map((target) => {
    // The leading slash makes a path with a drive absolute too.
    const named = normalize(join(dirname(path), posix.relative(`/${folder}`, `/${target}`)));
    return isFile(context, named) && context.files.real(named) === context.files.real(target) ? named : target;
  });
  return { ...imported, paths };
}
