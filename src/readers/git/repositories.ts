// Reads the config and hooks of a repository on disk (with a work tree, or bare) and of its submodules.
// Objects and refs are never listed.
import { LimitReached } from "../../machine/errors.ts";
import { dirname, join, normalize } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { type Results, requestFiles, requestFolders } from "../api/results.ts";
import { listIndexedSubmodules } from "../shared/git-index.ts";
import { resolveGitPath } from "./common/paths.ts";
import { findWorkTreeRepository, type GitFolders, resolveRepository } from "./common/work-trees.ts";
import { readGitConfig } from "./config.ts";
import { GIT_CONFIG_FILE, getConfigPaths, getHooksPaths, loadGitConfig } from "./config-file.ts";
import { readHooksFolder } from "./hooks.ts";
import { REMOTES_FOLDER } from "./managers/lefthook/files.ts";

const MAX_SUBMODULE_DEPTH = 40;
const MAX_SUBMODULES = 50_000;

/** The progress of the search for submodules. `seen` holds the git folders that were already read. */
interface SubmoduleSearch {
  depth: number;
  seen: Set<string>;
  /** The submodule paths in each `.gitmodules` file, keyed by the file's real path. */
  declared: Map<string, string[]>;
  /** How many submodule paths have been tried. A long path counts as several. */
  tried: { count: number };
}

function createSearch(): SubmoduleSearch {
  return { depth: 0, seen: new Set(), declared: new Map(), tried: { count: 0 } };
}

/** `root` is the work tree. It is undefined for a submodule that was found only through its git folder. */
function* readRepository(
  baseContext: ReadContext,
  { gitFolder, commonFolder }: GitFolders,
  root: string | undefined,
  search: SubmoduleSearch,
): Results {
  const { machine } = baseContext;
  if (search.seen.has(gitFolder)) return;
  search.seen.add(gitFolder);
  const paths = [join(commonFolder, "config"), join(gitFolder, "config.worktree")];
  const configs = paths.map((path) => loadGitConfig(machine, path));
  const workTrees = configs
    .flatMap((config) => getConfigPaths(config, /^core\.worktree$/))
    .map((path) => resolveGitPath(machine, gitFolder, path));
  const cwds = [...new Set([root ?? workTrees[0] ?? gitFolder, ...workTrees])];
  const context = { ...baseContext, cwds };
  // Git itself adds and removes `core.worktree` in submodules, so it is ignored there and where it changes nothing.
  const ignoresWorkTreeKey = search.depth > 0 || workTrees.every((tree) => tree === root);
  const read = (file: SettingsFile): Results =>
    readGitConfig(ignoresWorkTreeKey ? { ...file, root: file.root.without((key) => key === "core.worktree") } : file);
  for (const path of paths) yield requestFiles(context, path, "", GIT_CONFIG_FILE, read);
  // The default folder is skipped only while the repository's own config sets `core.hooksPath`.
  if (configs.slice(0, 1).flatMap(getHooksPaths).length === 0)
    yield* readHooksFolder(context, join(commonFolder, "hooks"));
  if (search.depth >= MAX_SUBMODULE_DEPTH) return;
  const nestedSearch = { ...search, depth: search.depth + 1 };
  // Git enters any submodule that the index tracks, with or without a line in `.gitmodules`.
  const indexed = listIndexedSubmodules(context, gitFolder, (limit) => {
    throw limit;
  });
  for (const tree of cwds) {
    const gitmodules = join(tree, ".gitmodules");
    const declared = memo(search.declared, machine.files.real(gitmodules) ?? gitmodules, () =>
      getConfigPaths(loadGitConfig(machine, gitmodules), /^submodule\..*\.path$/s),
    );
    for (const path of new Set([...indexed, ...declared])) {
      search.tried.count += 1 + (path.length >> 8);
      if (search.tried.count > MAX_SUBMODULES)
        throw new LimitReached(join(commonFolder, "config"), "more than 50,000 places of submodules");
      yield* readWorkTree(baseContext, normalize(join(tree, path)), nestedSearch);
    }
  }
  yield* readModules(baseContext, join(gitFolder, "modules"), nestedSearch);
  // Lefthook runs git in its clones to update them, which runs their own hooks and config.
  yield requestFolders(baseContext, commonFolder, `${REMOTES_FOLDER}/*`, (clone) =>
    readWorkTree(baseContext, clone, nestedSearch),
  );
}

/** Reads the git folders under `.git/modules`. A submodule's name may contain slashes, so they can be at any depth. */
function readModules(context: ReadContext, folder: string, search: SubmoduleSearch): Results {
  const { machine } = context;
  const read = (path: string): Results => {
    const repository = resolveRepository(machine, path);
    if (!repository || search.seen.has(repository.gitFolder)) return [];
    if (["HEAD", "config"].some((name) => machine.files.kind(join(path, name)) === "file"))
      return readRepository(context, repository, undefined, search);
    search.seen.add(repository.gitFolder);
    return search.depth < MAX_SUBMODULE_DEPTH ? readModules(context, path, { ...search, depth: search.depth + 1 }) : [];
  };
  return [requestFolders(context, folder, "*", read)];
}

export function readWorkTree(context: ReadContext, root: string, search: SubmoduleSearch = createSearch()): Results {
  const repository = findWorkTreeRepository(context.machine, root);
  return repository ? readRepository(context, repository, root, search) : [];
}

/** Reads the folder of `head` if git, run there, would treat it as a bare repository. */
export function readBareRepository(context: ReadContext, head: string): Results {
  const { machine } = context;
  const folder = dirname(head);
  const has = (name: string): boolean => machine.files.kind(join(folder, name)) !== undefined;
  const isBare = has("HEAD") && (has("commondir") || (has("objects") && has("refs")));
  const repository = isBare ? resolveRepository(machine, folder) : undefined;
  return repository ? readRepository(context, repository, repository.gitFolder, createSearch()) : [];
}
