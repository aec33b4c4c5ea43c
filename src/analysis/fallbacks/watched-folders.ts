// Watched folders. When the analysis cannot tell which file a script loads, it watches all the code in a folder and its
// subfolders as one entry. This file collects that code, and decides which folders are too broad to watch.
//
// A whole project, a home folder, a tool's own folder and a folder that many programs share are too broad, because
// ordinary work would raise alarms there. Files in `node_modules` are left out unless git tracks them.

import { isFailure, TOO_MANY_FILES } from "../../machine/machine.ts";
import { basename, dirname, extension, foldCase, join, relativeIfInside } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { Script, ScriptNode } from "../base/trace.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { ShellAndCwd, ShellState } from "../context/shell-state.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { getFileKind, getLeafNode, getRealPath, isFile, listCaseVariants, loadScript } from "../files/file-queries.ts";
import { getScriptPath } from "../files/resolve-path.ts";
import { isGitRevision, isInPackageFolder, isInstalled } from "../files/tracked-packages.ts";
import { isNamedLikeCode } from "../tables/languages.ts";
import { wordSet } from "../tables/word-lists.ts";

/** The subfolders that are skipped: tests, docs, data, caches, installed packages and other checkouts. */
export const UNWATCHED_FOLDER_NAMES = wordSet(
  "test tests __tests__ __mocks__ spec specs e2e fixtures __fixtures__ testdata doc docs examples data logs tmp temp " +
    "cache .cache __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox coverage node_modules site-packages venv .venv " +
    ".git .hg .svn worktrees .worktrees",
);
const MODULE_FILES = ["__init__.py", ...["js", "cjs", "mjs", "ts", "cts", "mts"].map((type) => `index.${type}`)];
/** The names of test files and type declarations, which are left out of a watched folder. */
const TEST_OR_TYPES_FILE = /\.(?:test|spec)\.\w+$|\.d\.[cm]?ts$|^test_.*\.py$|_test\.(?:py|go)$|^conftest\.py$|\.bats$/;

/** The subfolders of a tool's folder, such as `~/.claude`, that hold the tool's data and not the user's scripts. */
const TOOL_DATA_FOLDER =
  /^(?:plugins|installed-plugins|extensions|projects|sessions?|session-\w+|\w+[-_]snapshots|\w*-?history|local|debug|backups)(?:\/|$)/;

/** Folders that many programs share, relative to the home folder. */
const SHARED_FOLDER_IN_HOME =
  /^(?:\.config|\.local(?:\/\w+)?|\.cache(?:\/.*)?|Library(?:\/[^/]+)?|AppData(?:\/\w+)?|Desktop|Documents|Downloads)$/;
/** Folders that many programs share, as absolute paths. */
const SHARED_FOLDER =
  /^(?:[a-z]:)?\/[^/]*$|^\/(?:usr(?!\/src\/)|etc|proc|sys|dev|System|opt\/homebrew)\/|^(?:\/private)?(?:\/var)?\/tmp$|^[a-z]:\/(?:Windows|Program Files)/i;

/** Whether a file is one in which a tool keeps its own state: beside its folder, or in a subfolder for its data. */
export function isToolData({ scan, run }: TraceContext, path: string): boolean {
  if (run.pluginRoot !== undefined && relativeIfInside(run.pluginRoot, path) !== undefined) return false;
  return scan.toolFolders.some(
    (folder) => path === `${folder}.json` || TOOL_DATA_FOLDER.test(relativeIfInside(folder, path) ?? ""),
  );
}

/** Whether a folder is skipped for its name. A `data` or `cache` folder with an index.js or the like is kept. */
function isSkippedFolder(context: TraceContext, folder: string): boolean {
  const name = foldCase(basename(folder));
  if (isGitRevision(context) && isInPackageFolder(`/${name}/`)) return false;
  const isModule = (): boolean => MODULE_FILES.some((file) => isFile(context, join(folder, file)));
  return UNWATCHED_FOLDER_NAMES.has(name) && !(/^(?:data|logs|cache|coverage)$/.test(name) && isModule());
}

/**
 * Returns the reason why a folder is too broad to watch, or undefined if it may be watched. `isExplicit` means that a
 * command names the folder, as `uv --directory ~/tool run` does. Such a folder may be a whole git checkout, unless it
 * contains the project that the hook runs in.
 */
export function findReasonNotToWatch(
  context: TraceContext,
  folderPath: string,
  isExplicit: boolean,
): string | undefined {
  if (isPlaceholder(folderPath)) return computeReasonNotToWatch(context, folderPath, isExplicit);
  const key = [folderPath, isExplicit, context.project, context.run.pluginRoot].join("\0");
  return (
    memo(
      context.scope.reasonsNotToWatch,
      key,
      () => computeReasonNotToWatch(context, folderPath, isExplicit) ?? null,
    ) ?? undefined
  );
}

