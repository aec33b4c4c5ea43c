// Reads the config and hooks of a repository on disk (with a work tree, or bare) and of its submodules.
// Objects and refs are never listed.
import { LimitReached } from "../../machine/errors.ts";
import { dirname, join, normalize } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { eachFile, eachFolder, type Results } from "../api/results.ts";
import { readConfig } from "./config.ts";
import { CONFIG_FILE, configAt, hooksPathsIn, pathsUnder } from "./config-file.ts";
import { readHooksFolder } from "./hooks.ts";
import { type Repository, repositoryIn, repositoryOf, submodulesIn } from "./layout.ts";
import { pathFrom } from "./paths.ts";

const DEEPEST_SUBMODULE = 40;
const MOST_SUBMODULES = 50_000;

/** The progress of the search for submodules. `seen` holds the git folders that were already read. */
interface Search {
  depth: number;
  seen: Set<string>;
  /** The submodule paths in each `.gitmodules` file, keyed by the file's real path. */
  declared: Map<string, string[]>;
  /** How many submodule paths have been tried. A long path counts as several. */
  tried: { count: number };
}

function newSearch(): Search {
  return { depth: 0, seen: new Set(), declared: new Map(), tried: { count: 0 } };
}

/** `root` is the work tree. It is undefined for a submodule that was found only through its git folder. */
function* readRepository(
  outer: ReadContext,
  { own, common }: Repository,
  root: string | undefined,
  search: Search,
): Results {
  const { machine } = outer;
  if (search.seen.has(own)) return;
  search.seen.add(own);
  const paths = [join(common, "config"), join(own, "config.worktree")];
  const configs = paths.map((path) => configAt(machine, path));
  const trees = configs.flatMap((one) => pathsUnder(one, /^core\.worktree$/)).map((to) => pathFrom(machine, own, to));
  const cwds = [...new Set([root ?? trees[0] ?? own, ...trees])];
  const context = { ...outer, cwds };
  // Git itself adds and removes `core.worktree` in submodules, so the key is ignored there and where it changes nothing.
  const isUsual = search.depth > 0 || trees.every((tree) => tree === root);
  const read = (file: SettingsFile): Results =>
    readConfig(isUsual ? { ...file, root: file.root.without((key) => key === "core.worktree") } : file);
  for (const path of paths) yield eachFile(context, path, "", CONFIG_FILE, read);
  if (configs.slice(0, 1).flatMap(hooksPathsIn).length === 0) yield* readHooksFolder(context, join(common, "hooks"));
  if (search.depth >= DEEPEST_SUBMODULE) return;
  const deeper = { ...search, depth: search.depth + 1 };
  const indexed = submodulesIn(context, own, (limit) => {
    throw limit;
  });
  for (const tree of cwds) {
    const list = join(tree, ".gitmodules");
    const declared = memo(search.declared, machine.files.real(list) ?? list, () =>
      pathsUnder(configAt(machine, list), /^submodule\..*\.path$/s),
    );
    for (const path of new Set([...indexed, ...declared])) {
      search.tried.count += 1 + (path.length >> 8);
      if (search.tried.count > MOST_SUBMODULES)
        throw new LimitReached(join(common, "config"), "more than 50,000 places of submodules");
      yield* readWorkTree(outer, normalize(join(tree, path)), deeper);
    }
  }
  yield* readModules(outer, join(own, "modules"), deeper);
}

/** Reads the git folders under `.git/modules`. A submodule's name may contain slashes, so they can be at any depth. */
function readModules(context: ReadContext, folder: string, search: Search): Results {
  const { machine } = context;
  const read = (path: string): Results => {
    const repository = repositoryIn(machine, path);
    if (!repository || search.seen.has(repository.own)) return [];
    if (["HEAD", "config"].some((name) => machine.files.kind(join(path, name)) === "file"))
      return readRepository(context, repository, undefined, search);
    search.seen.add(repository.own);
    return search.depth < DEEPEST_SUBMODULE ? readModules(context, path, { ...search, depth: search.depth + 1 }) : [];
  };
  return [eachFolder(context, folder, "*", read)];
}

export function readWorkTree(context: ReadContext, root: string, search: Search = newSearch()): Results {
  const repository = repositoryOf(context.machine, root);
  return repository ? readRepository(context, repository, root, search) : [];
}

/** Reads the folder of `head` if git, run there, would treat it as a bare repository. */
export function readBare(context: ReadContext, head: string): Results {
  const { machine } = context;
  const folder = dirname(head);
  const has = (name: string): boolean => machine.files.kind(join(folder, name)) !== undefined;
  const isBare = has("HEAD") && (has("commondir") || (has("objects") && has("refs")));
  const repository = isBare ? repositoryIn(machine, folder) : undefined;
  return repository ? readRepository(context, repository, repository.own, newSearch()) : [];
}
