// Lists the branches and tags of a repository.
import type { ObjectStore } from "./objects/object-store.ts";
import { createGitError, runGit } from "./process/run-git.ts";

export interface Ref {
  /** The short name, as `git branch` and `git tag` print it: `main`, `origin/main`, `v1.0`. */
  name: string;
  isTag: boolean;
  tree: string;
}

/** Lists refs newest first, so that neighbours tend to have similar trees. A tag that points at a blob is left out. */
export function listRefs(objects: ObjectStore): { refs: Ref[]; broken: string[] } {
  const format = "--format=%(objectname) %(tree)%(*tree) %(symref) %(refname)";
  const namespaces = ["refs/heads", "refs/remotes", "refs/tags"];
  const result = runGit(objects.top, "for-each-ref", ["--sort=-creatordate", format, ...namespaces]);
  if (!result.ok) throw createGitError("list the branches", result);
  const { stdout, stderr } = result;
  const refs = [...stdout.toString().matchAll(/^(\w+) (\w*) {2}refs\/(\w+)\/([^\n]+)/gm)].flatMap(
    ([, id, listedTree, kind, name = ""]) => {
      const tree = listedTree || objects.readObject(`${id}^{tree}`, 0)?.id;
      return tree ? [{ name, isTag: kind === "tags", tree }] : [];
    },
  );
  return { refs, broken: [...stderr.matchAll(/^warning: ignoring .*?(refs\/[^\n]*)/gm)].map(([, name = ""]) => name) };
}