function computeReasonNotToWatch(context: TraceContext, folderPath: string, isExplicit: boolean): string | undefined {
  const { scan, files, project, run } = context;
  const { home, root } = files.machine;
  const folder = getRealPath(context, folderPath);
  const contains = (path: string): boolean => relativeIfInside(folder, getRealPath(context, path)) !== undefined;
  const getPathFrom = (base: string | undefined): string | undefined =>
    base === undefined
      ? base
      : (relativeIfInside(getRealPath(context, base), folder) ?? relativeIfInside(base, folderPath));
  if (contains(home)) return "a whole home folder is not watched";
  const pathsInToolFolders = scan.toolFolders.flatMap((base) => getPathFrom(base) ?? []);
  const isInPlugin = getPathFrom(run.pluginRoot) !== undefined;
  if (
    scan.toolFolders.some(contains) ||
    (!isInPlugin && pathsInToolFolders.some((path) => TOOL_DATA_FOLDER.test(path)))
  )
    return "a tool's own folder is not watched";
  if (getPathFrom(run.pluginRoot) === "") return undefined;
  const isInProject = project !== home && getPathFrom(project) !== undefined;
  const isInKnownLocation = isInPlugin || isInProject || pathsInToolFolders.length > 0;
  const isCheckout =
    !isExplicit && !isInKnownLocation && !isPlaceholder(folder) && scan.findWorkTree(folder)?.root === folder;
  if (contains(project) || folder === root || isCheckout) return "a whole project is not watched";
  if (isSkippedFolder(context, folder) || (isInstalled(context, `${folder}/`) && !isInPlugin))
    return "tests, docs, data, caches and installed packages are not watched";
  const pathInHome = relativeIfInside(home, folder);
  if (
    !isInKnownLocation &&
    root === undefined &&
    (pathInHome === undefined ? SHARED_FOLDER.test(folder) : SHARED_FOLDER_IN_HOME.test(pathInHome))
  )
    return "a folder that many programs share is not watched";
  return undefined;
}

/**
 * Collects the code files in a folder and its subfolders. The result's hash is left empty: the scan computes it later,
 * from the files that have no entry of their own.
 */
export function loadWatchedFolder(context: TraceContext, rootFolder: string): Script {
  const { scan, files: scriptFiles } = context;
  const real = scriptFiles.getRealPath(rootFolder);
  const cached = scan.watchedFolders.get(real);
  if (cached) return cached;
  const files = new Map<string, Script>();
  const folders = new Map([[real, rootFolder]]);
  for (const [realFolder, folder] of folders) {
    const listing = scriptFiles.list(folder);
    // Folders count against the file limit too. Otherwise a tree with no code in it could be of any size.
    if (--context.budget.remainingFiles <= 0) context.trace.limit ??= TOO_MANY_FILES;
    const add = (path: string, file: Script | null): unknown =>
      file && files.set(relativeIfInside(rootFolder, path) ?? basename(path), file);
    if (isFailure(listing)) add(folder, { kind: "file", real: realFolder, partName: null, line: 1, content: listing });
    for (const name of Array.isArray(listing) && context.budget.remainingFiles > 0 ? listing : []) {
      const path = join(folder, name);
      const kind = getFileKind(context, path);
      if (kind === "folder") {
        const target = scriptFiles.getRealPath(path);
        const linksToBroadFolder =
          target !== join(realFolder, name) && findReasonNotToWatch(context, target, false) !== undefined;
        if (!isSkippedFolder(context, path) && !linksToBroadFolder && !folders.has(target)) folders.set(target, path);
      } else if (isWatchedCodeFile(context, path, kind))
        for (const variant of listCaseVariants(context, path)) add(variant, loadScript(context, variant));
    }
  }
  const script: Script = { kind: "folder", real, partName: null, files, line: 1, content: { sha256: "", size: 0 } };
  // An incomplete result is not cached.
  if (context.budget.remainingFiles > 0) scan.watchedFolders.set(real, script);
  return script;
}

function isWatchedCodeFile({ files }: TraceContext, path: string, kind: string): boolean {
  if (TEST_OR_TYPES_FILE.test(basename(path))) return false;
  return isNamedLikeCode(path) || (kind === "file" && extension(path) === "" && files.startsLikeCode(path, false));
}

/**
 * Returns the folder to watch for the current script: the plugin's root if it is in a plugin, and otherwise the folder
 * that contains it (see `getScriptPath`). Returns undefined for a hook's command outside a plugin.
 */
export function getScriptFolder({ context, path }: ShellState): string | undefined {
  const { pluginRoot } = context.run;
  if (path === undefined || (pluginRoot !== undefined && relativeIfInside(pluginRoot, path) !== undefined))
    return pluginRoot;
  return dirname(getScriptPath(context, path));
}

/**
 * Watches the code in a folder as one entry, and returns its node. Returns the reason instead if the folder is too
 * broad to watch, or undefined if there is no such folder.
 */
export function watchFolder(
  { shell }: Pick<ShellAndCwd, "shell">,
  folder: string,
  isExplicit = false,
): ScriptNode | string | undefined {
  const { context } = shell;

  const { pluginRoot = "\0" } = context.run;
  // A subfolder of a plugin stands for the whole plugin. So does the plugin's parent folder, which a plugin adds to a
  // search path only to import itself by name.
  const isForPlugin =
    relativeIfInside(pluginRoot, folder) || (folder === dirname(pluginRoot) && folder !== context.project);
  if (isForPlugin && !findReasonNotToWatch(context, pluginRoot, true)) return watchFolder({ shell }, pluginRoot);
  const reason = findReasonNotToWatch(context, folder, isExplicit);
  if (reason || getFileKind(context, folder) !== "folder") return reason;
  const node = getLeafNode(context, loadWatchedFolder(context, folder), folder);
  shell.node.next.push(node);
  return node;
}
