// The code in a folder and below, and which folders are too much to take for that.

import { isFailure, TOO_MANY_FILES } from "../machine/machine.ts";
import { basename, dirname, extension, foldCase, join, relativeIfInside } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { isPlaceholder } from "./context/empty-project.ts";
import type { Place, Shell } from "./context/shell-state.ts";
import { endAt, isFile, kindOf, load, realOf, withCaseTwins } from "./files/file-queries.ts";
import { ownPathOf } from "./files/resolve-path.ts";
import { isAllTracked, isAmongPackages, isInstalled } from "./files/tracked-packages.ts";
import { isNamedLikeCode } from "./languages.ts";
import type { Walk } from "./state.ts";
import { words } from "./tables/word-lists.ts";
import type { Script, ScriptNode } from "./trace.ts";

/** Tests, docs, data, caches, installed packages and other checkouts. */
export const LEFT_OUT = words(
  "test tests __tests__ __mocks__ spec specs e2e fixtures __fixtures__ testdata doc docs examples data logs tmp temp " +
    "cache .cache __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox coverage node_modules site-packages venv .venv " +
    ".git .hg .svn worktrees .worktrees",
);
const MODULE_FILES = ["__init__.py", ...["js", "cjs", "mjs", "ts", "cts", "mts"].map((type) => `index.${type}`)];
const NOT_RUN = /\.(?:test|spec)\.\w+$|\.d\.[cm]?ts$|^test_.*\.py$|_test\.(?:py|go)$|^conftest\.py$|\.bats$/;

/** What tools keep in their own folders besides the user's scripts. */
const STATE =
  /^(?:plugins|installed-plugins|extensions|projects|sessions?|session-\w+|\w+[-_]snapshots|\w*-?history|local|debug|backups)(?:\/|$)/;

/** Where many programs keep things, from the home folder or the root. */
const COMMON_IN_HOME =
  /^(?:\.config|\.local(?:\/\w+)?|\.cache(?:\/.*)?|Library(?:\/[^/]+)?|AppData(?:\/\w+)?|Desktop|Documents|Downloads)$/;
const COMMON =
  /^(?:[a-z]:)?\/[^/]*$|^\/(?:usr(?!\/src\/)|etc|proc|sys|dev|System|opt\/homebrew)\/|^(?:\/private)?(?:\/var)?\/tmp$|^[a-z]:\/(?:Windows|Program Files)/i;

/** A folder that is named for data may be a module that deals with it. */
function isLeftOut(walk: Walk, folder: string): boolean {
  const name = foldCase(basename(folder));
  if (isAllTracked(walk) && isAmongPackages(`/${name}/`)) return false;
  const isModule = (): boolean => MODULE_FILES.some((file) => isFile(walk, join(folder, file)));
  return LEFT_OUT.has(name) && !(/^(?:data|logs|cache|coverage)$/.test(name) && isModule());
}

/** Why a folder is no safe neighbourhood. A project that a runner `isGiven` is one, unless it is the hook's own. */
export function refusalOf(walk: Walk, named: string, isGiven: boolean): string | undefined {
  if (isPlaceholder(named)) return findRefusal(walk, named, isGiven);
  const key = [named, isGiven, walk.project, walk.run.pluginRoot].join("\0");
  return memo(walk.scope.refusals, key, () => findRefusal(walk, named, isGiven) ?? null) ?? undefined;
}

