// This folder follows code in languages other than shell. This file builds the import graph of JavaScript and Python
// modules. The result for a module depends little on the hook, so hooks with the same working folder and environment
// share it.
//
//   javascript-imports.ts, javascript-aliases.ts, python-imports.ts  resolve an import to local files
//   starts-and-loads.ts        the processes that a module starts, and the code that it loads at run time
//   plugin-packages.ts         the packages that a plugin's modules import
//   shell-calls.ts             the commands in VBScript and AppleScript
//   go.ts, other-languages.ts  languages that are searched as text, without parsing

import { posix } from "node:path";
import { ancestors, dirname, extension, join, normalize } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { Imports } from "../../parsers/javascript/imports.ts";
import { UNKNOWN_TEXT } from "../base/partial-text.ts";
import type { Script } from "../base/trace.ts";
import { isPlaceholder, toEmptyProjectKey } from "../context/empty-project.ts";
import { withSearchPaths } from "../context/environment.ts";
import type { ModuleNode, ResolvedImports } from "../context/shared-results.ts";
import { type CommandCall, createIsolatedCall, type ShellAndCwd } from "../context/shell-state.ts";
import { spendSteps, type TraceContext } from "../context/trace-context.ts";
import { isMissingLfsFile, watchDynamicLoad, watchMissingLfsFile } from "../fallbacks/dynamic-loads.ts";
import { withScriptBudget } from "../fallbacks/over-budget.ts";
import { getFileKind, getLeafNode, isFile, listCaseVariants, loadScript } from "../files/file-queries.ts";
import { listSearchFolders } from "../files/search-paths.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { finishShell } from "../shell/evaluate.ts";
import { parseInlineModule, parseModule } from "../source/parse-module.ts";
import type { ModuleLanguage } from "../source/tokens.ts";
import { resolveJavascriptImports } from "./javascript-imports.ts";
import { watchPluginPackages } from "./plugin-packages.ts";
import { findShadowingModules, resolvePythonImports } from "./python-imports.ts";
import { followStartsAndLoads, watchConfigurationFiles, watchStringLiterals } from "./starts-and-loads.ts";

/** The folders in which non-relative imports are looked up, such as those on PYTHONPATH or NODE_PATH. */
interface ImportSearch {
  language: ModuleLanguage;
  roots: string[];
  /** Identifies the language and the roots in cache keys. */
  key: string;
}

function createImportSearch(language: ModuleLanguage, folders: readonly string[]): ImportSearch {
  const roots = [...new Set(folders)].sort();
  return { language, roots, key: `${language}\0${roots.join("\0")}\0` };
}

function createInitialSearch(where: ShellAndCwd, language: ModuleLanguage, mainFolder: string): ImportSearch {
  const searchFolders = listSearchFolders(where, language === "python" ? "PYTHONPATH" : "NODE_PATH");
  return createImportSearch(language, language === "python" ? [mainFolder, ...searchFolders] : searchFolders);
}

function resolveImportsInFolder(
  context: TraceContext,
  { language, roots }: ImportSearch,
  imports: Imports,
  folder: string,
  fromTypescript = false,
): ResolvedImports {
  if (language === "javascript") return resolveJavascriptImports(context, folder, roots, imports, fromTypescript);
  return { paths: resolvePythonImports(context, folder, [...new Set([folder, ...roots])], imports) };
}

function loadScripts(context: TraceContext, paths: readonly string[]): [Script, string][] {
  const loaded: [Script, string][] = [];
  for (const requestedPath of paths)
    for (const path of listCaseVariants(context, requestedPath)) {
      const script = loadScript(context, path);
      if (script) loaded.push([script, path]);
    }
  return loaded;
}

/** Follows inline code, as in `node -e '...'`. Its imports resolve from the working folder. */
export function followInlineModule(call: CommandCall, language: ModuleLanguage, code: string): void {
  const { imports, source } = parseInlineModule(call.shell.context, code, language);
  const extraImports = source ? followStartsAndLoads(call, source, language, [call.cwd]) : undefined;
  followImports(
    call,
    language,
    { ...imports, specifiers: [...imports.specifiers, ...(extraImports?.specifiers ?? [])] },
    extraImports?.roots,
  );
}

