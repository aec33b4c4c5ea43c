// Watched folders. When the analysis cannot tell which file a script loads, it watches all the code in a folder and its
// subfolders as one entry. This file collects that code, and decides which folders are too broad to watch.

import { isFailure, TOO_MANY_FILES } from "../machine/machine.ts";
import { basename, dirname, extension, foldCase, join, relativeIfInside } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { isPlaceholder } from "./context/empty-project.ts";
import type { ShellAndCwd, ShellState } from "./context/shell-state.ts";
import { getFileKind, getLeafNode, getRealPath, isFile, listCaseVariants, loadScript } from "./files/file-queries.ts";
import { getOwnPath } from "./files/resolve-path.ts";
import { isAllTracked, isInPackageFolder, isInstalled } from "./files/tracked-packages.ts";
import { isNamedLikeCode } from "./languages.ts";
import type { TraceContext } from "./state.ts";
import { wordSet } from "./tables/word-lists.ts";
import type { Script, ScriptNode } from "./trace.ts";

/** The subfolders that are skipped: tests, docs, data, caches, installed packages and other checkouts. */
export const LEFT_OUT = wordSet(
  "test tests __tests__ __mocks__ spec specs e2e fixtures __fixtures__ testdata doc docs examples data logs tmp temp " +
    "cache .cache __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox coverage node_modules site-packages venv .venv " +
    ".git .hg .svn worktrees .worktrees",
);
const MODULE_FILES = ["__init__.py", ...["js", "cjs", "mjs", "ts", "cts", "mts"].map((type) => `index.${type}`)];
/** The names of test files and type declarations, which are left out of a watched folder. */
const NOT_RUN = /\.(?:test|spec)\.\w+$|\.d\.[cm]?ts$|^test_.*\.py$|_test\.(?:py|go)$|^conftest\.py$|\.bats$/;

/** The subfolders of a tool's folder, such as `~/.claude`, that hold the tool's data and not the user's scripts. */
const STATE =
  /^(?:plugins|installed-plugins|extensions|projects|sessions?|session-\w+|\w+[-_]snapshots|\w*-?history|local|debug|backups)(?:\/|$)/;

/** Folders that many programs share, relative to the home folder. */
const COMMON_IN_HOME =
  /^(?:\.config|\.local(?:\/\w+)?|\.cache(?:\/.*)?|Library(?:\/[^/]+)?|AppData(?:\/\w+)?|Desktop|Documents|Downloads)$/;
/** Folders that many programs share, as absolute paths. */
const COMMON =
  /^(?:[a-z]:)?\/[^/]*$|^\/(?:usr(?!\/src\/)|etc|proc|sys|dev|System|opt\/homebrew)\/|^(?:\/private)?(?:\/var)?\/tmp$|^[a-z]:\/(?:Windows|Program Files)/i;

/** Whether a folder is skipped for its name. A `data` or `cache` folder with an index.js or the like is kept. */
function isLeftOut(context: TraceContext, folder: string): boolean {
  const name = foldCase(basename(folder));
  if (isAllTracked(context) && isInPackageFolder(`/${name}/`)) return false;
  const isModule = (): boolean => MODULE_FILES.some((file) => isFile(context, join(folder, file)));
  return LEFT_OUT.has(name) && !(/^(?:data|logs|cache|coverage)$/.test(name) && isModule());
}

/**
 * Returns the reason why a folder is too broad to watch, or undefined if it may be watched. `isExplicit` means that a
 * command names the folder, as `uv --directory ~/tool run` does. Such a folder may be a whole git checkout, unless it
 * contains the project that the hook runs in.
 */
export function findReasonNotToWatch(context: TraceContext, named: string, isGiven: boolean): string | undefined {
  if (isPlaceholder(named)) return findRefusal(context, named, isGiven);
  const key = [named, isGiven, context.project, context.run.pluginRoot].join("\0");
  return memo(context.scope.refusals, key, () => findRefusal(context, named, isGiven) ?? null) ?? undefined;
}