function findRefusal(walk: Walk, named: string, isGiven: boolean): string | undefined {
  const { tracer, files, project, run } = walk;
  const { home, root } = files.machine;
  const folder = realOf(walk, named);
  const holds = (path: string): boolean => relativeIfInside(folder, realOf(walk, path)) !== undefined;
  const from = (top: string | undefined): string | undefined =>
    top === undefined ? top : (relativeIfInside(realOf(walk, top), folder) ?? relativeIfInside(top, named));
  if (holds(home)) return "a whole home folder is not watched";
  const inTools = tracer.toolFolders.flatMap((top) => from(top) ?? []);
  const inPlugin = from(run.pluginRoot) !== undefined;
  if (tracer.toolFolders.some(holds) || (!inPlugin && inTools.some((path) => STATE.test(path))))
    return "a tool's own folder is not watched";
  if (from(run.pluginRoot) === "") return undefined;
  const inProject = project !== home && from(project) !== undefined;
  const isOwn = inPlugin || inProject || inTools.length > 0;
  const isCheckout = !isGiven && !isOwn && !isPlaceholder(folder) && tracer.workTreeOf(folder)?.root === folder;
  if (holds(project) || folder === root || isCheckout) return "a whole project is not watched";
  if (isLeftOut(walk, folder) || (isInstalled(walk, `${folder}/`) && !inPlugin))
    return "tests, docs, data, caches and installed packages are not watched";
  const inHome = relativeIfInside(home, folder);
  if (!isOwn && root === undefined && (inHome === undefined ? COMMON.test(folder) : COMMON_IN_HOME.test(inHome)))
    return "a folder that many programs share is not watched";
  return undefined;
}

/** Its content is not yet known: that is what is left once the files that have entries of their own are taken out. */
export function neighbourhoodOf(walk: Walk, top: string): Script {
  const { tracer, files: all } = walk;
  const real = all.real(top);
  const known = tracer.neighbourhoods.get(real);
  if (known) return known;
  const files = new Map<string, Script>();
  const folders = new Map([[real, top]]);
  for (const [realFolder, folder] of folders) {
    const listed = all.list(folder);
    // Folders count like files, or a tree with no code in it could be of any size.
    if (--walk.budget.files <= 0) walk.trace.limit ??= TOO_MANY_FILES;
    const add = (path: string, file: Script | null): unknown =>
      file && files.set(relativeIfInside(top, path) ?? basename(path), file);
    if (isFailure(listed)) add(folder, { kind: "file", real: realFolder, npmName: null, line: 1, content: listed });
    for (const name of Array.isArray(listed) && walk.budget.files > 0 ? listed : []) {
      const path = join(folder, name);
      const kind = kindOf(walk, path);
      if (kind === "folder") {
        const target = all.real(path);
        const isLinkTooFar = target !== join(realFolder, name) && refusalOf(walk, target, false) !== undefined;
        if (!isLeftOut(walk, path) && !isLinkTooFar && !folders.has(target)) folders.set(target, path);
      } else if (isMember(walk, path, kind)) for (const twin of withCaseTwins(walk, path)) add(twin, load(walk, twin));
    }
  }
  const script: Script = { kind: "folder", real, npmName: null, files, line: 1, content: { sha256: "", size: 0 } };
  // An incomplete result is not cached.
  if (walk.budget.files > 0) tracer.neighbourhoods.set(real, script);
  return script;
}

function isMember({ files }: Walk, path: string, kind: string): boolean {
  if (NOT_RUN.test(basename(path))) return false;
  return isNamedLikeCode(path) || (kind === "file" && extension(path) === "" && files.startsLikeCode(path, false));
}

/** In a plugin, all of it. Otherwise the script's folder: by the name that it was reached by, unless it is itself a link. */
export function ownFolder({ walk, path }: Shell): string | undefined {
  const { pluginRoot } = walk.run;
  if (path === undefined || (pluginRoot !== undefined && relativeIfInside(pluginRoot, path) !== undefined))
    return pluginRoot;
  return dirname(ownPathOf(walk, path));
}

/** Watches the code in a folder and below as one entry, and gives its visit. Otherwise it may say why not. */
export function watchFolder(
  { shell }: Pick<Place, "shell">,
  folder: string,
  isGiven = false,
): ScriptNode | string | undefined {
  const { walk } = shell;

  const { pluginRoot = "\0" } = walk.run;
  // A plugin that names its parent does so to import itself by name.
  const isForPlugin =
    relativeIfInside(pluginRoot, folder) || (folder === dirname(pluginRoot) && folder !== walk.project);
  if (isForPlugin && !refusalOf(walk, pluginRoot, true)) return watchFolder({ shell }, pluginRoot);
  const refusal = refusalOf(walk, folder, isGiven);
  if (refusal || kindOf(walk, folder) !== "folder") return refusal;
  const visit = endAt(walk, neighbourhoodOf(walk, folder), folder);
  shell.visit.next.push(visit);
  return visit;
}