/** Follows imports as if a file in the working folder contained them. `roots` are extra folders to search. */
export function followImports(
  call: CommandCall,
  language: ModuleLanguage,
  imports: Imports,
  roots: readonly string[] = [],
): void {
  const { shell, cwd } = call;
  const { context } = shell;

  const search = createImportSearch(language, [...createInitialSearch(call, language, cwd).roots, ...roots]);
  followModuleGraph(call, search, loadScripts(context, resolveImportsInFolder(context, search, imports, cwd).paths));
}

/** Follows a file that is run as the main program. */
export function followModule(where: ShellAndCwd, language: ModuleLanguage, script: Script, path: string): void {
  followModuleGraph(where, createInitialSearch(where, language, dirname(script.real)), [[script, path]]);
}

/** Follows modules and all their imports breadth first, so that a long import chain cannot overflow the stack. */
function followModuleGraph(
  { shell, cwd: callerCwd }: ShellAndCwd,
  initialSearch: ImportSearch,
  entryModules: [Script, string][],
): void {
  const context = withSearchPaths(shell);
  // A missing folder contains nothing, so all missing folders under one parent get the same name and share results.
  const existingAncestor =
    ancestors(callerCwd).find((folder) => getFileKind(context, folder) !== "missing") ?? callerCwd;
  const cwd = existingAncestor === callerCwd ? callerCwd : join(existingAncestor, "-");
  const { trace, run, project, environment } = context;
  const hookKey = `${cwd}\0${project}\0${run.pluginRoot}\0${environment.key}\0${run.tasksReadFor ?? ""}\0`;
  const newNodes = new Map<ModuleNode, { search: ImportSearch; key: string }>();

  const getNode = (search: ImportSearch, script: Script, path: string): ModuleNode => {
    // Key by the real path, so that a module is followed under one path only. A symlink loop offers endless paths.
    const key = hookKey + search.key + script.real;
    const cached = context.modules.get(key);

    if (cached && cached.path !== path) trace.hasAliases = true;
    if (cached) return cached.path === path ? cached : getLeafNode(context, script, path);
    if (context.followOnly?.has(script) === false || (run.stopsAtInstalled && isInstalled(context, path)))
      return getLeafNode(context, script, path);
    const earlierNode = context.emptyProject?.modules.get(toEmptyProjectKey(context.project, key));
    // The user scope has already followed this module with the same result, and watches what it reaches.
    if (earlierNode?.path === path && context.emptyProject?.isStillValid(earlierNode))
      return { script, path, next: [], hasDynamicLoad: earlierNode.hasDynamicLoad };
    const node = { script, path, next: [] };
    context.modules.set(key, node);
    newNodes.set(node, { search, key });
    return node;
  };
  const loadShadowingModules = (search: ImportSearch): [Script, string][] => {
    const specifiers =
      search.language === "python" ? search.roots.flatMap((root) => findShadowingModules(context, root)) : [];
    return loadScripts(
      context,
      search.roots.flatMap((root) => resolvePythonImports(context, root, [root], { specifiers, computed: false })),
    );
  };
  for (const [script, path] of [...entryModules, ...loadShadowingModules(initialSearch)])
    shell.node.next.push(getNode(initialSearch, script, path));
  // The loop also visits the nodes that are added to the map while it runs.
  for (const [node, { search }] of newNodes) {
    if (context.shared && trace.hasAliases) break;
    withScriptBudget(context, node, cwd, () => {
      const addImports = (importSearch: ImportSearch, paths: readonly string[]): void => {
        const imported = loadScripts(context, paths).map(([script, path]) => getNode(importSearch, script, path));
        node.imports = (node.imports ?? []).concat(imported);
        node.next = node.next.concat(imported);
      };
      followSingleModule(context, node, search, cwd, addImports);
    });
  }
  for (const node of markImportersOfDynamicLoads(newNodes.keys()).filter(({ path }) => !isInstalled(context, path)))
    withScriptBudget(context, node, cwd, () => {
      const call = createIsolatedCall(context, node, cwd, node.path);
      const source = parseModule(context, node.script, initialSearch.language).summarize();
      watchStringLiterals(
        call,
        source,
        source.guessedStarts.filter(({ isPassedToFunction }) => isPassedToFunction),
      );
      if (node.imports?.some(({ runsComputedText }) => runsComputedText)) watchConfigurationFiles(call, source);
      finishShell(call.shell);
    });
  // An incomplete result is not cached.
  if (context.shared && (context.budget.remainingFiles <= 0 || trace.hasAliases))
    for (const { key } of newNodes.values()) context.modules.delete(key);
}