function findRefusal(context: TraceContext, named: string, isGiven: boolean): string | undefined {
  const { scan, files, project, run } = context;
  const { home, root } = files.machine;
  const folder = getRealPath(context, named);
  const holds = (path: string): boolean => relativeIfInside(folder, getRealPath(context, path)) !== undefined;
  const from = (top: string | undefined): string | undefined =>
    top === undefined ? top : (relativeIfInside(getRealPath(context, top), folder) ?? relativeIfInside(top, named));
  if (holds(home)) return "a whole home folder is not watched";
  const inTools = scan.toolFolders.flatMap((top) => from(top) ?? []);
  const inPlugin = from(run.pluginRoot) !== undefined;
  if (scan.toolFolders.some(holds) || (!inPlugin && inTools.some((path) => STATE.test(path))))
    return "a tool's own folder is not watched";
  if (from(run.pluginRoot) === "") return undefined;
  const inProject = project !== home && from(project) !== undefined;
  const isOwn = inPlugin || inProject || inTools.length > 0;
  const isCheckout = !isGiven && !isOwn && !isPlaceholder(folder) && scan.workTreeOf(folder)?.root === folder;
  if (holds(project) || folder === root || isCheckout) return "a whole project is not watched";
  if (isLeftOut(context, folder) || (isInstalled(context, `${folder}/`) && !inPlugin))
    return "tests, docs, data, caches and installed packages are not watched";
  const inHome = relativeIfInside(home, folder);
  if (!isOwn && root === undefined && (inHome === undefined ? COMMON.test(folder) : COMMON_IN_HOME.test(inHome)))
    return "a folder that many programs share is not watched";
  return undefined;
}

/**
 * Collects the code files in a folder and its subfolders. The result's hash is left empty: the scan computes it later,
 * from the files that have no entry of their own.
 */
export function loadWatchedFolder(context: TraceContext, top: string): Script {
  const { scan, files: all } = context;
  const real = all.real(top);
  const known = scan.watchedFolders.get(real);
  if (known) return known;
  const files = new Map<string, Script>();
  const folders = new Map([[real, top]]);
  for (const [realFolder, folder] of folders) {
    const listed = all.list(folder);
    // Folders count against the file limit too. Otherwise a tree with no code in it could be of any size.
    if (--context.budget.files <= 0) context.trace.limit ??= TOO_MANY_FILES;
    const add = (path: string, file: Script | null): unknown =>
      file && files.set(relativeIfInside(top, path) ?? basename(path), file);
    if (isFailure(listed)) add(folder, { kind: "file", real: realFolder, npmName: null, line: 1, content: listed });
    for (const name of Array.isArray(listed) && context.budget.files > 0 ? listed : []) {
      const path = join(folder, name);
      const kind = getFileKind(context, path);
      if (kind === "folder") {
        const target = all.real(path);
        const isLinkTooFar =
          target !== join(realFolder, name) && findReasonNotToWatch(context, target, false) !== undefined;
        if (!isLeftOut(context, path) && !isLinkTooFar && !folders.has(target)) folders.set(target, path);
      } else if (isMember(context, path, kind))
        for (const twin of listCaseVariants(context, path)) add(twin, loadScript(context, twin));
    }
  }
  const script: Script = { kind: "folder", real, npmName: null, files, line: 1, content: { sha256: "", size: 0 } };
  // An incomplete result is not cached.
  if (context.budget.files > 0) scan.watchedFolders.set(real, script);
  return script;
}

function isMember({ files }: TraceContext, path: string, kind: string): boolean {
  if (NOT_RUN.test(basename(path))) return false;
  return isNamedLikeCode(path) || (kind === "file" && extension(path) === "" && files.startsLikeCode(path, false));
}

/**
 * Returns the folder to watch for the current script: the plugin's root if it is in a plugin, and otherwise the folder
 * that contains it (see `getScriptPath`). Returns undefined for a hook's command outside a plugin.
 */
export function getOwnFolder({ context, path }: ShellState): string | undefined {
  const { pluginRoot } = context.run;
  if (path === undefined || (pluginRoot !== undefined && relativeIfInside(pluginRoot, path) !== undefined))
    return pluginRoot;
  return dirname(getOwnPath(context, path));
}

/**
 * Watches the code in a folder as one entry, and returns its node. Returns the reason instead if the folder is too
 * broad to watch, or undefined if there is no such folder.
 */
export function watchFolder(
  { shell }: Pick<ShellAndCwd, "shell">,
  folder: string,
  isGiven = false,
): ScriptNode | string | undefined {
  const { context } = shell;

  const { pluginRoot = "\0" } = context.run;
  // A subfolder of a plugin stands for the whole plugin. So does the plugin's parent folder, which a plugin adds to a
  // search path only to import itself by name.
  const isForPlugin =
    relativeIfInside(pluginRoot, folder) || (folder === dirname(pluginRoot) && folder !== context.project);
  if (isForPlugin && !findReasonNotToWatch(context, pluginRoot, true)) return watchFolder({ shell }, pluginRoot);
  const refusal = findReasonNotToWatch(context, folder, isGiven);
  if (refusal || getFileKind(context, folder) !== "folder") return refusal;
  const node = getLeafNode(context, loadWatchedFolder(context, folder), folder);
  shell.node.next.push(node);
  return node;
}
