// The branches and tags of a repository.
import type { Objects } from "./objects.ts";
import { git, gitFailure } from "./run.ts";

export interface Ref {
  /** As `git branch` and `git tag` give it: `main`, `origin/main`, `v1.0`. */
  name: string;
  isTag: boolean;
  tree: string;
}

/** The newest first, so that each is likely to be near the last. A tag of a mere file is not among them. */
export function refsIn(objects: Objects): { refs: Ref[]; broken: string[] } {
  const format = "--format=%(objectname) %(tree)%(*tree) %(symref) %(refname)";
  const places = ["refs/heads", "refs/remotes", "refs/tags"];
  const result = git(objects.top, "for-each-ref", ["--sort=-creatordate", format, ...places]);
  if (!result.ok) throw gitFailure("list the branches", result);
  const { stdout, stderr } = result;
  const refs = [...stdout.toString().matchAll(/^(\w+) (\w*) {2}refs\/(\w+)\/([^\n]+)/gm)].flatMap(
    ([, id, known, kind, name = ""]) => {
      const tree = known || objects.object(`${id}^{tree}`, 0)?.id;
      return tree ? [{ name, isTag: kind === "tags", tree }] : [];
    },
  );
  return { refs, broken: [...stderr.matchAll(/^warning: ignoring .*?(refs\/[^\n]*)/gm)].map(([, name = ""]) => name) };
}