/**
 * Marks and returns the modules that import, directly or not, a module with a dynamic load. Any of them may pass in the
 * name that is loaded, as in `loadPlugin("./a.js")`, so their strings have to be checked too.
 */
function markImportersOfDynamicLoads(nodes: Iterable<ModuleNode>): ModuleNode[] {
  const importers = new Map<ModuleNode, ModuleNode[]>();
  const affected = new Set<ModuleNode>();
  for (const node of nodes)
    for (const next of node.next as ModuleNode[]) {
      memo(importers, next, () => []).push(node);
      if (next.hasDynamicLoad) affected.add(next);
    }
  for (const node of affected) for (const importer of importers.get(node) ?? []) affected.add(importer);
  const newlyMarked = [...affected].filter(({ hasDynamicLoad }) => !hasDynamicLoad);
  for (const node of newlyMarked) node.hasDynamicLoad = true;
  return newlyMarked;
}

/** Follows what one module starts and loads. The paths that it imports are passed to `addImports`, to be queued. */
function followSingleModule(
  context: TraceContext,
  node: ModuleNode,
  search: ImportSearch,
  cwd: string,
  addImports: (importSearch: ImportSearch, paths: readonly string[]) => void,
): void {
  const { script, path } = node;
  const { language } = search;
  if (extension(path) === "json") return;
  const { imports, mayStartOrLoad, summarize } = parseModule(context, script, language);
  // The imports are always followed on a module's first use, even if the budget has run out.
  const isFirstUse = context.budget.isFirstUse(`imports ${path}`);
  if (!isFirstUse && !spendSteps(context, 1 + imports.specifiers.length)) return;
  const resolveStaticImports = (importSearch: ImportSearch): ResolvedImports => {
    const resolve = (): ResolvedImports => resolveModuleImports(context, importSearch, node, imports);
    return isPlaceholder(importSearch.key) ? resolve() : memo(context.scope.imports, importSearch.key + path, resolve);
  };
  const { paths, hasAlias } = resolveStaticImports(search);
  if (language === "javascript" && context.run.pluginRoot !== undefined && !isInstalled(context, path))
    watchPluginPackages(createIsolatedCall(context, node, cwd, path).shell, dirname(path), imports.specifiers);
  let extendedSearch = search;
  try {
    if (isInstalled(context, path) || !(mayStartOrLoad || hasAlias || isMissingLfsFile(script))) return;
    const call = createIsolatedCall(context, node, cwd, node.path);
    watchMissingLfsFile(call, script);
    if (hasAlias) watchDynamicLoad(call, "load", UNKNOWN_TEXT, [language]);
    const { specifiers, roots } = followStartsAndLoads(call, summarize(), language, search.roots);
    for (const [imported, importedPath] of call.shell.record.runsComputedText ? loadScripts(context, paths) : [])
      watchConfigurationFiles(
        createIsolatedCall(context, node, cwd, importedPath),
        parseModule(context, imported, language).summarize(),
      );
    finishShell(call.shell);
    node.hasDynamicLoad = call.shell.record.dynamicLoads.size > 0;
    if (roots.length > 0) extendedSearch = createImportSearch(language, [...search.roots, ...roots]);
    addImports(
      extendedSearch,
      resolveModuleImports(context, extendedSearch, node, { specifiers, computed: false }).paths,
    );
  } finally {
    addImports(extendedSearch, extendedSearch === search ? paths : resolveStaticImports(extendedSearch).paths);
  }
}

/** Resolves a module's imports to paths, allowing for the module being reached through a symlink. */
function resolveModuleImports(
  context: TraceContext,
  search: ImportSearch,
  { script, path }: ModuleNode,
  imports: Imports,
): ResolvedImports {
  const folder = dirname(script.real);
  const imported = resolveImportsInFolder(
    context,
    search,
    imports,
    folder,
    ["ts", "tsx", "mts", "cts"].includes(extension(path)),
  );
  if (dirname(path) === folder) return imported;
  // Imports resolve from the symlink's target. Prefer the path next to the symlink if it leads to the same file,
  // because a dotfile manager may move the target's folder with every rebuild.
  const paths = imported.paths.map((target) => {
    // The leading slash makes a Windows path such as `C:/x` absolute for `posix.relative`.
    const linkedPath = normalize(join(dirname(path), posix.relative(`/${folder}`, `/${target}`)));
    return isFile(context, linkedPath) && context.files.getRealPath(linkedPath) === context.files.getRealPath(target)
      ? linkedPath
      : target;
  });
  return { ...imported, paths };
}
