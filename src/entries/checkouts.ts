// An entry's place in a repository: what all its checkouts share, what is one checkout's own, and the same entry in another.
import { ignoredIn } from "../machine/git/checkout.ts";
import type { Machine } from "../machine/machine.ts";
import { ancestors, basename, join, within } from "../machine/paths.ts";
import type { WorkTree } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { ScopeSnapshot } from "../model/snapshot.ts";
import { sourceOf } from "../readers/kit/site.ts";
import { safePath } from "./safe.ts";

/** A source's path from a folder that holds its file. */
export function pathFrom(machine: Machine, folder: string): (source: string) => string | undefined {
  const prefix = safePath(sourceOf(machine, folder));
  return (source) => within(prefix, source);
}

/** Whether an entry is one that a linked worktree takes from the main checkout. */
export function borrowedIn(machine: Machine, { root, main }: WorkTree): (entry: Entry) => boolean {
  const [inRoot, inMain] = [pathFrom(machine, root), pathFrom(machine, main ?? root)];
  return ({ type, source }) => type !== "script" && inRoot(source) === undefined && inMain(source) !== undefined;
}

/** Whether an entry's file is one checkout's own. Tools name such a file like `settings.local.json`. */
export function localIn(machine: Machine, tree: WorkTree): (entry: Entry) => boolean {
  const isBorrowed = borrowedIn(machine, tree);
  return (entry) =>
    entry.ignored === true ||
    (entry.type !== "script" && basename(entry.source).includes(".local.")) ||
    isBorrowed(entry);
}

/** With each entry marked whose file git ignores. */
export function withIgnored(machine: Machine, root: string, entries: Entry[]): Entry[] {
  const inRoot = pathFrom(machine, root);
  // git refuses a path that goes through a link, and says nothing of one in a submodule, so there the folder answers.
  const asked = (source: string): string | undefined => {
    const path = inRoot(source);
    const chain = path
      ? ancestors(join(root, path))
          .filter((folder) => within(root, folder))
          .reverse()
      : [];
    const last = chain.find(
      (folder) => machine.files.real(folder) !== folder || machine.files.kind(join(folder, ".git")),
    );
    return last === undefined ? path : within(root, last);
  };
  const paths = new Map([...new Set(entries.map(({ source }) => source))].map((source) => [source, asked(source)]));
  const ignored = ignoredIn(
    root,
    [...new Set(paths.values())].filter((path): path is string => Boolean(path)),
  );
  return entries.map((entry) => ({
    ...entry,
    ignored: (Boolean(paths.get(entry.source)) && ignored.has(paths.get(entry.source) ?? "")) || undefined,
  }));
}

/** Gives a function that takes an entry of the checkout at `from` to be one of `after`, which is in the checkout at `to`. */
export function mover(
  machine: Machine,
  from: string,
  to: string,
  after: ScopeSnapshot,
): (old: Entry) => { entry: Entry; isThere: boolean } {
  const inOld = pathFrom(machine, from);
  const moved = (source: Safe): Safe => {
    const path = inOld(source);
    return path === undefined || from === to ? source : safePath(join(sourceOf(machine, to), path));
  };
  const waiting = new Map<string, Entry[]>();
  for (const now of after.entries) memo(waiting, `${now.key} ${now.source}`, () => []).push(now);
  return (old) => {
    // A hook may name a file of the other checkout outright.
    const now = waiting.get(`${old.key} ${moved(old.source)}`)?.pop() ?? waiting.get(`${old.key} ${old.source}`)?.pop();
    if (from === to) return { entry: old, isThere: now !== undefined };
    if (now) return { entry: { ...now, accepted: old.accepted }, isThere: true };
    const reachedBy = old.reachedBy?.map((hook) => ({ ...hook, source: moved(hook.source) }));
    const entry = {
      ...old,
      scope: safePath(after.scope.id),
      source: moved(old.source),
      via: old.via.map(moved),
      reachedBy,
    };
    return { entry, isThere: false };
  };
}
